"""`ubongo play`, and what bare `ubongo` does."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import game_options, options
from sim.cli.output import progress, say, warn
from sim.support.errors import InputError

if TYPE_CHECKING:
    from sim.game.box import Box
    from sim.game.rulebooks import Kind
    from sim.game.rules import Game
    from sim.game.setup import Setup


def command(
    game: game_options.GameArgument = None,
    players: game_options.PlayersOption = None,
    board: Annotated[
        str | None,
        typer.Option("--board", metavar="BOARD", help=f"Play it alone, for stars. {options.BOARD_HELP}"),
    ] = None,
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
    if board is not None:
        _refuse_beside_a_board(
            level=level,
            adult_level=adult_level,
            rounds=rounds,
            hourglass=hourglass,
            count=count,
            fill_up=fill_up or None,
            bots_only=bots_only or None,
            out=out,
            resume=resume,
            json=as_json or None,
        )
        if seed is not None:
            warn("--seed is ignored, because one board is not shuffled.")
        own = options.box_from(box or options.box_named_by(board), bevel=bevel, giraffe=giraffe)
        _one_board(board, kind, players, own)
        return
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


def _refuse_beside_a_board(**settings: object) -> None:
    given = [f"--{name.replace('_', '-')}" for name, value in settings.items() if value is not None]
    if given:
        raise InputError(
            "--board is one board for one person in the window, with no clock and no saved game. "
            f"Leave out {' and '.join(given)}."
        )


def _one_board(board: str, kind: "Kind | None", player: str | None, box: "Box") -> None:
    from sim.viewer.one_board import one_board

    with progress("Working out your board"):
        puzzle, seat, box = one_board(board, kind, player, box)
    _window(board=puzzle, player=seat, box=box)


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
