"""A round of Junior or of the family variant, from the deal to the gems."""

from functools import partial
from typing import TYPE_CHECKING

from sim.bots import playing
from sim.bots.building import Attempt
from sim.draw.still.captions import counted
from sim.game.junior import JuniorGame
from sim.viewer.building import tray
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import hud
from sim.viewer.play.best import BestTower
from sim.viewer.play.building import Building
from sim.viewer.play.measuring import Measuring, draw_verdict
from sim.viewer.play.playback import Playback, Recording, saved_turn, simulated_turn
from sim.viewer.play.round import Phase, Round
from sim.viewer.play.sitting import Sitting
from sim.viewer.play.tabletop import Tabletop
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, GOOD, Ui

if TYPE_CHECKING:
    from sim.viewer.play.app import Evening

_CALL = 1.3  # seconds for which "Stop!" or "Done!" shows
_BUILDING, _ACROSS, _LEVEL, _DOWN = (6.0, 34.0), (4.0, 24.0), (4.0, 12.0), (8.0, 46.0)  # the camera's angles


class JuniorRound(Round):
    """Simulated players build while any person does, on `table_clock`, which never starts again."""

    def __init__(self, evening: "Evening", sitting: Sitting) -> None:
        super().__init__(evening, sitting)
        assert isinstance(sitting.game, JuniorGame)
        self.game, self.camera = sitting.game, Camera()
        self.top = Tabletop(self.setup, [place.scene.with_pieces(()) for place in self.places])
        self.row = self.top.row
        self.top.hidden = set(self.seats) if self.waiting else set()
        self.table_clock, self.wide, self.called = 0.0, False, ""
        self.chosen: int | None = None  # the seat that the player has asked to see
        self.building: Building | None = None
        self.measuring: Measuring | None = None
        self.playbacks: dict[int, Playback] = {}
        self.recorded = [seat for seat in self.seats if seat not in self.waiting]
        self._view: object = None
        for seat in self.recorded:
            if (place := self.places[seat]).done:
                call = partial(saved_turn, place.history, place.at, place.scene)
                self.work_out(seat, call, partial(self._play_back, seat))
            else:
                turn = partial(simulated_turn, self.setup, sitting.number, seat, place.puzzle)
                self.work_out(seat, turn, partial(self._worked_out, seat))
        self.next_turn()

    def _worked_out(self, seat: int, turn: tuple[Attempt, Recording]) -> None:
        playing.hand_in(self.game, seat, turn[0])
        self._play_back(seat, turn[1])
        self.handed_in()

    def _play_back(self, seat: int, recording: Recording) -> None:
        self.playbacks[seat] = Playback(self.top.places[seat], recording)

    def enter(self, phase: Phase) -> None:
        super().enter(phase)
        self.wide, self.chosen = False, None
        if phase == "over":  # back to the end of the row, where it hides no tower
            self.top.walker.goal = self.top.stop_for(self.top.row[-1])

    def begin_turn(self, seat: int) -> None:
        self.top.hidden = set(self.waiting)
        self.building = Building(self, seat)

    def stop(self, call: str) -> None:
        assert self.building is not None
        self.building.place.lock()
        self.building.place.tints, self.called = {}, call
        self.evening.sound("stop")
        self.enter("stop")

    def advance(self, seconds: float) -> None:
        if self.building and self.phase == "turn" and not self.sitting.practice:
            before, whole = self.clock, self.building.hourglass
            self.clock, self.table_clock = min(before + seconds, whole), self.table_clock + seconds
            self.count_down(whole - before, whole - self.clock)
            if self.clock == whole:
                self.stop("Stop!")
        elif self.building and self.phase == "stop":
            self.table_clock += seconds
            if self.building.place.at_rest and self.since > _CALL:
                self.building.hand_in()
                self.building = None
                self.next_turn()
                self.handed_in()
        elif self.phase == "others" and len(self.playbacks) == len(self.recorded):
            self._let_others_finish(seconds)
        elif self.measuring and self.phase == "scoring" and self.measuring.update(seconds):
            self.finish()
        if self.building:
            self.building.update(seconds)
            self.chosen = None if self.building.place.hand else self.chosen
        for playback in self.playbacks.values():
            if playback.show(self.table_clock):
                self.evening.sound("fall")
            playback.place.update(seconds)
        self.top.walker.height = max(place.judgement.height for place in self.top.places)
        self.top.walker.update(seconds)
        self.top.make_room()
        self._frame(seconds)

    def _let_others_finish(self, seconds: float) -> None:
        playbacks = self.playbacks.values()
        if all(playback.over for playback in playbacks):
            self.measuring = Measuring(self)
            self.enter("scoring")
            return
        self.catch_up(max(playback.ends for playback in playbacks) - self.table_clock)
        falling = any(playback.falling for playback in playbacks)  # too good to hurry over
        self.table_clock += seconds * (1.0 if falling else self.speed)

    def skip(self) -> None:
        if self.phase == "scoring":
            self.finish()
        elif len(self.playbacks) == len(self.recorded):
            self.table_clock = max((playback.ends for playback in self.playbacks.values()), default=0.0)

    def finish(self) -> None:
        for place in self.top.places:
            place.lock()
        super().finish()

    @property
    def looking_away(self) -> bool:
        return self.wide or self.chosen not in (None, self.seat)

    def widen(self) -> None:
        self.wide, self.chosen = not self.looking_away, None

    def look_at(self, seat: int) -> None:
        self.chosen = None if seat == self.chosen else seat

    @property
    def _measured(self) -> int | None:
        return self.measuring.seat if self.measuring and self.phase == "scoring" else None

    def _frame(self, seconds: float) -> None:
        ui, top, measured = self.window.ui, self.top, self._measured
        floor = tray.strip_of(ui).y - 30 if self.building else hud.floor_of(ui) - 130
        floor -= 26 * (measured is not None)
        if measured is not None and top.places[measured].judgement.base_ok:
            seats, angles, bounds = [measured], _LEVEL, top.bounds([measured], giraffe=True)
        elif (seat := self.chosen if measured is None else measured) is not None:
            seats, bounds = [seat], top.bounds([seat], 5)
            angles = (
                _DOWN if top.places[seat].locked and not top.places[seat].judgement.base_ok else _BUILDING
            )
        elif self.building and not self.wide:
            seats, angles, bounds = [self.building.seat], _BUILDING, top.bounds([self.building.seat], 6)
        else:
            floor -= {"ready": 110, "turn": 44}.get(self.phase, 0)
            whole = self.phase in ("ready", "over")
            seats, angles, bounds = top.row, _LEVEL if whole else _ACROSS, top.bounds(top.row, 8, whole)
        if self._view != (seats, angles):
            self._view = seats, angles
            self.camera.look(angles)
        self.camera.window, self.camera.free = ui.rect, Rect(30, hud.TOP, ui.rect.width - 60, floor - hud.TOP)
        self.camera.keep_in_sight(bounds)
        self.camera.update(seconds, self.window.keys_down)

    def draw_table(self, ui: Ui) -> None:
        building, measured = self.building, self._measured
        builder = building.seat if building else None
        items = self.top.items(builder if builder == self.row[-1] else measured, builder)
        self.window.stage.show(self.camera, items + (building.items() if building else []))
        for seat in self.seats:
            x, y = self.camera.project(self.top.front_of(seat))
            if building and not self.wide:  # the tray hides the front of the table
                x, y = self.camera.project(self.top.above(seat))
                y = max(y, hud.TOP)
            if 40 < x < ui.rect.width - 40 and (self.wide or not building or seat != self.seat):
                hud.name_tag(ui, x, y + 16, seat, self.sitting.names[seat], 14)
                if self.phase == "over":
                    draw_verdict(ui, (x, y + 36), self.places[seat])
        if self.measuring and measured is not None:
            self.measuring.draw(ui)
        glass = Rect(hud.GAP, hud.floor_of(ui) - 190, 135, 190)
        if building:
            caption = "No hurry" if self.sitting.practice else ""
            hud.hourglass(ui, glass, building.hourglass - self.clock, building.hourglass, caption)
        elif self.phase == "others" and self.recorded:
            whole = max(map(self.setup.hourglass_of, self.recorded))
            hud.hourglass(ui, glass, max(whole - self.table_clock, 0), whole)
            if not self.spectating or len(self.playbacks) < len(self.recorded):
                words = "Getting ready…" if self.spectating else "The others are finishing…"
                ui.pill(ui.rect.width / 2, hud.TOP + 24, words, size=17)
        if building and self.phase == "turn":
            building.draw(ui)
        elif building:
            hud.call(ui, ui.rect.width / 2, self.called, BAD if self.called == "Stop!" else GOOD)

    def status(self, seat: int) -> str:
        place, playback = self.top.places[seat], self.playbacks.get(seat)
        if seat in self.top.hidden:
            return "Waiting"
        if (playback and playback.falling) or not place.steady:
            return "Crash!"
        done = playback.over if playback else place.locked
        if not place.judgement.base_ok:
            return "Wrong base" if done else "Filling the base" if place.scene.pieces else "Thinking"
        height = round(place.judgement.height, 1)
        return f"Done: {height:g} high" if done else f"{counted(height, 'cube')} high"

    def task(self, seat: int) -> str:
        deep = " two storeys high" if self.setup.seats[seat].adult else ""
        seconds = counted(self.setup.hourglass_of(seat), "second")
        return f"Fill the white squares{deep}, then build as high as you can.\nYou have {seconds}."

    def gestures(self) -> list[tuple[str, str]]:
        if self.building and self.phase == "turn":
            return [*self.building.controls.hints(), ("I", "hint")]
        return [("Click a name", "look closer"), ("Drag", "look around"), ("Scroll", "zoom")]

    def extras(self) -> list[Answer]:
        seats = [seat for seat in self.seats if self.places[seat].puzzle.rows]
        first = min(
            seats, key=lambda n: (n != self.chosen, self.setup.seats[n].bot is not None), default=None
        )
        show = None if first is None else lambda: self.evening.show(BestTower(self, seats, first))
        return [Answer("Show the best known tower", show)]

    def pointer(self, event: Pointer) -> None:
        (self.building if self.building and self.phase == "turn" else self.camera).pointer(event)

    def key(self, name: str) -> None:
        if not (self.building and self.phase == "turn"):
            self.camera.key(name)
        elif name == "tab":
            self.widen()
        elif self.building.key(name):
            return
        super().key(name)

    def leave(self) -> None:
        super().leave()
        for place in self.top.places:
            place.live.hold(place.scene)  # frees Bullet's world
