"""The plots of a run's report. Make them inside `plots.styled()`."""

import math
from collections import Counter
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
from sim.study.runs.crowd import Influence
from sim.study.runs.measures import FALLS, GEMS, HEIGHT, MEASURES, Group
from sim.study.runs.summary import BAND, BoardRounds, Profile

MOST_PANELS = 8
FEWEST_RELEASES = 10  # a band of heights with fewer has too wide an interval to show
FEWEST_DEALS = 5  # and so has a board that was dealt less often
_PLOTTED = (HEIGHT, GEMS, FALLS)
_MOST_TICKS = 12
_LETTERS_ABREAST = 22  # of the ticks below one of three panels
_ROUND_STEPS = (1, 2, 5, 10)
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
            counts = counts or Counter({0: 0})  # without a bar, the legend would lose the colour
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


def dots(tables: Mapping[str, Mapping[str, Sequence[Estimate]]], zero: bool = False) -> Figure:
    """A colour for each table, and a line for each of its rows, which has an estimate of each of MEASURES."""
    shown = list(tables.items())[:MOST_PANELS]
    names = list(shown[0][1])
    plot = figure(9, 1.2 + (0.26 + 0.1 * len(shown)) * min(len(names), 40))
    panels = plot.subplots(1, len(_PLOTTED), sharey=True)
    for axes, measure in zip(panels, _PLOTTED, strict=True):
        lines: list[Any] = []
        for number, (_, rows) in enumerate(shown):
            values, errors = error_bars([row[MEASURES.index(measure)] for row in rows.values()])
            places = np.arange(len(names)) + (number - (len(shown) - 1) / 2) * 0.6 / len(shown)
            lines.append(axes.errorbar(values, places, xerr=errors, fmt="o", markersize=4, elinewidth=1.2))
        if zero:
            axes.axvline(0, color=INK, linewidth=1)
        axes.set_title(measure.title.capitalize(), fontsize=10)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=_ROUND_STEPS))
    panels[0].set_yticks(
        range(len(names)), [short(name, 44).replace(" minus ", "\nminus ") for name in names], fontsize=9
    )
    panels[0].set(ylim=(len(names) - 0.5, -0.5), xlabel="cubes")
    panels[-1].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if len(shown) > 1:
        plot.legend(lines, [short(name) for name, _ in shown], loc="outside lower center", ncols=4)
    return plot


def influences(ranking: Sequence[Influence]) -> Figure:
    """A panel for each figure, with the mean height along its range."""
    shown, abreast = ranking[:MOST_PANELS], min(len(ranking), 4)
    down = math.ceil(len(shown) / abreast)
    plot = figure(9, 0.4 + 2.1 * down)
    panels = plot.subplots(down, abreast, sharey=True, squeeze=False)
    for axes, one in zip(panels.flat, shown, strict=False):
        axes.errorbar(
            one.unknown.middles, *error_bars(one.means[HEIGHT]), fmt="o-", markersize=4, elinewidth=1
        )
        axes.set_title(short(one.unknown.figure))
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=_ROUND_STEPS, integer=one.unknown.span.whole))
    for axes in panels.flat[len(shown) :]:
        axes.remove()
    for axes in panels[:, 0]:
        axes.set_ylabel("mean height (cubes)")
    return plot


def giraffes(scales: Mapping[str, Giraffe]) -> Figure:
    """Each scale as a stick with its fields."""
    plot, top = figure(9, 0.8 + 0.5 * len(scales)), max(scale.lines[-1] for scale in scales.values()) + 3
    axes = plot.subplots()
    for place, scale in enumerate(scales.values()):
        widths = np.diff([*scale.lines, top])
        bars = axes.barh(place, widths, 0.7, scale.lines, color=field_colours(scale), alpha=0.45)
        axes.bar_label(bars, [f"{gems} ◆" for gems in range(1, len(widths) + 1)], label_type="center")
    axes.set_yticks(range(len(scales)), [short(name, 40) for name in scales])
    axes.set(xlabel="height (cubes)", xlim=(0, top), ylim=(len(scales) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=20))
    axes.grid(axis="y", visible=False)
    return plot


def crossing(crossed: Mapping[str, Mapping[str, Group]], along: str) -> Figure:
    """A line for each outer name, over the inner ones. Lines that are not parallel show an interplay."""
    plot = figure(9, 3.6)
    shown = list(crossed.items())[:MOST_PANELS]
    ticks = [short(name.removeprefix(f"{along} ").removeprefix("without "), 14) for name in shown[0][1]]
    step = math.ceil(len(ticks) / _MOST_TICKS)
    slant: dict[str, Any] = {}
    if sum(map(len, ticks[::step])) > _LETTERS_ABREAST:
        slant = {"rotation": 50, "ha": "right", "rotation_mode": "anchor", "fontsize": 8}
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
        axes.set_xticks(range(0, len(ticks), step), ticks[::step], **slant)
    panels[0].set_ylabel("cubes")
    panels[-1].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    plot.legend(lines, [short(name) for name, _ in shown], loc="outside lower center", ncols=4)
    return plot


def boards(named: Sequence[tuple[str, BoardRounds]]) -> Figure:
    names = [name for name, _ in named]
    found = [board for _, board in named]
    plot = figure(9, 4)
    axes, places = plot.subplots(), np.arange(len(found))
    best = np.array([board.card.best_height for board in found], dtype=float)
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
