"""A person's turn in Junior: the controls, the hint on the board, and the buttons beside it."""

from dataclasses import replace
from functools import partial

import numpy as np

from sim.draw.models import look
from sim.draw.models.model import Item
from sim.room import commands, words
from sim.room.view import HandView
from sim.support.language import _
from sim.viewer.building import tray
from sim.viewer.building.controls import Controls
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Rect
from sim.viewer.gl.stage import shifted, tinted
from sim.viewer.play import hud
from sim.viewer.play.round import RoundScreen
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import Action, Ui

SIDE = 104  # units across the hourglass on the left, and the buttons on the right


class TowerTurn:
    def __init__(self, screen: RoundScreen, picture: TowerPicture, camera: Camera) -> None:
        self.screen, self.window, self.picture, self.camera = screen, screen.window, picture, camera
        self.controls = Controls(screen.window, camera, picture, screen.send)
        self._shown: tuple[object, list[Item]] = (None, [])

    def say_done(self) -> None:
        done = self.screen.sender(commands.Finish())
        if self.picture.hand is None or self.picture.judgement.base_ok:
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

    def key(self, name: str) -> bool:
        if name == "i":
            self.screen.send(commands.AskHint())
        elif name == "ctrl+enter":
            self.say_done()
        else:
            return self.controls.key(name)
        return True

    def with_hint(self, items: list[Item], hand: HandView) -> list[Item]:
        """The table's items, and the hint's blinking piece. That hides the ghost where two would confuse."""
        hinted, glow, ui = hand.hint.add if hand.hint else None, hud.glow(self.screen.since), self.window.ui
        if self._shown[0] != (hinted, glow):
            blinking = []
            if hinted is not None:
                item = replace(look.piece_item(hinted, "hint", hand.bevel), shows_through=True)
                blinking = [tinted(item, f"#ffffff{round(140 * glow):02x}", 0.75)]
            self._shown = (hinted, glow), shifted(blinking, self.picture.offset)
        on_its_way = self.screen.view.mode == "practice" and ui.spot_at(*ui.pointer)
        if hinted and hand.aim and (hand.aim.ghost == hinted or on_its_way):
            of_the_ghost = ("ghost",) if self.picture.judgement.outside else ("ghost", "outside")
            items = [item for item in items if item.name not in of_the_ghost]
        return items + self._shown[1]

    def draw(self, ui: Ui, hand: HandView, looking_away: bool, widen: Action) -> None:
        strip, board, guided = tray.strip_of(ui), self.picture.board, self.screen.view.mode == "practice"
        if hand.hint and hand.hint.remove and not guided:
            placed = board.shown.pieces[hand.hint.remove[0]]
            x, y = self.camera.project(np.add((*placed.position[:2], placed.top), self.picture.offset))
            ui.icon(Rect(x - 26, y - 56, 52, 52), "lift")
        self.controls.draw(ui, strip)
        prompt = self.screen.prompt()
        # A tip of the tray would hide the prompt. A button's tip takes its place, and a piece needs none.
        under = ui.spot_at(*ui.pointer)
        if under is not None and under.tip and strip.holds(*ui.pointer):
            ui.spots.append(under._replace(tip=""))
            if under.click is not None and not guided:
                prompt = words.Saying("info", under.tip)
        hud.prompt(ui, ui.rect.width / 2, strip.y - 26, ui.rect.width - 2 * (SIDE + 2 * hud.GAP), prompt)
        gems = 0 if board.falling else board.judgement.gems
        state = self, looking_away, hand.hints_left, gems
        ui.reuse("sides", state, partial(self._draw_sides, ui, hand, gems, looking_away, widen))

    def _draw_sides(self, ui: Ui, hand: HandView, gems: int, looking_away: bool, widen: Action) -> None:
        strip = tray.strip_of(ui)
        button = Rect(ui.rect.width - SIDE - hud.GAP, strip.y - 100, SIDE, 92)
        ui.button(button, _("Done"), self.say_done, "primary", icon="done", size=19, name="Done")
        button = button._replace(y=button.y - 78, height=72)
        if hand.offers_hints:
            hud.hint_button(ui, button, hand.hints_left, self.screen.sender(commands.AskHint()))
            button = button.moved(0, -78)
        if len(self.screen.row) > 1:
            text, icon = (_("My board"), "board") if looking_away else (_("All boards"), "boards")
            ui.button(button, text, widen, icon=icon)
        self._draw_gems(ui, Rect(hud.GAP, strip.y - 200, SIDE, 28), gems)

    def _draw_gems(self, ui: Ui, rect: Rect, gems: int) -> None:
        """What the tower is worth just now, for a player who cannot read the line above the tray."""
        most = len(self.screen.scale.lines)
        size = min(22.0, (rect.width - 8) / most / 1.1)
        ui.panel(rect)
        ui.gems(rect.middle[0] - 0.55 * size * most + 1, rect.middle[1] - size / 2, gems, size, most)
