"""A scene as a MuJoCo model, in metres, kilograms and seconds."""

import re
from itertools import product
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import ArrayLike

from sim.draw.models.look import AREA
from sim.draw.models.model import rgb
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import GRAVITY, Scene, slowness

_STEP = 0.0005  # seconds for a 20 mm cube
_PLAY = 0.001  # cubes off each upright face, because flush fits jam
_UPWARD = 0.99  # the upward part from which an axis of a piece counts as upright
_MARGIN = 0.0005  # cubes; without it the corners of a contact come and go, which rocks a tower down


def _numbers(*values: ArrayLike) -> str:
    return " ".join(f"{value:.10g}" for value in np.hstack(values))


def mjcf_text(scene: Scene) -> str:
    """One free body for each piece, with its exact mass and inertia, on a plane."""
    metres, step = scene.cube_mm / 1000, _STEP * slowness(scene)
    root = Element("mujoco", model="ubongo")
    # MuJoCo's contacts are soft, and with its defaults a slim tower of such small pieces sways and falls.
    option = SubElement(
        root, "option", timestep=_numbers(step), gravity=_numbers(0, 0, -GRAVITY), cone="elliptic"
    )
    if scene.bevel:
        SubElement(option, "flag", multiccd="enable")  # or two meshes would touch in a single point
        _add_cube_meshes(SubElement(root, "asset"), scene)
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
        world.append(_body(name, placed, scene))
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _rgba(colour: str) -> str:
    return _numbers(rgb(colour).round(3), 1)


def _upright_axis(placed: Placed) -> int | None:
    """The piece's own axis that points up or down, if one does."""
    upward = np.abs(placed.rotation[2])
    return int(upward.argmax()) if upward.max() >= _UPWARD else None


def _play(upright: int | None) -> Floats:
    """For each of a piece's axes. Storeys keep their full height, so that a tower does not drop."""
    return np.array([0.0 if axis == upright else _PLAY for axis in range(3)])


def _cube_name(upright: int | None) -> str:
    return "cube-leaning" if upright is None else f"cube-{'xyz'[upright]}-up"


def _add_cube_meshes(assets: Element, scene: Scene) -> None:
    """A bevelled cube is the hull of its six flat faces."""
    signs = np.array(list(product((-1, 1), repeat=3)))
    for upright in dict.fromkeys(map(_upright_axis, scene.pieces)):
        flat = np.minimum(0.5 - scene.bevel, 0.5 - _play(upright))
        reaches = np.where(np.eye(3, dtype=bool), 0.5 - _play(upright), flat)
        vertices = (signs[:, None] * reaches).ravel() * scene.cube_mm / 1000
        SubElement(assets, "mesh", name=_cube_name(upright), vertex=_numbers(vertices))


def _body(name: str, placed: Placed, scene: Scene) -> Element:
    metres = scene.cube_mm / 1000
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
    colour, upright = _rgba(placed.piece.colour), _upright_axis(placed)
    if scene.bevel:
        for middle in placed.piece.shape.centres:
            place = _numbers(middle * metres)
            SubElement(body, "geom", type="mesh", mesh=_cube_name(upright), pos=place, rgba=colour)
    else:
        for middle, halves in zip(*placed.piece.shape.boxes, strict=True):
            place, size = _numbers(middle * metres), _numbers((halves - _play(upright)) * metres)
            SubElement(body, "geom", type="box", pos=place, size=size, rgba=colour)
    return body
