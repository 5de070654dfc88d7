"""Building steps in words that a person at a real table can follow."""

from dataclasses import dataclass

import numpy as np

from sim.parts.boxes import TOUCH
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.collision.sweep import way_in

_SIDES = (("left", "right"), ("towards you", "away from you"))
_COMING_FROM = (("the left", "the right"), ("the front", "behind"))


@dataclass(frozen=True, eq=False)
class Step:
    """Piece `index` is placed by one `cube`, which sits on the cube or square `seat`. Both are middles."""

    scene: Scene
    index: int
    cube: Floats
    seat: Floats
    support: int | None  # the piece that `seat` belongs to; None for the table

    @property
    def instruction(self) -> str:
        scene, placed = self.scene, self.scene.pieces[self.index]
        seat = "square ○" if self.support is None else f"cube ○ of {scene.label(self.support)[:30]}"
        shifts = [
            f"{abs(mm):.1f}".removesuffix(".0") + f"\u00a0mm {sides[mm > 0]}"
            for mm, sides in zip(((self.cube - self.seat)[:2] * scene.cube_mm).tolist(), _SIDES, strict=True)
            if abs(mm) >= 0.05
        ]
        where = f"on {seat}, shifted {' and '.join(shifts)}" if shifts else f"exactly on {seat}"
        words = [f"Put cube ● {where}."]
        if abs(yaw := placed.lie.yaw) >= 0.05:
            words.append(f"Turn it {abs(yaw):.3g}° {'anti' * (yaw > 0)}clockwise from the grid.")
        if not placed.level:
            words.append(f"It leans by {placed.lie.lean:.2g}°.")
        elif (way := way_in(scene.with_pieces(scene.pieces[: self.index]), placed)) is None:
            words.append("Earlier pieces are in its way, so hold them together with it.")
        elif any(way):
            axis = int(abs(way[1]) > abs(way[0]))
            words.append(f"Slide it in from {_COMING_FROM[axis][way[axis] > 0]}.")
        return " ".join(words)


def step_of(scene: Scene, index: int) -> Step:
    """Takes the cube that sits most squarely on another, since a small shift is the easiest to judge."""
    placed = scene.pieces[index]
    lowest = placed.centres[placed.centres[:, 2].argmin()]
    if placed.bottom <= TOUCH or not index:
        return Step(scene, index, lowest, np.append(np.floor(lowest[:2] + 1e-9) + 0.5, -0.5), None)
    below = np.concatenate([earlier.centres for earlier in scene.pieces[:index]])
    owners = [n for n, earlier in enumerate(scene.pieces[:index]) for _ in earlier.cells]
    misses = np.linalg.norm((placed.centres[:, None] - below - (0, 0, 1)) * (1, 1, 10), axis=2)
    cube, seat = np.unravel_index(misses.round(6).argmin(), misses.shape)
    return Step(scene, index, placed.centres[cube], below[seat], owners[seat])
