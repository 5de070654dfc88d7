"""The plots of the lab's reports. Call them inside `plots.styled()`."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from sim.draw.reports.plots import BLUE, GREEN, GREY, ORANGE, RED, figure, short
from sim.study.experiments import HARDEST_SHAKE
from sim.study.lab import Lab
from sim.tower.verdict.describe import compass

_SIZE = 5.2, 3.6
_NAMED_STEPS = 16


def tilt_plot(found: Lab) -> Figure:
    plot = figure(5.2, 4.8)
    panel = plot.add_subplot(projection="polar")
    around = [*found.tilt, found.tilt[0]]
    angles, limits = np.radians([row.toward_deg for row in around]), [row.statics_deg for row in around]
    panel.fill(angles, limits, color=BLUE, alpha=0.15)
    panel.plot(angles, limits, color=BLUE, label="exact statics")
    tried = np.array([(row.toward_deg, row.bullet_deg) for row in found.tilt if row.bullet_deg is not None])
    panel.plot(np.radians(tried[:, 0]), tried[:, 1], "o", color=ORANGE, markersize=6, label="Bullet")
    reach = 1.12 * max(*limits, *tried[:, 1], 0.5)
    worst = found.check.toward_deg
    if worst is not None:
        panel.plot(
            [math.radians(worst)] * 2, (0, reach), color=RED, linestyle="--", lw=1.2, label="weakest way"
        )
    panel.set_xticks(
        np.radians(range(0, 360, 45)), [compass(way).replace(" ", "\n") for way in range(0, 360, 45)]
    )
    panel.set_ylim(0, reach)
    panel.yaxis.set_major_locator(MaxNLocator(4))
    panel.yaxis.set_major_formatter(FormatStrFormatter("%g°"))
    panel.tick_params(axis="x", pad=8)
    panel.tick_params(axis="y", labelsize=8.5)
    plot.legend(loc="outside lower center", ncols=3)
    return plot


def shake_plot(found: Lab) -> Figure:
    plot = figure(*_SIZE)
    panel = plot.add_subplot(
        xscale="log", yscale="log", xlabel="shakes a second (Hz)", ylabel="peak acceleration (g)"
    )
    hertz = [row.hertz for row in found.shake]
    border = [row.fell_g or HARDEST_SHAKE for row in found.shake]
    steady = found.steady_g
    low, high = 0.5 * min(*border, max(steady, 0.002)), 2 * max(*border, steady)
    panel.fill_between(hertz, low, border, color=GREEN, alpha=0.14, linewidth=0, label="stands")
    falls = [row.fell_g or math.nan for row in found.shake]
    panel.fill_between(hertz, falls, high, color=RED, alpha=0.1, linewidth=0)
    panel.plot(hertz, falls, "o-", color=RED, label="comes down")
    if steady > low:
        panel.axhline(steady, color=GREY, linestyle="--", linewidth=1.2, label="limit of a steady tilt")
    panel.set(ylim=(low, high))
    panel.set_xticks(hertz, [f"{rate:.2g}" if rate < 10 else f"{rate:.0f}" for rate in hertz])
    panel.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    panel.yaxis.set_major_formatter(FormatStrFormatter("%g"))
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_minor_formatter(NullFormatter())
    plot.legend(loc="outside lower center", ncols=3)
    return plot


def hand_plot(found: Lab) -> Figure:
    plot = figure(*_SIZE)
    panel = plot.add_subplot(xlabel="the hand's error", ylabel="towers finished", ylim=(-0.03, 1.03))
    for n, row in enumerate(found.hand):
        spread = [[max(row.chance - row.chance_low, 0)], [max(row.chance_high - row.chance, 0)]]
        panel.bar(n, row.chance, 0.6, color=BLUE if n == found.given else BLUE + "55")
        panel.errorbar(n, row.chance, spread, color="#2b2a33", capsize=4, linewidth=1.2)
    names = [f"{row.slip_mm:.3g} mm\n{row.twist_deg:g}°" for row in found.hand]
    panel.set_xticks(range(len(names)), names)
    panel.set_xlim(len(names) / 2 - 3, len(names) / 2 + 2)
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="x", visible=False)
    return plot


def steps_plot(found: Lab) -> Figure:
    """The steps run upward, as the tower does."""
    plot = figure(*_SIZE)
    panel = plot.add_subplot(xlabel="builds that end at this step")
    numbers, worst = [row.step for row in found.steps], found.usual_failure
    shares = [(row.failures or 0) / found.hand[found.given].builds for row in found.steps]
    panel.barh(numbers, shares, color=[RED if row is worst else GREY for row in found.steps])
    if len(numbers) <= _NAMED_STEPS:
        panel.set_yticks(numbers, [f"{row.step}  {short(row.piece, 16)}" for row in found.steps])
    else:
        panel.set_ylabel("step")
    panel.set_xlim(0, max(0.05, 1.05 * max(shares)))
    panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.grid(axis="y", visible=False)
    return plot


def friction_plot(found: Lab) -> Figure:
    plot = figure(5.2, 3.2)
    panel = plot.add_subplot(xlabel="friction", ylabel="tilt to spare")
    rows = [row for row in found.friction if row.tilt_deg is not None]
    panel.plot([row.friction for row in rows], [row.tilt_deg or 0.0 for row in rows], ".-", clip_on=False)
    if found.least_friction:
        panel.axvspan(0, found.least_friction, color=RED, alpha=0.1, linewidth=0, label="falls")
    panel.axvline(found.check.scene.friction, color=GREY, linestyle="--", linewidth=1.2, label="this scene")
    panel.set(xlim=(0, None), ylim=(0, 1.15 * max([0.1, *(row.tilt_deg or 0.0 for row in rows)])))
    panel.yaxis.set_major_formatter(FormatStrFormatter("%g°"))
    panel.legend(loc="lower right")
    return plot


def bevel_plot(found: Lab) -> Figure:
    plot = figure(5.2, 3.2)
    panel = plot.add_subplot(xlabel="bevel in cubes", ylabel="tilt to spare")
    bevels = [row.bevel for row in found.bevel]
    finished = [row.tilt_deg or 0.0 for row in found.bevel]
    panel.plot(bevels, finished, "o-", color=BLUE, clip_on=False, label="finished")
    if any(row.worst_step_deg is not None for row in found.bevel):
        steps = [row.worst_step_deg or 0.0 for row in found.bevel]
        panel.plot(bevels, steps, ".:", color=ORANGE, clip_on=False, label="at its worst step")
    panel.axvline(found.check.scene.bevel, color=GREY, linestyle="--", linewidth=1.2, label="this scene")
    panel.set(ylim=(0, 1.15 * max(0.1, *finished)))
    panel.yaxis.set_major_formatter(FormatStrFormatter("%g°"))
    plot.legend(loc="outside lower center", ncols=3)
    return plot
