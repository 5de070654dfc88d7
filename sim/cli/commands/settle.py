"""`ubongo settle`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.output import emit, for_each, progress, say, warn
from sim.cli.scenes import BevelOption, BoxOption, scene_from
from sim.support.errors import InputError

if TYPE_CHECKING:
    from sim.parts.scene import Scene
    from sim.tower.dynamics.push import Push
    from sim.tower.dynamics.settle import Settled

_SAME_HEIGHT = 0.1  # cubes


def command(
    scenes: options.ScenesArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save what is left as a scene.")] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop after this much simulated time (5).")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="The point on a piece, in cubes, to push or knock.")
    ] = None,
    push: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Push with this force, in newtons.")
    ] = None,
    push_seconds: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long the push lasts (0.5).")
    ] = None,
    knock: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Knock with this impulse, in newton-seconds.")
    ] = None,
    fps: Annotated[
        float | None, typer.Option(metavar="N", help="With --json, give the poses N times a second.")
    ] = None,
    bevel: BevelOption = None,
    box: BoxOption = None,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Let go in Bullet, wait for rest, and judge what is left."""
    from dataclasses import replace

    from sim.cli.verdicts import judgement_record, show_judgement
    from sim.tower.dynamics.settle import settle

    if out is not None and len(scenes) > 1:
        raise InputError(f"--out holds one scene, and {len(scenes)} were given. Settle them one at a time.")
    options.require_output(out, *scenes, pieces, giraffe)
    pushing = _push(at, push, push_seconds, knock)
    if fps is not None and not as_json:
        warn("--fps is ignored without --json. To see the motion, use `ubongo render` with a .gif.")

    def settle_one(name: str) -> None:
        scene, scale = scene_from(name, pieces, giraffe, box, bevel)
        with progress("Settling") as report:
            result = settle(
                scene,
                scale,
                seconds=seconds,
                progress=report,
                push=pushing,
                fps=fps if as_json else None,
            )
        left = result.scene if result.stood else replace(result.scene, note="")
        if out is not None:
            left.save(out)
        if as_json:
            emit({"scene": name} | _record(result) | judgement_record(result))
            return
        show_judgement(name, left, result, settling=_story(scene, result))
        if out is not None:
            say(f"Saved {out}")

    for_each(scenes, settle_one)


def _push(at: str | None, force: str | None, seconds: float | None, impulse: str | None) -> "Push | None":
    from sim.support.numbers import read_numbers
    from sim.tower.dynamics.push import Push

    if seconds is not None and force is None:
        warn("--push-seconds is ignored without --push.")
    if at is None and force is None and impulse is None:
        return None
    if at is None or (force is None) == (impulse is None):
        raise InputError("give --at with either --push or --knock, as in --at 0,0.5,6 --push 0.1,0,0.")
    point: Any = read_numbers("--at", at)
    if force is None:
        return Push.knock(point, read_numbers("--knock", impulse or ""))
    newtons: Any = read_numbers("--push", force)
    return Push(point, newtons) if seconds is None else Push(point, newtons, seconds)


def _record(result: "Settled") -> dict[str, Any]:
    pieces = [
        {"name": placed.name, "centres": (placed.centres.round(6) + 0.0).tolist()}
        for placed in result.scene.pieces
    ]
    record = {"stood": result.stood, "at_rest": result.at_rest, "seconds": round(result.seconds, 6)}
    frames = [
        [[round(part, 6) for part in (*placed.position, *placed.quaternion)] for placed in frame.pieces]
        for frame in result.frames
    ]
    return record | {"remark": result.remark, "pieces": pieces} | ({"frames": frames} if frames else {})


def _story(scene: "Scene", result: "Settled") -> str:
    from sim.tower.verdict import describe

    moved = describe.names(scene, result.moved)
    if result.stood:
        lines = ["It stood."]
    elif result.height >= scene.top - _SAME_HEIGHT:
        lines = [f"It kept its height, but not every piece stayed. What moved: {moved}."]
    else:
        lines = [f"It fell. What moved: {moved}."]
    if result.seconds:
        rest = "At rest after" if result.at_rest else "Still moving at the time cap of"
        lines.append(f"{rest} {result.seconds:.2f} simulated seconds.")
    return "\n".join([*lines, result.remark]).strip()
