"""Run the commands of docs/findings.md, and draw that page's plots.

python benchmarks/findings.py FOLDER [NAME ...]

NAME is the --out of a command on that page; without one, all are run. What FOLDER has is not played again.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from sim.draw.reports import stats_plots
from sim.draw.reports.plots import styled
from sim.study.runs.folder import Run
from sim.study.runs.summary import Summary, column_name

DOCS = Path(__file__).resolve().parent.parent / "docs"
PLOTTED = {"levels": "level", "editions": "edition", "hands": "hand_error"}


def commands():
    for line in re.findall(r"^ubongo (.*)", (DOCS / "findings.md").read_text("utf-8"), re.MULTILINE):
        yield shlex.split(line, comments=True)


def draw(folder, column):
    summary = Summary(Run.open(folder))
    with styled():
        stem = column.replace("_", "-")
        plots = {stem: stats_plots.crossing(summary.crossed("builder", column), column_name(column))}
        if column == "level":
            plots["heights"] = stats_plots.heights(summary.profiles, summary.run.giraffe)
        for name, plot in plots.items():
            plot.savefig(DOCS / "img" / f"findings-{name}.png", dpi=90)


def main(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for words in commands():
        if names and not set(names) & set(words):
            continue
        print("$ ubongo", shlex.join(words), flush=True)
        subprocess.run([sys.executable, "-m", "sim", *words], cwd=folder, check=True)
        if words[0] == "stats" and words[-1] in PLOTTED:
            draw(folder / words[-1], PLOTTED[words[-1]])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
