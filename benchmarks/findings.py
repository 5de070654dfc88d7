"""Run the commands of docs/findings.md, and draw that page's plots.

python benchmarks/findings.py FOLDER [NAME ...]

NAME is the --out of a command on that page; without one, all are run. What FOLDER has is not played again.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from string import Template

from sim.draw.reports import stats_plots
from sim.draw.reports.plots import figure, styled
from sim.study.runs.crowd import Crowd
from sim.study.runs.folder import Run
from sim.study.runs.measures import GEMS
from sim.study.runs.summary import Summary

DOCS = Path(__file__).resolve().parent.parent / "docs"


def commands():
    page = (DOCS / "findings.md").read_text("utf-8")
    variables = dict(re.findall(r'^([A-Z]+)="?([^"\n]*)', page, re.MULTILINE))
    for line in re.findall(r"^ubongo (.*)", page, re.MULTILINE):
        yield shlex.split(Template(line).substitute(variables))


def crowd_plots(summary):
    yield "heights", stats_plots.heights(summary.profiles, summary.run.giraffe)
    yield "level", stats_plots.crossing(summary.crossed("builder", "level"), "level")


def daring_plots(summary):
    plot, crowd = figure(), Crowd(summary, [])
    axes = plot.subplots()
    for builder in summary.profiles:
        (slip,) = (one for one in crowd.ranking(builder) if one.unknown.figure == "slip")
        gems, errors = stats_plots.error_bars(slip.means[GEMS])
        axes.errorbar(slip.unknown.middles, gems, errors, fmt="o-", markersize=4, elinewidth=1, label=builder)
    axes.set(xlabel="the hand's slip, in cubes", ylabel="gems a round")
    axes.legend()
    yield "daring", plot


PLOTS = {"crowd": crowd_plots, "daring": daring_plots}


def main(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for words in commands():
        if names and not set(names) & set(words):
            continue
        print("$ ubongo", shlex.join(words), flush=True)
        subprocess.run([sys.executable, "-m", "sim", *words], cwd=folder, check=True)
        if words[0] == "stats" and words[-1] in PLOTS:
            with styled():
                for name, plot in PLOTS[words[-1]](Summary(Run.open(folder / words[-1]))):
                    plot.savefig(DOCS / "img" / f"findings-{name}.png", dpi=90)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
