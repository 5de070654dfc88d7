"""Cut-outs on the pages of a PDF, at true size. Lengths are in millimetres."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from sim.draw.models.look import INK
from sim.draw.paper import cutouts
from sim.draw.paper.calibration_sheet import calibration_sheet
from sim.draw.paper.cutouts import Cutout
from sim.draw.paper.packing import in_rows
from sim.draw.paper.score_sheet import score_sheet
from sim.draw.reports.plots import GREY, short, styled
from sim.draw.still.endings import require_ending
from sim.game.box import Box
from sim.game.decks import Puzzle
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece
from sim.support import limits
from sim.support.errors import InputError, suggest
from sim.support.files import writing
from sim.support.numbers import require_between
from sim.support.progress import Progress

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MOST_PAGES = 200
RULER = 100
_MARGIN, _FOOT, _GAP, _FLAP = 10.0, 26.0, 4.0, 8.0


@dataclass(frozen=True)
class _Part:
    """The part of a cut-out that one page holds. A flap to its right or above it goes under the next."""

    cutout: Cutout
    column: int
    row: int
    columns: int
    rows: int

    @property
    def window(self) -> tuple[float, float]:
        return self.cutout.width / self.columns, self.cutout.height / self.rows

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.window
        if self.columns > 1:
            width += _FLAP
        if self.columns * self.rows > 1:  # a flap, or else the part's name
            height += _FLAP
        return width, height

    def name(self, right: int = 0, up: int = 0) -> str:
        return f"{short(self.cutout.name)} part {(self.row + up) * self.columns + self.column + right + 1}"


def save_pdf(
    path: str | Path,
    boards: Iterable[Puzzle | Board] = (),
    tiles: Iterable[Piece] = (),
    giraffe: Giraffe | None = None,
    *,
    cube_mm: float | None = None,
    paper: str = "a4",
    progress: Progress | None = None,
    score_sheets: int = 0,
    box: Box | None = None,
    calibration_sheets: int = 0,
) -> int:
    """Lay out boards, flat pieces, a giraffe and sheets to fill in, and return the number of pages.

    Without `cube_mm`, the sizes are those of `box`: Mini's for cards and tiles, and Junior's for the rest.
    Without a box either, a board has the size of the deck or box that it came from.
    """
    require_ending(path, (".pdf",))
    if cube_mm is not None:
        require_between("the cube's edge in mm", cube_mm, *limits.CUBE_MM)
    require_between("the number of score sheets", score_sheets, 0, MOST_PAGES)
    require_between("the number of calibration sheets", calibration_sheets, 0, MOST_PAGES)
    size = PAPERS.get(paper.strip().lower())
    if size is None:
        raise InputError(f"no paper is called {paper[:40]!r}. {suggest(paper, PAPERS)}")
    sizes = Box.of(box)
    shapes = []
    for board in boards:
        puzzle = Puzzle(board) if isinstance(board, Board) else board
        edition = sizes.edition(puzzle.edition)
        if box is None and puzzle.built_with and puzzle.built_with.name == puzzle.edition:
            edition = puzzle.built_with
        shapes.append(cutouts.card(puzzle, cube_mm or edition.cube_mm))
    shapes += [cutouts.tile(piece, cube_mm or sizes.square_mm) for piece in tiles]
    if giraffe is not None:
        shapes.append(cutouts.measuring_giraffe(giraffe, cube_mm or sizes.cube_mm))
    shapes += [score_sheet(cube_mm or sizes.cube_mm)] * score_sheets
    shapes += [calibration_sheet()] * calibration_sheets
    if not shapes:
        raise InputError(f"{path}: there is nothing to print. Give a board, tiles, a giraffe or scores.")
    room = size[0] - 2 * _MARGIN, size[1] - _MARGIN - _FOOT
    parts = [part for shape in shapes for part in _split(shape, *room)]
    pages = defaultdict(list)
    for part, (page, x, y) in zip(parts, in_rows((part.size for part in parts), _GAP, *room), strict=True):
        pages[page].append((part, _MARGIN + x, size[1] - _MARGIN - y - part.size[1]))
    _require_few(len(pages))
    with styled(), writing(path) as draft, PdfPages(draft, metadata={"CreationDate": None}) as pdf:
        for number, placed in enumerate(pages.values(), 1):
            sheet = _axes(Figure((size[0] / 25.4, size[1] / 25.4)), (0, 0), size, (0, 0))
            _draw_ruler(sheet, f"page {number} of {len(pages)}")
            for part, x, y in placed:
                _draw_part(sheet, part, x, y)
            pdf.savefig(sheet.figure, dpi=150)
            if progress is not None:
                progress(number, len(pages))
    return len(pages)


def _require_few(pages: int) -> None:
    if pages > MOST_PAGES:
        raise InputError(
            f"this takes at least {pages:,} pages, and the limit is {MOST_PAGES}. "
            "Print less, or smaller cubes."
        )


def _split(cutout: Cutout, width: float, height: float) -> list[_Part]:
    if cutout.width <= width and cutout.height <= height:
        return [_Part(cutout, 0, 0, 1, 1)]
    columns = 1 if cutout.width <= width else math.ceil(cutout.width / (width - _FLAP))
    rows = math.ceil(cutout.height / (height - _FLAP))
    if min(columns, rows) > 1:  # each part then takes a page
        _require_few(columns * rows)
    return [_Part(cutout, column, row, columns, rows) for row, column in product(range(rows), range(columns))]


def _axes(
    page: Figure, at: tuple[float, float], size: tuple[float, float], origin: tuple[float, float]
) -> Axes:
    """Axes of `size` at a place on the page, which count millimetres from `origin` at their lower left."""
    width, height = page.get_size_inches() * 25.4
    axes = page.add_axes((at[0] / width, at[1] / height, size[0] / width, size[1] / height))
    axes.set(xlim=(origin[0], origin[0] + size[0]), ylim=(origin[1], origin[1] + size[1]))
    axes.set_axis_off()
    return axes


def _draw_part(sheet: Axes, part: _Part, x: float, y: float) -> None:
    assert isinstance(sheet.figure, Figure)
    width, height = part.window
    axes = _axes(sheet.figure, (x, y), part.window, (part.column * width, part.row * height))
    part.cutout.draw(axes)
    for text in axes.texts:
        text.set_clip_on(True)
    if part.columns * part.rows == 1:
        return
    sheet.set_zorder(1)  # or a picture's white would hide the line to cut along
    sheet.add_patch(Rectangle((x, y), width, height, fill=False, edgecolor=GREY, linewidth=0.8))
    words = f"{part.name()} of {part.columns * part.rows}"
    if part.row + 1 < part.rows:
        sheet.add_patch(Rectangle((x, y + height), width, _FLAP, facecolor="#eceef1", edgecolor=GREY, lw=0.4))
        words += f". Glue this flap under the lower edge of {part.name(up=1)}."
    sheet.text(x + 2, y + height + _FLAP / 2, words, size=7, va="center")
    if part.column + 1 < part.columns:
        sheet.add_patch(Rectangle((x + width, y), _FLAP, height, facecolor="#eceef1", edgecolor=GREY, lw=0.4))
        words = f"Glue under {part.name(right=1)}."
        sheet.text(x + width + _FLAP / 2, y + 2, words, size=7, rotation=90, ha="center", va="bottom")


def _draw_ruler(sheet: Axes, page: str) -> None:
    y = _MARGIN + 1
    ticks = []
    for mm in range(RULER + 1):
        length = 1.5
        if mm % 5 == 0:
            length = 3.5 if mm % 10 == 0 else 2.5
        ticks.append([(_MARGIN + mm, y), (_MARGIN + mm, y + length)])
    sheet.add_collection(LineCollection(ticks, color=INK, linewidth=0.4))
    sheet.plot((_MARGIN, _MARGIN + RULER), (y, y), color=INK, linewidth=0.6, solid_capstyle="butt")
    for n in range(0, RULER + 1, 10):
        sheet.text(_MARGIN + n, y + 4.5, str(n), size=6, ha="center")
    words = "Print at 100%, not “fit to page”. This ruler must be\n"
    words += f"{RULER} mm (3 15/16 in) long.   Ubongo simulator, {page}"
    sheet.text(_MARGIN + RULER + 6, y, words, size=7, va="bottom", linespacing=1.4)
