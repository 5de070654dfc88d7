"""Where `Square` used to be."""

from sim.parts.board import Square as Square
