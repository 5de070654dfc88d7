"""Items to pixels, without OpenGL: a depth buffer, lit by a soft sun and a sky that both cast shadows.

pybullet's CPU renderer has one hard shadow and no smoothing of edges, and is slower at the same size.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sim.draw.models.look import SKY
from sim.draw.models.model import Item, Model, rgb
from sim.draw.models.shapes import frame_along
from sim.draw.still.camera import Camera, Size, view
from sim.draw.still.kernels import DOWN, FAR, GAMMA, NEAR, NOBODY, SHIFT, Owners, Singles, fill, shade
from sim.parts.polycube import Floats

Backdrop = tuple[str, str] | Image.Image  # the colours at the top and the bottom, or a picture of that size


class Finish(NamedTuple):
    samples: int  # along each side of a pixel
    suns: int  # lights that make up the sun, whose shadows then have soft edges
    skies: int  # lights that make up the sky, which darken corners


FINE, QUICK = Finish(3, 12, 36), Finish(2, 1, 3)

_SUN = view(-62, 58)[2]  # in the frame of a viewer at -y
_SUNLIGHT, _SKYLIGHT = 0.56, 0.63
_SUN_WIDTH, _SKY_WIDTH = 0.045, 0.98  # the sines of their angular radii
_GOLDEN_ANGLE = 2.399963  # radians
_MANY_TRIANGLES = 100_000  # beyond this, a quarter of the lights must do
_SHOWING_THROUGH = 0.3  # the opacity of a hidden mark
_MOST_KEPT_BYTES = 4_000_000

_kept = threading.local()


class _Triangles(NamedTuple):
    """Those of several items, in the scene's frame."""

    corners: Singles
    normals: Singles
    colours: Singles  # linear
    items: NDArray[np.intp]  # the index of each triangle's item


class _Lights(NamedTuple):
    strengths: Floats
    matrices: Floats  # from the scene to each light's map
    maps: Singles  # of nearness to the light
    cell: float  # cubes; the largest cell of any map


def paint(
    items: Sequence[Item], camera: Camera, backdrop: Backdrop = SKY, finish: Finish = FINE
) -> Image.Image:
    """The items as `camera` sees them."""
    triangles = _joined(tuple(items))
    casting = np.array([item.casts_shadow for item in items])[triangles.items]
    lights = _lights(triangles.corners[casting], camera, finish)
    pixels = (
        np.array(backdrop) if isinstance(backdrop, Image.Image) else _gradient(backdrop, camera.size).copy()
    )
    sampling = _sampling(camera, finish.samples)
    _, owners = _nearest(triangles.corners, camera, finish.samples, "picture")
    eye = camera.axes[2]
    halfway = lights.matrices[0, NEAR, :SHIFT] + eye
    halfway /= np.linalg.norm(halfway)
    corners, normals, colours, _ = triangles
    shade(owners, corners, normals, colours, sampling, tuple(eye), tuple(halfway), *lights, pixels)
    marks = np.flatnonzero(np.array([item.shows_through for item in items])[triangles.items])
    if len(marks):
        pixels = _with_hidden_marks(pixels, triangles, marks, owners, camera)
    return Image.fromarray(pixels)


def survey(items: Sequence[Item], camera: Camera) -> tuple[Singles, NDArray[np.intp]]:
    """For the middle of each pixel: the cubes towards the viewer of what is seen, and the index of its item.

    Where nothing is seen, they are minus infinity and -1.
    """
    triangles = _joined(tuple(items))
    nearness, owners = _nearest(triangles.corners, camera, 1, "survey")
    return np.where(owners == NOBODY, np.float32(-np.inf), nearness), np.append(triangles.items, NOBODY)[
        owners
    ]


@lru_cache(maxsize=8)
def _gradient(colours: tuple[str, str], size: Size) -> NDArray[np.uint8]:
    width, height = size
    column = np.linspace(rgb(colours[0]), rgb(colours[1]), height) * 255 + 0.5
    return np.repeat(column.astype(np.uint8)[:, None], width, axis=1)


@lru_cache(maxsize=256)
def _in_singles(model: Model) -> tuple[Singles, Singles, Singles]:
    """Its corners and normals as rows, and its linear colours."""
    corners, normals, colours = (part.astype(np.float32) for part in model.surface)
    return corners.reshape(-1, 3), normals.reshape(-1, 3), colours**GAMMA


@lru_cache(maxsize=1)  # a survey follows the painting of the same items
def _joined(items: tuple[Item, ...]) -> _Triangles:
    corners, normals, colours = [], [], []
    for item in items:
        own_corners, own_normals, own_colours = _in_singles(item.model)
        rotation = item.rotation.T.astype(np.float32)
        corners.append(own_corners @ rotation + np.array(item.position, np.float32))
        normals.append(own_normals @ rotation)
        colours.append(own_colours)
    return _Triangles(
        np.concatenate(corners).reshape(-1, 3, 3),
        np.concatenate(normals).reshape(-1, 3, 3),
        np.concatenate(colours),
        np.repeat(np.arange(len(items)), [len(own) for own in colours]),
    )


def _buffer(use: str, shape: tuple[int, ...], value: np.generic) -> NDArray[Any]:
    """An array full of `value`, which is good until this thread asks for the same use again.

    Small ones are kept, because fresh memory from the system would be a fifth of a small picture's time.
    """
    array = vars(_kept).get(use)
    if array is None or array.shape != shape:
        array = np.empty(shape, value.dtype)
        if array.nbytes <= _MOST_KEPT_BYTES:
            vars(_kept)[use] = array
    array.fill(value)
    return cast(NDArray[Any], array)


def _sampling(camera: Camera, samples: int) -> Floats:
    return np.asarray(camera.matrix * np.array([[samples], [samples], [1]]))


def _nearest(corners: Singles, camera: Camera, samples: int, use: str) -> tuple[Singles, Owners]:
    width, height = camera.size
    nearness = _buffer(f"{use} nearness", (height * samples, width * samples), np.float32(FAR))
    owners = _buffer(f"{use} owners", nearness.shape, np.int32(NOBODY))
    fill(corners, _sampling(camera, samples), nearness, owners)
    return nearness, owners


def _with_hidden_marks(
    pixels: NDArray[np.uint8], triangles: _Triangles, marks: NDArray[np.intp], owners: Owners, camera: Camera
) -> NDArray[np.uint8]:
    samples = len(owners) // len(pixels)
    _, through = _nearest(triangles.corners[marks], camera, samples, "marks")
    rows, columns = np.nonzero(through != NOBODY)
    mark = marks[through[rows, columns]]
    hidden = owners[rows, columns] != mark
    at = rows[hidden] // samples, columns[hidden] // samples
    colours = 255 * triangles.colours[mark[hidden]] ** (1 / GAMMA)
    mixed = pixels.astype(np.float32)
    np.add.at(mixed, at, (colours - mixed[at]) * (_SHOWING_THROUGH / samples**2))
    return mixed.round().astype(np.uint8)


def _spread(count: int, widest: float) -> Floats:
    """Unit vectors about z, evenly over a disc of radius `widest` in x and y."""
    radii = widest * np.sqrt((np.arange(count) + 0.5) / count)
    angles = _GOLDEN_ANGLE * np.arange(count)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles), np.sqrt(1 - radii**2)], axis=1)


@lru_cache(maxsize=8)
def _light_axes(suns: int, skies: int) -> Floats:
    """For each light, rows that point across, down and at it, for a viewer at -y."""
    directions = np.concatenate([_spread(suns, _SUN_WIDTH) @ frame_along(_SUN).T, _spread(skies, _SKY_WIDTH)])
    axes = np.array([frame_along(direction).T for direction in directions])
    axes[:, DOWN] *= -1  # rows that run down keep the triangles that face the light, as in a picture
    return axes


def _lights(casters: Singles, camera: Camera, finish: Finish) -> _Lights:
    """The lights turn with the camera, so that the sun always stands to the viewer's left."""
    suns, skies = finish.suns, finish.skies
    if len(casters) > _MANY_TRIANGLES:
        suns, skies = max(suns // 4, 1), max(skies // 4, 1)
    x, y, _ = camera.axes[0]
    axes = _light_axes(suns, skies) @ np.array([[x, y, 0], [-y, x, 0], [0, 0, 1]])
    coordinates = casters.reshape(-1, 3).T.copy() if len(casters) else np.zeros((3, 1))
    low, high = coordinates.min(axis=1).astype(float), coordinates.max(axis=1).astype(float)
    side = int(np.clip(0.4 * max(camera.size), 128, 512))
    cells = (np.abs(axes[:, :NEAR]) @ (high - low) + 0.5) / side
    matrices = np.zeros((len(axes), 3, 4))
    matrices[:, :, :SHIFT] = axes
    matrices[:, :NEAR] /= cells[:, :, None]
    matrices[:, :NEAR, SHIFT] = side / 2 - matrices[:, :NEAR, :SHIFT] @ (low + high) / 2
    maps = _buffer("shadows", (len(axes), side, side), np.float32(FAR))
    for matrix, nearness in zip(matrices, maps, strict=True):
        fill(casters, matrix, nearness, np.zeros((0, 0), np.int32))
    strengths = np.repeat([_SUNLIGHT / suns, _SKYLIGHT / skies], [suns, skies])
    return _Lights(strengths, matrices, maps, float(cells.max()))
