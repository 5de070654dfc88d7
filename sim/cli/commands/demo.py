"""`ubongo demo`."""

from pathlib import Path

from sim.cli import options
from sim.cli.output import emit, say


def _load_the_renderer() -> None:
    from sim.draw.still.picture import picture
    from sim.parts.scene import Scene

    picture(Scene(), (64, 64), show_giraffe=False, captions=False)


def command(
    seed: options.SeedOption = 0,
    giraffe: options.GiraffeOption = None,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Deal a board, cover it, stack a tower under gravity, measure it, and save a picture."""
    from sim.bots.demo import demo
    from sim.cli.verdicts import judgement_record, show_judgement
    from sim.draw.still.picture import render
    from sim.room.warm_up import load_the_eye
    from sim.support.files import free_stem
    from sim.support.first_start import compiling_beside
    from sim.tower.statics.equilibrium import by_highs_alone
    from sim.tower.verdict import describe
    from sim.tower.verdict.check import check

    own = options.box_from(box, giraffe=giraffe, bevel=bevel)
    scale, stem = own.giraffe, free_stem(Path(), "ubongo-demo", ".png", ".toml")
    picture, saved = stem.with_suffix(".png"), stem.with_suffix(".toml")
    options.require_output(picture)
    with compiling_beside(load_the_eye, _load_the_renderer), by_highs_alone():
        scene = demo(seed, own)
    result = check(scene, scale)
    if not as_json:
        show_judgement("A Junior round", scene, result, balance="\n".join(describe.balance(result)))
    render(scene, picture, scale)
    scene.save(saved)
    if as_json:
        files = {"picture": str(picture), "scene": str(saved)}
        emit({"board": str(scene.board)} | judgement_record(result) | {"tilt_deg": result.tilt_deg} | files)
    else:
        say(f"Saved the picture {picture} and the scene {saved}.")
        say(f"Next, try `ubongo lab {saved}`, `ubongo view {saved}` or another --seed.", style="dim")
