"""`ubongo replay`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options
from sim.cli.output import emit, say, warn
from sim.support.errors import InputError


def command(
    saved: Annotated[
        Path | None,
        typer.Argument(metavar="GAME|DIR", help="A saved game (by default the latest), or a run's folder."),
    ] = None,
    number: Annotated[
        int | None, typer.Option("--round", help="Only this round. Games count from 1, and runs from 0.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(help="Whose pieces of a game --out saves. By default the first seat's, 1.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save that round as a scene.")] = None,
    before_fall: Annotated[
        bool,
        typer.Option("--before-fall", help="A run's round as it was just before its first fall, for lab."),
    ] = False,
    window: Annotated[bool, typer.Option("--window", help="Watch it in the window.")] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Show a saved game round by round, or one round of a run. Both carry their own box."""
    if saved is None:
        from sim.game.saved import saved_paths

        saved = next(iter(saved_paths()), None)
        if saved is None:
            raise InputError("no game has been saved yet. Play one, or name a saved game or a run's folder.")
    if number is None and (out is not None or saved.is_dir()):
        raise InputError(f"{saved}: the round is missing. Add --round N.")
    if seat is not None and (out is None or saved.is_dir()):
        warn("--seat is ignored, because it only says whose pieces of a saved game --out saves.")
    if before_fall and not saved.is_dir():
        raise InputError(f"{saved}: --before-fall is for the folder of a run. Watch a game with --window.")
    if number is not None and saved.is_dir():
        _round_of_run(saved, number, before_fall, out, window, as_json)
    else:
        _game(saved, number, 1 if seat is None else seat, out, window, as_json)
    if out is not None and not as_json:
        say(f"Saved {out}")


def _round_of_run(
    folder: Path, number: int, before_fall: bool, out: Path | None, window: bool, as_json: bool
) -> None:
    import msgspec

    from sim.cli.verdicts import show_judgement
    from sim.study.runs.folder import HEAD, JOURNAL, Run
    from sim.tower.verdict.judge import judge

    options.require_output(out, folder / HEAD, folder / JOURNAL, text=True)
    run = Run.open(folder)
    record = run.round(number)
    scene, giraffe = run.scene(record, "falling" if before_fall else "pieces"), run.box_of(number).giraffe
    if out is not None:
        scene.save(out)
    if as_json:
        emit(msgspec.structs.asdict(record.row))
    elif before_fall:
        say(f"{scene.note} Its last piece is {scene.label(len(scene.pieces) - 1)}.")
        if out is None and not window:
            say("To see why it fell, add --out tower.toml, and give that file to check or lab.")
    else:
        show_judgement(str(folder), scene, judge(scene, giraffe), ended=record.row.ended)
        if record.falling:
            say("Something fell in this round. --before-fall gives the tower as it was just before.")
    if window:
        from sim.viewer.sandbox.start import view

        view(scene, giraffe)


def _game(path: Path, number: int | None, seat: int, out: Path | None, window: bool, as_json: bool) -> None:
    from sim.cli.rounds import show_end, show_round
    from sim.game.saved import load_game

    options.require_output(out, path, text=True)
    game = load_game(path)
    played = range(1, len(game.finished_rounds) + 1)
    if number is not None and number not in played:
        raise InputError(f"{path}: there is no round {number}. The game has {len(played)}, numbered from 1.")
    if seat - 1 not in game.seats:
        raise InputError(f"{path}: there is no seat {seat}. The game has {len(game.seats)}, numbered from 1.")
    if out is not None and number is not None:
        game.rounds[number - 1][seat - 1].scene.save(out)
    if window:
        from sim.viewer.start import watch

        if as_json:
            warn("--json is ignored, because --window prints nothing.")
        if number is not None and out is None:
            warn("--round is ignored, because the window shows the whole game.")
        watch(game)
        return
    for shown in played if number is None else [number]:
        show_round(game, shown, as_json, drawings=True)
    if number is None:
        show_end(game, as_json, path)
