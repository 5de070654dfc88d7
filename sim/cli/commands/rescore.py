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
            metavar="SCALE", help="A scale to try, such as 0,5,8,11,13. Repeat the option for more."
        ),
    ] = None,
    builder: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The players to tell apart. By default all.")
    ] = None,
    out: campaigns.PageOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Score a finished run under other giraffes, and suggest the one that best tells its players apart."""
    from sim.study.runs.plan import lines_text
    from sim.study.runs.scales import rescore

    found = rescore(run, giraffe, builder=builder)
    page = campaigns.page_for(out, "rescore.html", run)
    if page is not None:
        from sim.draw.reports.stats_report import save_rescoring

        save_rescoring(found, page)
    if as_json:
        for scale in found.scales:
            gems = [
                {"builder": name, **campaigns.with_intervals({"mean_gems": e})}
                for name, e in scale.gems.items()
            ]
            head = {"giraffe": scale.giraffe.lines, "suggested": scale.giraffe == found.suggested}
            chance = campaigns.with_intervals({"ranking_chance": scale.ranking_chance})
            emit(head | chance | {"builders": gems, "doubts": scale.doubts})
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
    doubts = [f"{lines_text(one.giraffe)}: {' '.join(one.doubts)}" for one in found.scales if one.doubts]
    campaigns.show_sentences([*doubts, found.note])
    if page is not None:
        say(f"The page is {page}")
    if found.suggested is not None:
        say(f"To play with the suggested scale, add --giraffe {lines_text(found.suggested)}")
