"""Small scenes of plain blocks, whose answers are known."""

from itertools import product

from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube


def block(size, corner=(0, 0, 0), name=None, colour="#e2483d", **pose):
    shape = Polycube.of(product(*map(range, size)))
    return Placed.lying(Piece(name, shape, colour), shape, corner, **pose)
