"""The choices that the start screen keeps folded away: the level, the length, the hints and the box."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from sim.game.box import Box
from sim.game.box_writing import box_paths
from sim.support.errors import InputError
from sim.support.language import _, ngettext
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.choices import COUNTS
from sim.viewer.play.pages import Pages
from sim.viewer.play.shell import Shell
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Ui, style_of

_ROW = 62  # units, with the gap
_HINTS = (0, 1, 3, None)
_BOXES_ON_A_PAGE = 5


class Details:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.window, self.choices = shell, shell.window, shell.choices
        self._box: Box | None = None  # the chosen one, if it could be read when the question was opened

    def ask(self) -> None:
        self._box = None
        with suppress(InputError):  # starting the game says what is wrong with it
            self._box = self.shell.box()
        rulebook = self.choices.rulebook
        rows: list[Callable[[Ui, Rect], None]] = [self._draw_level]
        if rulebook.has_adults:
            rows.append(self._draw_adult_level)
        if rulebook.flat:
            rows.append(self._draw_count)
        rows += [self._draw_length, self._draw_hints, self._draw_box]

        def body(ui: Ui, room: Rect) -> None:
            for n, draw in enumerate(rows):
                draw(ui, Rect(room.x, room.y + n * _ROW, room.width, _ROW - 8))

        answers = [Answer(_("OK"), None, "primary")]
        self.window.ask(Dialog(_("Details"), "", answers, None, body, len(rows) * _ROW + 8, 820, icon="gear"))

    def _setter(self, choice: str) -> Callable[[object], None]:
        return partial(setattr, self.choices, choice)

    def _draw_level(self, ui: Ui, row: Rect) -> None:
        rulebook = self.choices.rulebook
        if rulebook.flat:
            self._draw_levels(ui, hud.captioned(ui, row, "card", _("Side")), rulebook.edition.name, "side")
            return
        icon, text = ("child", _("Children’s level")) if rulebook.has_adults else ("board", _("Level"))
        self._draw_levels(ui, hud.captioned(ui, row, icon, text), rulebook.edition.name, "level")

    def _draw_adult_level(self, ui: Ui, row: Rect) -> None:
        rect = hud.captioned(ui, row, "adult", _("Adults’ level"))
        self._draw_levels(ui, rect, self.choices.rulebook.edition_names[-1], "adult_level")

    def _draw_levels(self, ui: Ui, rect: Rect, edition: str, choice: str) -> None:
        """A harder level has more stars."""
        own = self._box.puzzles_of(edition) if self._box else ()
        if own:
            text = ngettext("The {n} board of your box", "All {n} boards of your box", len(own))
            ui.label(rect, text.format(n=len(own)), 18, MUTED, "centre")
            return
        levels = Box.of(None).edition(edition).levels
        for count, (cell, level) in enumerate(zip(rect.columns(len(levels), 3), levels, strict=True), 1):
            style = style_of(level == getattr(self.choices, choice))
            choose, tip = partial(self._setter(choice), level), str(level)
            face = ui.button(cell, "", choose, style, tip=tip, name=f"{choice}: {level}")
            hud.stars(ui, face.centred(face.width, 27), count, count)

    def _draw_count(self, ui: Ui, row: Rect) -> None:
        count = self.choices.setup(0).count or 0
        hud.stepper(
            ui, hud.captioned(ui, row, "clock", _("Count")), "Count", count, COUNTS, self._setter("count")
        )

    def _draw_length(self, ui: Ui, row: Rect) -> None:
        whole = self.choices.rulebook.rounds
        lengths = {True: _("Short: {n} rounds").format(n=whole // 2), False: _("{n} rounds").format(n=whole)}
        rect, pictures = hud.captioned(ui, row, "trophy", _("Length")), {True: "short", False: "hourglass"}
        ui.choice(rect, lengths, self.choices.short, self._setter("short"), pictures=pictures, size=17)

    def _draw_hints(self, ui: Ui, row: Rect) -> None:
        options = {hints: str(hints) for hints in _HINTS} | {0: _("Off"), None: "∞"}
        pictures = dict.fromkeys(_HINTS, "hint") | {0: "close"}
        rect, choose = hud.captioned(ui, row, "hint", _("Hints in a round")), self._setter("hints")
        ui.choice(rect, options, self.choices.hints, choose, pictures=pictures, size=19, name="Hints")

    def _draw_box(self, ui: Ui, row: Rect) -> None:
        choose, draw = hud.captioned(ui, row, "box", _("Box")).columns(2, 3)
        name = _("Our boards") if self.choices.box is None else Path(self.choices.box).stem
        ui.button(choose, name, self.ask_box, icon="box", size=17, name="Box")
        ui.button(draw, _("Draw boards"), self.shell.go.draw_boards, icon="draw", size=17)

    def choose_box(self, path: Path | None) -> None:
        """A file that is no box is refused, and the choice stays as it was."""
        if path is not None:
            Box.load(path)
        self.choices.box = None if path is None else str(path.resolve())
        self.ask()

    def ask_box(self) -> None:
        chosen = None if self.choices.box is None else Path(self.choices.box)
        paths = list(dict.fromkeys([None, chosen, *(path.resolve() for path in box_paths())]))
        pages = Pages(paths, _BOXES_ON_A_PAGE)

        def body(ui: Ui, room: Rect) -> None:
            for n, path in enumerate(pages.shown):
                rect = Rect(room.x, room.y + n * _ROW, room.width, _ROW - 8)
                text, icon = (_("Our boards"), "boards") if path is None else (path.stem, "box")
                style = style_of(path == chosen)
                ui.button(rect, text, partial(self.choose_box, path), style, icon=icon, size=18)
            pages.draw(ui, Rect(room.x, room.bottom + 6, 220, 56))

        text = _("You can also drop a file of boards on the start screen.")
        answers, height = [Answer(_("Back"), self.ask, icon="back")], len(pages.shown) * _ROW
        self.window.ask(Dialog(_("Which box?"), text, answers, None, body, height, 680, icon="box"))
