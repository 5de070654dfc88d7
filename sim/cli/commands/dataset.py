"""`ubongo dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import campaigns, options
from sim.cli.commands.render import CameraOption
from sim.cli.output import emit, progress, say, warn
from sim.support.words import counted

_TOWERS_FOR_A_WORKER = 30  # starting a process costs as much as making these


def command(
    towers: Annotated[int, typer.Option(help="Towers in all. Half of them stand.")] = 200,
    seed: options.SeedOption = 0,
    size: Annotated[str, typer.Option(metavar="PIXELS", help="Of each picture: 224, or 320x240.")] = "224",
    camera: CameraOption = None,
    workers: campaigns.WorkersOption = None,
    scheduler: campaigns.SchedulerOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder (ubongo-dataset). A data set there goes on."),
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Also write towers.csv.")] = False,
    box: options.BoxOption = None,
    pieces: options.PiecesOption = None,
    bevel: options.BevelOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Make pictures of towers that stand and fall, with exact labels, for machine learning."""
    from sim.draw.formats.datasets import LABELS_FILE, folder_for, make_dataset, settings_of
    from sim.study.campaigns.workers import Backend, workers_for

    settings = settings_of(seed, size, camera, options.box_from(box, pieces=pieces, bevel=bevel))
    folder = folder_for(settings, out)
    backend = Backend(
        workers_for(towers, _TOWERS_FOR_A_WORKER) if workers is None else workers, scheduler, warn
    )
    if towers > 0 and towers % 2:
        warn("towers come in pairs, so with an odd --towers the last one lacks its twin.")
    with campaigns.stoppable(folder, "tower"), progress("Building") as report:
        made = make_dataset(settings, towers, folder, backend, csv, report)
    falling = made.towers - made.standing
    if as_json:
        counts = {"towers": made.towers, "stands": made.standing, "falls": falling, "new": made.new}
        emit(
            counts | {"bullet_agrees": made.agreeing, "out": str(folder), "table": str(folder / LABELS_FILE)}
        )
        return
    say(f"{counted(made.towers, 'tower')}: {made.standing} standing and {falling} falling.")
    say(f"The labels are computed by statics. Bullet agrees with {made.agreeing} of them.")
    say(f"{campaigns.throughput_text(made.new, made.seconds, 'tower')}. The table is {folder / LABELS_FILE}")
