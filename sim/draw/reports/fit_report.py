"""The report of a fit: each person's heights over those of the builder that plays most like them."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.draw.models.look import INK
from sim.draw.reports.page import save_page
from sim.draw.reports.plots import BLUE, figure, styled
from sim.draw.reports.stats_plots import error_bars
from sim.study import intervals
from sim.study.fitting.fit import Figures, Fit
from sim.support.words import counted


def _overlay(axes: Axes, observed: Figures, simulated: Figures, tallest: int) -> None:
    heights = range(tallest + 1)
    shares = [simulated.heights[height] / max(1, simulated.heights.total()) for height in heights]
    axes.bar(heights, shares, 0.9, color=BLUE, alpha=0.45, label="the fitted builder")
    seen = [intervals.rate(observed.heights[height], observed.heights.total()) for height in heights]
    style = {"fmt": "o", "color": INK, "markersize": 4, "elinewidth": 0.8, "clip_on": False}
    axes.errorbar(heights, *error_bars(seen), label="observed", **style)  # type: ignore[arg-type]
    axes.set(xlabel="height at the end of the round (cubes)", xlim=(-0.7, tallest + 0.7))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x", visible=False)


def heights_plot(fit: Fit) -> Figure:
    shown = {f"All {counted(fit.rounds, 'round')}": (fit.observed, fit.fitted)}
    if fit.held_out is not None:
        title = f"{fit.held_out.observed.rounds} rounds held out of a second fit"
        shown[title] = fit.held_out.observed, fit.held_out.simulated
    tallest = max(max(figures.heights, default=1) for pair in shown.values() for figures in pair)
    plot = figure(9, 3.4)
    panels = plot.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    for axes, (title, (observed, simulated)) in zip(panels, shown.items(), strict=True):
        _overlay(axes, observed, simulated, tallest)
        axes.set_title(title)
    panels[0].set_ylabel("share of the rounds")
    panels[0].set_ylim(bottom=0)
    plot.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return plot


def save_fits(fits: Sequence[Fit], path: Path) -> Path:
    with styled():
        save_page(path, "fit.html", title="Builders that play like you", fits=fits, plot_of=heights_plot)
    return path
