"""`ubongo settle`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options
from sim.cli.output import emit, for_each, progress, say
from sim.parts.errors import InputError


def command(
    scenes: options.ScenesArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save what is left as a scene.")] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop after this much simulated time (5).")
    ] = None,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Let go in Bullet, wait for rest, and judge what is left."""
    from dataclasses import replace

    from sim.cli.verdicts import judgement_record, show_judgement
    from sim.parts.scene import Scene
    from sim.tower.dynamics.settle import settle
    from sim.tower.verdict import describe

    if out is not None and len(scenes) > 1:
        raise InputError(f"--out holds one scene, and {len(scenes)} were given. Settle them one at a time.")
    options.require_output(out, *scenes, pieces, giraffe)
    box, scale = options.pieces_from(pieces), options.giraffe_from(giraffe)

    def settle_one(name: str) -> None:
        scene = Scene.load(name, box)
        with progress("Settling") as report:
            result = settle(scene, scale, seconds=seconds, progress=report)
        left = result.scene if result.stood else replace(result.scene, note="")
        if out is not None:
            left.save(out)
        if as_json:
            centres = [{"name": p.name, "centres": (p.centres.round(6) + 0.0).tolist()} for p in left.pieces]
            state = {"stood": result.stood, "at_rest": result.at_rest, "seconds": round(result.seconds, 6)}
            emit({"scene": name} | state | judgement_record(result) | {"pieces": centres})
            return
        story = (
            "It stood." if result.stood else f"It fell. What moved: {describe.names(scene, result.moved)}."
        )
        rest = "At rest after" if result.at_rest else "Still moving at the time cap of"
        show_judgement(
            name, left, result, settling=f"{story}\n{rest} {result.seconds:.2f} simulated seconds."
        )
        if out is not None:
            say(f"Saved {out}")

    for_each(scenes, settle_one)
