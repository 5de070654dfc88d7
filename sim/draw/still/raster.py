"""Items to pixels, without OpenGL: a depth buffer, lit by a soft sun and a sky that both cast shadows.

pybullet's CPU renderer has one hard shadow and no smoothing of edges, and is slower at the same size.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sim.draw.models.look import SKY
from sim.draw.models.model import Item, rgb
from sim.draw.models.shapes import frame_along
from sim.draw.still.camera import Camera, view
from sim.parts.polycube import Floats

Singles = NDArray[np.float32]
Owners = NDArray[np.int32]
F = TypeVar("F", bound=Callable[..., Any])

_SAMPLES = 3  # along each side of a pixel
_SUN = view(-62, 58)[2]  # in the frame of a viewer at -y
_SUNLIGHT, _SKYLIGHT, _FILL = 0.56, 0.42, 0.24
_MANY_TRIANGLES = 100_000


def _compiled(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True, fastmath=True)(function))
    except RuntimeError:  # no folder for the cache can be written
        return cast(F, numba.njit(fastmath=True)(function))


def paint(items: Sequence[Item], camera: Camera, backdrop: tuple[str, str] = SKY) -> Image.Image:
    """The items as `camera` sees them."""
    width, height = camera.size
    corners, normals, colours = _joined(items)
    counts = [len(item.model.surface.corners) for item in items]
    casting = np.repeat([item.casts_shadow for item in items], counts)
    marks = np.flatnonzero(np.repeat([item.shows_through for item in items], counts))
    sampling = camera.matrix * np.array([[_SAMPLES], [_SAMPLES], [1]])

    def nearest(triangles: Singles) -> Owners:
        depth = np.full((height * _SAMPLES, width * _SAMPLES), -1e30, np.float32)
        owners = np.full(depth.shape, -1, np.int32)
        _fill(triangles, sampling, depth, owners)
        return owners

    lights = _lights(corners[casting], camera)
    pixels = np.repeat(np.linspace(rgb(backdrop[0]), rgb(backdrop[1]), height)[:, None], width, axis=1)
    owners = nearest(corners)
    _shade(owners, corners, normals, colours**2.2, sampling, camera.axes[2], *lights, pixels)
    if len(marks):
        through = nearest(corners[marks])
        rows, columns = np.nonzero(through >= 0)
        mark = marks[through[rows, columns]]
        hidden = owners[rows, columns] != mark
        at = rows[hidden] // _SAMPLES, columns[hidden] // _SAMPLES
        np.add.at(pixels, at, (colours[mark[hidden]] - pixels[at]) * (0.3 / _SAMPLES**2))
    return Image.fromarray((pixels * 255 + 0.5).astype(np.uint8))


def _joined(items: Sequence[Item]) -> list[Singles]:
    surfaces = ([part.astype(np.float32) for part in item.surface] for item in items)
    return [np.concatenate(column) for column in zip(*surfaces, strict=True)]


def _spread(count: int, widest: float) -> Floats:
    """Unit vectors about z, evenly over a disc of radius `widest` in x and y."""
    radii, angles = widest * np.sqrt((np.arange(count) + 0.5) / count), 2.399963 * np.arange(count)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles), np.sqrt(1 - radii**2)], axis=1)


def _lights(casters: Singles, camera: Camera) -> tuple[Floats, Floats, Singles, float]:
    """Each light's strength, its 3 × 4 matrix and its depth map, and the largest cell of a map in cubes."""
    suns, skies = (12, 36) if len(casters) < _MANY_TRIANGLES else (3, 9)
    x, y, _ = camera.axes[0]
    sun = np.array([[x, -y, 0], [y, x, 0], [0, 0, 1]]) @ _SUN
    directions = np.concatenate([_spread(suns, 0.045) @ frame_along(sun).T, _spread(skies, 0.98)])
    strengths = np.repeat([_SUNLIGHT / suns, 1.5 * _SKYLIGHT / skies], [suns, skies])
    points = casters.reshape(-1, 3) if len(casters) else np.zeros((1, 3))
    low, high = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
    side = int(np.clip(0.4 * max(camera.size), 128, 512))
    maps = np.full((len(directions), side, side), -1e30, np.float32)
    matrices, unused, cell = np.zeros((len(directions), 3, 4)), np.zeros((0, 0), np.int32), 0.0
    for matrix, depth, direction in zip(matrices, maps, directions, strict=True):
        axes = frame_along(direction).T
        cells = (np.abs(axes[:2]) @ (high - low) + 0.5) / side
        matrix[:, :3] = axes / np.append(cells, 1.0)[:, None]
        matrix[:2, 3] = side / 2 - matrix[:2, :3] @ (low + high) / 2
        # Mirrored rows keep a triangle that faces the light, as they keep one that faces the camera.
        matrix[1] = np.array([0, 0, 0, side]) - matrix[1]
        _fill(casters, matrix, depth, unused)
        cell = max(cell, float(cells.max()))
    return strengths, matrices, maps, cell


@_compiled
def _seen(matrix: Floats, row: int, x: float, y: float, z: float) -> float:
    return float(matrix[row, 0] * x + matrix[row, 1] * y + matrix[row, 2] * z + matrix[row, 3])


@_compiled
def _corner(matrix: Floats, corners: Singles, n: int, k: int) -> tuple[float, float, float]:
    x, y, z = corners[n, k, 0], corners[n, k, 1], corners[n, k, 2]
    return _seen(matrix, 0, x, y, z), _seen(matrix, 1, x, y, z), _seen(matrix, 2, x, y, z)


@_compiled
def _fill(corners: Singles, matrix: Floats, depth: Singles, owners: Owners) -> None:
    """Keep the nearest depth at each sample, and the number of its triangle unless `owners` is empty."""
    rows, columns = depth.shape
    for n in range(len(corners)):
        a, b, c = (
            _corner(matrix, corners, n, 0),
            _corner(matrix, corners, n, 1),
            _corner(matrix, corners, n, 2),
        )
        area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        if area > -1e-9:
            continue
        per_x = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / area
        per_y = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / area
        first, last = np.ceil(min(a[1], b[1], c[1]) - 0.5), np.ceil(max(a[1], b[1], c[1]) - 0.5)
        for row in range(int(max(first, 0)), int(min(last, rows))):
            y, left, right = row + 0.5, 1e30, -1e30
            for p, q in ((a, b), (b, c), (c, a)):
                if (p[1] <= y) != (q[1] <= y):
                    x = p[0] + (y - p[1]) * (q[0] - p[0]) / (q[1] - p[1])
                    left, right = min(left, x), max(right, x)
            start = a[2] + per_x * (0.5 - a[0]) + per_y * (y - a[1])
            left, right = min(max(left - 0.501, 0.0), columns), max(min(right - 0.499, columns), 0.0)
            for column in range(int(np.ceil(left)), int(np.ceil(right))):
                z = start + per_x * column
                if z > depth[row, column]:
                    depth[row, column] = z
                    if len(owners):
                        owners[row, column] = n


@_compiled
def _shade(
    owners: Owners,
    corners: Singles,
    normals: Singles,
    colours: Singles,
    matrix: Floats,
    eye: Floats,
    strengths: Floats,
    lights: Floats,
    maps: Singles,
    cell: float,
    pixels: Floats,
) -> None:
    """Paint over the backdrop in `pixels`. Samples in a row of one triangle are shaded once to a pixel."""
    side = maps.shape[1]
    half = lights[0, 2, :3] + eye
    half /= np.sqrt((half * half).sum())
    point, normal, shaded, total = np.zeros(3), np.zeros(3), np.zeros(3), np.zeros(3)
    for row in range(pixels.shape[0]):
        for column in range(pixels.shape[1]):
            total[:], known = 0.0, -1
            for sample in range(_SAMPLES**2):
                down, across = row * _SAMPLES + sample // _SAMPLES, column * _SAMPLES + sample % _SAMPLES
                n = owners[down, across]
                if n >= 0 and n != known:
                    known = n
                    a, b = _corner(matrix, corners, n, 0), _corner(matrix, corners, n, 1)
                    c = _corner(matrix, corners, n, 2)
                    dx, dy = across + 0.5 - a[0], down + 0.5 - a[1]
                    area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
                    u = (dx * (c[1] - a[1]) - dy * (c[0] - a[0])) / area
                    v = (dy * (b[0] - a[0]) - dx * (b[1] - a[1])) / area
                    for k in range(3):
                        normal[k] = (
                            (1 - u - v) * normals[n, 0, k] + u * normals[n, 1, k] + v * normals[n, 2, k]
                        )
                        point[k] = (
                            (1 - u - v) * corners[n, 0, k] + u * corners[n, 1, k] + v * corners[n, 2, k]
                        )
                    size = np.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) + 1e-9
                    nx, ny, nz = normal[0] / size, normal[1] / size, normal[2] / size
                    # Looking from a little outside keeps a face from shadowing itself.
                    x, y, z = (
                        point[0] + 0.8 * cell * nx,
                        point[1] + 0.8 * cell * ny,
                        point[2] + 0.8 * cell * nz,
                    )
                    light = _FILL * (0.6 + 0.4 * (nx * eye[0] + ny * eye[1] + nz * eye[2])) * (2 - max(nz, 0))
                    for k in range(len(lights)):
                        facing = nx * lights[k, 2, 0] + ny * lights[k, 2, 1] + nz * lights[k, 2, 2]
                        if facing > 0:
                            i = (
                                lights[k, 1, 0] * x
                                + lights[k, 1, 1] * y
                                + lights[k, 1, 2] * z
                                + lights[k, 1, 3]
                            )
                            j = (
                                lights[k, 0, 0] * x
                                + lights[k, 0, 1] * y
                                + lights[k, 0, 2] * z
                                + lights[k, 0, 3]
                            )
                            near = lights[k, 2, 0] * x + lights[k, 2, 1] * y + lights[k, 2, 2] * z
                            if not (0 <= i < side and 0 <= j < side and maps[k, int(i), int(j)] > near):
                                light += strengths[k] * facing
                    gloss = 0.1 * light * max(0.0, nx * half[0] + ny * half[1] + nz * half[2]) ** 60
                    for k in range(3):
                        shaded[k] = min(1.0, colours[n, k] * min(light, 1.04) + gloss) ** (1 / 2.2)
                for k in range(3):
                    total[k] += shaded[k] if n >= 0 else pixels[row, column, k]
            for k in range(3):
                pixels[row, column, k] = total[k] / _SAMPLES**2
