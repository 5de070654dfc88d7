"""Who sits at the table: people at their pages, the person at the host's mouse, and simulated players."""

import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from sim.game.players import PLAYER_FACES, face_of
from sim.game.seats import MOST_SEATS, Seat
from sim.server import limits
from sim.server.guards import key_of, new_secret
from sim.support.errors import IllegalMove, InputError

_UNNAMED = "You"  # what `--players person` calls a seat
_JOINERS = "\u200c\u200d"  # invisible, but part of many scripts and of emoji


@dataclass(eq=False)
class Chair:
    """`kept` is the seat as the host set it up for someone, to which the chair returns if they leave."""

    seat: Seat
    kept: Seat | None = None
    key: str | None = None  # of the secret that holds it
    local: bool = False  # played with the host's own mouse
    page: object | None = None  # the connection that plays it now
    ready: bool = False

    @property
    def open(self) -> bool:
        """Whether anyone who has the code may take it."""
        return self.seat.bot is None and self.key is None and not self.local

    @property
    def present(self) -> bool:
        return self.local or self.page is not None

    @property
    def name(self) -> str:
        """Empty while a kept chair waits for just anyone."""
        unnamed = self.open and self.seat == self.kept and self.seat.name.rstrip(" 1234") == _UNNAMED
        return "" if unnamed else self.seat.name

    def hand_out(self) -> str:
        """A new secret, which alone holds this chair from now on."""
        secret = new_secret()
        self.key, self.local = key_of(secret), False
        return secret


class Chairs:
    """With `fixed`, the seats of people are kept for them and nobody else joins.

    Otherwise people join until there are four, and a simulated player gives way to them.
    """

    def __init__(self, seats: Iterable[Seat], fixed: bool) -> None:
        self.fixed = fixed
        self._chairs = [Chair(seat, seat if fixed else None) for seat in seats if fixed or seat.bot]

    @staticmethod
    def of_game(seats: Iterable[Seat]) -> "Chairs":
        """Those of a game that is under way. Afterwards they are like any that people have taken."""
        chairs = Chairs((), fixed=False)
        chairs._chairs = [Chair(seat) for seat in seats]
        return chairs

    def __iter__(self) -> Iterator[Chair]:
        return iter(self._chairs)

    def __len__(self) -> int:
        return len(self._chairs)

    def __getitem__(self, number: int) -> Chair:
        return self._chairs[number]

    def number_of(self, chair: Chair | None) -> int | None:
        return self._chairs.index(chair) if chair is not None and chair in self._chairs else None

    @property
    def people(self) -> list[Chair]:
        return [chair for chair in self if chair.seat.bot is None]

    @property
    def has_room(self) -> bool:
        if self.fixed:
            return any(chair.open for chair in self)
        return len(self.people) < MOST_SEATS

    def held_by(self, secret: str) -> Chair | None:
        key = key_of(secret)
        return next((chair for chair in self if secrets.compare_digest(chair.key or "", key)), None)

    def seat_person(self, wish: Seat, number: int | None = None) -> Chair:
        """Before a game. `number` asks for a kept chair, whose hourglass then goes with it."""
        if not self.has_room:
            raise IllegalMove("all seats are taken.")
        name = plain_name(wish.name)
        chair = self._kept_for(name, number) if self.fixed else self._one_more()
        taken = [other.seat.face for other in self if other is not chair]
        free_face = next(face for face in PLAYER_FACES if face not in taken)
        chair.seat = replace(
            wish,
            name=self._told_apart(name, chair),
            face=wish.face if wish.face in PLAYER_FACES else free_face,
            hourglass=chair.seat.hourglass or wish.hourglass,
        )
        return chair

    def _kept_for(self, name: str, number: int | None) -> Chair:
        def fit(chair: Chair) -> tuple[bool, bool, bool]:
            return self.number_of(chair) == number, chair.name.casefold() == name.casefold(), not chair.name

        return max((chair for chair in self if chair.open), key=fit)

    def _one_more(self) -> Chair:
        if len(self) == MOST_SEATS:
            self._chairs.remove([chair for chair in self if chair.seat.bot is not None][-1])
        chair = Chair(Seat(_UNNAMED))
        self._chairs.insert(len(self.people), chair)
        return chair

    def seat_bot(self, bot: str) -> None:
        if len(self) == MOST_SEATS:
            raise IllegalMove("all seats are taken.")
        self._chairs.append(Chair(Seat(bot, bot)))
        self.change_bot(self._chairs[-1], bot)

    def change_bot(self, chair: Chair, bot: str) -> None:
        """It is named after its animal."""
        animal = face_of(Seat(bot, bot), 0)
        chair.seat = replace(
            chair.seat, name=self._told_apart(animal.capitalize(), chair), bot=bot, face=None
        )

    def _told_apart(self, name: str, chair: Chair) -> str:
        taken = {other.seat.name for other in self if other is not chair}
        names = (name, *(f"{name} {number}" for number in range(2, MOST_SEATS + 1)))
        return next(one for one in names if one not in taken)

    def vacate(self, chair: Chair) -> None:
        """Before a game. A kept chair waits for someone else, and any other is taken away."""
        if chair not in self._chairs:
            return
        if chair.kept is not None and chair.kept.bot is None and not chair.open:
            self._chairs[self._chairs.index(chair)] = Chair(chair.kept, chair.kept)
        else:
            self._chairs.remove(chair)


def plain_name(typed: str) -> str:
    """A name on one line, without the characters that steer a terminal or the direction of writing."""
    visible = (
        letter if letter in _JOINERS or not unicodedata.category(letter).startswith("C") else " "
        for letter in unicodedata.normalize("NFC", typed)
    )
    name = " ".join("".join(visible).split())
    if not name.strip(_JOINERS) or len(name) > limits.NAME_LETTERS:
        raise InputError(f"a name has 1 to {limits.NAME_LETTERS} letters.")
    return name
