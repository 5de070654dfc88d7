"""The options that say which game is played, and by whom. `play`, `host` and `tournament` share them."""

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.options import box_from
from sim.cli.output import progress, warn
from sim.support.errors import InputError, located

if TYPE_CHECKING:
    from sim.game.rules import Game
    from sim.game.setup import Setup

_SEATS = (
    "A number, or seats such as Zoë=person+easy+120s,Dad=expert+adult. Simulated players are child, careful, "
    "eager and expert, and in Mini slow, steady and quick. +handicap plays Mini without I3."
)
_LEVEL = "1 to 4; in Mini the side, A or B; or all, which is the default for your own boards."
_DRAWN_SEEDS = 10**6  # short enough to type again

GameArgument = Annotated[
    str | None, typer.Argument(metavar="GAME", help="junior, family or mini.", show_default=False)
]
PlayersOption = Annotated[str | None, typer.Option(metavar="SEATS", help=_SEATS)]
LevelOption = Annotated[str | None, typer.Option(metavar="N", help=_LEVEL)]
AdultLevelOption = Annotated[str | None, typer.Option(metavar="N", help="The adults' level, if it differs.")]
RoundsOption = Annotated[int | None, typer.Option(help="By default 6, and 8 in Mini.")]
HourglassOption = Annotated[float | None, typer.Option(metavar="SECONDS", help="Time to build (90).")]
CountOption = Annotated[
    int | None, typer.Option(metavar="SECONDS", help="Mini: time after the call (20, side B 30).")
]
FillUpOption = Annotated[
    bool, typer.Option("--fill-up", help="If your box has too few boards, take the rest from ours.")
]
GameSeedOption = Annotated[
    int | None, typer.Option(min=0, max=2**63 - 1, help="The same seed, the same game.")
]


def given_settings(resume: Path | None, **settings: Any) -> dict[str, Any]:
    """The options of the table that were typed. A game that is resumed takes none."""
    given = {key: value for key, value in settings.items() if value is not None}
    if resume is not None and given:
        option = min(given).replace("_", "-")
        raise InputError(f"a saved game has its own settings. Leave out --{option}.")
    return given


def setup_from(
    game: str | None,
    players: str | None,
    *,
    level: str | None = None,
    adult_level: str | None = None,
    rounds: int | None = None,
    hourglass: float | None = None,
    count: int | None = None,
    giraffe: str | None = None,
    box: Path | None = None,
    bevel: str | None = None,
    fill_up: bool = False,
    seed: int | None = None,
    bots_only: bool = False,
) -> "Setup":
    """The checked setup, with a warning for each option that has no effect on it.

    Without `players` there are four simulated players if `bots_only`, and else a person and one of them.
    Without a seed, one is drawn.
    """
    from sim.game.rulebooks import rulebook_of
    from sim.game.seats import parse_seats
    from sim.game.setup import USUAL_HOURGLASS, Setup

    kind = rulebook_of(game or "junior").kind
    setup = Setup(
        kind,
        parse_seats(players or ("4" if bots_only else "2"), kind, bots_only),
        seed=secrets.randbelow(_DRAWN_SEEDS) if seed is None else seed,
        level=level,
        adult_level=adult_level,
        rounds=rounds,
        hourglass=USUAL_HOURGLASS if hourglass is None else hourglass,
        count=count,
        box=box_from(box, bevel=bevel, giraffe=giraffe),
        fill_up=fill_up,
    ).completed()
    given = {
        "--level": level,
        "--adult-level": adult_level,
        "--hourglass": hourglass,
        "--count": count,
        "--giraffe": giraffe,
        "--bevel": bevel,
        "--fill-up": fill_up or None,
    }
    for option, reason in _without_effect(setup, adult_level is not None).items():
        if given.get(option) is not None:
            warn(f"{option} is ignored, because {reason}.")
    _warn_of_seats_and_box(setup)
    return setup


def _without_effect(setup: "Setup", adults_have_a_level: bool) -> dict[str, str]:
    """Each option that could change nothing in this game, with the reason."""
    reasons = {}
    if setup.flat:
        reasons["--hourglass"] = "Mini has a count and no hourglass (see --count)"
        reasons["--giraffe"] = "Mini has no towers to measure"
        reasons["--bevel"] = "Mini's tiles lie flat"
    else:
        reasons["--count"] = "only Mini has a count (see --hourglass)"
        if all(seat.hourglass is not None for seat in setup.seats):
            reasons["--hourglass"] = "every seat has an hourglass of its own"
    if not setup.has_adults:
        reasons["--adult-level"] = "only the family variant has adults"
    elif not any(seat.adult for seat in setup.seats):
        reasons["--adult-level"] = "no seat is marked +adult"
    elif adults_have_a_level and all(seat.adult for seat in setup.seats):
        reasons["--level"] = "every seat is an adult's, and plays at --adult-level"
    if not setup.own_box.puzzles:
        reasons["--fill-up"] = "there is no --box with boards of its own"
    return reasons


def _warn_of_seats_and_box(setup: "Setup") -> None:
    for seat in setup.seats:
        if seat.hourglass is not None and setup.flat:
            warn(f"+{seat.hourglass:g}s is ignored for {seat.name}, because Mini has no hourglass.")
        if seat.easy and seat.bot is not None:
            warn(f"+easy is ignored for {seat.name}, because it only helps people.")
    box = setup.own_box
    for name in dict.fromkeys(setup.edition_of(seat).name for seat in range(len(setup.seats))):
        if box.puzzles and not box.puzzles_of(name):
            warn(f'the box has no board with edition = "{name}", so ours are dealt for that.')


def resumed_game(path: Path, kind: str | None, players: str | None, even_if_over: bool = False) -> "Game":
    """A saved game that may go on. `players` must name each builder's file that it would run."""
    from sim.game import saved
    from sim.game.rulebooks import rulebook_of
    from sim.game.seats import is_users_own, parse_seats

    game = saved.load_game(path)
    trusted = tuple(seat.bot for seat in parse_seats(players, game.setup.kind)) if players else ()
    with located(path):
        saved.require_resumable(game, trusted, even_if_over)
    if kind is not None and rulebook_of(kind).kind != game.setup.kind:
        warn(f"{kind} is ignored, because the saved game is {game.setup.kind}.")
    if players and not any(is_users_own(seat.bot or "") for seat in game.setup.seats):
        warn("--players is ignored, because a saved game has its own seats.")
    return game


def dealt_game(setup: "Setup") -> "Game":
    """A new game, with a bar while its boards are worked out. Too few boards are asked about in a terminal.

    Use its `setup` from then on, which has `fill_up` set if the offer was taken.
    """
    import msgspec

    from sim.game.kinds import new_game
    from sim.game.piles import TooFewBoards, shuffled_piles

    try:
        with progress("Working out your boards") as report:
            return new_game(setup, shuffled_piles(setup, report))
    except TooFewBoards as few:
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        question = f"This game needs {few.needed} boards, and your box has {few.found}. Fill up from ours?"
        if not typer.confirm(question, default=True, err=True):
            raise
    return dealt_game(msgspec.structs.replace(setup, fill_up=True))
