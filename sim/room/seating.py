"""Who sits where, and the life cycle of a seat.

    free ──▶ choosing ◀──▶ present ◀──▶ dropped
                              ▲            │
                              └── bot, left ◀┘

A seat is "free" while it is kept for someone who has not come. It is "choosing" while its person fills in
the form, and the start waits for that. It is "dropped" when their page is gone, "left" when they have given
it up during a game, and "bot" while a simulated player has it. Whoever has the code may take a person's seat
that no page holds, because a phone forgets its secret in another browser or at another address.
"""

import hashlib
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from sim.game.players import PLAYER, PLAYER_FACES, Character, cast, character_of, face_of, is_unnamed
from sim.game.seats import MOST_SEATS, Seat
from sim.room.commands import Join, Refused
from sim.support.language import N_

SeatState = Literal["free", "choosing", "present", "dropped", "bot", "left"]

NAME_LETTERS = 24
CHOOSING = 60.0  # seconds for which a seat is kept for someone who does not touch the form
BAD_NAME = N_("A name has 1 to 24 letters.")
FULL = N_("All seats are taken.")
BEGUN = N_("This game has begun. You can watch it, and play in the next one.")
_SECRET_BYTES = 32
_JOINERS = "\u200c\u200d"  # invisible, but part of many scripts and of emoji


@dataclass(eq=False)
class Client:
    """One screen. `secret` brings a page back to its seat, and `displaced` says that another has done so."""

    is_host: bool = False
    secret: str | None = None
    displaced: bool = False


@dataclass(eq=False)
class Occupant:
    """`kept` is the seat as the host set it up for someone, to which it returns if they go."""

    player: Seat
    state: SeatState
    kept: Seat | None = None
    key: str | None = None  # of the secret that holds it
    client: Client | None = None
    ready: bool = False
    seconds: float = 0.0  # in this state

    def become(self, state: SeatState, client: Client | None = None) -> None:
        self.state, self.client, self.ready, self.seconds = state, client, False, 0.0

    def give_up(self) -> None:
        """During a game. No secret holds it any more."""
        self.become("bot" if self.state == "bot" else "left")
        self.key = None

    @property
    def can_be_taken(self) -> bool:
        return self.player.bot is None and self.client is None

    @property
    def named(self) -> bool:
        return not (self.state == "free" and self.player == self.kept and is_unnamed(self.player))


class Seating:
    """With `fixed`, the seats of people are kept for them, and no more people join than that.

    Otherwise people join until there are four, and a simulated player gives way to them.
    """

    def __init__(self, players: Iterable[Seat], fixed: bool) -> None:
        self.fixed = fixed
        self._seats = [
            Occupant(player, "bot") if player.bot else Occupant(player, "free", kept=player)
            for player in players
            if fixed or player.bot
        ]
        self._most_people = len(self.people) if fixed else MOST_SEATS
        self._gave_way: list[Occupant] = []

    @staticmethod
    def of_game(players: Iterable[Seat]) -> "Seating":
        """Those of a game that is under way, before anyone is back."""
        seating = Seating((), fixed=False)
        seating._seats = [Occupant(player, "bot" if player.bot else "free") for player in players]
        return seating

    def __iter__(self) -> Iterator[Occupant]:
        return iter(list(self._seats))

    def __len__(self) -> int:
        return len(self._seats)

    def __getitem__(self, number: int) -> Occupant:
        if not 0 <= number < len(self):
            raise Refused(N_("Nobody has that seat."))
        return self._seats[number]

    def number_of(self, client: Client) -> int | None:
        return next((number for number, one in enumerate(self._seats) if one.client is client), None)

    def having(self, *states: SeatState) -> list[Occupant]:
        return [one for one in self._seats if one.state in states]

    @property
    def people(self) -> list[Occupant]:
        return [one for one in self._seats if one.player.bot is None]

    @property
    def has_room(self) -> bool:
        return bool(self.having("free")) or len(self.people) < self._most_people

    def held_by(self, secret: str) -> int | None:
        key = _key_of(secret)
        return next((n for n, one in enumerate(self) if secrets.compare_digest(one.key or "", key)), None)

    def sit(self, number: int, client: Client, secret: str | None = None) -> None:
        """Without the seat's `secret`, a new one alone holds it from now on."""
        seat = self[number]
        if seat.client is not None and seat.client is not client:
            seat.client.displaced = True
        client.secret = secret or secrets.token_urlsafe(_SECRET_BYTES)
        seat.key = _key_of(client.secret)
        seat.become("present", client)

    def drop(self, client: Client) -> None:
        """That page is gone. A seat that was being chosen waits only for someone who had sat in it."""
        for seat in self:
            if seat.client is client and seat.key is None and seat.state == "choosing":
                self.vacate(seat)
            elif seat.client is client:
                seat.become("dropped" if seat.state == "present" else seat.state)

    def to_take(self, wish: Join) -> int | None:
        """The seat of the absent person whom a newcomer says they are, by its number or by their name."""
        name = _one_line(wish.name).casefold()
        absent = [number for number, one in enumerate(self) if one.can_be_taken]
        if wish.seat is not None:
            return wish.seat if wish.seat in absent else None
        return next((n for n in absent if self[n].named and self[n].player.name.casefold() == name), None)

    def join(self, client: Client, wish: Join) -> None:
        """Before a game. The same person may wish again, and again, in the seat that they have."""
        name = plain_name(wish.name)
        number, meant = self.number_of(client), self.to_take(wish)
        own = None if number is None else self[number]
        # While a name is being typed it may pass through another's, so a draft takes no dropped seat.
        if meant is not None and (self[meant].state == "free" or not wish.draft):
            seat = self[meant]
            if own is not None:
                self.vacate(own)
        elif meant is not None and own is None and not self.has_room:
            return  # the seat that they mean waits for them anyway
        else:
            seat = own or self._one_more()
        for other in self.having("choosing"):  # a draft may have got the seat that is kept for this name
            if other.kept and other.kept.name.casefold() == name.casefold() != other.player.name.casefold():
                seat.kept, other.kept = other.kept, seat.kept
        taken = {
            face_of(one.player, n) for n, one in enumerate(self) if one is not seat and one.state != "free"
        }
        faces = [face for face in (wish.face, seat.player.face, *PLAYER_FACES) if face in PLAYER_FACES]
        face = next(face for face in faces if face not in taken)
        seat.player = Seat(
            self._told_apart(name, seat),
            None,
            wish.adult,
            (seat.kept or seat.player).hourglass,
            wish.easy,
            wish.handicap,
            face,
        )
        seat.become("choosing", client)
        if not wish.draft:
            self.sit(self._seats.index(seat), client)

    def _one_more(self) -> Occupant:
        if not self.has_room:
            raise Refused(FULL)
        if self.having("free"):
            return min(self.having("free"), key=lambda one: one.named)
        if len(self) == MOST_SEATS:
            self._gave_way.append(self.having("bot")[-1])
            self._seats.remove(self._gave_way[-1])
        seat = Occupant(Seat(PLAYER), "free")
        self._seats.insert(len(self) - len(self.having("bot")), seat)
        return seat

    def vacate(self, seat: Occupant) -> None:
        """Before a game. A kept seat waits for someone else, and any other is taken away."""
        if seat.kept is not None:
            self._seats[self._seats.index(seat)] = Occupant(seat.kept, "free", seat.kept)
        else:
            self.remove(seat)

    def remove(self, seat: Occupant) -> None:
        """Before a game. Nobody waits for this seat any more, and a newcomer can have its place."""
        self._seats.remove(seat)
        if self._gave_way and seat.player.bot is None:
            self._seats.append(self._gave_way.pop())

    def seat_bot(self, flat: bool, number: int | None = None) -> None:
        """The weakest animal that is not at the table yet, or in seat `number` the next such one."""
        if number is None:
            if len(self) == MOST_SEATS:
                raise Refused(FULL)
            self._seats.append(Occupant(Seat(PLAYER), "bot"))
        seat, animals = self[len(self) - 1 if number is None else number], cast(flat)
        if seat.state != "bot":
            raise Refused(N_("Someone is playing in that seat."))
        now, there = character_of(seat.player.bot), [character_of(one.player.bot) for one in self]
        first = animals.index(now) + 1 if now in animals else 0
        self._cast(seat, min(animals[first:] + animals[:first], key=there.count), flat)

    def recast(self, flat: bool) -> None:
        """For the other game. An animal that does not play it leaves its seat to a strong one that does."""
        animals, seats = cast(flat), (*self.having("bot"), *self._gave_way)
        for seat in seats:
            now, there = character_of(seat.player.bot), [character_of(one.player.bot) for one in seats]
            self._cast(seat, now if now in animals else min(reversed(animals), key=there.count), flat)

    def _cast(self, seat: Occupant, animal: Character, flat: bool) -> None:
        name, bot = self._told_apart(animal.name, seat), animal.racer if flat else animal.builder
        seat.player = replace(seat.player, name=name, bot=bot, face=None)

    def _told_apart(self, name: str, seat: Occupant) -> str:
        taken = {other.player.name.casefold() for other in self if other is not seat}
        names = (name, *(f"{name} {number}" for number in range(2, MOST_SEATS + 2)))
        return next(one for one in names if one.casefold() not in taken)

    def advance(self, seconds: float) -> None:
        for seat in self:
            seat.seconds += seconds
            if seat.state == "choosing" and seat.seconds > CHOOSING:
                self.vacate(seat)

    def begin_game(self) -> None:
        """Whoever is still choosing plays with what they have chosen so far."""
        for seat in self.having("free", "choosing"):
            if seat.client is None:
                self.remove(seat)
        for number, seat in enumerate(self):
            seat.ready = False
            if seat.state == "choosing" and seat.client is not None:
                self.sit(number, seat.client, seat.client.secret)

    def keep_only(self, client: Client) -> Occupant:
        """For one board alone. The simulated players step aside until the table is back in the lobby."""
        if [seat.client for seat in self.people if seat.state != "free"] != [client]:
            raise Refused(N_("One board alone is for one player. Others are at this table."))
        self.begin_game()
        self._gave_way += reversed(self.having("bot"))
        self._seats = self.people
        return self[0]

    def end_game(self) -> None:
        """Only those who are still here are dealt into the next one."""
        for seat in self:
            seat.kept = None
            if seat.can_be_taken:
                self.remove(seat)
            elif seat.client is not None:
                seat.become("present", seat.client)
        self.fixed, self._most_people = False, MOST_SEATS
        while self._gave_way and len(self) < MOST_SEATS:
            self._seats.append(self._gave_way.pop())


def _key_of(secret: str) -> str:
    """What the room keeps of a secret. It recognises the secret, and does not give it away."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _one_line(typed: str) -> str:
    visible = (
        letter if letter in _JOINERS or not unicodedata.category(letter).startswith("C") else " "
        for letter in unicodedata.normalize("NFC", typed)
    )
    return " ".join("".join(visible).split())


def plain_name(typed: str) -> str:
    """A name on one line, without the characters that steer a terminal or the direction of writing."""
    name = _one_line(typed)
    if not name.strip(_JOINERS) or len(name) > NAME_LETTERS:
        raise Refused(BAD_NAME)
    return name
