"""All that a page may send. docs/reference.md describes these, and what the host sends back."""

from typing import Literal

import msgspec

from sim.room import commands
from sim.room.commands import Command, SeatNumber

VERSION = 1

Reason = Literal["code", "slow", "version", "full", "message", "rate", "elsewhere", "ended"]


class SentAway(Exception):
    """It ends one connection, and tells the page why."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Hello(Command, frozen=True):
    version: int
    code: str
    secret: str = ""


class Look(Command, frozen=True):
    """At one seat's place, or with None at the whole table."""

    seat: SeatNumber | None = None


class Speak(Command, frozen=True):
    language: str


Message = (
    Look
    | Speak
    | commands.Join
    | commands.Leave
    | commands.Watch
    | commands.Ready
    | commands.Free
    | commands.Configure
    | commands.Choose
    | commands.Point
    | commands.Tap
    | commands.Take
    | commands.TurnPiece
    | commands.LayPiece
    | commands.Back
    | commands.AskHint
    | commands.Finish
    | commands.Sweep
    | commands.Teach
    | commands.PlayBoard
)


class _AnyVersion(msgspec.Struct):
    version: int


_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def read_hello(text: str) -> Hello:
    """The version is read first, since another version's greeting may have other fields."""
    try:
        if msgspec.json.decode(text, type=_AnyVersion).version != VERSION:
            raise SentAway("version")
        return msgspec.json.decode(text, type=Hello)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise SentAway("message") from None


def read_message(text: str) -> Message:
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise SentAway("message") from None
