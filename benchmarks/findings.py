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
from sim.draw.reports.plots import styled
from sim.draw.reports.stats_report import differences_plot
from sim.study.runs.comparing import of_column
from sim.study.runs.findings import Findings
from sim.study.runs.folder import Run
from sim.study.runs.summary import Summary

DOCS = Path(__file__).resolve().parent.parent / "docs"


def commands():
    """With the page's shell variables filled in."""
    page = (DOCS / "findings.md").read_text("utf-8")
    variables = dict(re.findall(r"^([A-Z]+)=(\S+)$", page, re.MULTILINE))
    for line in re.findall(r"^ubongo (.*)", page, re.MULTILINE):
        yield shlex.split(Template(line).substitute(variables), comments=True)


def draw(folder):
    summary = Summary(Run.open(folder))
    with styled():
        plots = {}
        if folder.name == "levels":
            plots["heights"] = stats_plots.heights(summary.profiles, summary.run.giraffe)
            plots["children"] = stats_plots.influences(Findings(summary).crowd.ranking("children"))
        if folder.name == "pieces":
            plots["pieces"] = differences_plot(of_column(summary, "without"))
        for name, plot in plots.items():
            plot.savefig(DOCS / "img" / f"findings-{name}.png", dpi=90)


def main(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for words in commands():
        if names and not set(names) & set(words):
            continue
        print("$ ubongo", shlex.join(words), flush=True)
        subprocess.run([sys.executable, "-m", "sim", *words], cwd=folder, check=True)
        if words[0] == "stats":
            draw(folder / words[-1])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
