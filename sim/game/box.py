"""A box: someone's copy of the game, with its sizes, pieces, giraffe and boards. See docs/rules.md."""

import os
import re
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import UNSET, UnsetType

from sim.game.puzzles import Puzzle, PuzzleRow
from sim.parts.board import Board
from sim.parts.editions import EDITION_NAMES, USUAL_BEVEL, USUAL_FRICTION, Edition
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet, SetRow, checked_density, checked_name
from sim.support import limits
from sim.support.errors import InputError, located
from sim.support.files import read_text
from sim.support.numbers import read_length, real_number, require_between
from sim.support.toml_io import looks_like_toml, read_toml

VERSION = 3  # version 2 has no density and no uncertainties; version 1 is a deck, which has only boards

Measurable = Literal["friction", "bevel"]
# How far to either side of a value that nobody has measured the real one may lie, 19 times in 20.
ASSUMED_UNCERTAINTY: dict[Measurable, float] = {"friction": 0.3, "bevel": 0.04}


class Box(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, dict=True):
    """One copy of the game: its pieces, sizes, giraffe and boards.

    `Box()` is the standard box, and `Box.load` reads a user's own. It holds plain data only, so a saved game
    or a run stores it as it is and needs no other file.

    >>> Box(cube_mm=22).edition("adult").cube_mm
    22.0
    """

    name: str = ""
    cube_mm: float = 20.0
    square_mm: float = 13.0  # of a Mini tile
    friction: float = USUAL_FRICTION
    bevel: float = USUAL_BEVEL  # cubes
    giraffe: Giraffe = msgspec.field(default_factory=Giraffe.standard)
    piece_rows: tuple[SetRow, ...] = ()  # without any, the Junior pieces
    tile_rows: tuple[SetRow, ...] = ()  # without any, the Mini tiles
    puzzle_rows: tuple[PuzzleRow, ...] = ()
    friction_uncertainty: float | UnsetType = UNSET  # as `calibrate` measured it; what is unset is not stored
    bevel_uncertainty: float | UnsetType = UNSET

    def __post_init__(self) -> None:
        ranges = {
            "cube_mm": limits.CUBE_MM,
            "square_mm": limits.CUBE_MM,
            "friction": (0, limits.FRICTION),
            "bevel": (0, limits.BEVEL),
        }
        ranges |= {f"{key}_uncertainty": ranges[key] for key in ASSUMED_UNCERTAINTY if self.measured(key)}
        for key, (least, most) in ranges.items():
            value = real_number(key, getattr(self, key))
            require_between(key, value, least, most)
            msgspec.structs.force_setattr(self, key, value)
        msgspec.structs.force_setattr(self, "giraffe", Giraffe.of(self.giraffe, self.cube_mm))
        if len(self.puzzle_rows) > limits.BOX_BOARDS:
            raise InputError(f"a box has at most {limits.BOX_BOARDS:,} boards. Split it in two.")

    def __hash__(self) -> int:
        return hash((self.name, self.cube_mm, self.friction, self.bevel, self.giraffe, len(self.puzzle_rows)))

    def __repr__(self) -> str:
        sizes = f"{self.cube_mm:g} mm cubes, bevel {self.bevel:g}, friction {self.friction:g}"
        return f"<Box {self.name or 'standard'!r}: {sizes}, {len(self.puzzle_rows)} boards of its own>"

    @staticmethod
    def of(box: "Box | str | os.PathLike[str] | None") -> "Box":
        """A box, the box in that file, or for None the standard box."""
        if box is None:
            return _standard()
        if isinstance(box, str | os.PathLike):
            return Box.load(box)
        if not isinstance(box, Box):
            raise InputError(f"{box!r:.40} is not a box. Give a sim.Box, or the name of its file.")
        return box

    @staticmethod
    def load(path: "str | os.PathLike[str]", cube_mm: float | None = None) -> "Box":
        """Read a box, a deck, or any file of boards. `cube_mm` takes the place of the file's own."""
        path = Path(path)
        if not is_box_file(path):
            rows = tuple(PuzzleRow(board=str(board)) for board in Board.load_all(path))
            return Box(name=path.stem, puzzle_rows=rows).changed(cube_mm=cube_mm)
        with located(path):
            return Box.parse(read_text(path), path, cube_mm)

    @staticmethod
    def parse(text: str, path: Path = Path(), cube_mm: float | None = None) -> "Box":
        """Read the TOML of a box. The files that it names lie beside `path`."""
        box = _box_of(read_toml(text, _BoxFile, VERSION), path, cube_mm)
        ids = [str(puzzle.id).casefold() for puzzle in box.puzzles]
        for number, name in enumerate(ids):
            if ids.index(name) < number:
                raise InputError(
                    f"puzzles {ids.index(name) + 1} and {number + 1} are both called "
                    f"{box.puzzles[number].id!r}. Give each its own id."
                )
        return box

    def measured(self, key: Measurable) -> bool:
        return getattr(self, f"{key}_uncertainty") is not UNSET

    def uncertainty(self, key: Measurable) -> float:
        """How far to either side of the friction or the bevel its 95% interval reaches."""
        return getattr(self, f"{key}_uncertainty") if self.measured(key) else ASSUMED_UNCERTAINTY[key]

    def edition(self, edition: str | Edition = "junior") -> Edition:
        """That edition as this box has it: with its pieces, size of cube, friction and bevel."""
        return self._editions[Edition.of(edition).name]

    @cached_property
    def _editions(self) -> dict[str, Edition]:
        editions = {}
        for name in EDITION_NAMES:
            edition = replace(Edition.of(name), friction=self.friction)
            if edition.flat:
                edition, rows = replace(edition, cube_mm=self.square_mm), self.tile_rows
            else:
                edition, rows = replace(edition, cube_mm=self.cube_mm, bevel=self.bevel), self.piece_rows
            editions[name] = Edition.of(edition, PieceSet.of_rows(rows) if rows else None)
        return editions

    @cached_property
    def puzzles(self) -> tuple[Puzzle, ...]:
        """Its own boards, as they were written. Those without an id are called B-01, B-02 and so on."""
        puzzles = []
        for number, row in enumerate(self.puzzle_rows, 1):
            with located(f"puzzle {number}"):
                puzzle = row.puzzle(self.edition(row.edition or "junior"))
                name = f"B-{number:02}" if puzzle.id is None else checked_name(puzzle.id)
            puzzles.append(replace(puzzle, id=name))
        return tuple(puzzles)

    def puzzles_of(self, edition: str | Edition) -> tuple[Puzzle, ...]:
        name = Edition.of(edition).name
        return tuple(puzzle for puzzle in self.puzzles if puzzle.edition == name)

    def changed(
        self,
        edition: str | Edition = "junior",
        *,
        pieces: PieceSet | None = None,
        cube_mm: float | None = None,
        friction: float | None = None,
        bevel: float | str | None = None,
        giraffe: Giraffe | str | None = None,
    ) -> "Box":
        """With whatever is given in place of its own. `pieces` and `cube_mm` are those of `edition`.

        A `bevel` or a `giraffe` may have a unit. Another friction or bevel is not a measured one.
        """
        flat = Edition.of(edition).flat
        if bevel is not None:
            sized = self if flat else self.changed(cube_mm=cube_mm)
            bevel = read_length("bevel", bevel, sized.cube_mm)
        given: dict[str, Any] = {
            "tile_rows" if flat else "piece_rows": None if pieces is None else pieces.rows(),
            "square_mm" if flat else "cube_mm": cube_mm,
            "friction": friction,
            "bevel": bevel,
            "giraffe": giraffe,
        }
        changes = {key: value for key, value in given.items() if value is not None}
        for key in ASSUMED_UNCERTAINTY:
            if key in changes and changes[key] != getattr(self, key):
                changes[f"{key}_uncertainty"] = UNSET
        return Box(**(msgspec.structs.asdict(self) | changes)) if changes else self


@cache
def _standard() -> Box:
    return Box()


class _BoxFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None
    edition: str = "junior"
    seed: int | None = None  # from which `generate` made it
    cube_mm: float | str | None = None
    friction: float | str | None = None
    bevel: float | str | None = None
    friction_uncertainty: float | None = None
    bevel_uncertainty: float | None = None
    density: float | str | None = None
    giraffe: str | list[float | str] | None = None
    pieces: str | None = None
    piece: tuple[SetRow, ...] = ()
    puzzle: tuple[PuzzleRow, ...] = ()


def _box_of(file: _BoxFile, path: Path, cube_mm: float | None) -> Box:
    with located("edition"):
        edition = Edition.of(file.edition)
    rows = tuple(msgspec.structs.replace(row, edition=row.edition or edition.name) for row in file.puzzle)
    sizes = {"cube_mm": file.cube_mm if cube_mm is None else cube_mm, "friction": file.friction}
    numbers: dict[str, Any] = {
        key: real_number(key, value) for key, value in sizes.items() if value is not None
    }
    with located("name"):
        name = path.stem if file.name is None else checked_name(file.name)
    box = Box(name=name, puzzle_rows=rows)
    box = box.changed(edition, pieces=_pieces(file, path, edition), bevel=file.bevel, **numbers)
    doubts = {key: getattr(file, key) for key in ("friction_uncertainty", "bevel_uncertainty")}
    box = Box(**msgspec.structs.asdict(box) | {key: far for key, far in doubts.items() if far is not None})
    if file.giraffe is None:
        return box
    with located("giraffe"):
        return box.changed(giraffe=Giraffe.of(file.giraffe, box.cube_mm, path.parent))


def _pieces(file: _BoxFile, path: Path, edition: Edition) -> PieceSet | None:
    """The box's density goes into its pieces. None stands for the edition's own."""
    density = 1.0 if file.density is None else checked_density(real_number("density", file.density))
    if file.pieces is not None and file.piece:
        raise InputError("it names a file of `pieces`, and has [[piece]] entries too. Remove one of the two.")
    if file.pieces is not None:
        with located("pieces"):
            return PieceSet.load(path.parent / Path(file.pieces).expanduser(), density)
    if not file.piece and density == 1:
        return None
    return PieceSet.of_rows(file.piece or edition.pieces.rows(), density)


def is_box_file(path: str | Path) -> bool:
    """Whether that file is meant as TOML, and not as a drawing or a spreadsheet."""
    is_named_so = Path(path).suffix.lower() == ".toml"
    try:
        text = read_text(path)
    except InputError:
        return is_named_so
    only_comments = all(re.match(r"\s*+(# |$)", line) for line in text.splitlines())
    return looks_like_toml(text) or (is_named_so and ("=" in text or only_comments))


def files_named_in(path: str | Path) -> list[Path]:
    """The files that a box's file leans on, so that no output replaces one. Any other file has none."""
    try:
        file = read_toml(read_text(path), _BoxFile, VERSION)
    except InputError:
        return []
    names = [name for name in (file.pieces, file.giraffe) if isinstance(name, str)]
    return [Path(path).parent / Path(name).expanduser() for name in names]
