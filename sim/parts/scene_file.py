"""Scenes as TOML. docs/reference.md describes the format."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import tomli_w

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.pieces import (
    Piece,
    PieceSet,
    checked_density,
    checked_name,
    colour_of,
    require_within_reach,
    shape_of,
)
from sim.parts.placed import Placed, require_few_enough
from sim.parts.polycube import Polycube
from sim.parts.rotation import Point, Quaternion, matrix_of
from sim.support.errors import InputError, located, suggest
from sim.support.files import exists, shipped
from sim.support.toml_io import read_toml

VERSION = 2
_SHARP_VERSION = 1  # a scene without a bevel is written so that earlier releases read it too


class PieceRow(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One [[piece]] table. Saved games and runs store poses in the same form."""

    name: str | None = None
    label: str | None = None
    colour: str | None = None
    cubes: list[Point] | None = None
    yaw: float | None = None
    position: Point | None = None
    quaternion: Quaternion | None = None
    density: float | None = None  # by default the piece's own


class _SceneFile(msgspec.Struct, forbid_unknown_fields=True):
    note: str = ""
    edition: str = "junior"
    board: str | None = None
    friction: float = 0.5
    cube_mm: float | None = None
    bevel: float = 0.0
    piece: list[PieceRow] = []


class Contents(NamedTuple):
    """What a scene file says, in the order of a `Scene`'s fields."""

    pieces: tuple[Placed, ...]
    board: Board | None
    edition: Edition
    friction: float
    cube_mm: float
    note: str
    bevel: float


def shipped_scenes() -> list[str]:
    return sorted(path.stem for path in shipped("scenes").glob("*.toml"))


def scene_path(name: str | Path) -> Path:
    """The file of that name, or else the shipped scene."""
    path = Path(name)
    if not exists(path) or path.is_dir():
        stem = str(name).lower().removesuffix(".toml")
        if stem in shipped_scenes():
            return shipped("scenes", f"{stem}.toml")
        if not exists(path) and str(name) == path.stem:
            raise InputError(f"no such file or shipped scene. {suggest(stem, shipped_scenes())}")
    return path


def edition_in(text: str) -> str:
    return read_toml(text, _SceneFile, VERSION).edition


def read_contents(text: str, pieces: PieceSet | None = None) -> Contents:
    file = read_toml(text, _SceneFile, VERSION)
    edition = Edition.of(file.edition, pieces)
    with located("board"):
        board = None if file.board is None else Board.parse(file.board)
    cube_mm = edition.cube_mm if file.cube_mm is None else file.cube_mm
    placed = read_rows(file.piece, edition.pieces)
    return Contents(placed, board, edition, file.friction, cube_mm, file.note, file.bevel)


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
    density = piece.density if row.density is None else checked_density(row.density)
    if row.position is None and row.quaternion is None:
        if row.cubes is None:
            raise InputError("'cubes' is missing. Add it, or give 'position' and 'quaternion'.")
        return Placed.at(piece, row.cubes, math.fmod(row.yaw or 0.0, 360), density)
    if row.position is None or row.quaternion is None or row.yaw is not None:
        raise InputError("a tilted piece has both 'position' and 'quaternion', and no 'yaw'. Give those two.")
    require_within_reach(row.position)
    length = math.hypot(*row.quaternion)
    if not 1e-6 < length < 1e6:
        raise InputError("the quaternion is no turn. Write [x, y, z, w] of length 1, like [0, 0, 0, 1].")
    x, y, z, w = row.quaternion if abs(length - 1) < 1e-12 else (part / length for part in row.quaternion)
    shape = piece.shape if row.cubes is None else shape_of(row.cubes)
    if shape == piece.shape:
        return Placed(piece, row.position, (x, y, z, w), density)
    turned = Placed.lying(piece, shape, (0, 0, 0), density=density).turned(matrix_of((x, y, z, w)))
    return replace(turned, position=row.position)


def write_rows(pieces: tuple[Placed, ...], box: PieceSet) -> list[dict[str, Any]]:
    """Plain tables for `read_rows`. A piece that `box` lacks carries its own label, colour and cubes."""
    rows, unused = [], set(box)
    for placed in pieces:
        piece = placed.piece
        row: dict[str, Any] = {}
        if piece in unused:
            row["name"] = piece.name
            unused.remove(piece)
        else:
            if piece.name:
                row["label"] = piece.name
            row["colour"] = piece.colour
        if placed.level:
            row["cubes"] = placed.cubes
            if placed.lie.yaw:
                row["yaw"] = placed.lie.yaw
        else:
            row["cubes"] = _lists(piece.shape)
            row["position"] = placed.position
            row["quaternion"] = placed.quaternion
        if placed.density != piece.density or (placed.density != 1 and "name" not in row):
            row["density"] = placed.density
        rows.append(row)
    return rows


def _lists(shape: Polycube) -> list[list[int]]:
    return [list(cell) for cell in shape.cells]


def _lines(table: dict[str, Any]) -> str:
    # tomli-w gives each number of a list a line of its own, which hides a piece's shape.
    return "".join(
        f"{key} = {list(value)}\n" if isinstance(value, list | tuple) else tomli_w.dumps({key: value})
        for key, value in table.items()
    )


def text_of(scene: Contents) -> str:
    """TOML that reads back without the user's piece set."""
    head: dict[str, Any] = {"version": VERSION if scene.bevel else _SHARP_VERSION}
    if scene.note:
        head["note"] = scene.note
    head["edition"] = scene.edition.name
    if scene.board:
        head["board"] = str(scene.board)
    head["friction"] = float(scene.friction)
    head["cube_mm"] = float(scene.cube_mm)
    if scene.bevel:
        head["bevel"] = scene.bevel
    rows = write_rows(scene.pieces, Edition.of(scene.edition.name).pieces)
    return "\n[[piece]]\n".join(map(_lines, [head, *rows]))
