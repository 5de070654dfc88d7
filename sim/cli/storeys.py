"""A scene as coloured plans of its storeys, side by side, for the terminal."""

from collections.abc import Iterable
from string import ascii_letters

from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from sim.parts.polycube import Cell
from sim.parts.scene import Scene

_MOST_CELLS = 20_000
_WIDEST = 38  # cells, to fit 80 columns
_MOST_IN_KEY = 26


def _style(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"{'black' if 0.3 * red + 0.6 * green + 0.1 * blue > 130 else 'white'} on {colour}"


def storeys(scene: Scene, empty: Iterable[Cell] = (), outside: Iterable[Cell] = ()) -> Group:
    """Each cube in its nearest cell, lettered by piece. `?` marks an empty square and `!` a cube outside."""
    area = scene.board.cells(scene.edition.storeys) if scene.board else []
    marks = dict.fromkeys(area, ("_ ", "dim")) | dict.fromkeys(empty, ("? ", "bold red"))
    wrong, key = set(outside), []
    for n, placed in enumerate(scene.pieces):
        letter, style = ascii_letters.swapcase()[n % len(ascii_letters)], _style(placed.piece.colour)
        marks |= {cell: (letter + ("!" if cell in wrong else " "), style) for cell in placed.cells}
        key.append(Text.assemble((f"{letter} ", style), " ", scene.label(n)))
    if not marks:
        return Group(Text("(nothing is built)"))
    xs, ys, zs = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))
    if len(xs) > _WIDEST or len(xs) * len(ys) * len(zs) > _MOST_CELLS:
        return Group(Text("(too wide to draw here; `ubongo render` makes a picture)"))
    plans = []
    for z in zs:
        plan = Text()
        if len(zs) > 1:
            plan.append(f"storey {z + 1}\n", "dim")
        for y in reversed(ys):
            for x in xs:
                plan.append(*marks.get((x, y, z), (". ", "dim")))
            plan.append("\n")
        plans.append(plan)
    return Group(Columns(plans, padding=(0, 2)), Columns(key[:_MOST_IN_KEY], padding=(0, 2)))
