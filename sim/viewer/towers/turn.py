"""A person's turn in Junior: the hand at its picture, the hint on the board, and what to do next."""

from dataclasses import replace
from functools import partial

import numpy as np

from sim.draw.models import look
from sim.draw.models.model import Item
from sim.match.moves import Move
from sim.match.raycast import Ray, piece_under
from sim.parts.placed import Placed
from sim.room.hints import Hinting
from sim.support.errors import IllegalMove
from sim.support.language import _, decimal
from sim.tower.collision.sweep import eased_in
from sim.viewer.building import tray
from sim.viewer.building.controls import Controls
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.gl.stage import shifted, tinted
from sim.viewer.play import guide, hud
from sim.viewer.play.round import Round
from sim.viewer.towers.tabletop import is_falling
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, GOOD, WARN, Action, Ui

SIDE = 104  # units across the hourglass on the left, and the buttons on the right


class TowerTurn:
    def __init__(
        self, round_: Round, seat: int, picture: TowerPicture, camera: Camera, hinting: Hinting
    ) -> None:
        self.round, self.seat, self.picture, self.camera, self.hinting = (
            round_,
            seat,
            picture,
            camera,
            hinting,
        )
        self.window, self.holding = round_.window, picture.holding
        self.controls = Controls(round_.window, camera, picture)
        self._pieces, self._gems = len(picture.scene.pieces), picture.judgement.gems
        self._on_hint = False  # a click would lay the hint's piece
        self._shown: tuple[object, list[Item]] = (None, [])
        self._hides_ghost = False

    @property
    def _hinted(self) -> Placed | None:
        return self.hinting.hint.add if self.hinting.hint else None

    def update(self, seconds: float) -> None:
        easy = self.round.setup.seats[self.seat].easy
        if easy != self.holding.easy:
            self.holding.set_modes(easy=easy)
        self.controls.update(seconds)
        hint, ui = self.hinting.hint, self.window.ui
        self.picture.tints = dict.fromkeys(hint.remove if hint else (), look.WRONG + "a0")
        was_on_hint = self._on_hint
        on_widget = ui.spot_at(*ui.pointer) is not None
        self._on_hint = not on_widget and self._points_at_hint(*ui.pointer)
        self._hides_ghost = self._on_hint or (on_widget and self.hinting.guided and self._hinted is not None)
        if self._on_hint and not was_on_hint and self.picture.aim and self._hinted:
            self.picture.aim.turn_to(self._hinted)
        self._react()

    def _react(self) -> None:
        """A knock for each piece, and a cheer for each further gem once the tower has come to rest."""
        pieces, gems = len(self.picture.scene.pieces), self.picture.judgement.gems
        if pieces > self._pieces:
            self.round.shell.sound("lay")
        self._pieces = pieces
        if self.picture.at_rest:
            if gems > self._gems:
                self.round.shell.sound("base")
                self.round.watcher.feel("cheer")
            self._gems = gems

    def ask_hint(self) -> None:
        if self.hinting.offered and self.hinting.left != 0:
            self.holding.put_back()
            self.hinting.ask()

    def say_done(self) -> None:
        done = partial(self.round.play, self.seat, Move.done())
        if self.picture.locked:  # the second half of a double click
            return
        if self.picture.judgement.base_ok:
            done()
            return
        answers = Answer(_("Build on"), None, "primary", "piece"), Answer(_("Stop anyway"), done, icon="stop")
        title, text = _("The base is not right yet"), _("A wrong base wins no gems.")
        self.window.ask(Dialog(title, text, answers, None, self._draw_no_gems, 76, icon="board"))

    def _draw_no_gems(self, ui: Ui, room: Rect) -> None:
        cells = room._replace(height=64).centred(64 * 4, 64).columns(4, 0)
        for cell, icon in zip(cells, ("inside", "next", "gem"), strict=False):
            ui.icon(cell.inset(4), icon)
        ui.icon(cells[2].inset(8).moved(14, 8), "close")

    def _points_at_hint(self, x: float, y: float) -> bool:
        """With an empty hand, or with that piece in it. Outside easy mode it must be turned rightly."""
        hinted, aim = self._hinted, self.picture.aim
        if hinted is None or self.holding.touching:
            return False
        if aim is not None:
            turned = self.holding.easy or aim.held.lie.stance == hinted.lie.stance
            if aim.held.piece != hinted.piece or not turned:
                return False
        start, along = self.camera.ray(x, y)
        return piece_under([hinted], Ray(start - self.picture.offset, along)) is not None

    def _lay_hint(self, hinted: Placed) -> None:
        try:
            self.holding.choose(hinted.piece)  # which fetches it, if it has fallen
            self.holding.play(Move.put(eased_in(self.picture.turn.now(), hinted) or hinted))
        except IllegalMove:
            self.window.notify(_("A fallen piece is in the way. Take it off first."))
        self.holding.put_back()

    def pointer(self, event: Pointer) -> None:
        let_up = event.kind == "release" and event.button == "left" and not event.on_widget
        meant = let_up and (not event.dragged or self.picture.aim is not None)
        if meant and self._hinted and self._points_at_hint(event.x, event.y):
            self._lay_hint(self._hinted)
            event = event._replace(on_widget=True)  # so that the controls make nothing more of this click
        self.controls.pointer(event)

    def key(self, name: str) -> bool:
        if name == "i":
            self.ask_hint()
        elif name == "ctrl+enter":
            self.say_done()
        else:
            return self.controls.key(name)
        return True

    def with_hint(self, items: list[Item]) -> list[Item]:
        """The table's items, and the hint's blinking piece. That hides the ghost where two would confuse."""
        hinted, glow = self._hinted, hud.glow(self.round.since)
        if self._shown[0] != (hinted, glow):
            blinking = []
            if hinted is not None:
                item = replace(look.piece_item(hinted, "hint", self.picture.scene.bevel), shows_through=True)
                blinking = [tinted(item, f"#ffffff{round(140 * glow):02x}", 0.75)]
            self._shown = (hinted, glow), shifted(blinking, self.picture.offset)
        if self._hides_ghost:
            of_the_ghost = ("ghost",) if self.picture.judgement.outside else ("ghost", "outside")
            items = [item for item in items if item.name not in of_the_ghost]
        return items + self._shown[1]

    def guide_step(self) -> guide.Step:
        return guide.tower_step(self.picture, self.camera, self.hinting.hint)

    def prompt(self) -> tuple[str, str, str]:
        """The line above the tray: its words, its colour and its picture."""
        judged, lines = self.picture.judgement, self.round.scale.lines
        if is_falling(self.picture.turn):
            return _("Crash! Build it again."), BAD, "fallen"
        if self.hinting.guided:
            return self.guide_step().text, WARN, "guide"
        if self.hinting.words:
            return self.hinting.words, WARN, "hint"
        if judged.outside:
            return _("A piece sticks out over the green. Click it to take it off."), BAD, "warning"
        if judged.empty:
            if self.picture.scene.edition.for_adults:
                text = _("Fill the white squares, two storeys high: {n} to go")
            else:
                text = _("Fill the white squares: {n} to go")
            return text.format(n=len(judged.empty)), look.INK, "board"
        if not (self.picture.turn.spares or self.picture.turn.fallen or self.holding.touching):
            advice = _("All pieces are used. Done?")
        elif judged.gems == len(lines):
            advice = _("That is the most!")
        else:
            advice = _("Build {height} high to win {gems}!")
            advice = advice.format(height=decimal(lines[judged.gems], 1), gems=judged.gems + 1)
        return (
            f"{hud.height_text(judged.height)}: {hud.prizes_text(judged.gems, 'gem')}. {advice}",
            GOOD,
            "ruler",
        )

    def draw(self, ui: Ui, looking_away: bool, widen: Action) -> None:
        strip, hint = tray.strip_of(ui), self.hinting.hint
        if hint and hint.remove and not self.hinting.guided:
            placed = self.picture.turn.shown.pieces[hint.remove[0]]
            x, y = self.camera.project(np.add((*placed.position[:2], placed.top), self.picture.offset))
            ui.icon(Rect(x - 26, y - 56, 52, 52), "lift")
        self.controls.draw(ui, strip)
        text, colour, icon = self.prompt()
        # A tip of the tray would hide the prompt. A button's tip takes its place, and a piece needs none.
        under = ui.spot_at(*ui.pointer)
        if under is not None and under.tip and strip.holds(*ui.pointer):
            ui.spots.append(under._replace(tip=""))
            if under.click is not None and not self.hinting.guided:
                text, colour, icon = under.tip, look.INK, "info"
        room = ui.rect.width - 2 * (SIDE + 2 * hud.GAP) - 64
        ui.pill(ui.rect.width / 2, strip.y - 26, text, colour, ui.fitting(text, room, 18, True), icon)
        gems = 0 if is_falling(self.picture.turn) else self.picture.judgement.gems
        state = self, looking_away, self.hinting.left, gems
        ui.reuse("sides", state, partial(self._draw_sides, ui, gems, looking_away, widen))

    def _draw_sides(self, ui: Ui, gems: int, looking_away: bool, widen: Action) -> None:
        strip = tray.strip_of(ui)
        button = Rect(ui.rect.width - SIDE - hud.GAP, strip.y - 100, SIDE, 92)
        ui.button(button, _("Done"), self.say_done, "primary", icon="done", size=19, name="Done")
        button = button._replace(y=button.y - 78, height=72)
        if self.hinting.offered:
            caption, enabled = self.hinting.caption, self.hinting.left != 0
            ui.button(button, caption, self.ask_hint, icon="hint", enabled=enabled, name="Hint")
            button = button.moved(0, -78)
        if len(self.round.seats) > 1:
            text, icon = (_("My board"), "board") if looking_away else (_("All boards"), "boards")
            ui.button(button, text, widen, icon=icon)
        self._draw_gems(ui, Rect(hud.GAP, strip.y - 200, SIDE, 28), gems)

    def _draw_gems(self, ui: Ui, rect: Rect, gems: int) -> None:
        """What the tower is worth just now, for a player who cannot read the line above the tray."""
        most = len(self.round.scale.lines)
        size = min(22.0, (rect.width - 8) / most / 1.1)
        ui.panel(rect)
        ui.gems(rect.middle[0] - 0.55 * size * most + 1, rect.middle[1] - size / 2, gems, size, most)
