"""`ubongo play`, and what bare `ubongo` does."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.output import say
from sim.parts.errors import InputError, located

if TYPE_CHECKING:
    from sim.game.rules import Game

_SEATS = (
    "A number, or seats such as Zoë=person+easy+120s,Dad=expert+adult. Simulated players are child, careful, "
    "eager and expert, and in Mini slow, steady and quick. +handicap plays Mini without I3."
)


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="junior, family or mini.", show_default=False)
    ] = None,
    players: Annotated[str | None, typer.Option(metavar="SEATS", help=_SEATS)] = None,
    level: Annotated[str | None, typer.Option(metavar="N", help="1 to 4; in Mini the side, A or B.")] = None,
    adult_level: Annotated[int | None, typer.Option(help="The adults' level, if it differs.")] = None,
    rounds: Annotated[int | None, typer.Option(help="By default 6, and 8 in Mini.")] = None,
    hourglass: Annotated[float | None, typer.Option(metavar="SECONDS", help="Time to build (90).")] = None,
    count: Annotated[
        int | None, typer.Option(metavar="SECONDS", help="Mini: time after the call (20, side B 30).")
    ] = None,
    giraffe: options.GiraffeOption = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, help="The same seed, the same game.")
    ] = None,
    bots_only: Annotated[
        bool, typer.Option("--bots-only", help="Simulated players, in the terminal.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game here after each round.")
    ] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play in the window, or let simulated players play in the terminal."""
    from sim.bots import playing
    from sim.game import saved
    from sim.game.kinds import new_game
    from sim.game.rulebooks import rulebook_of
    from sim.game.setup import Setup, parse_seats

    kind = rulebook_of(game or "junior").kind
    if as_json and not bots_only:
        raise InputError("--json prints a game of simulated players. Add --bots-only.")
    options.require_output(out, giraffe)
    given: dict[str, Any] = {"level": level, "adult_level": adult_level, "rounds": rounds, "count": count}
    given |= {
        "hourglass": hourglass,
        "seed": seed,
        "giraffe": giraffe and options.giraffe_from(giraffe).lines,
    }
    given = {key: value for key, value in given.items() if value is not None}
    if resume is not None:
        if given:
            raise InputError(
                f"a saved game has its own settings. Leave out --{min(given).replace('_', '-')}."
            )
        table = saved.load_game(resume)
        with located(resume):
            trusted = parse_seats(players, table.setup.kind) if players else ()
            saved.require_resumable(table, tuple(seat.bot for seat in trusted))
    elif given or players or bots_only:
        seats = parse_seats(players or ("4" if bots_only else "2"), kind, bots_only)
        given.setdefault("seed", secrets.randbelow(10**6))
        table = new_game(Setup(kind, seats, **given))
    else:
        _window(kind=kind if game else None, path=out)
        return
    playing.require_known(table.setup)
    if bots_only:
        _in_the_terminal(table, out or resume, as_json)
    elif resume is None:
        _window(setup=table.setup, path=out)
    else:
        _window(game=table, path=out or resume)


def _window(**how: Any) -> None:
    from sim.viewer.gl.display import why_no_window

    if reason := why_no_window():
        raise InputError(f"{reason} `ubongo play --bots-only` plays in the terminal.")
    from sim.viewer.play.start import play

    play(**how)


def _in_the_terminal(game: "Game", path: Path | None, as_json: bool) -> None:
    from sim.bots import playing
    from sim.cli.rounds import show_end, show_round
    from sim.game import saved

    setup, path = game.setup, path or saved.new_path(game.setup)
    playing.require_simulated(setup)
    if not as_json:
        level = setup.rulebook.edition.level_word
        say(f"{setup.kind.capitalize()}, {level} {setup.level}, seed {setup.seed}, with simulated players\n")
    while not game.over:
        playing.play_round(game)
        saved.save_game(game, path)
        show_round(game, len(game.rounds), as_json)
    show_end(game, as_json, path)


def open_game_or_demo() -> None:
    from sim.viewer.gl.display import why_no_window

    if reason := why_no_window():
        from sim.cli import demo

        say(f"{reason[0].upper()}{reason[1:]}\nRunning `ubongo demo` in place of the game.\n")
        demo.command()
    else:
        _window()
