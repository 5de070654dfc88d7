"""How a person works a picture: what the pointer and the keys mean. What is left over moves the camera."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.match import aiming
from sim.match.aim import Aim
from sim.match.raycast import Ray, Target, pick, piece_under
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.support.errors import IllegalMove
from sim.support.language import _
from sim.viewer.building import hand_keys, tray
from sim.viewer.building.gestures import hints_for
from sim.viewer.building.plans import Plans
from sim.viewer.building.pointer_trail import PointerTrail
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Window

_STEEP = math.sin(math.radians(58))  # from higher up, the held piece hides its ghost
_AT_REST = 3.0  # units; a pointer that moves less does not undo what the keys have aimed
_DOUBLE_CLICK = 0.5  # seconds
_LONG_PRESS = 0.35  # seconds after which a press lowers the piece
_TILT_STEP, _TILT_UNITS = 5.0, 10.0  # degrees for so many units of a drag; 0° and 45° can be met exactly
_LEAST_NUDGE = 0.02  # cubes of a drag that are worth a move
_NUDGE_SHARE = 0.5  # a nudged piece goes half as far as the pointer, for nudges are fine work


@dataclass
class _Press:
    """What a button that is down is doing. "undecided" becomes a click, a long press or a drag."""

    does: Literal["undecided", "carry", "touch", "tilt", "nudge", "look", "nothing"]
    at: tuple[float, float]
    button: str = "left"
    piece: int | None = None  # that was under the pointer
    held: Placed | None = None  # as it was turned at the press
    from_tray: bool = False
    seconds: float = 0.0


class Controls:
    """A screen passes on its `update`, `draw`, `pointer` and `key`. The camera's `update` stays its own."""

    def __init__(self, window: Window, camera: Camera, picture: TowerPicture) -> None:
        self.window, self.camera, self.picture, self.holding = window, camera, picture, picture.holding
        self.tray = tray.Tray(picture, window.stage, self._press_tray, self._use_button)
        self.plans = Plans(picture, camera, self._choose_square)
        self.plans_at = (10.0, 96.0)  # their top left corner
        self._trail = PointerTrail()
        self._press: _Press | None = None
        self._seen = (-1.0, -1.0)
        self._waiting: tuple[float, float] | None = None  # a move that has not been aimed at yet
        self._keyed = False
        self._meant: tuple[Aim, Target] | None = None  # where the player last really aimed
        self._pinned = False  # a fit was chosen by button, and waits for the pointer to come back
        self._chosen_at = -math.inf

    def _ray(self, x: float, y: float) -> Ray:
        start, along = self.camera.ray(x, y)
        return Ray(start - self.picture.offset, along)

    def _piece_at(self, x: float, y: float) -> int | None:
        return piece_under(self.picture.turn.shown.pieces, self._ray(x, y))

    def _try(self, move: Callable[[], object], refused: str = "") -> bool:
        """The turn has the last word. `refused` says it in the player's language."""
        try:
            move()
        except IllegalMove:
            if refused and not self.picture.locked:
                self.window.notify(refused)
            return False
        self.picture.follow()
        return True

    def update(self, seconds: float) -> None:
        """Aim once for all the moves since the last frame, and update the picture."""
        picture, ui = self.picture, self.window.ui
        self._trail.update(seconds)
        on_widget = ui.spot_at(*ui.pointer) is not None
        if self._pinned and self._trail.resting and not on_widget and not self._on_ghost(*ui.pointer):
            self._pinned, self._waiting = False, ui.pointer
        self._follow_pointer(on_widget)
        self._keep_pressing(seconds)
        picture.from_above = bool(self.camera.axes[2, 2] > _STEEP)
        picture.faded = self.plans.hold(*ui.pointer)
        picture.update(seconds)
        top = np.add((*picture.summit, picture.judgement.height + 1), picture.offset)
        busy = picture.aim is not None or (self._press is not None and self._press.does == "nudge")
        self.camera.still = busy and not on_widget and self.camera.free.holds(*self.camera.project(top))

    def _follow_pointer(self, on_widget: bool) -> None:
        aim = self.picture.aim
        if aim is None or self.holding.touching or not on_widget:
            self._catch_up()
            if aim is not None and self._trail.resting and not on_widget:
                self._meant = aim, aim.target
            return
        self._waiting, self.picture.hovered = None, None
        cell = self.plans.cell_at(*self.window.ui.pointer)
        if cell is not None and cell in self.picture.judgement.empty:
            self._meant = aim, Target.under(cell)
        elif self._meant is None or self._meant[0] is not aim:
            self._meant = aim, aiming.next_target(aim.scene)
        if aim.target != self._meant[1]:
            aim.at(self._meant[1])
            self._meant = aim, aim.target

    def _catch_up(self) -> None:
        at, self._waiting = self._waiting, None
        if at is None or self.picture.locked:
            return
        if self.picture.aim is None:
            self.picture.hovered = self._piece_at(*at)
        elif not self.holding.touching and not self._pinned:
            self.picture.aim.point(self._ray(*at))

    def _on_ghost(self, x: float, y: float) -> bool:
        aim = self.picture.aim
        return aim is not None and aim.ghost is not None and piece_under([aim.ghost], self._ray(x, y)) == 0

    def _keep_pressing(self, seconds: float) -> None:
        press = self._press
        if press is None or press.does != "undecided" or press.button != "left" or self.picture.aim is None:
            return
        press.seconds += seconds
        if press.seconds >= _LONG_PRESS and not self.holding.touching and self._try(self.holding.lower):
            press.does = "touch"

    def pointer(self, event: Pointer) -> None:
        at = event.x, event.y
        self._trail.moved(at)
        if event.kind == "move":
            self._moved(at, _AT_REST if self._keyed else 0.0)
        elif event.kind == "press":
            self._pressed(event)
        elif event.kind == "drag":
            self._dragged(event)
        elif event.kind == "release":
            self._released(event)
        else:
            self.camera.pointer(event)

    def _moved(self, at: tuple[float, float], at_least: float) -> None:
        if math.dist(at, self._seen) >= at_least:
            self._seen, self._waiting, self._keyed = at, at, False

    def _pressed(self, event: Pointer) -> None:
        at, picture = (event.x, event.y), self.picture
        if event.on_widget:
            return  # a piece of the tray, which has had its press
        if self._pinned and not self._on_ghost(*at):
            self._pinned, self._waiting = False, at
        self._moved(at, _AT_REST)
        self._catch_up()
        self._press = _Press("undecided", at, event.button, held=picture.aim.held if picture.aim else None)
        if event.shift or event.button == "middle" or picture.locked:
            self._press.does = "look"
        elif picture.aim is None:
            self._press.piece = self._piece_at(*at)

    def _dragged(self, event: Pointer) -> None:
        press, at = self._press, (event.x, event.y)
        if press is not None and press.does == "undecided":
            self._begin_drag(press)
        if press is None or press.does == "look":
            self.camera.pointer(event)
        elif press.does == "carry":
            self._moved(at, 0.0)
        elif press.does == "touch":  # pulling away lifts the piece again
            self._try(self.holding.lift)
            press.does = "nothing"
        elif press.does == "tilt":
            self._tilt(press, at)
        elif press.does == "nudge":
            self._nudge(press, at)

    def _begin_drag(self, press: _Press) -> None:
        if press.piece is not None and (press.button == "right" or self.tray.nudging):
            press.does = "nudge"
        elif press.piece is not None:
            press.does = "carry" if self._take(press.piece) else "look"
        elif press.held is not None and press.button == "right" and not self.holding.easy:
            press.does = "tilt"
        else:
            press.does = "look"

    def _tilt(self, press: _Press, at: tuple[float, float]) -> None:
        aim, (right, away) = self.picture.aim, self.camera.grid_axes
        if aim is None or press.held is None:
            return
        across, down = (np.round(np.subtract(at, press.at) / _TILT_UNITS) * _TILT_STEP).tolist()
        held = press.held.turned(aiming.about(right, down) @ aiming.about(away, across))
        if held != aim.held:
            aim.turn_to(held)
        self._seen, self._keyed = at, True

    def _nudge(self, press: _Press, at: tuple[float, float]) -> None:
        dx, dy = (_NUDGE_SHARE * self.camera.along_table(*np.subtract(at, press.at))).tolist()
        index = press.piece
        if index is not None and math.hypot(dx, dy) >= _LEAST_NUDGE:
            press.at = at
            self._try(lambda: self.holding.nudge(index, dx, dy))
            self.picture.hovered = index if index < len(self.picture.scene.pieces) else None

    def _released(self, event: Pointer) -> None:
        press, self._press = self._press, None
        if press is None or self.picture.locked:
            return
        if press.does == "carry" and event.dragged:
            self._end_carrying(press, event)
        elif press.does == "touch":
            self._let_go()
        elif press.does == "undecided" and not event.on_widget:
            self._clicked(press)

    def _end_carrying(self, press: _Press, event: Pointer) -> None:
        if not event.on_widget:
            self._catch_up()
            self._let_go()
        elif not press.from_tray:
            self._try(self.holding.put_back)

    def _clicked(self, press: _Press) -> None:
        aim = self.picture.aim
        if aim is None:
            if press.piece is not None and press.button == "left":
                self._take(press.piece)
        elif press.button == "left":
            self._let_go()
        elif self.holding.touching:
            self._try(self.holding.lift)
        else:
            aim.cycle()
            self._meant = aim, aim.target

    def _take(self, index: int) -> bool:
        refused = _("That piece is held in. Take off the ones on top of it first.")
        self._pinned = False
        return self._try(lambda: self.holding.take(index), refused)

    def _let_go(self) -> None:
        if self.picture.aim is not None and self._try(self.holding.let_go, self._no_fit()):
            self._pinned = False

    def _no_fit(self) -> str:
        return _("It does not fit there. Point at an empty square, or at the top of the tower.")

    def _choose(self, piece: Piece) -> bool:
        self._pinned = self.tray.nudging = False
        return not self.picture.locked and self._try(lambda: self.holding.choose(piece))

    def _press_tray(self, piece: Piece) -> None:
        aim, carries = self.picture.aim, True
        if aim is None or aim.held.piece != piece:
            carries, self._chosen_at = self._choose(piece), self.window.now
        elif self.window.now - self._chosen_at > _DOUBLE_CLICK:
            carries = not self._try(self.holding.put_back)
        self._press = _Press("carry" if carries else "nothing", self.window.ui.pointer, from_tray=True)

    def _use_button(self, key: str) -> None:
        self.key(key)
        self._pinned = self.holding.easy and self.picture.aim is not None

    def _choose_square(self, cell: Cell) -> None:
        if self.picture.aim is not None and cell in self.picture.judgement.empty:
            self._let_go()

    def key(self, name: str) -> bool:
        """Act on a key of the hand or the camera. Says whether it was the hand's."""
        self._catch_up()
        slots, aim = self.tray.slots(), self.picture.aim
        if name.isdigit() and 1 <= int(name) <= len(slots):
            self._choose(slots[int(name) - 1])
            self._waiting = self.window.ui.pointer if self._points_at_the_site() else None
            return True
        handled = self._nudge_key(name) if aim is None else self._hand_key(aim, name)
        if not handled:
            self.camera.key(name)
        return handled

    def _points_at_the_site(self) -> bool:
        at, (low, high) = self.window.ui.pointer, self.picture.room
        target = None if self.window.ui.spot_at(*at) else pick(self.picture.scene.pieces, *self._ray(*at))
        return target is not None and bool(np.all((low < target.point[:2]) & (target.point[:2] < high)))

    def _nudge_key(self, name: str) -> bool:
        way = hand_keys.way_of(name.removeprefix("shift+"), self.camera)
        index = None if way is None or self.picture.locked else self._piece_at(*self.window.ui.pointer)
        if way is None or index is None:
            return False
        dx, dy, _up = (way * aiming.FINE_STEP).tolist()
        return self._try(lambda: self.holding.nudge(index, dx, dy))

    def _hand_key(self, aim: Aim, name: str) -> bool:
        holding = self.holding
        if name == "enter":
            self._let_go()
        elif name == "v":
            self._try(holding.lift if holding.touching else holding.lower, self._no_fit())
        elif name in ("escape", "backspace", "delete"):
            self._try(holding.lift if holding.touching else holding.put_back)
        else:
            return self._turning_key(aim, name)
        return True

    def _turning_key(self, aim: Aim, name: str) -> bool:
        fine = hand_keys.twists(name) or ("+" in name and "space" not in name)
        before = aim.held, aim.fits and aim.fits.steps
        if not hand_keys.work(aim, name, self.camera):
            return False
        if not fine and before != (aim.held, aim.fits and aim.fits.steps):
            self._try(self.holding.lift)  # a quarter turn on the tower would sweep it away
        self._keyed, self._meant = True, (aim, aim.target)
        if hand_keys.twists(name) and aim.ghost and not aim.ghost.lie.yaw and aim.held.lie.yaw:
            self.window.notify(_("A twist shows only above the base, and not in easy mode."))
        return True

    def draw(self, ui: Ui, strip: Rect | None = None) -> None:
        """The plans, and the tray with its buttons in a strip of tray.HEIGHT that is 940 or wider."""
        aim = self.picture.aim
        if aim and aim.ghost and any(aim.way_in) and not self.holding.touching:
            ui.arrow([self.camera.project(np.add(pose.position, self.picture.offset)) for pose in aim.path()])
        self.plans.draw(ui, *self.plans_at)
        self.tray.draw(ui, strip or tray.strip_of(ui))

    def hints(self) -> list[tuple[str, str]]:
        """For the help bar."""
        return hints_for(self.picture)
