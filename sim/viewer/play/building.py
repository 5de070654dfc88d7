"""A person's turn in Junior: the hand at its place, what the rules hear of it, and the hint on the board."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sim.draw.models import look
from sim.draw.models.model import Item
from sim.draw.still.captions import counted
from sim.match.raycast import pick
from sim.parts.errors import IllegalMove
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE
from sim.tower.collision.sweep import eased_in
from sim.viewer.building import tray
from sim.viewer.building.controls import Controls
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.gl.stage import shifted, tinted
from sim.viewer.play import guide, hud
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, GOOD, WARN, Ui

if TYPE_CHECKING:
    from sim.viewer.play.junior import JuniorRound


class Building:
    def __init__(self, round_: "JuniorRound", seat: int) -> None:
        self.round, self.seat, self.game = round_, seat, round_.game
        self.place = round_.top.places[seat]
        self.place.on_change = self._changed
        self.controls = Controls(round_.window, round_.camera, self.place)
        self.hourglass = round_.setup.hourglass_of(seat)
        self._base_ok, self._steady = False, True
        self._shown: tuple[object, list[Item]] = (None, [])

    def _changed(self, scene: Scene) -> None:
        self.round.forget_hint()
        # A table caught in mid-fall may have pieces a hair inside one another. `hand_in` makes up for it.
        with suppress(IllegalMove):
            self.game.lay(self.seat, round(self.round.clock, 3), scene)
        base_ok = bool(self.place.judgement.base_ok)
        if self.place.hand is None:
            self.round.evening.sound("base" if base_ok and not self._base_ok else "lay")
        self._base_ok = base_ok

    def hand_in(self) -> None:
        """Give the rules the table as it has come to rest."""
        at, rested = round(self.round.clock, 3), self.place.scene
        try:
            if rested.spares != self.game.places[self.seat].scene.spares:  # a piece rolled off the table
                self.game.lay(self.seat, at, rested)
            self.game.record_rest(self.seat, at, rested)
        except IllegalMove:
            self.game.stop(self.seat, at)
        self.place.set_scene(self.game.places[self.seat].scene)

    def update(self, seconds: float) -> None:
        self.controls.update(seconds)
        if self._steady and not self.place.steady:
            self.round.evening.sound("fall")
            self.round.forget_hint()
        self._steady, hint = self.place.steady, self.round.hint
        self.place.tints = dict.fromkeys(hint.remove if hint else (), look.WRONG + "a0")

    def ask_hint(self) -> None:
        self.place.put_back()
        self.round.ask_hint(self.place.live.now())

    def say_done(self) -> None:
        if self.place.judgement.base_ok:
            self.round.stop("Done!")
            return
        answers = Answer("Build on", None, "primary"), Answer("Stop anyway", lambda: self.round.stop("Done!"))
        self.round.window.ask(Dialog("The base is not right yet", "A wrong base wins no gems.", answers))

    def _takes_hint(self, event: Pointer) -> bool:
        hint, place = self.round.hint, self.place
        clicked = (
            event.kind == "release" and event.button == "left" and not (event.dragged or event.on_widget)
        )
        if not (clicked and hint and hint.add) or place.hand:
            return False
        start, along = self.round.camera.ray(event.x, event.y)
        target = pick([hint.add], start - place.offset, along)
        if target is None or target.piece == TABLE:
            return False
        now = place.live.now()
        scene = now.with_pieces(placed for placed in now.pieces if placed.piece != hint.add.piece)
        if (placed := eased_in(scene, hint.add)) is None:
            self.round.window.notify("A fallen piece is in the way. Take it off first.")
        else:
            place.lay(scene.adding(placed))
            self._changed(place.scene)
        return True

    def pointer(self, event: Pointer) -> None:
        # To the controls, the click that takes a hint ends as one beside the table does: in nothing.
        self.controls.pointer(event._replace(on_widget=True) if self._takes_hint(event) else event)

    def key(self, name: str) -> bool:
        if name == "i":
            self.ask_hint()
        elif name == "ctrl+enter":
            self.say_done()
        else:
            return self.controls.key(name)
        return True

    def items(self) -> list[Item]:
        """The piece that the hint shows."""
        if self._shown[0] is not (hint := self.round.hint):
            items = (
                [replace(look.piece_item(hint.add, "hint"), shows_through=True)] if hint and hint.add else []
            )
            self._shown = hint, shifted([tinted(item, "#ffffff30", 0.7) for item in items], self.place.offset)
        return self._shown[1]

    def _prompt(self) -> tuple[str, str]:
        judged, giraffe = self.place.judgement, self.round.setup.scale
        if words := self.round.hint_words():
            return words, WARN
        if judged.outside:
            return "A piece sticks out over the green. Click it to take it off.", BAD
        if judged.empty:
            deep = ", two storeys high" if self.place.scene.edition.storeys > 1 else ""
            return f"Fill the white squares{deep}: {len(judged.empty)} to go", look.INK
        words = f"{counted(round(judged.height, 1), 'cube')} high: {counted(judged.gems, 'gem')}"
        if judged.gems == len(giraffe.lines):
            return f"{words}. That is the most!", GOOD
        return f"{words}. Build {giraffe.lines[judged.gems]:g} high to win {judged.gems + 1}!", GOOD

    def draw(self, ui: Ui) -> None:
        round_, strip, hint = self.round, tray.strip_of(ui), self.round.hint
        if hint and (hint.add or hint.remove):
            placed = hint.add or self.place.live.shown.pieces[hint.remove[0]]
            x, y = round_.camera.project(np.add((*placed.position[:2], placed.top), self.place.offset))
            ui.pill(x, y - 22, "Hint" if hint.add else "Take off", WARN if hint.add else BAD, 13)
        self.controls.draw(ui, strip)
        ui.spots[:] = [spot._replace(tip="") for spot in ui.spots]  # the tray's tips would hide the prompt
        ui.pill(ui.rect.width / 2, strip.y - 26, *self._prompt(), 17)
        ui.panel(pad := Rect(ui.rect.width - 145, strip.bottom - 190, 135, 190))
        row = Rect(pad.x + 9, pad.y + 9, pad.width - 18, 46)
        ui.button(row, "My board" if round_.looking_away else "All boards", round_.widen, tip="Tab")
        ui.button(row.moved(0, 53), "Hint", self.ask_hint, size=17, tip="Key I")
        ui.button(row.moved(0, 106)._replace(height=66), "Done", self.say_done, "primary", size=21)
        if round_.sitting.practice:
            round_.draw_guide(ui, guide.tower_step(self.place), Rect(hud.GAP, hud.TOP, 310, 0))
