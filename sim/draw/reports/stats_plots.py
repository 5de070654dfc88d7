"""The plots of a run's report. Make them inside `plots.styled()`."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.draw.models.giraffe import field_colours
from sim.draw.models.look import INK
from sim.draw.reports.plots import BLUE, GREY, ORANGE, figure, short
from sim.parts.giraffe import Giraffe
from sim.study.intervals import Estimate
from sim.study.runs.findings import FALLS, GEMS, HEIGHT
from sim.study.runs.summary import BAND, BoardHeights, Group, Profile

MOST_PANELS = 8
FEWEST_RELEASES = 10  # a band of heights with fewer has too wide an interval to show
FEWEST_DEALS = 5  # and so has a board that was dealt less often
_PLOTTED = (HEIGHT, GEMS, FALLS)
_MOST_TICKS = 6
_COLOURS = 6  # after so many lines the colours come round again


def error_bars(estimates: Sequence[Estimate]) -> tuple[list[float], list[list[float]]]:
    """Values and their error bars, as matplotlib takes them."""
    value, low, high = np.array([estimate[:3] for estimate in estimates], dtype=float).reshape(-1, 3).T
    return value.tolist(), np.maximum([value - low, high - value], 0).tolist()


def _line_style(number: int) -> str:
    return "o-" if number < _COLOURS else "o--"


def _fields(axes: Axes, giraffe: Giraffe, top: float, labelled: bool) -> None:
    """The giraffe's fields as bands. A bar of whole cubes is centred on its number."""
    edges = pairwise([*(math.ceil(line) - 0.5 for line in giraffe.lines), math.inf])
    for gems, ((low, high), colour) in enumerate(zip(edges, field_colours(giraffe), strict=True), 1):
        if low < top:
            axes.axvspan(low, min(high, top), color=colour, alpha=0.2, linewidth=0)
            if labelled:
                place = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom"}
                axes.text((low + min(high, top)) / 2, 1.02, f"{gems} ◆", **place)  # type: ignore[arg-type]
    axes.set_xlim(-0.5, top)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=20))


def heights(groups: Mapping[str, Profile], giraffe: Giraffe) -> Figure:
    shown = dict(list(groups.items())[:MOST_PANELS])
    tallest = max(
        height for group in shown.values() for height in (*group.valid_heights, *group.other_heights)
    )
    plot = figure(9, 1.6 + 1.15 * len(shown) + 0.8 * (len(shown) == 1))
    panels = plot.subplots(len(shown), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, (name, group) in zip(panels, shown.items(), strict=True):
        _fields(axes, giraffe, max(tallest, giraffe.lines[-1]) + 1.5, labelled=axes is panels[0])
        for counts, side, colour, label in (
            (group.valid_heights, -0.15, INK, "correct base"),
            (group.other_heights, 0.3, GREY, "wrong or unfinished base: no gems"),
        ):
            shares = [count / group.rounds for count in counts.values()]
            width = 0.6 if colour == INK else 0.25
            axes.bar(np.array(list(counts)) + side, shares, width, color=colour, label=label)
        axes.set_ylabel(short(name, 18))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="x", visible=False)
    panels[-1].set_xlabel("height at the end of the round (cubes)")
    plot.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return plot


def risk(groups: Mapping[str, Profile]) -> Figure:
    plot, shown = figure(9, 3.8), list(groups.items())[:MOST_PANELS]
    axes = plot.subplots()
    lines: list[Any] = []
    for number, (_, group) in enumerate(shown):
        bands = sorted(group.falls_by_band.items())
        rates = {band: falls.rate for band, falls in bands if falls.count >= FEWEST_RELEASES}
        places = np.array(list(rates)) + (number - (len(shown) - 1) / 2) * 0.04
        values, errors = error_bars(list(rates.values()))
        lines.append(axes.errorbar(places, values, errors, fmt=_line_style(number), elinewidth=1))
    every_band = range(max((band for _, group in shown for band in group.falls_by_band), default=0) + 1)
    axes.set_xticks(every_band, [f"{band * BAND}–{(band + 1) * BAND - 1}" for band in every_band])
    axes.set(xlabel="height before the piece is let go (cubes)", ylabel="releases that fell")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    plot.legend(lines, [short(name) for name, _ in shown], loc="outside right upper")
    return plot


def comparison(groups: Mapping[str, Group]) -> Figure:
    plot = figure(9, 1.0 + 0.36 * min(len(groups), 40))
    panels = plot.subplots(1, len(_PLOTTED), sharey=True)
    for axes, measure in zip(panels, _PLOTTED, strict=True):
        values, errors = error_bars([measure.estimate(group) for group in groups.values()])
        axes.errorbar(values, range(len(groups)), xerr=errors, fmt="o", color=BLUE, capsize=3)
        axes.set_title(measure.title.capitalize())
    panels[0].set_yticks(range(len(groups)), [short(name) for name in groups])
    panels[0].set(ylim=(len(groups) - 0.5, -0.5), xlabel="cubes")
    panels[-1].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return plot


def crossing(crossed: Mapping[str, Mapping[str, Group]], along: str) -> Figure:
    """A line for each outer name, over the inner ones. Lines that are not parallel show an interplay."""
    plot = figure(9, 3.6)
    shown = list(crossed.items())[:MOST_PANELS]
    ticks = [short(name.removeprefix(f"{along} "), 12) for name in shown[0][1]]
    step = math.ceil(len(ticks) / _MOST_TICKS)
    panels = plot.subplots(1, len(_PLOTTED))
    for axes, measure in zip(panels, _PLOTTED, strict=True):
        lines: list[Any] = []
        for number, (_, groups) in enumerate(shown):
            places = np.arange(len(groups)) + (number - (len(shown) - 1) / 2) * 0.03
            values, errors = error_bars([measure.estimate(group) for group in groups.values()])
            style = _line_style(number)
            lines.append(axes.errorbar(places, values, errors, fmt=style, markersize=4, elinewidth=1))
        axes.set_title(measure.title.capitalize())
        axes.set(xlabel=along, xlim=(-0.4, len(ticks) - 0.6))
        axes.set_xticks(range(0, len(ticks), step), ticks[::step])
    panels[0].set_ylabel("cubes")
    panels[-1].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    plot.legend(lines, [short(name) for name, _ in shown], loc="outside lower center", ncols=4)
    return plot


def boards(named: Sequence[tuple[str, BoardHeights]]) -> Figure:
    names = [name for name, _ in named]
    found = [board for _, board in named]
    plot = figure(9, 4)
    axes, places = plot.subplots(), np.arange(len(found))
    best = np.array([board.row.best_height for board in found], dtype=float)
    axes.plot(places, best, "_", color=INK, markersize=min(14, 500 / len(found)), label="best known tower")
    tallest = [board.tallest if board.height.count else math.nan for board in found]
    axes.plot(places, tallest, "^", color=ORANGE, markersize=4, label="tallest in this run")
    means, errors = error_bars([board.height.mean for board in found])
    whiskers = np.where([board.height.deals >= FEWEST_DEALS for board in found], errors, math.nan)
    axes.errorbar(places, means, whiskers, fmt="o", color=BLUE, markersize=3, elinewidth=0.7, label="mean")
    step = math.ceil(len(found) / 50)
    axes.set_xticks(places[::step], [short(name, 16) for name in names[::step]], rotation=90, fontsize=7)
    axes.set(ylabel="height on a correct base (cubes)", xlim=(-1, len(found)))
    axes.set_ylim(0, max(1.0, *best[np.isfinite(best)], *(board.tallest for board in found)) + 1)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="x", visible=False)
    plot.legend(loc="outside upper center", ncols=3)
    return plot
