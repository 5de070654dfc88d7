"""The frontier's report: the page, its plots and its towers as files. Call it inside `plots.styled()`."""

from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, MaxNLocator

from sim.draw.models.giraffe import field_colours
from sim.draw.reports.page import page_text
from sim.draw.reports.plots import BLUE, GREY, figure
from sim.draw.still.framing import Framing
from sim.parts.giraffe import Giraffe
from sim.study.frontier import Frontier
from sim.support.words import counted
from sim.tower.verdict.judge import judge


def tower_files(found: Frontier) -> dict[str, str]:
    return {f"tower-{n}.toml": one.scene.text() for n, one in enumerate(found.towers, 1)}


def frontier_page(found: Frontier, name: str, giraffe: Giraffe, files: dict[str, str]) -> str:
    scenes = [one.scene for one in found.towers]
    stage = Framing(scenes, (440, 580), giraffe) if scenes else None
    return page_text(
        "frontier.html",
        title=f"Height against safety on {name}",
        frontier=found,
        files=files,
        plot=_tilt_plot(found, giraffe) if scenes else None,
        pictures=[stage.measured(scene, judge(scene, giraffe)) for scene in scenes if stage],
    )


def _tilt_plot(found: Frontier, giraffe: Giraffe) -> Figure:
    plot, rows = figure(9.5, 4.6), found.rows
    panel = plot.add_subplot(xlabel="tilt that every step must bear", ylabel="height in cubes")
    top, right = 1.12 * rows[0].upper_bound, 1.12 * rows[-1].tilt_deg
    for n, (low, colour) in enumerate(zip(giraffe.lines, field_colours(giraffe), strict=True)):
        high = min([*giraffe.lines[n + 1 :], top])
        if low < top:
            panel.axhspan(low, high, color=colour, alpha=0.12, linewidth=0)
            panel.text(0.01 * right, low + 0.01 * top, counted(n + 1, "gem"), size=8.5, va="bottom")
    tilts, heights = [row.tilt_deg for row in rows], [row.height for row in rows]
    panel.step([0, *tilts], [heights[0], *heights], where="pre", color=BLUE, label="greatest height found")
    panel.axhline(
        rows[0].upper_bound, color=GREY, linestyle="--", linewidth=1.2, label="bound for level-lying pieces"
    )
    for row in rows:
        disc = {"boxstyle": "circle,pad=0.25", "facecolor": BLUE, "edgecolor": "white"}
        panel.text(
            row.tilt_deg,
            row.height,
            str(row.tower),
            color="white",
            size=9,
            ha="center",
            va="center",
            bbox=disc,
        )
    panel.set(xlim=(0, right), ylim=(0, top))
    panel.xaxis.set_major_formatter(FormatStrFormatter("%g°"))
    panel.yaxis.set_major_locator(MaxNLocator(integer=True))
    plot.legend(loc="outside upper right", ncols=2)
    return plot
