"""The saved games, to go on with or to watch. They are read in the worker, a few at a time."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sim.bots import playing
from sim.draw.still.captions import counted
from sim.game import saved
from sim.game.rules import Game
from sim.parts.errors import InputError
from sim.viewer.gl.events import Rect
from sim.viewer.play.hud import in_sentence
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, MUTED, Ui
from sim.viewer.ui.worker import Job

if TYPE_CHECKING:
    from sim.viewer.play.app import Evening

_PAGE = 6


class Label(NamedTuple):
    title: str
    state: str
    finished_rounds: int = 0
    over: bool = False
    damaged: bool = False


def headline(game: Game) -> str:
    names = [in_sentence(game.setup.seats[seat].name) for seat in game.winners]
    if len(game.seats) == 1:
        return f"{counted(game.scores[0], 'gem')} for {'you' if names == ['You'] else names[0]}!"
    if len(names) == 1:
        return "You win!" if names == ["You"] else f"{names[0]} wins!"
    return f"{', '.join(names[:-1])} and {names[-1]} win!"


def label_of(path: Path) -> Label:
    game = saved.load_game(path)
    rounds = len(game.finished_rounds)
    names = ", ".join(in_sentence(seat.name) for seat in game.setup.seats)
    state = headline(game) if game.over else f"Round {rounds + 1} of {game.setup.rounds}"
    day = time.strftime("%d %b %Y, %H:%M", time.localtime(path.stat().st_mtime))
    return Label(f"{game.setup.kind.capitalize()}: {names}", f"{state}  ·  {day}", rounds, game.over)


class Shelf:
    def __init__(self, evening: "Evening") -> None:
        self.evening, self.page = evening, 0
        self.paths: list[Path] = []
        self._labels: dict[Path, Label] = {}
        self._jobs: dict[Path, Job] = {}
        with suppress(InputError, OSError):  # without a folder there are no games; saving one will say why
            self.paths = saved.saved_paths()

    def label(self, path: Path) -> Label | None:
        """None until the worker has read the file."""

        def failed(_: Exception) -> None:
            self._labels[path] = Label(path.name, "This file cannot be read.", damaged=True)

        if path not in self._jobs:
            done = partial(self._labels.__setitem__, path)
            self._jobs[path] = self.evening.window.worker.submit(partial(label_of, path), done, failed)
        return self._labels.get(path)

    def unfinished(self) -> Label | None:
        """The latest game, if it can go on."""
        label = self.label(self.paths[0]) if self.paths else None
        return label if label and not (label.over or label.damaged) else None

    def resume(self, path: Path) -> None:
        game = saved.load_game(path)
        saved.require_resumable(game)
        playing.require_known(game.setup)
        self.evening.play(game, path)

    def watch(self, path: Path) -> None:
        self.evening.watch(saved.load_game(path))

    def ask(self) -> None:
        height = 62 * min(len(self.paths), _PAGE) + 46 * (len(self.paths) > _PAGE)
        close = [Answer("Close", None, "primary")]
        self.evening.window.ask(
            Dialog("Saved games", "", close, body=self._draw, body_height=height, width=820)
        )

    def _draw(self, ui: Ui, room: Rect) -> None:
        first = self.page * _PAGE
        for n, path in enumerate(self.paths[first : first + _PAGE]):
            ui.box(row := Rect(room.x, room.y + 62 * n, room.width, 56), "#f8f5ed", 10)
            label, words = self.label(path), Rect(row.x + 14, row.y + 5, row.width - 260, 26)
            ui.label(words, label.title if label else "…", 16, bold=True)
            if label is None:
                continue
            ui.label(words.moved(0, 22), label.state, 14, BAD if label.damaged else MUTED)
            watch, resume = Rect(row.right - 236, row.y + 8, 228, 40).columns(2)
            if label.damaged:
                ui.button(resume, "Why?", partial(saved.load_game, path))
            elif not label.over:
                ui.button(resume, "Go on", partial(self.resume, path), "primary", name=f"Go on: {path.name}")
            if label.finished_rounds:
                ui.button(watch, "Watch", partial(self.watch, path), name=f"Watch: {path.name}")
        if len(self.paths) > _PAGE:
            newer, older = Rect(room.x, room.bottom - 42, 240, 36).columns(2)
            turn = partial(partial, setattr, self, "page")
            ui.button(newer, "◀ Newer", turn(self.page - 1), enabled=first > 0)
            ui.button(older, "Older ▶", turn(self.page + 1), enabled=first + _PAGE < len(self.paths))

    def close(self) -> None:
        for job in self._jobs.values():
            job.cancel()
