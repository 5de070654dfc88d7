"""The screen on which a family draws the boards of their own box."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sim.game import box_writing
from sim.game.box import Box
from sim.game.grading import is_playable, worked_out
from sim.game.puzzles import Puzzle
from sim.parts.board import Board, Square
from sim.parts.editions import Edition, Level
from sim.support.files import exists
from sim.support.language import _, ngettext
from sim.support.worker import Job
from sim.viewer.gl.events import Rect
from sim.viewer.sandbox import squares
from sim.viewer.sandbox.boards import EDITION_ICONS, edition_names
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Action, Spot, Ui
from sim.viewer.ui.window import Screen, Window

_COLUMNS, _ROWS = 3, 4  # of the boards on a page


class BoxEditor(Screen):
    """Each board is written to the box's file at once.

    `done` gets that file, or None if it has no board, and the board that is to be played now, if any.
    """

    least = (960, 720)
    notice_y = 690

    def __init__(
        self, window: Window, done: Callable[[Path | None, Puzzle | None], object], path: Path
    ) -> None:
        super().__init__(window)
        self.done, self.path = done, path
        self.box = self._read()
        self.edition = "junior"
        self.level: Level | None = None
        self.squares: set[Square] = set()
        self.page = 0
        self._checking: Job | None = None

    def _read(self) -> Box:
        return Box.load(self.path) if exists(self.path) else Box()

    def _paint(self, square: Square, white: bool) -> None:
        if self._checking is None:
            self.squares = self.squares | {square} if white else self.squares - {square}

    def _choose_edition(self, edition: str) -> None:
        if self._checking is None:
            self.edition, self.level = edition, None

    def add(self, then_play: bool = False) -> None:
        """First the worker finds out whether the pieces can fill the board at all."""
        if not self.squares or self._checking is not None:
            return
        puzzle = Puzzle(Board.of(self.squares), edition=self.edition)
        same = next((own for own in self.box.puzzles_of(self.edition) if own.board == puzzle.board), None)
        if same is None:
            call = partial(worked_out, puzzle, self.box.edition(self.edition))
            self._checking = self.window.worker.submit(call, partial(self._checked, then_play), self._failed)
        elif then_play:
            self.done(self.path, same)
        else:
            self.window.notify(_("This board is in the box already."))

    def _play(self) -> None:
        """The drawing, or else the board that was added last."""
        if self.squares:
            self.add(then_play=True)
        else:
            self.done(self.path, self.box.puzzles[-1])

    def _checked(self, then_play: bool, puzzle: Puzzle) -> None:
        self._checking = None
        if not is_playable(puzzle):
            text = _("The pieces cannot fill these squares. Compare the drawing with your board.")
            self.window.ask(Dialog(_("This board cannot be solved"), text, icon="warning"))
            return
        box_writing.add_board(self.path, puzzle.board, self.edition, self.level)
        self.box, self.squares = self._read(), set()
        self.page = (len(self.box.puzzles) - 1) // (_COLUMNS * _ROWS)
        if then_play:
            self._play()

    def _failed(self, error: Exception) -> None:
        self._checking = None
        raise error

    def _ask_to_remove(self, puzzle: Puzzle) -> None:
        def remove() -> None:
            box_writing.remove_board(self.path, str(puzzle.id))
            self.box = self._read()

        def body(ui: Ui, rect: Rect) -> None:
            squares.draw_board(ui, rect.centred(150, 110), puzzle.board)

        answers = Answer(_("Keep it")), Answer(_("Take it out"), remove, "danger", "trash")
        title = _("Take this board out of the box?")
        self.window.ask(Dialog(title, "", answers, body=body, body_height=130, icon="trash"))

    def _after_asking(self, then: Action) -> None:
        if not self.squares:
            then()
            return
        answers = (
            Answer(_("Draw on"), None, "primary", "draw"),
            Answer(_("Throw it away"), then, "danger", "trash"),
        )
        self.window.ask(Dialog(_("This board is not in the box yet"), "", answers, icon="box"))

    def go_back(self) -> None:
        self._after_asking(lambda: self.done(self.path if self.box.puzzles else None, None))

    def closing(self) -> bool:
        if self.squares:
            self._after_asking(self.window.close)
        return not self.squares

    def leave(self) -> None:
        if self._checking is not None:
            self._checking.cancel()

    def key(self, name: str) -> None:
        actions = {"enter": self.add, "escape": self.go_back, "ctrl+q": self.window.request_close}
        if name in actions:
            actions[name]()

    def draw(self, ui: Ui) -> None:
        whole = ui.rect.centred(940, 660).moved(0, -20)
        self._draw_drawing(ui, whole._replace(width=520))
        self._draw_box(ui, Rect(whole.x + 530, whole.y, whole.width - 530, whole.height))

    def _draw_drawing(self, ui: Ui, panel: Rect) -> None:
        ui.panel(panel, radius=20)
        row = Rect(panel.x + 16, panel.y + 14, panel.width - 32, 52)
        _heading(ui, row, "draw", _("Paint the squares of your board"))
        row = row.moved(0, 60)
        ui.choice(row, edition_names(), self.edition, self._choose_edition, pictures=EDITION_ICONS)
        card = squares.draw_card(ui, Rect(row.x + 10, row.y + 60, row.width, 368), self.squares, self._paint)
        edition = Edition.of(self.edition)
        caption = _("Side {level}") if edition.flat else _("Level {level}")
        levels: dict[Level | None, str] = {None: _("Work it out")}
        levels |= {level: caption.format(level=level) for level in edition.levels}
        row = Rect(row.x, card.bottom + 10, row.width, 64)
        pictures = {level: "boards" if level else "computer" for level in levels}
        ui.choice(row, levels, self.level, partial(setattr, self, "level"), pictures=pictures, size=14)
        row = Rect(row.x, row.bottom + 10, row.width, panel.bottom - row.bottom - 24)
        ready = bool(self.squares) and self._checking is None
        ui.button(row._replace(width=150), _("Clear"), self.squares.clear, icon="again", enabled=ready)
        text, icon = (_("Checking…"), "hourglass") if self._checking else (_("Into the box"), "box")
        rest = Rect(row.x + 158, row.y, row.width - 158, row.height)
        ui.button(rest, text, self.add, "primary", icon=icon, enabled=ready, size=19)

    def _draw_box(self, ui: Ui, panel: Rect) -> None:
        ui.panel(panel, radius=20)
        puzzles, row = self.box.puzzles, Rect(panel.x + 16, panel.y + 14, panel.width - 32, 52)
        title = ngettext("{number} board in the box", "{number} boards in the box", len(puzzles))
        _heading(ui, row, "box", title.format(number=len(puzzles)))
        grid = Rect(row.x, row.bottom + 8, row.width, 470)
        cells = grid.cells(_COLUMNS, _ROWS)
        pages = max(1, math.ceil(len(puzzles) / len(cells)))
        self.page %= pages
        for cell, puzzle in zip(cells, puzzles[self.page * len(cells) :], strict=False):
            picture = cell._replace(height=cell.height - 32)
            click = partial(self._after_asking, partial(self.done, self.path, puzzle))
            ui.spot(Spot(f"play {puzzle.id}", picture, click, tip=_("Play it")))
            squares.draw_board(ui, picture, puzzle.board)
            foot = Rect(cell.x, cell.bottom - 30, cell.width, 30)
            ui.icon(foot._replace(width=28), EDITION_ICONS[puzzle.edition])
            ui.label(Rect(foot.x + 30, foot.y, foot.width - 66, foot.height), str(puzzle.id), 14)
            trash, remove = foot._replace(x=foot.right - 36, width=36), partial(self._ask_to_remove, puzzle)
            ui.button(trash, "", remove, icon="trash", name=f"remove {puzzle.id}")
        ui.label(Rect(row.x, grid.bottom + 6, row.width, 22), self.path.name, 13, MUTED, "centre")
        turn, done, play = Rect(row.x, panel.bottom - 86, row.width, 72).columns(3)
        if pages > 1:
            caption = _("Page {number} of {count}").format(number=self.page + 1, count=pages)
            onward = partial(setattr, self, "page", self.page + 1)
            ui.button(turn, caption, onward, icon="next", size=14, name="Page")
        ui.button(done, _("Done"), self.go_back, icon="home", size=17)
        can_play = bool(self.squares or puzzles) and self._checking is None
        ui.button(play, _("Play it"), self._play, "primary", icon="play", enabled=can_play, size=17)


def _heading(ui: Ui, row: Rect, icon: str, text: str) -> None:
    ui.icon(row._replace(width=row.height), icon)
    words = Rect(row.x + row.height + 10, row.y, row.width - row.height - 10, row.height)
    ui.label(words, text, 22, bold=True)
