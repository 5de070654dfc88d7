"""`ubongo check`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.output import emit, for_each, progress, say
from sim.cli.scenes import BevelOption, BoxOption, scene_from

if TYPE_CHECKING:
    from sim.tower.collision.contacts import Contact
    from sim.tower.verdict.check import Check

_FORCES_SHOWN = 16


def command(
    scenes: options.ScenesArgument,
    forces: Annotated[bool, typer.Option("--forces", help="List every contact, however many.")] = False,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    box: BoxOption = None,
    bevel: BevelOption = None,
    friction: Annotated[
        float | None,
        typer.Option(metavar="MU", help="Between any two surfaces. By default the scene's own."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Judge base, height and balance exactly, without simulating."""
    from sim.tower.verdict.check import check

    # A bad option is refused only once. A bevel in millimetres can only be judged with a scene's cube.
    in_cubes = None if bevel is None or bevel.rstrip().lower().endswith("m") else bevel
    options.box_from(box, pieces=pieces, giraffe=giraffe, bevel=in_cubes).changed(friction=friction)

    def judge_one(name: str) -> None:
        with progress("Judging"):
            result = check(*scene_from(name, pieces, giraffe, box, bevel, friction))
            record = _record(result)  # works out all that is shown, while the bar is up
        if as_json:
            emit({"scene": name} | record)
        else:
            _show(name, result, every_force=forces)

    for_each(scenes, judge_one)


def _record(result: "Check") -> dict[str, Any]:
    from sim.cli.verdicts import judgement_record

    def ends(contact: "Contact") -> dict[str, Any]:
        patch = [[round(value, 6) + 0.0 for value in point] for point in contact.points]
        return {"upper": contact.upper + 1, "lower": contact.lower + 1, "patch": patch}

    step, slide = result.failing_step, result.saving_slide
    return judgement_record(result) | {
        "verdict": result.verdict,
        "tilt_deg": result.tilt_deg,
        "caught": result.caught,
        "needs_friction": result.needs_friction,
        "bevel": result.scene.bevel,
        "toward_deg": result.toward_deg,
        "gives": result.gives,
        "weakest": result.weakest and ends(result.weakest),
        "failing_step": None if step is None else step + 1,
        "falling": [piece + 1 for piece in result.falling],
        "saving_slide": slide and {"piece": slide.piece + 1, "dx": slide.dx, "dy": slide.dy},
        "forces": [
            ends(contact) | {"newtons": [round(part, 7) + 0.0 for part in newtons]}
            for contact, newtons in result.forces
        ],
    }


def _show(name: str, result: "Check", every_force: bool) -> None:
    import math

    from rich import box
    from rich.table import Column, Table

    from sim.cli.verdicts import show_judgement
    from sim.tower.verdict import describe

    scene = result.scene
    if scene.edition.flat:
        show_judgement(name, scene, result)
        return
    show_judgement(name, scene, result, balance="\n".join(describe.balance(result)))
    if len(result.forces) > _FORCES_SHOWN and not every_force:
        say(f"--forces lists the force at each of the {len(result.forces)} contacts.\n")
    elif result.forces:
        heads = (Column(head, justify="right") for head in ("at height", "load (N)", "sideways (N)"))
        grid = Table("Contact", *heads, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for contact, (x, y, z) in sorted(result.forces, key=lambda force: -force.contact.points[0][2]):
            cells = f"{contact.points[0][2]:z.3g}", f"{z:z.3f}", f"{math.hypot(x, y):.3f}"
            grid.add_row(
                describe.joint(scene, contact), *cells, style="bold" if contact == result.weakest else ""
            )
        say(grid)
        say()
