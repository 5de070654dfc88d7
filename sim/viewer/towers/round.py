"""A round of Junior or of the family variant, from the deal to the gems."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from sim.draw.models.faces import Mood
from sim.parts.polycube import Floats
from sim.room.hints import Hinting
from sim.support.language import _, decimal, ngettext
from sim.viewer.building import gestures, tray
from sim.viewer.building.fading import hides
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import hud
from sim.viewer.play.guide import Step
from sim.viewer.play.round import Phase, Round
from sim.viewer.play.round_panels import READY_HEIGHT
from sim.viewer.play.shell import Shell
from sim.viewer.play.sitting import Sitting
from sim.viewer.towers.best import BestTower
from sim.viewer.towers.measuring import Measuring
from sim.viewer.towers.tabletop import Tabletop, is_falling
from sim.viewer.towers.turn import SIDE, TowerTurn
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, GOOD, PAPER, Ui

Angles = tuple[float, float]  # the camera's, in degrees around and up
_BUILDING, _ACROSS, _WHOLE, _LEVEL, _DOWN = (6.0, 34.0), (4.0, 22.0), (4.0, 14.0), (0.0, 0.0), (8.0, 46.0)
_ASK_EVERY = 0.15  # seconds from asking one neighbour whether it is in the way to asking the next
_TAG = 136  # units across a name tag, with its gap
_UNTIL_REST = 600.0  # seconds of physics that skipping allows, far more than any fall takes


class JuniorRound(Round):
    """Simulated players build while any person does, on the table's clock, which never starts again."""

    def __init__(self, shell: Shell, sitting: Sitting) -> None:
        super().__init__(shell, sitting)
        self.camera = Camera()
        self.top = Tabletop(self.setup, self.turns, self.play)
        self.row = self.top.row
        self.top.hidden = {seat for seat in self.seats if self.waiting and not self.turns[seat].scene.pieces}
        self.wide = False
        self.chosen: int | None = None  # the seat that the player has asked to see
        self.building: TowerTurn | None = None
        self.measuring: Measuring | None = None
        self.falling: set[int] = set()
        self._view: object = None
        self.next_turn()

    def enter(self, phase: Phase) -> None:
        super().enter(phase)
        self.wide, self.chosen = False, None
        if phase not in ("turn", "stop"):
            self.building = None
        if phase == "over":  # back to the end of the row, where it hides no tower
            self.top.walker.goal = self.top.stop_for(self.row[-1])

    def begin_turn(self, seat: int, hinting: Hinting) -> None:
        self.top.hidden &= set(self.waiting)
        self.building = TowerTurn(self, seat, self.top.pictures[seat], self.camera, hinting)

    def end_turn(self, seat: int) -> None:
        self.top.pictures[seat].tints, self.top.pictures[seat].faded = {}, False
        self.camera.still = False
        self.shell.sound("stop")

    def advance(self, seconds: float) -> None:
        if self.phase == "others" and self.dealt:
            self._let_others_finish(seconds)
        elif self.measuring and self.phase == "scoring" and self.measuring.update(seconds):
            self.finish()
        own = self.building.picture if self.building and self.phase == "turn" else None
        if self.building and own:
            self.building.update(seconds)
            self.chosen = None if own.aim else self.chosen
        for picture in self.top.pictures:
            if picture is not own:
                picture.update(seconds)
        self._fade_neighbours(own, seconds)
        self._notice_falls()
        self.top.update(seconds)
        self._frame(seconds)
        x, y = self.camera.project(self.top.walker.head)
        in_sight = 0 < x < self.window.ui.rect.width and y > hud.TOP / 3
        self.watcher.update(seconds, wanted=not in_sight)

    def _fade_neighbours(self, own: TowerPicture | None, seconds: float) -> None:
        """Those that hide the builder's picture. Finding them casts many rays, so they are asked in turn."""
        others = [picture for picture in self.top.pictures if picture is not own]
        if own is None or self.looking_away:
            for picture in others:
                picture.faded = False
            return
        asked = int(self.since / _ASK_EVERY)
        if others and asked != int((self.since - seconds) / _ASK_EVERY):
            picture = others[asked % len(others)]
            picture.faded = hides(self.camera, picture, own)

    def _notice_falls(self) -> None:
        falling = {seat for seat in self.seats if is_falling(self.turns[seat])}
        if falling - self.falling:
            self.shell.sound("fall")
            self.watcher.feel("wince")
        self.falling = falling

    def _let_others_finish(self, seconds: float) -> None:
        if all(turn.state == "over" for turn in self.turns):
            self.measuring = Measuring(self, self.top, self.camera)
            self.enter("scoring")
            return
        self.catch_up(self.table.scripts_end - self.table.clock)
        steady = all(turn.steady for turn in self.turns)
        self.run(seconds, self.speed if steady else 1.0)  # a fall is too good to hurry over

    def skip(self) -> None:
        if self.phase == "scoring":
            self.finish()
        elif self.dealt:
            self.pass_time(max(self.table.scripts_end - self.table.clock, 0.0) + 1, _UNTIL_REST)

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

    @property
    def _close_up(self) -> int | None:
        """The seat that fills the picture, if one does."""
        if self._measured is not None:
            return self._measured
        if self.chosen is not None:
            return self.chosen
        return self.seat if self.phase in ("call", "turn", "stop") and not self.wide else None

    def _shot(self) -> tuple[Angles, Floats]:
        top, seat = self.top, self._close_up
        if seat is None:
            angles = _WHOLE if self.phase in ("ready", "over") else _ACROSS
            return angles, top.bounds(top.row, 8, giraffe=True)
        if self.measuring and seat == self._measured and self.measuring.judgement.base_ok:
            return _LEVEL, self.measuring.bounds()
        failed = self.turns[seat].state == "over" and not top.pictures[seat].judgement.base_ok
        return _DOWN if failed else _BUILDING, top.bounds([seat], 5)

    def _free_room(self, ui: Ui) -> Rect:
        """The part of the window that no panel covers, less the room for the name tags."""
        if self.phase in ("call", "turn", "stop"):
            side, floor = SIDE + 2 * hud.GAP, tray.strip_of(ui).y - (46 if self._close_up is not None else 86)
        elif self.phase == "ready":
            side, floor = 30, hud.floor_of(ui) - READY_HEIGHT - 44
        else:
            side, floor = 30, hud.floor_of(ui) - hud.BAR - (90 if self.phase == "over" else 56)
        return Rect(side, hud.TOP + 4, ui.rect.width - 2 * side, floor - hud.TOP - 4)

    def _frame(self, seconds: float) -> None:
        angles, bounds = self._shot()
        if self._view != (self._close_up, angles):
            self._view, self.camera.home = (self._close_up, angles), angles
            self.camera.look(angles)
        self.camera.window, self.camera.free = self.window.ui.rect, self._free_room(self.window.ui)
        self.camera.keep_in_sight(bounds)
        self.camera.update(seconds, self.window.keys_down)

    def draw_table(self, ui: Ui) -> None:
        building, top, close_up = self.building, self.top, self._close_up
        watched = self.seat if close_up is None else close_up
        items = top.items(self.watcher, watched, self.seat)
        if close_up is not None:
            items = top.fading_above(hud.TOP, items, self.camera, but=close_up)
        self.window.stage.show(self.camera, building.with_hint(items) if building else items)
        if close_up is None:
            self._draw_tags(ui)
        gaze = ui.pointer if watched is None else self.camera.project(top.top_of(watched))
        self.watcher.draw(ui, hud.TOP + 4, self.camera.project(top.walker.head)[0], gaze)
        if self.measuring and self._measured is not None:
            self.measuring.draw(ui)
        if building:
            turn, glass = building.picture.turn, Rect(hud.GAP, tray.strip_of(ui).y - 168, SIDE, 160)
            caption = _("No hurry") if self.sitting.practice else ""
            hud.hourglass(ui, glass, turn.sand_left, self.setup.hourglass_of(building.seat), caption)
            if self.phase == "turn":
                building.draw(ui, self.looking_away, self.widen)
        elif self.phase == "others":
            whole = max(self.setup.hourglass_of(seat) for seat in self.seats)
            glass = Rect(hud.GAP, hud.floor_of(ui) - hud.BAR - 168, SIDE, 160)
            left = [self.setup.hourglass_of(n) - self.table.clock for n in self.seats if not self._done(n)]
            hud.hourglass(ui, glass, max([0.0, *left]), whole)

    def _done(self, seat: int) -> bool:
        return self.turns[seat].state == "over"

    def _draw_tags(self, ui: Ui) -> None:
        """In front of each board its player, and after the measuring what they have won."""
        fronts = [self.camera.project(self.top.front_of(seat)) for seat in self.row]
        middle, front = (fronts[0][0] + fronts[-1][0]) / 2, max(y for _x, y in fronts)
        if any(abs(right[0] - left[0]) < _TAG for left, right in pairwise(fronts)):  # too close for names
            first = middle - _TAG * (len(fronts) - 1) / 2
            order = sorted(x for x, _y in fronts)
            fronts = [(first + _TAG * order.index(x), front) for x, _y in fronts]
        width = _TAG - 8
        for seat, (x, y) in zip(self.row, fronts, strict=True):
            hud.name_tag(ui, x, y + 20, seat, self.sitting.name(seat), self.sitting.face(seat), width)
            if self.phase != "over":
                continue
            place, most = self.places[seat], len(self.scale.lines)
            size = min(26.0, (width - 12) / most / 1.1)
            row = Rect(x, y + 58, 0, 0).centred(1.1 * size * most + 12, size + 8)
            ui.box(row, PAPER, 14)
            ui.gems(row.x + 7, row.y + 4, place.points, size, most)
            x, y = self.camera.project(self.top.above(seat))
            hud.badges(ui, x, y - 14, place.hints, seat in self.new_bests)

    def draw_call(self, ui: Ui) -> None:
        if self.phase == "call":
            hud.call_ubongo(ui, ui.rect.width / 2, hud.TOP + 150, self.since)
        elif self.seat is not None and self.turns[self.seat].sand_left:
            hud.call(ui, ui.rect.width / 2, _("Done!"), GOOD, "done")
        else:
            hud.call(ui, ui.rect.width / 2, _("Stop!"), BAD, "stop")

    def status(self, seat: int) -> hud.Status:
        picture = self.top.pictures[seat]
        if seat in self.top.hidden:
            return hud.Status("clock", _("Waiting"))
        if seat in self.falling:
            return hud.Status("fallen", _("Crash!"), mood="wince")
        if not picture.judgement.base_ok:
            if self._done(seat):
                return hud.Status("close", _("Wrong base"), mood="wince")
            return hud.Status("board", _("Base"))
        height = decimal(picture.judgement.height, 1)
        icon = "done" if self._done(seat) else "ruler"
        mood: Mood = "cheer" if self.prizes.landed[seat] else "watch"
        return hud.Status(icon, _("{n} high").format(n=height), height, mood)

    def task(self, seat: int) -> list[tuple[str, str]]:
        base = "board", _("Fill the white squares")
        if self.setup.seats[seat].adult:
            base = "inside", _("Fill the white squares two storeys high")
        seconds = self.turns[seat].sand_left
        time = "hourglass", ngettext("{n} second", "{n} seconds", round(seconds)).format(n=round(seconds))
        if self.sitting.practice:
            time = "no-hourglass", _("No hurry")
        return [base, ("junior", _("Build as high as you can")), time]

    def guide_step(self) -> Step:
        assert self.building is not None
        return self.building.guide_step()

    def gestures(self) -> list[tuple[str, str]]:
        if self.building and self.phase == "turn":
            return self.building.controls.hints()
        return [
            (_("Click a name"), _("look closer")),
            (_("Drag"), _("look around")),
            (_("Scroll"), _("zoom")),
        ]

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        own = [("Tab", _("all boards, or your own")), (_("Ctrl+Enter"), _("done"))]
        return [*gestures.gestures(), *own, *super().all_gestures()]

    def extras(self) -> list[Answer]:
        seats = [seat for seat in self.seats if self.places[seat].puzzle.rows]
        if not seats:
            return []
        first = min(seats, key=lambda seat: (seat != self.chosen, self.setup.seats[seat].bot is not None))
        return [Answer(_("Best tower"), partial(self._show_best, seats, first), icon="best")]

    def _show_best(self, seats: list[int], first: int) -> None:
        self.shell.show(BestTower(self, seats, first))

    def pointer(self, event: Pointer) -> None:
        if self.building and self.phase == "turn":
            self.building.pointer(event)
        else:
            self.camera.pointer(event)

    def key(self, name: str) -> None:
        if not (self.building and self.phase == "turn"):
            self.camera.key(name)
        elif name == "tab":
            self.widen()
        elif self.building.key(name):
            return
        super().key(name)
