"""Which command the pointer and the keys mean at a tower. What is left over moves the camera."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.game.players import DOUBLE_TAP
from sim.match import aiming
from sim.match.raycast import Ray, Target, pick, piece_under
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.room import commands
from sim.room.commands import HandCommand
from sim.support.language import _
from sim.viewer.building import hand_keys, tray
from sim.viewer.building.plans import Plans
from sim.viewer.building.pointer_trail import PointerTrail
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Window

_STEEP = math.sin(math.radians(58))  # from higher up, the held piece hides its ghost
_AT_REST = 3.0  # units; a pointer that moves less does not undo what the keys have aimed
_LONG_PRESS = 0.35  # seconds after which a press lowers the piece
_TILT_STEP, _TILT_UNITS = 5.0, 10.0  # degrees for so many units of a drag; 0° and 45° can be met exactly
_LEAST_NUDGE = 0.02  # cubes of a drag that are worth a move
_NUDGE_SHARE = 0.5  # a nudged piece goes half as far as the pointer, for nudges are fine work

Position = tuple[float, float]


@dataclass
class _Press:
    """What a button that is down is doing. "undecided" becomes a click, a long press or a drag."""

    does: Literal["undecided", "carry", "touch", "tilt", "nudge", "look", "nothing"]
    at: Position
    button: str = "left"
    piece: int | None = None  # that was under the pointer
    held: Placed | None = None  # as it was turned at the press
    from_tray: bool = False
    seconds: float = 0.0


class Controls:
    """A screen passes on its `update`, `draw`, `pointer` and `key`. After `send`, `picture` is up to date."""

    def __init__(
        self, window: Window, camera: Camera, picture: TowerPicture, send: Callable[[HandCommand], object]
    ) -> None:
        self.window, self.camera, self.picture, self.send = window, camera, picture, send
        self.tray = tray.Tray(picture, window.stage, self._press_tray, self._use_button)
        self.plans = Plans(picture, camera, self._choose_square)
        self.plans_at = (10.0, 96.0)  # their top left corner
        self._trail = PointerTrail()
        self._press: _Press | None = None
        self._seen = (-1.0, -1.0)
        self._waiting: Position | None = None  # a move that has not been aimed at yet
        self._keyed = False
        self._meant: Target | None = None  # where the player last really aimed the held piece
        self._pinned = False  # a fit was chosen by button, and waits for the pointer to come back
        self._chosen_at = -math.inf

    def _ray(self, x: float, y: float) -> Ray:
        start, along = self.camera.ray(x, y)
        return Ray(start - self.picture.offset, along)

    def _piece_at(self, x: float, y: float) -> int | None:
        return piece_under(self.picture.board.shown.pieces, self._ray(x, y))

    @property
    def _easy(self) -> bool:
        return bool(self.picture.hand and self.picture.hand.easy)

    def update(self, seconds: float) -> None:
        """Aim once for all the moves since the last frame."""
        picture, ui = self.picture, self.window.ui
        self._trail.update(seconds)
        on_widget = ui.spot_at(*ui.pointer) is not None
        if picture.aim is None:
            self._pinned, self._meant = False, None
        if self._pinned and self._trail.resting and not on_widget and not self._on_ghost(*ui.pointer):
            self._pinned, self._waiting = False, ui.pointer
        self._follow_pointer(on_widget)
        self._keep_pressing(seconds)
        picture.from_above = bool(self.camera.axes[2, 2] > _STEEP)
        picture.faded = self.plans.hold(*ui.pointer)
        top = np.add((*picture.summit, picture.judgement.height + 1), picture.offset)
        busy = picture.aim is not None or (self._press is not None and self._press.does == "nudge")
        self.camera.still = busy and not on_widget and self.camera.free.holds(*self.camera.project(top))

    def _follow_pointer(self, on_widget: bool) -> None:
        picture = self.picture
        if picture.aim is None or picture.touching or not on_widget:
            self._catch_up()
            if self._trail.resting and not on_widget:
                self._remember_the_aim()
            return
        self._waiting, picture.hovered = None, None
        cell = self.plans.cell_at(*self.window.ui.pointer)
        if cell is not None and cell in picture.judgement.empty:
            self._meant = Target.under(cell)
        self._meant = self._meant or aiming.next_target(picture.scene)
        if picture.aim.target != self._meant:
            self.send(commands.AimAt(self._meant))
            self._remember_the_aim()

    def _remember_the_aim(self) -> None:
        self._meant = self.picture.aim and self.picture.aim.target

    def _catch_up(self) -> None:
        at, self._waiting = self._waiting, None
        if at is None or self.picture.hand is None:
            return
        if self.picture.aim is None:
            self.picture.hovered = self._piece_at(*at)
        elif not self.picture.touching and not self._pinned:
            self.send(commands.Point.of(self._ray(*at)))

    def _on_ghost(self, x: float, y: float) -> bool:
        aim = self.picture.aim
        return aim is not None and aim.ghost is not None and piece_under([aim.ghost], self._ray(x, y)) == 0

    def _keep_pressing(self, seconds: float) -> None:
        press, aim = self._press, self.picture.aim
        if press is None or press.does != "undecided" or press.button != "left" or aim is None:
            return
        press.seconds += seconds
        if press.seconds >= _LONG_PRESS and aim.ghost and not aim.touching and not self._easy:
            self.send(commands.Lower())
            press.does = "touch" if self.picture.touching else "nothing"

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

    def _moved(self, at: Position, at_least: float) -> None:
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
        self._press = _Press("undecided", at, event.button, held=picture.aim and picture.aim.held)
        if event.shift or event.button == "middle" or picture.hand is None:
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
            self.send(commands.Lift())
            press.does = "nothing"
        elif press.does == "tilt":
            self._tilt(press, at)
        elif press.does == "nudge":
            self._nudge(press, at)

    def _begin_drag(self, press: _Press) -> None:
        if press.piece is not None and (press.button == "right" or self.tray.nudging) and not self._easy:
            press.does = "nudge"
        elif press.piece is not None and press.button == "left":
            self.send(commands.Take.of(self._ray(*press.at)))
            press.does = "carry" if self.picture.aim else "look"
        elif press.held is not None and press.button == "right" and not self._easy:
            press.does = "tilt"
        else:
            press.does = "look"

    def _tilt(self, press: _Press, at: Position) -> None:
        aim, (right, away) = self.picture.aim, self.camera.grid_axes
        if aim is None or press.held is None:
            return
        across, down = (np.round(np.subtract(at, press.at) / _TILT_UNITS) * _TILT_STEP).tolist()
        held = press.held.turned(aiming.about(right, down) @ aiming.about(away, across))
        if held != aim.held:
            self.send(commands.HoldAs(held))
        self._seen, self._keyed = at, True

    def _nudge(self, press: _Press, at: Position) -> None:
        dx, dy = (_NUDGE_SHARE * self.camera.along_table(*np.subtract(at, press.at))).tolist()
        index = press.piece
        if index is not None and math.hypot(dx, dy) >= _LEAST_NUDGE:
            press.at = at
            self.send(commands.Nudge(index, dx, dy))
            self.picture.hovered = index if index < len(self.picture.scene.pieces) else None

    def _released(self, event: Pointer) -> None:
        press, self._press = self._press, None
        if press is None:
            return
        if press.does == "touch" or (press.does == "carry" and event.dragged and not event.on_widget):
            self._catch_up()
            self.send(commands.LayPiece())
        elif press.does == "carry" and event.dragged and not press.from_tray:
            self.send(commands.Back())
        elif press.does == "undecided" and not event.on_widget:
            self._clicked(press)

    def _clicked(self, press: _Press) -> None:
        if press.button == "left":
            self.send(commands.LayPiece() if self.picture.aim else commands.Tap.of(self._ray(*press.at)))
        else:
            self.send(commands.Lift() if self.picture.touching else commands.TurnPiece("next"))
            self._remember_the_aim()

    def _choose(self, number: int) -> None:
        self._pinned, self.tray.nudging, self._meant = False, False, None
        self.send(commands.Choose(number))

    def _press_tray(self, number: int) -> None:
        if self.picture.hand and self.picture.hand.chosen != number:
            self._choose(number)
            self._chosen_at = self.window.now
        elif self.window.now - self._chosen_at > DOUBLE_TAP:
            self.send(commands.Back())
        carries = self.picture.hand and self.picture.hand.chosen == number
        self._press = _Press("carry" if carries else "nothing", self.window.ui.pointer, from_tray=True)

    def _use_button(self, key: str) -> None:
        self.key(key)
        self._pinned = self._easy and self.picture.aim is not None

    def _choose_square(self, cell: Cell) -> None:
        if cell in self.picture.judgement.empty:
            self.send(commands.LayPiece())

    def key(self, name: str) -> bool:
        """Act on a key of the hand or the camera. Says whether it was the hand's."""
        self._catch_up()
        slots = self.tray.slots()
        if name.isdigit() and 1 <= int(name) <= len(slots):
            self._choose(slots[int(name) - 1])
            self._waiting = self.window.ui.pointer if self._points_at_the_board() else None
            return True
        aim = self.picture.aim
        command = self._nudge_for(name) if aim is None else self._command_for(name, aim.held)
        if command is None:
            self.camera.key(name)
            return False
        self.send(command)
        self._keyed, aim = True, self.picture.aim
        self._remember_the_aim()
        if name in hand_keys.TWISTS and aim and aim.ghost and not aim.ghost.lie.yaw and aim.held.lie.yaw:
            self.window.notify(_("A twist shows only above the base, and not in easy mode."))
        return True

    def _points_at_the_board(self) -> bool:
        at, (low, high) = self.window.ui.pointer, self.picture.room
        target = None if self.window.ui.spot_at(*at) else pick(self.picture.scene.pieces, *self._ray(*at))
        return target is not None and bool(np.all((low < target.point[:2]) & (target.point[:2] < high)))

    def _nudge_for(self, name: str) -> HandCommand | None:
        way = hand_keys.way_of(name.removeprefix("shift+"), self.camera)
        index = None if way is None else self._piece_at(*self.window.ui.pointer)
        if way is None or index is None or self._easy:
            return None
        dx, dy, _up = (way * aiming.FINE_STEP).tolist()
        return commands.Nudge(index, dx, dy)

    def _command_for(self, name: str, held: Placed) -> HandCommand | None:
        touching = self.picture.touching
        if name == "enter":
            return commands.LayPiece()
        if name == "v":
            return commands.Lift() if touching else commands.Lower()
        if name in ("escape", "backspace", "delete"):
            return commands.Lift() if touching else commands.Back()
        return hand_keys.command_for(name, held, self._easy, self.camera)

    def draw(self, ui: Ui, strip: Rect | None = None) -> None:
        """The plans, and the tray with its buttons in a strip of tray.HEIGHT that is 940 or wider."""
        aim = self.picture.aim
        if aim and aim.path and not aim.touching:
            ui.arrow([self.camera.project(np.add(pose.position, self.picture.offset)) for pose in aim.path])
        self.plans.draw(ui, *self.plans_at)
        self.tray.draw(ui, strip or tray.strip_of(ui))
