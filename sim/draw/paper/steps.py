"""Building steps in words that a person at a real table can follow."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.parts.boxes import TOUCH
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, Contact, contacts_of
from sim.tower.collision.sweep import way_in

_LEAST_MM = 0.05  # a smaller shift would be shown as 0
_LEAST_DEG = 0.05
_NARROW = 0.2  # cubes; a piece whose contacts are all within a strip this wide balances on an edge
_VIEWS = ("the front", "the front right", "the right", "the left", "the front left")
_VIEW_ANGLES = (0, 45, 90, -90, -45)


@dataclass(frozen=True, eq=False)
class Step:
    """Piece `index` is placed by one `cube`, which sits on the cube or square `seat`. Both are middles."""

    scene: Scene
    index: int
    cube: Floats
    seat: Floats
    support: int | None  # the piece that `seat` belongs to; None for the table

    @property
    def placed(self) -> Placed:
        return self.scene.pieces[self.index]

    @cached_property
    def touches(self) -> list[Floats]:
        """For each of the piece's cubes that touches something, the corners of its contacts."""
        points = np.array([point for contact in _touches(self.scene, self.index) for point in contact.points])
        if not len(points):
            return []
        cubes = np.linalg.norm(points[:, None] - self.placed.centres, axis=2).argmin(axis=1)
        return [points[cubes == cube] for cube in np.unique(cubes)]

    @property
    def azimuth(self) -> float:
        """Degrees to the right of the front from which a leaning piece shows its whole lean."""
        upward = self.placed.rotation @ self.placed.levelled().rotation[2]
        toward = math.degrees(math.atan2(upward[1], upward[0]))
        return round((toward + 90) % 180 - 90, 1)

    @property
    def instruction(self) -> str:
        return " ".join([*(self._laying() if self.placed.level else self._holding()), *self._way_in()])

    def _where(self, word: str) -> str:
        seat = (
            "square\u00a0○"
            if self.support is None
            else f"cube\u00a0○ of {self.scene.label(self.support)[:30]}"
        )
        dx, dy, _ = (self.cube - self.seat) * self.scene.cube_mm
        shifts = shift_words(dx, dy)
        return f"{word} {seat}, shifted {' and '.join(shifts)}" if shifts else f"exactly {word} {seat}"

    def _laying(self) -> list[str]:
        words = [f"Put cube\u00a0● {self._where('on')}."]
        yaw = self.placed.lie.yaw
        if abs(yaw) >= _LEAST_DEG:
            words.append(
                f"Turn it {abs(yaw):.3g}° {'anticlockwise' if yaw > 0 else 'clockwise'} from the grid."
            )
        return words

    def _holding(self) -> list[str]:
        side = _VIEWS[int(np.abs(np.subtract(_VIEW_ANGLES, self.azimuth)).argmin())]
        words = [
            f"Hold it leaning by {self.placed.lie.lean:.2g}°, as seen here from {side},",
            f"with cube\u00a0● {self._where('over')}.",
        ]
        if self._on_one_edge():
            words.append("Balance it on its edge ▲.")
        elif self.touches:
            words.append("Lower it until it rests at each ▲.")
        return words

    def _on_one_edge(self) -> bool:
        points = np.concatenate([np.empty((0, 3)), *self.touches])
        if len(points) < 2:
            return False
        across = np.linalg.svd(points[:, :2] - points[:, :2].mean(axis=0))[2][1]
        return bool(np.ptp(points[:, :2] @ across) < _NARROW)

    def _way_in(self) -> list[str]:
        way = way_in(self.scene.with_pieces(self.scene.pieces[: self.index]), self.placed)
        if way is None:
            return ["Earlier pieces are in its way, so hold them together with it."]
        x, y = way
        if abs(y) > abs(x):
            return [f"Slide it in from {'behind' if y > 0 else 'the front'}."]
        if x:
            return [f"Slide it in from {'the right' if x > 0 else 'the left'}."]
        return []


def shift_words(dx_mm: float, dy_mm: float) -> list[str]:
    """Such as `3 mm left` and `1.5 mm towards you`, for someone who sits in front of the board."""
    shifts = (
        (dx_mm, "right" if dx_mm > 0 else "left"),
        (dy_mm, "away from you" if dy_mm > 0 else "towards you"),
    )
    return [f"{round(abs(mm), 1):g}\u00a0mm {way}" for mm, way in shifts if abs(mm) >= _LEAST_MM]


def _touches(scene: Scene, index: int) -> list[Contact]:
    """Where the piece meets the table and the pieces before it."""
    so_far = scene.with_pieces(scene.pieces[: index + 1])
    return [contact for contact in contacts_of(so_far) if index in (contact.lower, contact.upper)]


def step_of(scene: Scene, index: int) -> Step:
    """Takes the cube that sits most squarely on another, since a small shift is the easiest to judge."""
    placed = scene.pieces[index]
    if scene.bottom_of(placed) <= TOUCH or not index:
        lowest = placed.centres[placed.centres[:, 2].argmin()]
        return Step(scene, index, lowest, np.append(np.floor(lowest[:2].round(9)) + 0.5, -0.5), None)
    touched = {piece for contact in _touches(scene, index) for piece in (contact.lower, contact.upper)}
    supports = sorted(touched - {TABLE, index}) or list(range(index))
    below = np.concatenate([scene.pieces[n].centres for n in supports])
    owners = [n for n in supports for _ in scene.pieces[n].cells]
    # A miss in height counts tenfold between level pieces, whose cubes sit exactly one storey apart.
    weights = (1, 1, 10) if placed.level else (1, 1, 2)
    misses = np.linalg.norm((placed.centres[:, None] - below - (0, 0, 1)) * weights, axis=2)
    cube, seat = np.unravel_index(misses.round(6).argmin(), misses.shape)
    return Step(scene, index, placed.centres[cube], below[seat], owners[seat])
