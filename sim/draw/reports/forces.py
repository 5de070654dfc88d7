"""A tower with its contact forces and its weakest joint, and that joint seen from above."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from sim.draw.models import look
from sim.draw.reports.plots import BLUE, GREY, ORANGE, RED, figure, short
from sim.draw.still.camera import FROM_THE_RIGHT, FROM_THE_SIDE, Camera
from sim.draw.still.raster import paint
from sim.parts.polycube import Floats
from sim.study.experiments import ForceRow
from sim.study.lab import Lab
from sim.tower.statics.joints import Joint
from sim.tower.verdict.check import Check

_MOST_LABELS = 14
_LONGEST_ARROW = 1.7  # cubes
_WHITE = ("#ffffff", "#ffffff")


def forces_plot(found: Lab) -> Figure:
    """The pieces that go first have their full colour, and the others are pale."""
    result, scene = found.check, found.check.scene
    going = result.falling or result.first_to_go
    pieces = [
        scene.pieces[n] if n in going else look.paled(scene.pieces[n]) for n in sorted(result.statics.pieces)
    ]
    tower = scene.with_pieces(pieces)
    items = look.table_items(replace(tower, board=tower.board if result.tower else None))[1:]
    axes = FROM_THE_RIGHT if look.is_lengthwise(look.extent([tower])) else FROM_THE_SIDE
    points = np.concatenate([item.vertices for item in items])
    across, up = np.ptp(points @ axes[:2].T, axis=0)
    height = int(np.clip(560 * up / across, 420, 1150))
    camera = Camera.framing(points, axes, (1000, height), (20, 50, 440, 20))
    plot = Figure((6.0, 0.006 * height))
    panel = plot.add_axes((0, 0, 1, 1))
    panel.set_axis_off()
    panel.imshow(paint(items, camera, _WHITE), extent=(0, 1000, height, 0))
    panel.autoscale(False)
    _draw_forces(panel, camera, found)
    labels = _force_labels(found.forces, min(_MOST_LABELS, height // 70))
    joint = result.tipping_joint
    if joint is not None:
        centre = np.array(joint.load.centre)
        plumb = camera.pixels([centre, np.append(centre[:2], joint.contact.points[0][2])])
        panel.plot(*plumb.T, color=look.INK, linewidth=1.2, linestyle=(0, (2, 1.5)))
        _centre_of_mass(panel, plumb[0])
        if not joint.holds:
            panel.add_patch(Polygon(camera.pixels(joint.contact.points), fc=RED + "aa", ec=RED, lw=2))
            labels.append((np.mean(joint.contact.points, axis=0), "It tips here", True))
    for knock in found.knock:
        point, angle = np.array([knock.x, knock.y, knock.z]), math.radians(knock.toward_deg)
        tail, tip = camera.pixels([point - (math.cos(angle), math.sin(angle), 0.0), point])
        arrow = {"arrowstyle": "-|>", "color": ORANGE, "lw": 2.5, "shrinkA": 0, "shrinkB": 0}
        panel.annotate("", tuple(tip), tuple(tail), arrowprops=arrow, zorder=6)
        panel.plot(*tip, "o", color=ORANGE, markeredgecolor="white", markersize=6, zorder=7)
        labels.append((point, f"The smallest knock\n{1000 * knock.newton_seconds:.3g} mN·s", False))
    _draw_labels(panel, camera, labels)
    return plot


def _draw_forces(panel: Axes, camera: Camera, found: Lab) -> None:
    largest = max((row.newtons for row in found.forces), default=0.0) or 1.0
    few = len(found.forces) <= 3 * _MOST_LABELS
    for (contact, newtons), row in zip(found.check.forces, found.forces, strict=True):
        colour, middle = RED if row.weakest else look.INK, np.array([row.x, row.y, row.z])
        if few or row.weakest:
            style: dict[str, Any] = (
                {"fc": RED + "aa", "lw": 2} if row.weakest else {"fc": "#ffffff80", "lw": 0.7}
            )
            panel.add_patch(
                Polygon(camera.pixels(contact.points), ec=colour, zorder=3 if row.weakest else 2, **style)
            )
        tail, tip = camera.pixels([middle, middle + np.multiply(newtons, _LONGEST_ARROW / largest)])
        width = min(5.0, 0.1 * camera.zoom)
        if math.dist(tail, tip) > 1:
            head = {"head_width": 3 * width, "head_length": min(3 * width, math.dist(tail, tip))}
            panel.arrow(
                *tail,
                *(tip - tail),
                width=width,
                **head,
                length_includes_head=True,
                fc=colour,
                ec="white",
                lw=0.4,
                zorder=4,
            )


def _force_labels(rows: list[ForceRow], most: int) -> list[tuple[Floats, str, bool]]:
    labels = []
    ranked = sorted(rows, key=lambda row: (not row.weakest, -row.newtons))
    for row in ranked if len(rows) <= most else ranked[:2]:
        facts = f"{round(row.newtons, 9):.2g} N"
        facts += "" if row.tilt_deg is None else f", tips at {row.tilt_deg:.1f}°"
        facts += ": the weakest" if row.weakest else ""
        text = f"{short(row.upper, 14)} on {short(row.lower, 14)}\n{facts}"
        labels.append((np.array([row.x, row.y, row.z]), text, row.weakest))
    return labels


def _draw_labels(panel: Axes, camera: Camera, labels: list[tuple[Floats, str, bool]]) -> None:
    """In a column on the right, each as near to its joint's height as its neighbours allow."""
    labels = sorted(labels, key=lambda label: camera.pixels(label[0])[1])
    floor = -30.0
    for n, (point, text, weakest) in enumerate(labels):
        at = camera.pixels(point)
        floor = min(max(at[1], floor + 66), camera.size[1] - 34 - 66 * (len(labels) - 1 - n))
        panel.plot((at[0], 560, 585), (at[1], floor, floor), color=RED if weakest else GREY, linewidth=0.7)
        weight = "bold" if weakest else "normal"
        panel.text(592, floor, text, size=9, va="center", color=RED if weakest else look.INK, weight=weight)


def _centre_of_mass(panel: Axes, at: Floats, label: str | None = None) -> None:
    style: dict[str, Any] = {"color": look.INK, "markerfacecoloralt": "white", "markeredgecolor": look.INK}
    panel.plot(*at, "o", markersize=9, fillstyle="left", zorder=5, label=label, **style)


def joint_plot(result: Check, joint: Joint) -> Figure:
    """The patch from above in millimetres, with the centre of mass of all that it carries."""
    mm, middle = result.scene.cube_mm, np.mean(joint.contact.points, axis=0)[:2]
    patch = (np.array(joint.contact.points)[:, :2] - middle) * mm
    centre = (np.array(joint.load.centre[:2]) - middle) * mm
    plot = figure(4.8, 3.7)
    panel = plot.add_subplot(aspect="equal", xlabel="mm to the right", ylabel="mm to the back")
    panel.add_patch(Polygon(patch, facecolor=BLUE + "33", edgecolor=BLUE, linewidth=2, label="support"))
    _centre_of_mass(panel, centre, "centre of mass of the load")
    reach = 1.25 * np.abs([*patch, centre]).max() + 0.3 * mm
    _, x, y = min(joint.edges)
    way = np.array([x, y]) * (1 if joint.lever > 0 or not joint.holds else -1) * 0.3 * reach
    panel.annotate(
        "", tuple(centre + way), tuple(centre), arrowprops={"arrowstyle": "-|>", "color": RED, "lw": 2}
    )
    panel.plot([], [], color=RED, label="the way it tips")
    panel.set(xlim=(-1.3 * reach, 1.3 * reach), ylim=(-reach, reach))
    plot.legend(loc="outside lower center", ncols=3, fontsize=8.5, columnspacing=1, handlelength=1.4)
    return plot
