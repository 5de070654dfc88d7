"""The start screen: the game, the players and one large button. The details are folded away."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.draw.models.icons import LANGUAGE_ICONS
from sim.draw.models.look import INK, SEAT_COLOURS
from sim.game.players import cast, name_of
from sim.game.puzzles import Puzzle
from sim.game.rulebooks import KINDS, Kind
from sim.game.setup import MOST_SEATS, Seat
from sim.game.stars import MOST_STARS
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.language import LANGUAGES, N_, _, current_language
from sim.viewer.gl.events import Rect
from sim.viewer.menu.details import Details
from sim.viewer.menu.seat_dialog import SeatDialog
from sim.viewer.play import hud
from sim.viewer.play.pointing import Gesture
from sim.viewer.play.saved_games import GAME_NAMES, Shelf
from sim.viewer.play.screen import GameScreen
from sim.viewer.play.shell import Shell
from sim.viewer.play.showcase import Showcase
from sim.viewer.sandbox.squares import draw_board
from sim.viewer.ui.widgets import WHITE, Ui

_ABOUT: dict[Kind, str] = {
    "junior": N_("Fill the base, then build a tall tower"),
    "family": N_("Children fill one storey, and adults two"),
    "mini": N_("Be the first to fill a card with flat tiles"),
}
_WIDTH, _HEIGHT = 600, 610  # units, of the block of buttons


class Menu(GameScreen):
    def __init__(self, shell: Shell, kind: Kind) -> None:
        super().__init__(shell)
        self.choices, self.shelf, self.details = shell.choices, Shelf(shell), Details(shell)
        self._choose(kind)
        self.shelf.unfinished()  # asked for now, so that it waits for one step of the warm-up at most
        self._next: tuple[str, Puzzle | None] = "", None  # for which choices it was found, and the board

    def _choose(self, kind: Kind) -> None:
        self.choices.kind = kind
        rulebook = self.choices.rulebook
        while len(self.choices.players) < rulebook.fewest_seats:
            self.choices.add_player()
        if rulebook.flat:
            scene = Scene.load("mini-solution").without(0)
        else:
            scene = replace(Scene.load("good-tower"), bevel=Edition.standard("junior").bevel)
        self.showcase = Showcase(self.window, scene)

    def _add_player(self) -> None:
        self.choices.add_player()
        SeatDialog(self.shell, len(self.choices.players) - 1).ask()

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.shell.warm_up.update()

    def draw(self, ui: Ui) -> None:
        margin = 16 + max(ui.rect.width - self.least[0], 0) / 6
        block = Rect(ui.rect.width - _WIDTH - margin, (ui.rect.height - _HEIGHT) / 2 + 34, _WIDTH, _HEIGHT)
        width = min(block.x - 10, 510)
        title = Rect((block.x - width) / 2, 18, width, width / 3)
        self.showcase.draw(ui, Rect(20, title.bottom, block.x - 40, ui.rect.height - title.bottom - 40))
        hud.title(ui, title)
        self._draw_corner(ui, Rect(block.right - 4 * 64 - 24, hud.GAP, 4 * 64 + 24, 64))
        if self.choices.box is not None:
            chosen = Rect(block.x, hud.GAP + 6, 250, 52)
            ui.button(
                chosen, Path(self.choices.box).stem, self.details.ask_box, icon="box", size=17, name="Box"
            )
        self._draw_games(ui, block._replace(height=136))
        ui.pill(block.middle[0], block.y + 162, _(_ABOUT[self.choices.kind]), "#17401fe0", 17)
        self._draw_players(ui, Rect(block.x, block.y + 194, block.width, 160))
        self._draw_play(ui, Rect(block.x, block.y + 372, block.width, 116))
        self._draw_more(ui, Rect(block.x, block.bottom - 104, block.width, 104))
        if not self.choices.practised:
            self.guiding_hand.draw(ui, Gesture("Play"))

    def _draw_corner(self, ui: Ui, row: Rect) -> None:
        full_screen, language, sound, details = row.columns(4)
        self.full_screen_button(ui, full_screen)
        codes, now = list(LANGUAGES), current_language()
        other = codes[(codes.index(now) + 1) % len(codes)]
        speak, tip = partial(self.shell.speak, other), " / ".join(LANGUAGES.values())
        ui.button(language, "", speak, icon=LANGUAGE_ICONS[now], tip=tip, name="Language")
        self.sound_button(ui, sound)
        ui.button(
            details, "", self.details.ask, icon="gear", tip=_("Level, length, hints and box"), name="Details"
        )

    def _draw_games(self, ui: Ui, row: Rect) -> None:
        for rect, kind in zip(row.columns(len(KINDS), 12), KINDS, strict=True):
            chosen = kind == self.choices.kind
            if chosen:
                ui.box(rect.inset(-6), hud.GOLD, 22)
            ui.button(rect, _(GAME_NAMES[kind]), partial(self._choose, kind), icon=kind, size=22)
            if chosen:
                ui.icon(Rect(rect.right - 48, rect.y + 6, 42, 42), "done")

    def _draw_players(self, ui: Ui, row: Rect) -> None:
        cells, seats = row.columns(MOST_SEATS, 12), self.choices.seats()
        for number, seat in enumerate(seats):
            self._draw_player(ui, cells[number], number, seat)
        if len(seats) < MOST_SEATS:
            rect = cells[len(seats)].centred(84, 84)
            ui.button(rect, "", self._add_player, icon="plus", tip=_("Add a player"))

    def _draw_player(self, ui: Ui, rect: Rect, number: int, seat: Seat) -> None:
        rulebook = self.choices.rulebook
        ask = SeatDialog(self.shell, number).ask
        face = ui.button(rect, "", ask, tip=_("Who plays here?"), name=f"Player {number + 1}")
        ui.face(Rect(face.x, face.y + 6, face.width, 90), seat.face or "")
        words = Rect(face.x + 6, face.y + 96, face.width - 12, 26)
        ui.label(words, name_of(seat), 19, SEAT_COLOURS[number], "centre", True)
        under = Rect(face.x, words.bottom + 1, face.width, 27)
        character = self.choices.players[number].plays_as(rulebook)
        if character is None:
            marks = ["person", "easy"] if seat.easy else ["person"]
            cells = under.centred(30 * len(marks), 27).columns(len(marks), 0)
            for cell, mark in zip(cells, marks, strict=True):
                ui.icon(cell, mark)
        else:
            hud.stars(ui, under, character.strength, len(cast(rulebook.flat)))
        if seat.adult or seat.handicap:
            ui.icon(Rect(face.right - 36, face.y + 4, 36, 36), "adult" if seat.adult else "handicap")

    def _draw_play(self, ui: Ui, row: Rect) -> None:
        label = self.shelf.unfinished()
        if label is not None:
            resume = partial(self.shelf.resume, self.shelf.paths[0])
            tip = f"{label.title}  ·  {label.state}"
            face = ui.button(row._replace(width=192), "", resume, tip=tip, name="Go on with this game")
            faces = face._replace(y=face.y + 6, height=46).centred(44 * len(label.faces), 46)
            for cell, name in zip(faces.columns(len(label.faces), 0), label.faces, strict=True):
                ui.face(cell, name)
            ui.icon(Rect(face.x + 12, face.y + 60, 44, 44), "step")
            words = Rect(face.x + 58, face.y + 60, face.width - 64, 44)
            ui.label(words, _("Go on"), 22, INK, "centre", True)
            row = row._replace(x=row.x + 204, width=row.width - 204)
        self._draw_next_board(ui, row._replace(x=row.right - 150, width=150))
        row = row._replace(width=row.width - 162)
        ui.box(row.inset(-5), WHITE, 21)
        size = 46 if label is None else 30
        ui.button(row, _("Play"), self.shell.go.start, "primary", icon="play", size=size, name="Play")

    def _next_board(self) -> Puzzle | None:
        """None if the chosen box cannot be read. A click then says why."""
        chosen = repr(self.choices)
        if self._next[0] != chosen:
            self._next = chosen, None
            with suppress(InputError):
                self._next = chosen, self.shell.next_board(self.choices.setup(0, self.shell.box()))
        return self._next[1]

    def _draw_next_board(self, ui: Ui, rect: Rect) -> None:
        tip = _("Play one board alone, for stars")
        face = ui.button(rect, "", self.shell.go.play_next_board, tip=tip, name="One board")
        card, puzzle = Rect(face.x + 12, face.y + 8, face.width - 24, 66), self._next_board()
        if puzzle is None:
            ui.icon(card, "board")
        else:
            draw_board(ui, card, puzzle.board)
        under = Rect(face.x + 8, card.bottom + 2, face.width - 16, 34)
        ui.face(under._replace(width=34), self.choices.people()[0].face or "")
        hud.stars(ui, under.inset(0, 2).moved(17, 0), MOST_STARS, MOST_STARS)

    def _draw_more(self, ui: Ui, row: Rect) -> None:
        shell = self.shell
        buttons = (
            (_("Practise"), "guide", shell.go.practise),
            (_("Free building"), "free", shell.go.build_freely),
            (_("Album"), "album", shell.go.open_album),
            (_("Play together"), "together", shell.go.play_together),
            (_("Saved games"), "saved", self.shelf.ask if self.shelf.paths else None),
        )
        for rect, (text, icon, action) in zip(row.columns(len(buttons), 6), buttons, strict=True):
            ui.button(rect, text, action, icon=icon)

    def key(self, name: str) -> None:
        if name == "enter":
            self.shell.go.start()
        else:
            super().key(name)

    def dropped(self, path: Path) -> None:
        self.details.choose_box(path)

    def leave(self) -> None:
        self.shelf.close()
        self.shell.memory.keep()
