"""Scenes as TOML. docs/formats.md describes the format."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from sim.parts import limits
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError, located, suggest
from sim.parts.files import exists, read_text, shipped, write_text
from sim.parts.pieces import Piece, PieceSet, checked_name, colour_of, require_within_reach, shape_of
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.rotation import Point, Quaternion, matrix_of
from sim.parts.scene import Scene, require_between, require_few_enough
from sim.parts.toml_io import read_table

VERSION = 1


class PieceRow(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One [[piece]] table. Saved games and runs store poses in the same form."""

    name: str | None = None
    label: str | None = None
    colour: str | None = None
    cubes: list[Point] | None = None
    yaw: float | None = None
    position: Point | None = None
    quaternion: Quaternion | None = None
    density: float = 1.0


class _SceneFile(msgspec.Struct, forbid_unknown_fields=True):
    note: str = ""
    edition: str = "junior"
    board: str | None = None
    friction: float = 0.5
    cube_mm: float | None = None
    piece: list[PieceRow] = []


def shipped_scenes() -> list[str]:
    return sorted(path.stem for path in shipped("scenes").glob("*.toml"))


def load_scene(name: str | Path, pieces: PieceSet | None = None) -> Scene:
    path = Path(name)
    with located(name):
        if not exists(path) or path.is_dir():
            stem = str(name).lower().removesuffix(".toml")
            if stem in shipped_scenes():
                path = shipped("scenes", f"{stem}.toml")
            elif not exists(path) and str(name) == path.stem:
                raise InputError(f"no such file or shipped scene. {suggest(stem, shipped_scenes())}")
        return parse_scene(read_text(path), pieces)


def parse_scene(text: str, pieces: PieceSet | None = None) -> Scene:
    file = read_table(text, _SceneFile, VERSION)
    edition = Edition.of(file.edition, pieces)
    with located("board"):
        board = None if file.board is None else Board.parse(file.board)
    cube_mm = edition.cube_mm if file.cube_mm is None else file.cube_mm
    scene = Scene(read_rows(file.piece, edition.pieces), board, edition, file.friction, cube_mm, file.note)
    scene.require_possible()
    return scene


def read_rows(rows: list[PieceRow], box: PieceSet) -> tuple[Placed, ...]:
    """The placed pieces that `rows` describe. Names are looked up in `box`."""
    require_few_enough(len(rows))
    pieces = []
    first_use: dict[Piece, int] = {}
    for number, row in enumerate(rows, 1):
        with located(f"piece {number}"):
            piece = _piece(row, box, number)
            if row.name is not None and first_use.setdefault(piece, number) != number:
                raise InputError(
                    f"{piece.name} is already piece {first_use[piece]}, and a player has only one. "
                    "For an extra copy, write `label` in place of `name`."
                )
            pieces.append(_placed(row, piece))
    return tuple(pieces)


def _piece(row: PieceRow, box: PieceSet, number: int) -> Piece:
    if row.name is not None:
        if row.label is not None or row.colour is not None:
            raise InputError("a named piece has its own label and colour. Remove them, or remove `name`.")
        return box[row.name]
    if row.cubes is None:
        raise InputError("'cubes' is missing. Add it, like cubes = [[0, 0, 0], [1, 0, 0]].")
    label = None if row.label is None else checked_name(row.label)
    shape = shape_of(row.cubes)
    for piece in box:
        if piece.name == label and row.colour in (None, piece.colour) and shape in piece.shape.turned:
            return piece
    return Piece(label, shape, colour_of(row.colour, number - 1))


def _placed(row: PieceRow, piece: Piece) -> Placed:
    require_between("density", row.density, *limits.DENSITY)
    if row.position is None and row.quaternion is None:
        if row.cubes is None:
            raise InputError("'cubes' is missing. Add it, or give 'position' and 'quaternion'.")
        return Placed.at(piece, row.cubes, math.fmod(row.yaw or 0.0, 360), row.density)
    if row.position is None or row.quaternion is None or row.yaw is not None:
        raise InputError("a tilted piece has both 'position' and 'quaternion', and no 'yaw'. Give those two.")
    require_within_reach(row.position)
    length = math.hypot(*row.quaternion)
    if not 1e-6 < length < 1e6:
        raise InputError("the quaternion is no turn. Write [x, y, z, w] of length 1, like [0, 0, 0, 1].")
    x, y, z, w = row.quaternion if abs(length - 1) < 1e-12 else (part / length for part in row.quaternion)
    if row.cubes is None or (shape := shape_of(row.cubes)) == piece.shape:
        return Placed(piece, row.position, (x, y, z, w), row.density)
    turned = Placed.lying(piece, shape, (0, 0, 0), density=row.density).turned(matrix_of((x, y, z, w)))
    return replace(turned, position=row.position)


def write_rows(pieces: tuple[Placed, ...], box: PieceSet) -> list[dict[str, Any]]:
    """Plain tables for `read_rows`. A piece that `box` lacks carries its own label, colour and cubes."""
    rows, unused = [], set(box)
    for placed in pieces:
        piece = placed.piece
        row: dict[str, Any] = {"name": piece.name}
        if piece not in unused:
            row = ({"label": piece.name} if piece.name else {}) | {"colour": piece.colour}
        unused.discard(piece)
        if placed.level:
            row |= {"cubes": placed.cubes} | ({"yaw": placed.lie.yaw} if placed.lie.yaw else {})
        else:
            row |= {
                "cubes": _lists(piece.shape),
                "position": placed.position,
                "quaternion": placed.quaternion,
            }
        rows.append(row | ({"density": placed.density} if placed.density != 1 else {}))
    return rows


def _lists(shape: Polycube) -> list[list[int]]:
    return [list(cell) for cell in shape.cells]


def _lines(table: dict[str, Any]) -> str:
    # tomli-w gives each number of a list a line of its own, which hides a piece's shape.
    return "".join(
        f"{key} = {list(value)}\n" if isinstance(value, list | tuple) else tomli_w.dumps({key: value})
        for key, value in table.items()
    )


def scene_text(scene: Scene) -> str:
    """TOML that reads back without the user's piece set."""
    head: dict[str, Any] = {"version": VERSION} | ({"note": scene.note} if scene.note else {})
    head |= {"edition": scene.edition.name} | ({"board": str(scene.board)} if scene.board else {})
    head |= {"friction": float(scene.friction), "cube_mm": float(scene.cube_mm)}
    rows = write_rows(scene.pieces, Edition.of(scene.edition.name).pieces)
    return "\n[[piece]]\n".join(map(_lines, [head, *rows]))


def save_scene(scene: Scene, path: str | Path) -> None:
    write_text(path, scene_text(scene))
