"""Piece sets and boards for the tests of covers and towers."""

from dataclasses import replace

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.pieces import Piece, PieceSet
from sim.parts.polycube import Polycube


def shape(words):
    """From cubes written as `xyz`."""
    return Polycube.of(map(int, word) for word in words.split())


def tile(rows):
    return Polycube.of(Board.parse(rows).cells(1))


def edition_of(shapes, name="junior", **rules):
    pieces = PieceSet(tuple(Piece(f"p{n}", one, "#808080") for n, one in enumerate(shapes)))
    return replace(Edition.of(name, pieces), **rules)


def set_text(shapes):
    rows = (f'[[piece]]\nname = "p{n}"\ncubes = {list(map(list, s.cells))}\n' for n, s in enumerate(shapes))
    return "version = 1\n" + "".join(rows)


def rectangle(width, depth):
    return Board.of((x, y) for x in range(width) for y in range(depth))


def as_set(pieces):
    return frozenset((placed.name, frozenset(placed.cells)) for placed in pieces)


DOMINO = tile("xx")
SOMA = [
    *map(tile, ("xx/x", "xxx/x", "xxx/.x", "xx/.xx")),
    *map(shape, ("000 100 010 011", "000 100 010 101", "000 100 010 001")),
]
PENTOMINOES = [
    *map(tile, (".xx/xx./.x.", "xxxxx", "xxxx/x", "xx/.xxx", "xxx/xx", "xxx/.x/.x")),
    *map(tile, ("x.x/xxx", "x/x/xxx", "x/xx/.xx", ".x/xxx/.x", "xxxx/.x", "xx/.x/.xx")),
]
