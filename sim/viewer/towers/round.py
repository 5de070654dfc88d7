"""A round of Junior or of the family variant, from the deal to the gems."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from sim.parts.polycube import Floats
from sim.room.commands import Command
from sim.room.view import Event
from sim.support.language import _, ngettext
from sim.viewer.building import gestures, tray
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import guide, hud
from sim.viewer.play.pointing import Gesture
from sim.viewer.play.room_screen import Connection
from sim.viewer.play.round import RoundScreen
from sim.viewer.play.round_panels import READY_HEIGHT, STARS_WIDTH
from sim.viewer.towers.best import BestTower
from sim.viewer.towers.close_up import CloseUp
from sim.viewer.towers.measuring import Measuring
from sim.viewer.towers.tabletop import Tabletop
from sim.viewer.towers.turn import SIDE, TowerTurn
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import PAPER, Ui

Angles = tuple[float, float]  # the camera's, in degrees around and up
_BUILDING, _ACROSS, _WHOLE, _LEVEL, _DOWN = (6.0, 30.0), (4.0, 22.0), (4.0, 14.0), (0.0, 0.0), (8.0, 46.0)
_CROWN = 56  # units
_TAG = 136  # units across a name tag, with its gap


class TowerRound(RoundScreen):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.camera, self.top = Camera(), Tabletop(self.view)
        self.row = self.top.row
        self.wide = False
        self.chosen: int | None = None  # the seat that the player has asked to see
        self.building: TowerTurn | None = None
        self.measuring: Measuring | None = None
        self.close_ups = [CloseUp(picture) for picture in self.top.pictures]
        self._shot_of: object = None

    def send(self, command: Command) -> None:
        super().send(command)
        self._follow_the_view()

    def _follow_the_view(self) -> None:
        view = self.view
        if view.dealt != self.top.dealt:
            return  # the next screen takes over in this frame
        self.top.show(view)
        if (view.hand is None) != (self.building is None):
            self.wide, self.chosen, self.camera.still, self.building = False, None, False, None
            if view.hand and view.seat is not None:
                self.building = TowerTurn(self, self.top.pictures[view.seat], self.camera)

    def advance(self, seconds: float, events: list[Event]) -> None:
        super().advance(seconds, events)
        self._follow_the_view()
        for event in events:
            if event.kind == "fell" and (event.seat == self.view.seat or not self._alone):
                self.top.feelings.feel("wince")
            elif (event.kind, event.seat) == ("rose", self.view.seat):
                self.top.feelings.feel("cheer")
        if self.view.phase == "measure" and not self.awarded:
            self.measuring = self.measuring or Measuring(self, self.top, self.camera)
            if self.measuring.update(seconds):
                self.award()
        if self.building:
            self.building.controls.update(seconds)
            self.chosen = None if self.building.picture.aim else self.chosen
        self.top.update(seconds)
        if self.view.seat is not None:
            self.close_ups[self.view.seat].update(seconds)
        self._frame(seconds)

    def award(self) -> None:
        super().award()
        self.measuring, self.wide, self.chosen = None, False, None
        self.top.walker.goal = self.top.stop_for(self.row[-1])  # where it hides no tower

    @property
    def _alone(self) -> CloseUp | None:
        """The builder's own place, while the picture shows nothing else."""
        seat = self.view.seat
        return self.close_ups[seat] if seat is not None and self.at_work and not self.looking_away else None

    @property
    def looking_away(self) -> bool:
        return self.wide or self.chosen not in (None, self.view.seat)

    def widen(self) -> None:
        self.wide, self.chosen = not self.looking_away, None

    def look_at(self, seat: int) -> None:
        self.chosen = None if seat == self.chosen else seat

    @property
    def _in_focus(self) -> int | None:
        """The seat that fills the picture, if one does."""
        if self.measuring is not None:
            return self.measuring.seat
        if self.chosen is not None:
            return self.chosen
        return self.view.seat if self.at_work and not self.wide else None

    def _shot(self) -> tuple[Angles, Floats]:
        top, seat = self.top, self._in_focus
        if seat is None:
            angles = _WHOLE if self.view.phase == "ready" or self.awarded else _ACROSS
            return angles, top.bounds(top.row, 8, giraffe=True)
        board = top.pictures[seat].board
        if self.measuring and board.judgement.base_ok:
            return _LEVEL, self.measuring.bounds()
        failed = board.ended and board.at_rest and not board.judgement.base_ok
        return _DOWN if failed else _BUILDING, self._alone.bounds if self._alone else top.bounds([seat], 5)

    @property
    def strip(self) -> Rect:
        """The tray's."""
        return tray.strip_of(self.window.ui, self.shows_keys)

    def _free_room(self, ui: Ui) -> Rect:
        """The part of the window that no panel covers, less the room for the name tags."""
        if self.at_work:
            side, floor = SIDE + 2 * hud.GAP, self.strip.y - (46 if self._alone else 86)
        elif self.view.phase == "ready":
            side, floor = 30, hud.floor_of(ui) - READY_HEIGHT - 44
        else:
            side, floor = 30, hud.floor_of(ui) - hud.BAR - (90 if self.awarded else 56)
        if self.view.solo and self.awarded:
            return Rect(side, hud.TOP, ui.rect.width - STARS_WIDTH - 3 * side, hud.floor_of(ui) - 2 * hud.TOP)
        return Rect(side, hud.TOP + 4, ui.rect.width - 2 * side, floor - hud.TOP - 4)

    def _frame(self, seconds: float) -> None:
        angles, bounds = self._shot()
        if self._shot_of != (self._in_focus, angles):
            self._shot_of, self.camera.home = (self._in_focus, angles), angles
            self.camera.look(angles)
        self.camera.window, self.camera.free = self.window.ui.rect, self._free_room(self.window.ui)
        self.camera.keep_in_sight(bounds)
        self.camera.update(seconds, self.window.keys_down)

    def draw_table(self, ui: Ui) -> None:
        view, building, top, alone = self.view, self.building, self.top, self._alone
        builder = view.seat if self.at_work else None
        if alone and builder is not None:
            items = top.place_of(builder) + alone.items(view, top.feelings, self.camera)
        else:
            items = top.items(builder if self._in_focus is None else self._in_focus, builder)
        self.window.stage.show(
            self.camera, building.with_hint(items, view.hand) if building and view.hand else items
        )
        if alone and builder is not None:
            self._draw_own_tag(ui, builder)
        elif self.measuring:
            self.measuring.draw(ui)
        else:
            self._draw_tags(ui)
        if view.sand and view.phase == "build":
            floor = self.strip.y if building else hud.floor_of(ui) - hud.BAR
            caption = _("No hurry") if view.mode == "practice" else ""
            hud.hourglass(ui, Rect(hud.GAP, floor - 168, SIDE, 160), *view.sand, caption)
        if building and view.hand:
            building.draw(ui, self.strip, view.hand, self.looking_away, self.widen)

    def _draw_own_tag(self, ui: Ui, seat: int) -> None:
        """Left of the board from wherever that is seen, as long as it is in the picture."""
        x, _y, _z = self.top.front_of(seat)
        beside = max(self.top.sizes[seat]) / 2 + 1.2
        x, y = self.camera.project((x, 0.0, 0.0) - beside * self.camera.axes[0])
        if self.camera.free.holds(x - _TAG / 2, y):
            hud.name_tag(ui, x - _TAG / 2, y, seat, self.view.seats[seat], _TAG - 8, own=True)

    def _draw_tags(self, ui: Ui) -> None:
        """In front of each board its player, and after the measuring what they have won."""
        fronts = [self.camera.project(self.top.front_of(seat)) for seat in self.row]
        middle, front = (fronts[0][0] + fronts[-1][0]) / 2, max(y for _x, y in fronts)
        if any(abs(right[0] - left[0]) < _TAG for left, right in pairwise(fronts)):  # too close for names
            first = middle - _TAG * (len(fronts) - 1) / 2
            order = sorted(x for x, _y in fronts)
            fronts = [(first + _TAG * order.index(x), front) for x, _y in fronts]
        for seat, (x, y) in zip(self.row, fronts, strict=True):
            hud.name_tag(ui, x, y + 20, seat, self.view.seats[seat], _TAG - 12, seat == self.own_seat)
            if self.awarded and not self.view.solo:
                self._draw_result(ui, seat, Rect(x, y + 60, 0, 0).centred(_TAG - 8, 30))

    def _draw_result(self, ui: Ui, seat: int, row: Rect) -> None:
        playing = self.view.playing[seat]
        ui.box(row, PAPER, 14)
        hud.prize_row(ui, row.inset(6, 3), "gem", playing.points, len(self.scale.lines))
        x, y = self.camera.project(self.top.above(seat))
        if playing.crowned:
            x, y = self.camera.project(self.top.top_of(seat))
            y -= _CROWN - 6
            ui.icon(Rect(x - _CROWN / 2, y, _CROWN, _CROWN), "crown")
        hud.badges(ui, x, y - 14, playing.hints, playing.new_best)

    def task(self, seat: int) -> list[tuple[str, str]]:
        base = "board", _("Fill the white squares")
        if self.view.seats[seat].player.adult:
            base = "inside", _("Fill the white squares two storeys high")
        seconds = round(self.view.playing[seat].sand_left)
        time = "hourglass", ngettext("{n} second", "{n} seconds", seconds).format(n=seconds)
        if self.view.mode == "practice":
            time = "no-hourglass", _("No hurry")
        return [base, ("junior", _("Build as high as you can")), time]

    def lesson(self) -> Gesture | None:
        view = self.view
        assert self.building is not None and view.hand is not None and view.own is not None
        return guide.for_a_tower(view.hand, view.own, self.camera, self.building.picture.offset)

    def gestures(self) -> list[tuple[str, str]]:
        if self.building:
            return gestures.hints_for(self.building.picture)
        return [
            (_("Click a name"), _("look closer")),
            (_("Drag"), _("look around")),
            (_("Scroll"), _("zoom")),
        ]

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        own = [("Tab", _("all boards, or your own")), (_("Ctrl+Enter"), _("done"))]
        own.append(("B", _("sweep up the fallen pieces")))
        return [*gestures.gestures(), *own, *super().all_gestures()]

    def extras(self) -> list[Answer]:
        seats = [seat for seat, playing in enumerate(self.view.playing) if playing.puzzle.rows]
        if not seats:
            return []
        first = min(
            seats, key=lambda seat: (seat != self.chosen, self.view.seats[seat].player.bot is not None)
        )
        return [Answer(_("Best tower"), partial(self._show_best, seats, first), icon="best")]

    def _show_best(self, seats: list[int], first: int) -> None:
        self.connection.show(BestTower(self, seats, first))

    def pointer(self, event: Pointer) -> None:
        (self.building.controls if self.building else self.camera).pointer(event)

    def key(self, name: str) -> None:
        if not self.building:
            self.camera.key(name)
        elif name == "tab":
            self.widen()
        elif self.building.key(name):
            return
        super().key(name)
