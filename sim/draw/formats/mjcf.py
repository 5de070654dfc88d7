"""A scene as a MuJoCo model, in metres, kilograms and seconds."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import ArrayLike

from sim.draw.models.look import AREA
from sim.draw.models.model import rgb
from sim.parts.placed import Placed
from sim.parts.scene import GRAVITY, Scene, slowness

_STEP = 0.0005  # seconds for a 20 mm cube
_PLAY = 0.001  # cubes off each upright face, because flush fits jam
_MARGIN = 0.0005  # cubes; without it the corners of a contact come and go, which rocks a tower down


def _numbers(*values: ArrayLike) -> str:
    return " ".join(f"{value:.10g}" for value in np.hstack(values))


def mjcf_text(scene: Scene) -> str:
    """One free body for each piece, with its exact mass and inertia, on a plane."""
    metres, step = scene.cube_mm / 1000, _STEP * slowness(scene)
    root = Element("mujoco", model="ubongo")
    # MuJoCo's contacts are soft, and with its defaults a slim tower of such small pieces sways and falls.
    SubElement(root, "option", timestep=_numbers(step), gravity=_numbers(0, 0, -GRAVITY), cone="elliptic")
    SubElement(
        SubElement(root, "default"),
        "geom",
        condim="3" if scene.friction else "1",
        friction=_numbers(scene.friction, 0, 0),
        margin=_numbers(_MARGIN * metres),
        solref=_numbers(4 * step, 1),
        solimp=_numbers(0.99, 0.99, 0.01 * metres),
    )
    world = SubElement(root, "worldbody")
    SubElement(world, "light", directional="true", dir="0.4 0.5 -1")
    SubElement(world, "geom", name="table", type="plane", size=_numbers(0, 0, metres), rgba="0.9 0.78 0.6 1")
    for x, y in sorted(scene.board.squares if scene.board else ()):
        middle, halves = np.array([(x + 0.5, y + 0.5, 0), (0.47, 0.47, 0.01)]) * metres
        SubElement(world, "site", type="box", pos=_numbers(middle), size=_numbers(halves), rgba=_rgba(AREA))
    names = {"world"}
    for n, placed in enumerate(scene.pieces):
        name = re.sub("[\ud800-\udfff\ufffe\uffff]", "?", scene.label(n))  # XML has no way to write these
        while name in names:
            name += "'"
        names.add(name)
        world.append(_body(name, placed, metres))
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _rgba(colour: str) -> str:
    return _numbers(rgb(colour).round(3), 1)


def _body(name: str, placed: Placed, metres: float) -> Element:
    x, y, z, w = placed.quaternion
    body = Element(
        "body", name=name, pos=_numbers(np.multiply(placed.position, metres)), quat=_numbers(w, x, y, z)
    )
    SubElement(body, "freejoint")
    cube_kg = 1000 * placed.density * metres**3
    inertia = placed.piece.shape.inertia * cube_kg * metres**2
    SubElement(
        body,
        "inertial",
        pos="0 0 0",
        mass=_numbers(cube_kg * len(placed.piece.shape)),
        fullinertia=_numbers(inertia.diagonal(), inertia[0, 1], inertia[0, 2], inertia[1, 2]),
    )
    play = _PLAY * (np.abs(placed.rotation[2]) < 0.99)
    for middle, halves in zip(*placed.piece.shape.boxes, strict=True):
        place, size = _numbers(middle * metres), _numbers((halves - play) * metres)
        SubElement(body, "geom", type="box", pos=place, size=size, rgba=_rgba(placed.piece.colour))
    return body
