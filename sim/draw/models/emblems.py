"""A sign for each piece, printed on its cubes, so that pieces can be told apart without colour vision."""

import math
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from sim.draw.models.model import Model
from sim.parts.editions import EDITION_NAMES, Edition
from sim.parts.polycube import Floats, Polycube

_CELL, _ACROSS = 128, 4  # pixels to a sign, and signs to a row; the last cell stays blank
_SIGNS = 12


def _star(points: int, outer: float, inner: float) -> list[tuple[float, float]]:
    spokes = ((math.pi * n / points, inner if n % 2 else outer) for n in range(2 * points))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in spokes]


def _bar(x0: float, y0: float, x1: float, y1: float) -> list[tuple[float, float]]:
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def sheet() -> Image.Image:
    """All signs, white on black. None turns into another when its piece is turned."""
    dot, square = _star(16, 0.07, 0.07), _bar(-0.18, -0.18, 0.18, 0.18)
    dots = [[(x + dx, y + dy) for x, y in dot] for dx in (-0.14, 0.14) for dy in (-0.14, 0.14)]
    # Each sign is its polygons, then the holes in them.
    signs = [
        ([_star(16, 0.15, 0.15)], []),
        ([_bar(-0.22, -0.055, 0.22, 0.055), _bar(-0.055, -0.22, 0.055, 0.22)], []),
        ([_star(3, 0.25, 0.125)], []),
        ([_star(16, 0.22, 0.22)], [_star(16, 0.13, 0.13)]),
        ([_bar(-0.2, -0.15, 0.2, -0.06), _bar(-0.2, 0.06, 0.2, 0.15)], []),
        ([_star(5, 0.26, 0.11)], []),
        (dots, []),
        ([square], [_bar(-0.1, -0.1, 0.1, 0.1)]),
        ([_star(2, 0.22, 0.22)], []),
        ([_star(16, 0.22, 0.22)], [[(x + 0.12, y) for x, y in _star(16, 0.18, 0.18)]]),
        ([_bar(-0.24, -0.05, 0.24, 0.05)], []),
        (dots[::3], []),
    ]
    size = 2 * _CELL
    image = Image.new("L", (size * _ACROSS,) * 2)
    for n, sign in enumerate(signs):
        row, column = divmod(n, _ACROSS)
        for shade, polygons in zip((255, 0), sign, strict=True):
            for polygon in polygons:
                corners = [((column + 0.5 + x) * size, (row + 0.5 + y) * size) for x, y in polygon]
                ImageDraw.Draw(image).polygon(corners, shade)
    return image.reduce(2)


@cache
def _given() -> dict[object, int]:
    """The sign of each shape and colour. The shipped sets come first; any other piece takes the next."""
    given: dict[object, int] = {}
    for name in EDITION_NAMES:
        keys = [(piece.shape.cells, piece.colour) for piece in Edition.of(name).pieces]
        for key in keys:  # two sets may have a piece in common
            given.setdefault(key, min(set(range(_SIGNS)) - {given.get(other) for other in keys}))
    return given


def places_on(model: Model) -> Floats:
    """For each corner of each triangle, its place (u, v) on the sheet. Only pieces' faces get a sign."""
    corners, normals, _ = model.surface
    places = np.full((len(corners), 3, 2), 1 - 0.5 / _ACROSS)
    match model.key:
        case ("piece", tuple() as cells, colour, _):
            sign = _given().setdefault((cells, colour), len(_given()) % _SIGNS)
            row, column = divmod(sign, _ACROSS)
            on_grid = corners + Polycube(cells).centroid
            in_cube = on_grid - np.floor(on_grid.mean(axis=1) - 0.25 * normals[:, 0])[:, None]
            for axis, across in enumerate(([1, 2], [0, 2], [0, 1])):
                flat = ~model.surface.bevels & (np.abs(normals[:, 0]).argmax(axis=1) == axis)
                places[flat] = (in_cube[flat][..., across].clip(0, 1) + np.array([column, row])) / _ACROSS
    return places
