"""`ubongo rescore`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import campaigns, options
from sim.cli.output import emit, say


def command(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.", show_default=False)],
    giraffe: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCALE", help="A scale to try, such as 0,7,11,14,16. Repeat the option for more."
        ),
    ] = None,
    builder: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The players to tell apart. By default all.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Score a finished run under other giraffes, and suggest the one that best tells its players apart."""
    from sim.study.runs.scales import lines_text, rescore

    found = rescore(run, giraffe, builder=builder)
    if as_json:
        for scale in found.scales:
            gems = [
                {"builder": name, **campaigns.with_intervals({"mean_gems": e})}
                for name, e in scale.gems.items()
            ]
            head = {"giraffe": scale.giraffe.lines, "suggested": scale.giraffe == found.suggested}
            emit(
                head | campaigns.with_intervals({"ranking_chance": scale.ranking_chance}) | {"builders": gems}
            )
        return
    say("Gems a round under each giraffe, with 95% intervals", style="bold")
    heads = ["", *(f"{scale.role}\n{lines_text(scale.giraffe)}" for scale in found.scales)]
    rows = [
        [name, *(campaigns.cell(scale.gems[name], ".2f") for scale in found.scales)]
        for name in found.scales[0].gems
    ]
    sections = [rows]
    if found.suggested is not None:
        sections.append(
            [["ranking chance", *(campaigns.cell(one.ranking_chance, ".0%") for one in found.scales)]]
        )
    campaigns.show_grid(heads, sections)
    campaigns.show_sentences([found.note])
    if found.suggested is not None:
        say(f"To play with the suggested scale, add --giraffe {lines_text(found.suggested)}")
