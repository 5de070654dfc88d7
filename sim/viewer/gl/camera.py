"""The window's camera. It circles a point, glides to where it is sent, and keeps the towers in sight."""

import math
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from sim.draw.still.camera import view
from sim.match.raycast import Ray
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix
from sim.viewer.gl.display import DESIGN
from sim.viewer.gl.events import Pointer, Rect

HOME, TOP, SIDE = (18.0, 38.0), (0.0, 89.9), (0.0, 4.0)  # degrees around and up
_FOCAL = 2.0  # window heights from the eye to the picture
_GLIDE = 7.0  # per second
_FLATTEST = 0.4  # sine of the elevation; from lower down, a move of the pointer would go too deep
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_ARRIVED = 0.02  # degrees or cubes from its goal, at which a glide ends
_STEER_KEYS = {"a": (1, 0), "d": (-1, 0), "w": (0, 1), "s": (0, -1)}


class Camera:
    """`window` is the whole canvas, and `free` the part of it that no panel covers, both in units.

    Points are always in the table's frame, also when the table is tilted or shaken before the eye.
    `home` is the view to which H returns. While `still`, the camera moves only as the player moves it.
    """

    def __init__(self) -> None:
        self.window = self.free = Rect(0, 0, *DESIGN)
        self._lean, self._sway = np.eye(3), (0.0, 0.0)
        self.home = self.angles = HOME  # `angles` is where it is going
        self.still = False
        self._kept: list[float] | None = None  # the target and distance that it keeps while still
        self._sent = False  # to a view that it has not reached yet
        self._zoom, self._pan = 1.0, np.zeros(3)
        self._bounds = np.array([(-3.0, -3.0, 0.0), (6.0, 6.0, 6.0)])
        self._fitted: tuple[object, list[float]] = (None, [])
        self._now = np.array([*HOME, 0.0, 0.0, 0.0, 30.0])  # angles, target, distance
        self._placed = False
        self._aim()

    def keep_in_sight(self, bounds: ArrayLike) -> None:
        """Frame the box between two corners. The player's own zoom and pan come on top of that."""
        self._bounds = np.asarray(bounds, dtype=float)

    def move_table(self, tilt: tuple[float, float], sway: tuple[float, float]) -> None:
        """`tilt` is degrees and the downhill direction; `sway` is cubes along x and y."""
        cos, sin = math.cos(math.radians(tilt[0])), math.sin(math.radians(tilt[0]))
        turn, self._sway = yaw_matrix(tilt[1]), sway
        self._lean = (
            turn @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]) @ turn.T if sin else np.eye(3)
        )

    def look(self, angles: tuple[float, float] | None = None) -> None:
        """Go to a view such as TOP, or else home, and forget the player's zoom and pan."""
        angles = angles or self.home
        self._now[0] = (self._now[0] - angles[0] + 180) % 360 - 180 + angles[0]
        self.angles, self._zoom, self._pan = angles, 1.0, np.zeros(3)
        self._sent = True

    def orbit(self, around: float, up: float) -> None:
        before = self.angles
        self.angles = before[0] + around, min(max(before[1] + up, 1.0), TOP[1])
        self._now[:2] = np.clip(self._now[:2] + self.angles - before, (-np.inf, 1.0), (np.inf, TOP[1]))

    def pan(self, dx: float, dy: float) -> None:
        """Carry the table along with a pointer that moves so many units."""
        shift = (dy * self.axes[1] - dx * self.axes[0]) * self.distance / (_FOCAL * self.window.height)
        self._pan += shift
        self._now[2:5] += shift

    def zoom(self, notches: float) -> None:
        self._zoom = min(max(self._zoom * 0.9**notches, 0.08), 4.0)

    def pointer(self, event: Pointer) -> None:
        """Drag to orbit, or with Shift or the middle button to pan. Scroll to zoom, or sideways to orbit."""
        if event.kind == "drag" and (event.shift or event.button == "middle"):
            self.pan(event.dx, event.dy)
        elif event.kind == "drag":
            self.orbit(-0.35 * event.dx, 0.3 * event.dy)
        elif event.kind == "scroll" and abs(event.dx) > abs(event.dy):
            self.orbit(3 * min(max(event.dx, -3), 3), 0)
        elif event.kind == "scroll":
            self.zoom(min(max(event.dy, -2), 2))

    def key(self, name: str) -> None:
        views = {"t": TOP, "f": SIDE, "h": self.home, "home": self.home}
        zooms = {"plus": 2, "minus": -2, "shift+plus": 2, "shift+minus": -2}
        if name in views:
            self.look(views[name])
        elif name in zooms:
            self.zoom(zooms[name])

    def update(self, seconds: float, keys_down: set[str] | frozenset[str] = frozenset()) -> None:
        """Glide on, steered by W, A, S and D."""
        for key in keys_down & _STEER_KEYS.keys():
            x, y = (part * min(seconds, 0.1) for part in _STEER_KEYS[key])
            if "shift" in keys_down:
                self.pan(400 * x, 400 * y)
            else:
                self.orbit(-100 * x, 60 * y)
        if not self.still or self._sent or not self._placed:
            self._kept = None
        elif self._kept is None:
            self._kept = [*(self._now[2:5] - self._pan), self._now[5] / self._zoom]
        goal = np.array([*self.angles, *(self._kept or self._fit())])
        goal[2:5] += self._pan
        goal[5] *= self._zoom
        near = not self._placed or np.abs(goal - self._now).max() < _ARRIVED
        self._now = goal if near else goal + (self._now - goal) * math.exp(-_GLIDE * seconds)
        self._placed, self._sent = True, self._sent and not near
        self._aim()

    def jump(self) -> None:
        """Be at the goal in the next update, without gliding."""
        self._placed = False

    def _fit(self) -> list[float]:
        """The target and the distance at which the bounds fill the free part of the window."""
        key = self._bounds.tobytes(), self.angles, self.free, self.window
        if key != self._fitted[0]:
            middle = self._bounds.mean(axis=0)
            axes = view(*self.angles)
            seen = (self._bounds[_CORNERS, [0, 1, 2]] - middle) @ axes.T
            slopes = np.array([self.free.width, self.free.height]) / (2 * _FOCAL * self.window.height)
            # Each pair of opposite edges of the picture touches the box; the tighter pair decides.
            high = (seen[:, :2] + seen[:, 2:] * slopes).max(axis=0)
            low = (seen[:, :2] - seen[:, 2:] * slopes).min(axis=0)
            target = middle + (high + low) / 2 @ axes[:2]
            self._fitted = key, [*target, float(((high - low) / (2 * slopes)).max())]
        return self._fitted[1]

    def _aim(self) -> None:
        self.axes = view(self._now[0], self._now[1]) @ self._lean  # right, up, towards the eye
        self.distance = float(self._now[5])
        self.target = self._now[2:5] - (*self._sway, 0.0)
        self.eye = self.target + self.distance * self.axes[2]
        near, far = self.distance / 12, self.distance * 4 + 2 * float(np.ptp(self._bounds))
        (x, y), (width, height) = self.free.middle, self.window[2:]
        lens = [
            [2 * _FOCAL * height / width, 0, 1 - 2 * x / width, 0],
            [0, 2 * _FOCAL, 2 * y / height - 1, 0],
            [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
            [0, 0, -1, 0],
        ]
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = self.axes, -self.axes @ self.eye
        self.matrix: Floats = np.array(lens) @ pose  # from the table's frame to OpenGL's clip space

    def project(self, point: ArrayLike) -> tuple[float, float]:
        """Where a point appears, in units."""
        right, up, toward = (self.axes @ (np.asarray(point) - self.eye)).tolist()
        units = _FOCAL * self.window.height / max(-toward, 1e-6)
        return self.free.middle[0] + right * units, self.free.middle[1] - up * units

    def ray(self, x: float, y: float) -> Ray:
        """From the eye through a place in the window."""
        along = (x - self.free.middle[0], self.free.middle[1] - y, -_FOCAL * self.window.height) @ self.axes
        return Ray(self.eye, along / np.linalg.norm(along))

    def along_table(self, dx: float, dy: float) -> Floats:
        """The level move, in cubes along x and y, that looks like a move of so many units."""
        cubes = self.distance / (_FOCAL * self.window.height)
        right = self.axes[0, :2] / np.linalg.norm(self.axes[0, :2])
        away = np.array([-right[1], right[0]])
        foreshortened = max(float(self.axes[2, 2]), _FLATTEST)
        return np.asarray(cubes * (dx * right - dy * away / foreshortened))

    @property
    def grid_axes(self) -> tuple[Floats, Floats]:
        """The directions of the grid that the player sees as right and as away."""
        quarter = round(self._now[0] / 90) * math.pi / 2
        cos, sin = round(math.cos(quarter)), round(math.sin(quarter))
        return np.array([cos, sin, 0.0]), np.array([-sin, cos, 0.0])
