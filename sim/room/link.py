"""How the window reaches a room, whether that is in its own process or in another."""

from typing import Protocol

from sim.room.commands import Command
from sim.room.room import Room
from sim.room.view import View

_LONGEST_MOTION = 0.05  # seconds of physics in a frame; a slow window shows slow motion rather than stalling


class Link(Protocol):
    @property
    def view(self) -> View: ...

    def send(self, command: Command) -> None:
        """The next `view` shows what came of it."""

    def advance(self, seconds: float) -> None:
        """Once in a frame. A room that has a clock of its own only hands over its latest view."""

    def close(self) -> None: ...


class LocalLink:
    def __init__(self, room: Room) -> None:
        self.room = room
        self._view: View | None = None

    @property
    def view(self) -> View:
        self._view = self._view or self.room.view(self.room.host)
        return self._view

    def send(self, command: Command) -> None:
        self.room.send(self.room.host, command)
        self._view = None

    def advance(self, seconds: float) -> None:
        self.room.advance(seconds, _LONGEST_MOTION)
        self._view = None

    def close(self) -> None:
        self.room.close()
