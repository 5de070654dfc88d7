"""The frontier's report: the page, its plots and its towers as files. Call it inside `plots.styled()`."""

from functools import cache

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, MaxNLocator, PercentFormatter

from sim.draw.models.giraffe import field_colours
from sim.draw.reports.page import page_text
from sim.draw.reports.plots import BLUE, GREEN, GREY, ORANGE, figure
from sim.draw.still.framing import Framing
from sim.parts.giraffe import Giraffe
from sim.study.frontier import Frontier
from sim.support.words import counted
from sim.tower.verdict.judge import judge

_HAND_WORDS = {"steady": "a steady hand", "ordinary": "an ordinary hand", "child": "a child's hand"}


def tower_files(found: Frontier) -> dict[str, str]:
    files = {f"tower-{n}.toml": one for n, one in enumerate(found.towers, 1)}
    files |= {f"{hand}-{one.height}.toml": one for hand, towers in found.by_hand.items() for one in towers}
    return {name: one.scene.text() for name, one in files.items()}


def frontier_page(found: Frontier, name: str, giraffe: Giraffe, files: dict[str, str]) -> str:
    best = {hand: found.most_gems(hand, giraffe) for hand in found.by_hand}
    scenes = [one.scene for one in (*found.towers, *best.values())]
    stage = Framing(scenes, (440, 580), giraffe) if scenes else None
    return page_text(
        "frontier.html",
        title=f"Height against safety on {name}",
        frontier=found,
        files=files,
        giraffe=giraffe,
        best=best,
        hands=_HAND_WORDS,
        tilt_plot=_tilt_plot(found, giraffe) if scenes else None,
        chance_plot=_chance_plot(found, giraffe) if best else None,
        picture=cache(lambda scene: stage and stage.measured(scene, judge(scene, giraffe))),
    )


def _fields(panel: Axes, giraffe: Giraffe, low: float, top: float) -> None:
    """The giraffe's fields as bands, between two heights."""
    for n, (start, colour) in enumerate(zip(giraffe.lines, field_colours(giraffe), strict=True)):
        start, end = max(start, low), min([*giraffe.lines[n + 1 :], top])
        if start < end:
            panel.axhspan(start, end, color=colour, alpha=0.12, linewidth=0)
            gems, across = counted(n + 1, "gem"), panel.get_yaxis_transform()
            panel.text(0.01, start + 0.01 * (top - low), gems, size=8.5, transform=across, va="bottom")
    panel.set(ylim=(low, top), ylabel="height in cubes")
    panel.yaxis.set_major_locator(MaxNLocator(integer=True))


def _chance_plot(found: Frontier, giraffe: Giraffe) -> Figure:
    plot, rows = figure(9.5, 4.6), found.chances
    panel = plot.add_subplot(xlabel="builds that are finished")
    heights = [row.height for row in rows]
    _fields(panel, giraffe, max(min(heights) - 2, 0), max(heights) + 1)
    for hand, colour in zip(found.by_hand, (GREEN, BLUE, ORANGE), strict=False):
        own = [row for row in rows if row.hand == hand]
        label = f"{_HAND_WORDS[hand]} ({own[0].slip_mm:.3g} mm, {own[0].twist_deg:g}°)"
        panel.plot([row.chance for row in own], [row.height for row in own], "o-", color=colour, label=label)
        best = found.most_gems(hand, giraffe)
        panel.plot(best.chance, best.height, "*", color=colour, markersize=20, markeredgecolor="white")
    panel.plot([], [], "*", color=GREY, markersize=13, label="most gems on average")
    panel.set_xlim(max(min(row.chance for row in rows) - 0.1, -0.02), 1.02)
    panel.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    plot.legend(loc="outside upper right", ncols=2)
    return plot


def _tilt_plot(found: Frontier, giraffe: Giraffe) -> Figure:
    plot, rows = figure(9.5, 4.6), found.rows
    panel = plot.add_subplot(xlabel="tilt that every step must bear", xlim=(0, 1.12 * rows[-1].tilt_deg))
    _fields(panel, giraffe, 0, 1.12 * rows[0].upper_bound)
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
    panel.xaxis.set_major_formatter(FormatStrFormatter("%g°"))
    plot.legend(loc="outside upper right", ncols=2)
    return plot
