"""The question behind a player's picture on the start screen: who plays there, and how."""

from functools import partial

from sim.draw.models.look import INK
from sim.game.players import PLAYER_FACES, cast, name_of
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.choices import HOURGLASSES, NAME_LETTERS
from sim.viewer.play.shell import Shell
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.field import Field
from sim.viewer.ui.widgets import Ui, style_of

_FACES, _OPPONENTS, _ROW = 88, 96, 58  # heights in units, with their gaps


class SeatDialog:
    """Each choice takes effect at once."""

    def __init__(self, shell: Shell, number: int) -> None:
        self.window, self.choices, self.number = shell.window, shell.choices, number
        self.player, self.rulebook = self.choices.players[number], self.choices.rulebook
        self.name = Field(self.player.name, NAME_LETTERS)

    def ask(self) -> None:
        answers = [Answer(_("OK"), self._keep_name, "primary")]
        rows = 4 if self.rulebook.has_adults else 3
        height = _FACES + _OPPONENTS + rows * _ROW + 16
        self.window.ask(
            Dialog(_("Who plays here?"), "", answers, None, self._draw, height, 800, icon="family")
        )

    def _remove(self) -> None:
        del self.choices.players[self.number]
        self.window.dialog = None

    def _keep_name(self) -> None:
        # Some systems type a rare letter as two halves.
        self.player.name = self.name.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")

    def _be_person(self, face: str) -> None:
        """No two seats have one face, since a player without a name is known by it."""
        for other in self.choices.players:
            if other.face == face:
                other.face = self.player.face
        self.player.face, self.player.character = face, None

    def _set(self, choice: str, value: object) -> None:
        setattr(self.player, choice, value)

    def _draw(self, ui: Ui, room: Rect) -> None:
        self._keep_name()
        self._draw_faces(ui, room._replace(height=_FACES - 8))
        self._draw_opponents(ui, Rect(room.x, room.y + _FACES, room.width, _OPPONENTS - 8))
        if len(self.choices.players) > self.rulebook.fewest_seats:
            ui.button(
                Rect(room.x, room.bottom + 6, 170, 56), _("Remove"), self._remove, "danger", icon="trash"
            )
        player, flat = self.player, self.rulebook.flat
        row = Rect(room.x, room.y + _FACES + _OPPONENTS + 6, room.width, _ROW - 8)
        usual = name_of(self.choices.seats()[self.number])
        ui.field(hud.captioned(ui, row, "keyboard", _("Name")), self.name, "Name", usual, 20)
        row = row.moved(0, _ROW)
        if flat:
            rect = hud.captioned(ui, row, "handicap", _("One tile fewer"))
            hud.switch(ui, rect, "Handicap", player.handicap, partial(self._set, "handicap"))
        else:
            rect = hud.captioned(ui, row, "hourglass", _("Time"))
            hud.stepper(ui, rect, "Time", player.hourglass, HOURGLASSES, partial(self._set, "hourglass"))
        if self.rulebook.has_adults:
            row = row.moved(0, _ROW)
            ages, pictures = {False: _("Child"), True: _("Adult")}, {False: "child", True: "adult"}
            rect = hud.captioned(ui, row, "family", _("Age"))
            ui.choice(rect, ages, player.adult, partial(self._set, "adult"), pictures=pictures, size=17)
        if player.character is None:
            choice = "easy_in_mini" if flat else "easy"
            rect = hud.captioned(ui, row.moved(0, _ROW), "easy", _("Easy mode"))
            hud.switch(ui, rect, "Easy mode", getattr(player, choice), partial(self._set, choice))

    def _draw_faces(self, ui: Ui, row: Rect) -> None:
        others = [p.face for p in self.choices.players if p.character is None and p is not self.player]
        for rect, face in zip(row.columns(len(PLAYER_FACES), 6), PLAYER_FACES, strict=True):
            chosen = self.player.character is None and self.player.face == face
            free, choose = face not in others, partial(self._be_person, face)
            style = style_of(chosen)
            picture = ui.button(rect, "", choose, style, enabled=free, tip=_("A person"), name=face)
            ui.face(
                picture.inset(3), face, "cheer" if chosen else "watch", "#ffffff" if free else "#ffffff40"
            )

    def _draw_opponents(self, ui: Ui, row: Rect) -> None:
        flat = self.rulebook.flat
        characters = cast(flat)
        for n, (rect, character) in enumerate(zip(row.columns(len(characters), 6), characters, strict=True)):
            chosen = self.player.plays_as(self.rulebook) == character
            tip = _("Computer") + ": " + _(character.racing if flat else character.building)
            choose, style = partial(self._set, "character", n), style_of(chosen)
            picture = ui.button(rect, "", choose, style, tip=tip, name=character.name)
            ui.face(picture._replace(width=picture.height).inset(5), character.face)
            words = Rect(picture.x + picture.height - 6, picture.y + 12, picture.width - picture.height, 28)
            ui.label(words, _(character.name), 18, "#ffffff" if chosen else INK, "centre", True)
            hud.stars(ui, words.moved(0, 34)._replace(height=23), character.strength, len(characters))
