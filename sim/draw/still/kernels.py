"""The compiled loops of the still picture: filling depth buffers with triangles, and shading pixels.

A matrix here is 3 × 4. Its rows take a point of the scene to a sample's column, to its row, and to its
nearness, which grows towards the eye or the light.
"""

import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Floats
from sim.support.compiled import compiled_fastmath

Singles = NDArray[np.float32]
Owners = NDArray[np.int32]
Triple = tuple[float, float, float]

X, Y, Z, SHIFT = 0, 1, 2, 3  # a matrix's columns
ACROSS, DOWN, NEAR = 0, 1, 2  # its rows
NOBODY = -1  # the owner of a sample that no triangle covers
FAR = -1e30  # the nearness of such a sample; fastmath allows no infinity
GAMMA = 2.2

_EDGE_ON = 1e-9  # square samples; a smaller triangle is seen from its edge, and has no slope to divide by
_OVERLAP = 0.001  # samples by which neighbouring triangles overlap, so that rounding opens no crack
_SHORTEST_NORMAL = 1e-9  # keeps a normal that cancels out from dividing by zero
_STAND_OFF = 0.8  # cells of a shadow map; looking from so far outside keeps a face from shadowing itself
_FILL_LIGHT, _BRIGHTEST, _GLOSS = 0.24, 1.04, 0.1
_GLOSS_FROM = 0.9  # the cosine below which the highlight is too faint to work out
_SHADES = 4095  # steps of the table that stands in for a power in each pixel
_TO_SRGB = 255 * np.linspace(0, 1, _SHADES + 1) ** (1 / GAMMA)


@compiled_fastmath
def _projected(matrix: Floats, point: Triple) -> Triple:
    x, y, z = point
    return (
        matrix[ACROSS, X] * x + matrix[ACROSS, Y] * y + matrix[ACROSS, Z] * z + matrix[ACROSS, SHIFT],
        matrix[DOWN, X] * x + matrix[DOWN, Y] * y + matrix[DOWN, Z] * z + matrix[DOWN, SHIFT],
        matrix[NEAR, X] * x + matrix[NEAR, Y] * y + matrix[NEAR, Z] * z + matrix[NEAR, SHIFT],
    )


@compiled_fastmath
def _triangle(matrix: Floats, corners: Singles, n: int) -> tuple[Triple, Triple, Triple]:
    return (
        _projected(matrix, (corners[n, 0, X], corners[n, 0, Y], corners[n, 0, Z])),
        _projected(matrix, (corners[n, 1, X], corners[n, 1, Y], corners[n, 1, Z])),
        _projected(matrix, (corners[n, 2, X], corners[n, 2, Y], corners[n, 2, Z])),
    )


@compiled_fastmath
def _spanned(a: Triple, b: Triple, c: Triple, first: int, second: int) -> float:
    """Twice the signed area of a triangle, in the plane of two of its coordinates."""
    return (b[first] - a[first]) * (c[second] - a[second]) - (c[first] - a[first]) * (b[second] - a[second])


@compiled_fastmath
def fill(corners: Singles, matrix: Floats, nearness: Singles, owners: Owners) -> None:
    """Keep the greatest nearness at each sample, and the number of its triangle unless `owners` is empty."""
    rows, columns = nearness.shape
    for n in range(len(corners)):
        a, b, c = _triangle(matrix, corners, n)
        area = _spanned(a, b, c, ACROSS, DOWN)
        if area > -_EDGE_ON:  # it faces away
            continue
        per_column = _spanned(a, b, c, NEAR, DOWN) / area
        per_row = _spanned(a, b, c, ACROSS, NEAR) / area
        first = np.ceil(min(a[DOWN], b[DOWN], c[DOWN]) - 0.5)
        last = np.ceil(max(a[DOWN], b[DOWN], c[DOWN]) - 0.5)
        for row in range(int(max(first, 0)), int(min(last, rows))):
            down = row + 0.5
            left, right = -FAR, FAR
            for p, q in ((a, b), (b, c), (c, a)):
                if (p[DOWN] <= down) != (q[DOWN] <= down):
                    across = p[ACROSS] + (down - p[DOWN]) * (q[ACROSS] - p[ACROSS]) / (q[DOWN] - p[DOWN])
                    left, right = min(left, across), max(right, across)
            left = min(max(left - 0.5 - _OVERLAP, 0.0), columns)
            right = max(min(right - 0.5 + _OVERLAP, columns), 0.0)
            at_first_column = a[NEAR] + per_column * (0.5 - a[ACROSS]) + per_row * (down - a[DOWN])
            for column in range(int(np.ceil(left)), int(np.ceil(right))):
                near = at_first_column + per_column * column
                if near > nearness[row, column]:
                    nearness[row, column] = near
                    if len(owners):
                        owners[row, column] = n


@compiled_fastmath
def _blended(values: Singles, n: int, u: float, v: float) -> Triple:
    """Between the values at a triangle's corners, with the weights u and v on the second and the third."""
    rest = 1 - u - v
    return (
        rest * values[n, 0, X] + u * values[n, 1, X] + v * values[n, 2, X],
        rest * values[n, 0, Y] + u * values[n, 1, Y] + v * values[n, 2, Y],
        rest * values[n, 0, Z] + u * values[n, 1, Z] + v * values[n, 2, Z],
    )


@compiled_fastmath
def _cast_light(point: Triple, normal: Triple, strengths: Floats, lights: Floats, maps: Singles) -> float:
    """The sum of the lights that reach this point."""
    x, y, z = point
    side, total = maps.shape[1], 0.0
    for k in range(len(lights)):
        facing = (
            normal[X] * lights[k, NEAR, X] + normal[Y] * lights[k, NEAR, Y] + normal[Z] * lights[k, NEAR, Z]
        )
        if facing <= 0:
            continue
        column = lights[k, ACROSS, X] * x + lights[k, ACROSS, Y] * y + lights[k, ACROSS, Z] * z
        row = lights[k, DOWN, X] * x + lights[k, DOWN, Y] * y + lights[k, DOWN, Z] * z
        near = lights[k, NEAR, X] * x + lights[k, NEAR, Y] * y + lights[k, NEAR, Z] * z
        column += lights[k, ACROSS, SHIFT]
        row += lights[k, DOWN, SHIFT]
        if not (0 <= row < side and 0 <= column < side and maps[k, int(row), int(column)] > near):
            total += strengths[k] * facing
    return total


@compiled_fastmath
def _srgb(linear: float) -> float:
    return float(_TO_SRGB[int(min(max(linear, 0.0), 1.0) * _SHADES + 0.5)])


@compiled_fastmath
def shade(
    owners: Owners,
    corners: Singles,
    normals: Singles,
    colours: Singles,
    matrix: Floats,
    eye: Triple,
    halfway: Triple,
    strengths: Floats,
    lights: Floats,
    maps: Singles,
    cell: float,
    pixels: NDArray[np.uint8],
) -> None:
    """Paint over the backdrop in `pixels`. Successive samples of one triangle are shaded once to a pixel.

    `colours` are linear. `eye` points at the viewer, and `halfway` between there and the sun.
    """
    samples = owners.shape[0] // pixels.shape[0]
    share = 1 / samples**2
    projected = NOBODY
    a = b = c = (0.0, 0.0, 0.0)
    per_area = 0.0
    for row in range(pixels.shape[0]):
        for column in range(pixels.shape[1]):
            shaded, uncovered = NOBODY, 0
            red = green = blue = reds = greens = blues = 0.0
            for down in range(row * samples, (row + 1) * samples):
                for across in range(column * samples, (column + 1) * samples):
                    n = owners[down, across]
                    if n == NOBODY:
                        uncovered += 1
                        continue
                    if n != shaded:
                        shaded = n
                        if n != projected:
                            projected = n
                            a, b, c = _triangle(matrix, corners, n)
                            per_area = 1 / _spanned(a, b, c, ACROSS, DOWN)
                        sample = across + 0.5, down + 0.5, 0.0
                        u = _spanned(a, sample, c, ACROSS, DOWN) * per_area
                        v = _spanned(a, b, sample, ACROSS, DOWN) * per_area
                        x, y, z = _blended(corners, n, u, v)
                        nx, ny, nz = _blended(normals, n, u, v)
                        length = np.sqrt(nx * nx + ny * ny + nz * nz) + _SHORTEST_NORMAL
                        nx, ny, nz = nx / length, ny / length, nz / length
                        out = _STAND_OFF * cell
                        outside = x + out * nx, y + out * ny, z + out * nz
                        to_eye = nx * eye[X] + ny * eye[Y] + nz * eye[Z]
                        light = _FILL_LIGHT * (0.6 + 0.4 * to_eye) * (2 - max(nz, 0))
                        light += _cast_light(outside, (nx, ny, nz), strengths, lights, maps)
                        mirrored = nx * halfway[X] + ny * halfway[Y] + nz * halfway[Z]
                        gloss = _GLOSS * light * mirrored**60 if mirrored > _GLOSS_FROM else 0.0
                        light = min(light, _BRIGHTEST)
                        red = _srgb(colours[n, 0] * light + gloss)
                        green = _srgb(colours[n, 1] * light + gloss)
                        blue = _srgb(colours[n, 2] * light + gloss)
                    reds, greens, blues = reds + red, greens + green, blues + blue
            if shaded != NOBODY:
                for channel, total in enumerate((reds, greens, blues)):
                    behind = uncovered * pixels[row, column, channel]
                    pixels[row, column, channel] = int((total + behind) * share + 0.5)
