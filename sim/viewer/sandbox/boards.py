"""The dialog that chooses an edition and a board: dealt, typed, or drawn by clicking squares."""

from dataclasses import replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from sim.draw.models.look import AREA, CARD
from sim.game.decks import LEVELS, Level, deck, find_puzzle
from sim.parts.board import Board
from sim.parts.board_reader import Square
from sim.parts.editions import Edition
from sim.parts.errors import InputError
from sim.parts.scene import Scene
from sim.viewer.gl.events import Rect
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Field, Spot, Ui

if TYPE_CHECKING:
    from sim.viewer.sandbox.screen import Sandbox

_ACROSS, _DOWN, _SQUARE = 9, 7, 34
_EDITIONS = {"junior": "Junior", "adult": "Adult", "mini": "Mini"}


class BoardChooser:
    """The field's text is the choice. The squares show it, and clicking them rewrites it."""

    def __init__(self, sandbox: "Sandbox") -> None:
        self.sandbox, scene = sandbox, sandbox.place.scene
        self.edition = scene.edition.name
        self.field = Field(str(scene.board or ""), 2000, selected=True)
        self._squares: set[Square] = set()
        self._read: str | None = None

    def ask(self) -> None:
        answers = (
            Answer("Cancel"),
            Answer("No board", partial(self._start, None)),
            Answer("Use it", self._use, "primary"),
        )
        height = _DOWN * _SQUARE + 34
        self.sandbox.window.ask(Dialog("Choose a board", "", answers, self.field, self._draw, height, 760))

    def _use(self) -> None:
        if not self.field.text.strip():
            raise InputError("there is no area yet. Click some squares, or pick a level.")
        self._start(find_puzzle(self.field.text).board)

    def _start(self, board: Board | None) -> None:
        files, old = self.sandbox.files, self.sandbox.place.live.now()
        edition = Edition.of(self.edition, files.pieces)
        if board == old.board and edition.pieces == old.edition.pieces:
            self.sandbox.start(replace(old, edition=edition))
        else:
            files.start(replace(Scene.on(board, edition), friction=old.friction))

    def _deal(self, level: Level) -> None:
        ids = [str(puzzle.id) for puzzle in deck(self.edition, level)]
        following = ids.index(self.field.text) + 1 if self.field.text in ids else 0
        self.field.text, self.field.selected = ids[following % len(ids)], True

    def _flip(self, square: Square) -> None:
        self._squares ^= {square}
        self.field.text = self._read = str(Board.of(self._squares)) if self._squares else ""

    def _follow_field(self) -> None:
        if self.field.text == self._read:
            return
        self._read, self._squares = self.field.text, set()
        try:
            puzzle = find_puzzle(self.field.text)
        except InputError:
            return  # it may be half typed
        board, self.edition = puzzle.board, puzzle.edition if puzzle.id else self.edition
        left, near = (_ACROSS - board.width) // 2, (_DOWN - board.depth) // 2
        self._squares = {(x + left, y + near) for x, y in board.squares}

    def _draw(self, ui: Ui, rect: Rect) -> None:
        self._follow_field()
        card = Rect(rect.x, rect.y, _ACROSS * _SQUARE + 18, _DOWN * _SQUARE + 18)
        ui.box(card, CARD, 12)
        for x, y in product(range(_ACROSS), range(_DOWN)):
            cell = Rect(
                card.x + 10 + x * _SQUARE, card.bottom - 8 - (y + 1) * _SQUARE, _SQUARE - 2, _SQUARE - 2
            )
            over = ui.spot(Spot(f"square {x} {y}", cell, partial(self._flip, (x, y))))
            ui.box(cell, AREA if (x, y) in self._squares else "#ffffff50" if over else "#ffffff14", 3)
        row = Rect(card.right + 24, rect.y, rect.right - card.right - 24, 38)
        ui.choice(row, _EDITIONS, self.edition, partial(setattr, self, "edition"))
        ui.label(row := row.moved(0, 48), "Deal the next board of a level", 14, MUTED)
        levels = LEVELS[self.edition]
        for cell, level in zip((row := row.moved(0, 34)).columns(len(levels), 6), levels, strict=True):
            ui.button(
                cell, f"{'Side' if self.edition == 'mini' else 'Level'} {level}", partial(self._deal, level)
            )
        text = "Or click squares to draw your own.\nOr type below: an id such as J2-07, "
        text += "a drawing such as xxx/.x. or a file’s name."
        ui.paragraph(row.moved(0, 62), text, 14, MUTED)
