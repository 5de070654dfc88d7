"""`ubongo play`, and what bare `ubongo` does."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import game_options, options
from sim.cli.output import say
from sim.support.errors import InputError

if TYPE_CHECKING:
    from sim.game.rules import Game
    from sim.game.setup import Setup


def command(
    game: game_options.GameArgument = None,
    players: game_options.PlayersOption = None,
    level: game_options.LevelOption = None,
    adult_level: game_options.AdultLevelOption = None,
    rounds: game_options.RoundsOption = None,
    hourglass: game_options.HourglassOption = None,
    count: game_options.CountOption = None,
    giraffe: options.GiraffeOption = None,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    fill_up: game_options.FillUpOption = False,
    seed: game_options.GameSeedOption = None,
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
    from sim.game.rulebooks import rulebook_of

    kind = None if game is None else rulebook_of(game).kind
    if as_json and not bots_only:
        raise InputError("--json prints a game of simulated players. Add --bots-only.")
    options.require_output(out, text=True)
    given = game_options.given_settings(
        resume,
        level=level,
        adult_level=adult_level,
        rounds=rounds,
        hourglass=hourglass,
        count=count,
        giraffe=giraffe,
        box=box,
        bevel=bevel,
        fill_up=fill_up or None,
        seed=seed,
    )
    if resume is not None:
        started = game_options.resumed_game(resume, kind, players)
        _require_known(started.setup)
    elif given.keys() - {"box"} or players or bots_only:
        setup = game_options.setup_from(game, players, bots_only=bots_only, **given)
        _require_known(setup)
        started = game_options.dealt_game(setup)
    else:
        options.box_from(box)  # a fault in the file is easier to read here than in the window
        _window(kind=kind, path=out, box=box)
        return
    if bots_only:
        _in_the_terminal(started, out or resume, as_json)
    elif resume is None:
        _window(setup=started.setup, path=out)
    else:
        _window(game=started, path=out or resume)


def _require_known(setup: "Setup") -> None:
    from sim.bots.playing import require_known  # this loads numba, for which the start screen need not wait

    require_known(setup)


def _window(**how: Any) -> None:
    from sim.viewer.gl.display import why_no_window

    reason = why_no_window()
    if reason:
        raise InputError(f"{reason} `ubongo play --bots-only` plays in the terminal.")
    from sim.viewer.start import play

    play(**how)


def _in_the_terminal(game: "Game", path: Path | None, as_json: bool) -> None:
    from sim.bots import playing
    from sim.cli.rounds import show_end, show_round
    from sim.game import saved

    setup, path = game.setup, path or saved.new_path(game.setup)
    playing.require_simulated(setup)
    if not as_json:
        say(f"{setup.kind.capitalize()}, {setup.level_text}, seed {setup.seed}, with simulated players\n")
    with saved.in_use(path):
        while not game.over:
            playing.play_round(game)
            saved.save_game(game, path)
            show_round(game, len(game.rounds), as_json)
    show_end(game, as_json, path)


def open_game_or_demo() -> None:
    from sim.viewer.gl.display import why_no_window

    reason = why_no_window()
    if reason:
        from sim.cli.commands import demo

        say(f"{reason[0].upper()}{reason[1:]}\nRunning `ubongo demo` in place of the game.\n")
        demo.command()
    else:
        _window()
