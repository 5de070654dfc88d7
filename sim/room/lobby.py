"""Which game a hosted table will play: what can be changed in the lobby, and the setup that comes of it."""

import secrets

from msgspec.structs import replace

from sim.game.rulebooks import rulebook_of
from sim.game.rules import Game
from sim.game.seats import Seat
from sim.game.setup import ALL_LEVELS, Setup
from sim.parts.editions import Level
from sim.room.commands import Configure, Refused
from sim.room.seating import Seating
from sim.support.errors import InputError
from sim.support.language import N_

_ANY_TWO = (Seat("A"), Seat("B"))  # who will play is not known until the game begins


def levels_of(setup: Setup) -> list[Level]:
    """Those that the lobby offers. A box with boards of its own is also dealt whole."""
    edition = setup.rulebook.edition
    own = setup.own_box.puzzles_of(edition) or setup.level == ALL_LEVELS
    return [*edition.levels, *([ALL_LEVELS] if own else [])]


def lengths_of(setup: Setup) -> list[int]:
    """The numbers of rounds that the lobby offers."""
    usual = setup.rulebook.rounds
    return sorted({usual // 2, usual, setup.rounds or usual})


def configured(setup: Setup, seating: Seating, wish: Configure) -> Setup:
    """Those who were ready for the old game are asked again."""
    changed = replace(setup, seats=_ANY_TWO)
    if wish.kind is not None and rulebook_of(wish.kind).flat != setup.flat:
        changed = replace(changed, kind=wish.kind, level=None, adult_level=None, rounds=None, count=None)
    if wish.level is not None:
        changed = replace(changed, level=wish.level, adult_level=None, count=None)
    try:
        changed = replace(changed, rounds=changed.rounds if wish.rounds is None else wish.rounds).completed()
    except InputError:
        raise Refused(N_("This game cannot be played that way.")) from None
    if changed.flat != setup.flat:
        seating.recast(changed.flat)
    if changed != setup:
        for seat in seating:
            seat.ready = False
    return changed


def setup_for(setup: Setup, seating: Seating) -> Setup:
    """For those who are at the table now. One adult among them makes Junior the family variant."""
    if not seating.having("present", "dropped") and not any(seat.client for seat in seating):
        raise Refused(N_("Nobody has joined yet."))
    seating.begin_game()
    while len(seating) < setup.rulebook.fewest_seats:
        seating.seat_bot(setup.flat)
    seats = tuple(
        replace(
            seat.player,
            adult=seat.player.adult and not setup.flat,
            handicap=seat.player.handicap and setup.offers_handicap,
        )
        for seat in seating
    )
    kind = "family" if any(seat.adult for seat in seats) else setup.kind
    # How many would come was not known before, so a box that has too few boards for them is filled up.
    return replace(setup, kind=kind, seats=seats, fill_up=setup.fill_up or not seating.fixed)


def harder(game: Game) -> Level | None:
    """The next level, after a game in which a person has won every gem."""
    setup, levels = game.setup, game.setup.rulebook.edition.levels
    most = len(game.rounds) * len(setup.scale.lines)
    mastered = any(
        seat.bot is None and score == most for seat, score in zip(setup.seats, game.scores, strict=True)
    )
    if setup.flat or not mastered or setup.level not in levels[:-1]:
        return None
    return levels[levels.index(setup.level) + 1]


def reshuffled(setup: Setup) -> Setup:
    return replace(setup, seed=secrets.randbits(31))
