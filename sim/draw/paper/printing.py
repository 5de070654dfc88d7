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
from sim.draw.paper.cutouts import Cutout
from sim.draw.paper.packing import in_rows
from sim.draw.reports.plots import GREY, short, styled
from sim.draw.still.endings import require_ending
from sim.game.decks import Puzzle
from sim.parts import limits
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError, suggest
from sim.parts.files import writing
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece
from sim.parts.progress import Progress
from sim.parts.scene import require_between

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
        return width + _FLAP * (self.columns > 1), height + _FLAP * (self.columns * self.rows > 1)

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
) -> int:
    """Lay out boards, flat pieces and a giraffe, and return the number of pages.

    Without `cube_mm`, a board has its edition's size, tiles have Mini's and the giraffe has Junior's.
    """
    require_ending(path, (".pdf",))
    if cube_mm is not None:
        require_between("the cube's edge in mm", cube_mm, *limits.CUBE_MM)
    if (size := PAPERS.get(paper.strip().lower())) is None:
        raise InputError(f"no paper is called {paper[:40]!r}. {suggest(paper, PAPERS)}")
    shapes = [cutouts.card(Puzzle(b) if isinstance(b, Board) else b, cube_mm) for b in boards]
    shapes += [cutouts.tile(piece, cube_mm or Edition.of("mini").cube_mm) for piece in tiles]
    if giraffe is not None:
        shapes.append(cutouts.measuring_giraffe(giraffe, cube_mm or Edition.of("junior").cube_mm))
    if not shapes:
        raise InputError(f"{path}: there is nothing to print. Give a board, tiles or a giraffe.")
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
    _require_few(columns * rows if min(columns, rows) > 1 else 0)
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
    ticks = [
        [(_MARGIN + n, y), (_MARGIN + n, y + 1.5 + (n % 5 == 0) + (n % 10 == 0))] for n in range(RULER + 1)
    ]
    sheet.add_collection(LineCollection(ticks, color=INK, linewidth=0.4))
    sheet.plot((_MARGIN, _MARGIN + RULER), (y, y), color=INK, linewidth=0.6, solid_capstyle="butt")
    for n in range(0, RULER + 1, 10):
        sheet.text(_MARGIN + n, y + 4.5, str(n), size=6, ha="center")
    words = "Print at 100%, not “fit to page”. This ruler must be\n"
    words += f"{RULER} mm (3 15/16 in) long.   Ubongo simulator, {page}"
    sheet.text(_MARGIN + RULER + 6, y, words, size=7, va="bottom", linespacing=1.4)
