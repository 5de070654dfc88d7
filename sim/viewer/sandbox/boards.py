"""The dialog that chooses an edition and a board: dealt, typed, or drawn by clicking squares."""

from dataclasses import replace
from functools import partial

from sim.game.decks import deck, find_puzzle
from sim.game.puzzles import Puzzle
from sim.parts.board import Board, Square
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.sandbox import squares
from sim.viewer.sandbox.files import Files
from sim.viewer.sandbox.workbench import Workbench
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.field import Field
from sim.viewer.ui.widgets import MUTED, Ui

EDITION_ICONS = {"junior": "child", "adult": "adult", "mini": "mini"}
_HEIGHT = 272


def edition_names() -> dict[str, str]:
    return {"junior": "Junior", "adult": _("Adult"), "mini": "Mini"}


class BoardChooser:
    """The field's text is the choice. The squares show it, and clicking them rewrites it."""

    def __init__(self, bench: Workbench, files: Files) -> None:
        self.bench, scene = bench, bench.picture.scene
        self.files = files
        self.edition = scene.edition.name
        self.field = Field(str(scene.board or ""), 2000, selected=True)
        self._squares: set[Square] = set()
        self._read: str | None = None

    def ask(self) -> None:
        answers = (
            Answer(_("Cancel")),
            Answer(_("No board"), partial(self._start, None), icon="free"),
            Answer(_("Use it"), self._use, "primary"),
        )
        dialog = Dialog(_("Choose a board"), "", answers, self.field, self._draw, _HEIGHT, 860, icon="board")
        self.bench.window.ask(dialog)

    def _use(self) -> None:
        if not self.field.text.strip():
            raise InputError(_("There is no area yet. Click some squares."))
        self._start(find_puzzle(self.field.text, self.bench.box).board)

    def _start(self, board: Board | None) -> None:
        files, old = self.files, self.bench.turn.now()
        edition = Edition.of(self.bench.box.edition(self.edition), files.pieces)
        if board == old.board and edition.pieces == old.edition.pieces:
            self.bench.start(replace(old, edition=edition))
        else:
            files.start(replace(Scene.on(board, edition), friction=old.friction))

    def _deal(self, puzzles: tuple[Puzzle, ...]) -> None:
        ids = [str(puzzle.id) for puzzle in puzzles]
        following = ids.index(self.field.text) + 1 if self.field.text in ids else 0
        self.field.text, self.field.selected = ids[following % len(ids)], True

    def _paint(self, square: Square, white: bool) -> None:
        self._squares = self._squares | {square} if white else self._squares - {square}
        self.field.text = self._read = str(Board.of(self._squares)) if self._squares else ""
        self.field.selected = True

    def _follow_field(self) -> None:
        if self.field.text == self._read:
            return
        self._read, self._squares = self.field.text, set()
        try:
            puzzle = find_puzzle(self.field.text, self.bench.box)
        except InputError:
            return  # it may be half typed
        self._squares = squares.centred_squares(puzzle.board)
        if puzzle.id:
            self.edition = puzzle.edition

    def _piles(self) -> list[tuple[str, str, tuple[Puzzle, ...]]]:
        """The caption, the picture and the boards of each button that deals."""
        edition = Edition.of(self.edition)
        caption = _("Side {level}") if edition.flat else _("Level {level}")
        piles = [(caption.format(level=level), "boards", deck(edition, level)) for level in edition.levels]
        own = self.bench.box.puzzles_of(edition)
        return [*piles, (_("My box"), "box", own)] if own else piles

    def _draw(self, ui: Ui, rect: Rect) -> None:
        self._follow_field()
        card = squares.draw_card(ui, rect._replace(height=_HEIGHT - 16), self._squares, self._paint)
        row = Rect(card.right + 24, rect.y, rect.right - card.right - 24, 50)
        ui.choice(
            row, edition_names(), self.edition, partial(setattr, self, "edition"), pictures=EDITION_ICONS
        )
        ui.label(row.moved(0, 48), _("Deal the next board of a level"), 14, MUTED)
        piles = self._piles()
        cells = Rect(row.x, row.y + 88, row.width, 68).columns(len(piles), 6)
        for cell, (caption, icon, puzzles) in zip(cells, piles, strict=True):
            ui.button(cell, caption, partial(self._deal, puzzles), icon=icon, size=14)
        text = _(
            "Or click squares to draw your own. Or type below: an id such as J2-07, a drawing such as "
            "xxx/.x. or a file’s name."
        )
        ui.paragraph(row.moved(0, 172), text, 14, MUTED)
