"""A person's turn in Junior: the controls, the hint on the board, and the buttons beside it."""

from functools import partial

import numpy as np

from sim.draw.models import marks
from sim.draw.models.model import Item
from sim.room import commands, words
from sim.room.view import HandView
from sim.support.language import _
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
        done, question = self.screen.sender(commands.Finish()), words.before_done(self.screen.view)
        if question is None:
            done()
            return
        answers = Answer(_("Build on"), None, "primary", "piece"), Answer(_("Stop anyway"), done, icon="stop")
        if self.picture.judgement.base_ok and self.picture.board.steady:
            self.window.ask(Dialog(*question, answers, icon="junior"))
        else:
            self.window.ask(Dialog(*question, answers, None, self._draw_no_prize, 76, icon="board"))

    def _draw_no_prize(self, ui: Ui, room: Rect) -> None:
        cells = room._replace(height=64).centred(64 * 4, 64).columns(4, 0)
        fault = "inside" if self.picture.board.steady else "fallen"
        for cell, icon in zip(cells, (fault, "next", self.screen.prize[0]), strict=False):
            ui.icon(cell.inset(4), icon)
        ui.icon(cells[2].inset(8).moved(14, 8), "close")

    def key(self, name: str) -> bool:
        if name == "i":
            self.screen.send(commands.AskHint())
        elif name == "b":
            self.screen.send(commands.Sweep())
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
                model = marks.ghost_model(hinted.piece.shape, hinted.piece.colour, hand.bevel)
                item = Item("mark", "hint", model, hinted.position, hinted.rotation, shows_through=True)
                blinking = [tinted(item, f"#ffffff{round(110 * glow):02x}", 0.75)]
            self._shown = (hinted, glow), shifted(blinking, self.picture.offset)
        on_its_way = hand.guided and ui.spot_at(*ui.pointer)
        if hinted and hand.aim and (hand.aim.ghost == hinted or on_its_way):
            of_the_ghost = ("ghost",) if self.picture.judgement.outside else ("ghost", "outside")
            items = [item for item in items if item.name not in of_the_ghost]
        return items + self._shown[1]

    def draw(self, ui: Ui, strip: Rect, hand: HandView, looking_away: bool, widen: Action) -> None:
        board, solo = self.picture.board, self.screen.view.solo
        if self.picture.coming_off and not hand.guided:
            placed = max((board.shown.pieces[n] for n in self.picture.coming_off), key=lambda one: one.top)
            x, y = self.camera.project(np.add((*placed.position[:2], placed.top), self.picture.offset))
            ui.icon(Rect(x - 26, y - 56, 52, 52), "lift")
        self.controls.draw(ui, strip)
        prompt = self.screen.prompt()
        # A tip of the tray would hide the prompt. A button's tip takes its place, and a piece needs none.
        under = ui.spot_at(*ui.pointer)
        if under is not None and under.tip and strip.holds(*ui.pointer):
            ui.spots.append(under._replace(tip=""))
            if under.click is not None and not hand.guided:
                prompt = words.Saying("info", under.tip)
        hud.prompt(ui, ui.rect.width / 2, strip.y - 26, ui.rect.width - 2 * (SIDE + 2 * hud.GAP), prompt)
        worth = solo.stars if solo else 0 if board.falling else board.judgement.gems
        state = self, strip, looking_away, hand.hints_left, hand.offers_hints, hand.can_sweep, worth
        ui.reuse("sides", state, partial(self._draw_sides, ui, strip, hand, worth, looking_away, widen))

    def _draw_sides(
        self, ui: Ui, strip: Rect, hand: HandView, worth: int, looking_away: bool, widen: Action
    ) -> None:
        button = Rect(ui.rect.width - SIDE - hud.GAP, strip.y - 100, SIDE, 92)
        ui.button(button, _("Done"), self.say_done, "primary", icon="done", size=19, name="Done")
        button = button._replace(y=button.y - 78, height=72)
        if hand.offers_hints:
            hud.hint_button(ui, button, hand.hints_left, self.screen.sender(commands.AskHint()))
            button = button.moved(0, -78)
        if len(self.screen.row) > 1:
            text, icon = (_("My board"), "board") if looking_away else (_("All boards"), "boards")
            ui.button(button, text, widen, icon=icon)
            button = button.moved(0, -78)
        if hand.can_sweep:
            broom = button._replace(y=button.y - 20, height=92)
            ui.button(broom, _("Sweep"), self.screen.sender(commands.Sweep()), icon="broom", name="Sweep")
        # What the tower is worth just now, for a player who cannot read the line above the tray.
        solo = self.screen.view.solo
        row = Rect(hud.GAP, strip.y - 52, SIDE, 44) if solo else Rect(hud.GAP, strip.y - 200, SIDE, 28)
        ui.panel(row)
        if solo:
            hud.standing(ui, row.inset(2), solo)
        else:
            hud.prize_row(ui, row.inset(4, 3), "gem", worth, len(self.screen.scale.lines))
