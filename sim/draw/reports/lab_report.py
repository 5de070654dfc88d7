"""The lab's reports: a self-contained page, and its numbers as CSV and JSON."""

import json
from pathlib import Path

from sim.draw.reports import forces, lab_plots
from sim.draw.reports.fit_report import save_fits
from sim.draw.reports.frontier_report import frontier_page, tower_files
from sim.draw.reports.page import page_in, page_text
from sim.draw.reports.plots import styled
from sim.draw.reports.stats_report import save_comparison, save_rescoring
from sim.draw.reports.tournament_report import save_tournament
from sim.draw.still.framing import Framing
from sim.draw.still.picture import picture
from sim.parts.giraffe import Giraffe
from sim.study.experiments import HARDEST_SHAKE, MARBLE_GRAMS
from sim.study.fitting.fit import Fit, Fits
from sim.study.frontier import Frontier
from sim.study.lab import MOST_STEPS, Lab
from sim.study.risks import headline
from sim.study.runs.comparing import Comparison
from sim.study.runs.scales import Rescoring
from sim.study.sheets import csv_text
from sim.study.tournaments.tournament import Tournament
from sim.support import limits
from sim.support.errors import InputError
from sim.support.files import exists, refusing, require_writable, write_text
from sim.tower.verdict import describe

PAGE = "report.html"


def story(found: Lab) -> list[str]:
    """All that was found, with the most important sentence first."""
    return [*headline(found.risks), *describe.balance(found.check), *findings(found)]


def findings(found: Lab) -> list[str]:
    """A sentence for each experiment."""
    result, lines = found.check, _bevel_findings(found)
    if found.most_bevel is not None and found.most_bevel < limits.BEVEL:
        mm = found.most_bevel * result.scene.cube_mm
        lines.append(f"Every step balances with a bevel of up to {found.most_bevel:g} cube ({mm:.2g} mm).")
    shake, failure = found.worst_shake, found.usual_failure
    if shake:
        lines.append(
            f"In Bullet a shake of {shake.fell_g:.2g} g at {shake.hertz:.2g} Hz "
            f"(±{shake.fell_mm:.3g} mm) brings it down."
        )
    elif found.shake:
        lines.append(f"No shake of up to {HARDEST_SHAKE:g} g brings it down.")
    for knock in found.knock:
        lines.append(
            f"The smallest knock that brings it down is {1000 * knock.newton_seconds:.3g} mN·s, "
            f"on {knock.piece} at a height of {result.scene.centimetres(knock.z):.3g} cm, "
            f"to the {describe.compass(knock.toward_deg)}. "
            f"That is the momentum of a {MARBLE_GRAMS:g} g marble at {knock.marble_cm_s:.0f} cm/s."
        )
    if found.knocked and not found.knock:
        lines.append("No knock that was tried brings a piece down.")
    if found.hand:
        row = found.hand[found.given]
        lines.append(
            f"A hand that errs by {row.slip_mm:.3g} mm and {row.twist_deg:g}° finishes it in "
            f"{row.survived:,} of {row.builds:,} builds: {row.chance:.0%} "
            f"(95% interval {row.chance_low:.0%} to {row.chance_high:.0%})."
        )
    if failure:
        lines.append(f"It most often fails at step {failure.step}, {failure.piece}.")
    if found.least_friction is None:
        lines.append("No amount of friction saves it.")
    elif found.least_friction:
        lines.append(
            f"It needs a friction of at least {found.least_friction:.3f}, and has {result.scene.friction:g}."
        )
    else:
        lines.append("On a level table it needs no friction.")
    if result.verdict == "marginal" and not found.settled.remark:
        lines.append(f"Let go in Bullet, it {'stood' if found.settled.stood else 'fell'}.")
    if found.settled.remark:
        lines.append(f"In Bullet it {'stood' if found.settled.stood else 'fell'}. {found.settled.remark}")
    return lines


def _bevel_findings(found: Lab) -> list[str]:
    if found.check.scene.edition.flat:
        return []
    sharp, cut = found.sharp_and_bevelled
    own = found.check.scene.bevel > 0
    size = f"{cut.bevel:g} cube ({cut.bevel_mm:.3g} mm)"
    bevel = f"Its bevel of {size}" if own else f"Its cubes are sharp. The usual bevel of {size}"
    if sharp.tilt_deg is None:
        return [] if cut.tilt_deg is None else [f"{bevel} {'is' if own else 'would be'} what saves it."]
    with_sharp = f"the {sharp.tilt_deg:.2f}° that sharp cubes have to spare"
    if cut.tilt_deg is None:
        return [f"{bevel} {'takes' if own else 'would take'} more than {with_sharp}, and it falls."]
    cost = found.bevel_cost_deg
    if round(cost, 2) <= 0:
        return [f"{bevel} {'costs' if own else 'would cost'} none of {with_sharp}."]
    lines = [f"{bevel} {'costs' if own else 'would cost'} {cost:.2f}° of {with_sharp}."]
    if cut.worst_step_deg is None and sharp.worst_step_deg is not None:
        lines.append("With that bevel it falls while it is being built.")
    return lines


def require_place(out: Path, kind: str) -> None:
    """Fail now if a "lab" or "frontier" report cannot go to `out`, or might replace other files there."""
    if _is_page(out) or not exists(out):
        require_writable(out)
    elif not out.is_dir():
        raise InputError(
            f"{out}: this is a file. Name a folder, or end the name with .html for the page alone."
        )
    else:
        require_writable(out / PAGE)
        taken = [path.name for path in out.iterdir() if path.suffix in (".html", ".csv", ".toml")]
        if taken and not exists(out / f"{kind}.json"):
            raise InputError(f"{out}: the folder holds other files, such as {min(taken)}. Name a new one.")


def _is_page(out: Path) -> bool:
    return out.suffix.lower() in (".html", ".htm")


def save_report(
    found: Lab | Frontier | Tournament | Fits | Fit | Comparison | Rescoring,
    out: str | Path,
    name: str = "",
    giraffe: Giraffe | None = None,
) -> Path:
    """Write the page and its numbers to the folder `out`, and return the page's path.

    If `out` ends in .html, only the page is written; it offers the numbers as downloads.
    A tournament, a fit, a comparison and a rescoring have only their page.
    """
    if isinstance(found, Tournament):
        return save_tournament(found, page_in(out, "tournament.html"))
    if isinstance(found, Comparison):
        return save_comparison(found, page_in(out, "compare.html"))
    if isinstance(found, Rescoring):
        return save_rescoring(found, page_in(out, "rescore.html"))
    if isinstance(found, Fits | Fit):
        return save_fits(found if isinstance(found, Fits) else [found], page_in(out, "fit.html"))
    out, giraffe = Path(out), giraffe or Giraffe.standard()
    kind = "lab" if isinstance(found, Lab) else "frontier"
    require_place(out, kind)
    tables = found.tables
    numbers = found.summary | {"tables": {key: table.rows for key, table in tables.items()}}
    files = {f"{kind}.json": json.dumps(numbers, indent=1, allow_nan=False) + "\n"}
    files |= {f"{key}.csv": csv_text(*table) for key, table in tables.items()}
    with styled():
        if isinstance(found, Lab):
            page = _lab_page(found, name or "a tower", giraffe, files)
        else:
            files |= tower_files(found)
            page = frontier_page(found, name or str(found.board), giraffe, files)
    if _is_page(out):
        write_text(out, page)
        return out
    with refusing(out):
        out.mkdir(exist_ok=True)
    for file, text in (files | {PAGE: page}).items():
        write_text(out / file, text)
    return out / PAGE


def _lab_page(found: Lab, name: str, giraffe: Giraffe, files: dict[str, str]) -> str:
    result, left = found.check, found.settled
    joint = result.tipping_joint
    return page_text(
        "lab.html",
        title=f"Stability of {name}",
        lab=found,
        check=result,
        scene=result.scene,
        words=describe,
        headline=headline(found.risks),
        findings=findings(found),
        files=files,
        plots=lab_plots,
        forces=forces,
        joint=joint,
        inside_mm=joint and min(joint.edges)[0] * result.scene.cube_mm,
        hardest=HARDEST_SHAKE,
        has_steps=len(found.steps) <= MOST_STEPS,
        portrait=picture(result.scene, (720, 720), giraffe),
        fallen=None if left.stood else Framing([left.scene], (720, 400), None).measured(left.scene, left),
    )
