"""Play the runs of docs/findings.md, print their summaries, and draw that page's plots.

python benchmarks/findings.py FOLDER_FOR_THE_RUNS
"""

import shlex
import subprocess
import sys
from pathlib import Path

from sim import Giraffe
from sim.draw.reports import stats_plots
from sim.draw.reports.page import interval
from sim.draw.reports.plots import styled
from sim.draw.reports.stats_report import comparisons
from sim.study.runs.folder import Run
from sim.study.runs.summary import summarise

PICTURES = Path(__file__).parent.parent / "docs" / "img"
GOALS = ",".join(f"eager:goal={cubes}" for cubes in (7, 10, 13, 15))
RUNS = {
    "level": "--rounds 4800",
    "edition": "--rounds 2304 --edition junior,adult --builder careful,eager,expert",
    "builder": f"--rounds 2500 --level 2 --builder eager,{GOALS}",
    "hand error": "--rounds 2000 --level 2 --builder eager --hand-error 0,0.05,0.1,0.2,0.3",
}


def main(folder):
    for what, options in RUNS.items():
        name = what.replace(" ", "-")
        command = [sys.executable, "-m", "sim", "stats", *shlex.split(options), "--out", folder / name]
        subprocess.run(command, check=True)
        compared = comparisons(summarise(Run.open(folder / name)))
        for value, group in compared[what].items():
            print(
                f"{value}: height {interval(group.more_height.mean)}, gems {interval(group.more_gems.mean)}"
            )
        with styled():
            plots = {name: stats_plots.comparison(compared[what])}
            if what == "level":
                plots["heights"] = stats_plots.heights(compared["builder"], Giraffe.standard())
            for stem, plot in plots.items():
                plot.savefig(PICTURES / f"findings-{stem}.png", dpi=90)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
