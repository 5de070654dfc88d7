"""A polycube's surface, with every cube bevelled so that the single cubes show as on the toy."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Cell, Floats, Polycube

if TYPE_CHECKING:
    from trimesh import Trimesh

BEVEL = 0.06
"""Cubes, on the toy. It takes about 2% of the volume, which masses leave out."""

MOST_PLAY = 0.03
"""Cubes. Pieces with more would rattle, and no longer be the pieces of the scene."""

_MERGED = 1e-6  # cubes; vertices that are closer come from rounding
_SIDES = [(x, y, z) for x, y, z in product((-1, 0, 1), repeat=3) if x or y or z]
_AROUND = ((1, 1), (-1, 1), (-1, -1), (1, -1))

_Vertex = tuple[Cell, int, Cell]  # a cell, the axis of one of its faces, and a corner of that face as signs


def mesh_of(shape: Polycube, play: float = 0.0, bevel: float = BEVEL) -> "Trimesh":
    """A watertight mesh in cubes about the centroid, as `Placed` poses it.

    `play` moves every outer face inward by that many cubes, up to MOST_PLAY, so that printed pieces fit.
    `bevel` is the cubes by which each edge of each cube is cut back; with 0 the piece is sharp.
    """
    from trimesh import Trimesh

    if not 0 <= play <= MOST_PLAY:
        raise ValueError(f"play is from 0 to {MOST_PLAY} cubes, not {play}")
    if play <= bevel / 2:
        return Trimesh(*vertices_and_faces(shape, play, bevel), process=False)
    # The groove of an inner edge is then too small to clear a piece that sits in it, so cut the play out.
    solid = _shrunk(shape, play)
    if bevel:
        solid ^= _solid(*vertices_and_faces(shape, 0.0, bevel))
    mesh = solid.simplify(_MERGED).to_mesh64()
    return Trimesh(mesh.vert_properties, mesh.tri_verts, process=False)


def _solid(vertices: Floats, faces: NDArray[np.int64]) -> Any:
    from manifold3d import Manifold, Mesh64

    return Manifold(Mesh64(np.ascontiguousarray(vertices), faces.astype(np.uint64)))


def _shrunk(shape: Polycube, play: float) -> Any:
    """The sharp piece, less all that is within `play` of an empty cell."""
    from manifold3d import Manifold, OpType

    around = set(product(*(range(-1, size + 1) for size in shape.size))) - set(shape.cells)
    swollen = [
        Manifold.cube([1 + 2 * play] * 3).translate(np.subtract(cell, play)) for cell in sorted(around)
    ]
    solid = Manifold.batch_boolean([Manifold.cube(shape.size), *swollen], OpType.Subtract)
    return solid.translate(-shape.centroid)


def vertices_and_faces(
    shape: Polycube, play: float = 0.0, bevel: float = BEVEL
) -> tuple[Floats, NDArray[np.int64]]:
    """The arrays of `mesh_of`. Pictures use them as they are, since importing trimesh takes a second."""
    if not 0 <= play <= bevel / 2:
        raise ValueError(f"play is from 0 to {bevel / 2} cubes, not {play}")
    cells = set(shape.cells)
    numbers: dict[tuple[float, ...], int] = {}
    faces: list[list[int]] = []
    for outward, polygon in _polygons(cells):
        points = np.array([_point(vertex, cells, play, bevel) for vertex in polygon])
        if np.linalg.det([points[1] - points[0], points[2] - points[0], outward]) < 0:
            points = points[::-1]
        ring = [numbers.setdefault(tuple(point), len(numbers)) for point in points.round(9).tolist()]
        if len(set(ring)) == len(ring):  # without a bevel, the facets of edges and corners shrink to nothing
            faces += [[ring[0], ring[n - 1], ring[n]] for n in range(2, len(ring))]
    return np.array(list(numbers)) - shape.centroid, np.array(faces)


def _with(triple: Cell, axis: int, value: int) -> Cell:
    x, y, z = (value if n == axis else part for n, part in enumerate(triple))
    return x, y, z


def _sharing(cell: Cell, side: Cell) -> list[Cell]:
    """The cells that share the face, edge or corner on that side of `cell`, itself included."""
    return list(product(*({at, at + step} for at, step in zip(cell, side, strict=True))))  # type: ignore[arg-type]


def _polygons(cells: set[Cell]) -> Iterator[tuple[Cell, list[_Vertex]]]:
    """Each facet of each bevelled cube that is not buried, with a direction that points out of it."""
    for cell, side in product(sorted(cells), _SIDES):
        across = [axis for axis in range(3) if side[axis]]
        along = [axis for axis in range(3) if not side[axis]]
        if cells.issuperset(_sharing(cell, side)):
            if len(across) == 2 and min(side) >= 0:
                yield from _plugs(cells, cell, side, along[0])
        elif len(across) == 1:
            corners = [_with(_with(side, along[0], u), along[1], v) for u, v in _AROUND]
            yield side, [(cell, across[0], corner) for corner in corners]
        elif len(across) == 2:
            yield (
                side,
                [(cell, across[0] if u > 0 else across[1], _with(side, along[0], v)) for u, v in _AROUND],
            )
        else:
            yield side, [(cell, axis, side) for axis in across]


def _plugs(cells: set[Cell], cell: Cell, edge: Cell, along: int) -> Iterator[tuple[Cell, list[_Vertex]]]:
    """Close the ends of the channel that the bevels of four cubes leave around a buried edge."""
    first, second = (axis for axis in range(3) if axis != along)
    opposite = (cell[0] + edge[0], cell[1] + edge[1], cell[2] + edge[2])
    for end in (-1, 1):
        near = _with(edge, along, end)
        far = _with(_with(near, first, -1), second, -1)
        if not cells.issuperset(_sharing(cell, near)):
            ring = [
                (cell, first, near),
                (cell, second, near),
                (opposite, first, far),
                (opposite, second, far),
            ]
            yield _with((0, 0, 0), along, end), ring


def _point(vertex: _Vertex, cells: set[Cell], play: float, bevel: float) -> Floats:
    cell, axis, corner = vertex
    reach = np.full(3, 0.5 - bevel)
    reach[axis] = 0.5 if _with(cell, axis, cell[axis] + corner[axis]) in cells else 0.5 - play
    return np.asarray(np.add(cell, 0.5) + reach * corner)
