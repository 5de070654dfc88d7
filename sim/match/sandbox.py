"""A turn with no rules and no sand, on a table that can be tilted and shaken."""

from collections import Counter

import numpy as np

from sim.match.physics import LivePhysics
from sim.match.turn import Turn
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support import limits
from sim.tower.collision.contacts import TABLE, Contact, contacts_of
from sim.tower.dynamics.table_motion import Shake
from sim.tower.tolerances import FILLS_WITHIN
from sim.tower.verdict.judge import Judgement, judge

_TABLE_ENDS = 30.0  # cubes beyond the pieces as they were let go; what slides further has fallen off


class _MovingTable(LivePhysics):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.tilted = (0.0, 0.0)

    def let_go_of(self, scene: Scene) -> None:
        if self.tilted[0]:
            self.freeze(scene)
            self.tilt(*self.tilted)
        else:
            super().let_go_of(scene)

    def freeze(self, scene: Scene) -> None:
        self.close()
        self.scene = scene

    def tilt(self, degrees: float, toward_deg: float) -> None:
        self.tilted = degrees, toward_deg
        self._margin_deg = None
        self._running().tilt(degrees, toward_deg)

    def hold(self, placed: Placed) -> None:
        self._start_tilted()
        super().hold(placed)

    def nudge(self, index: int, dx: float, dy: float) -> None:
        self._start_tilted()
        super().nudge(index, dx, dy)

    def shake(self, shake: Shake) -> None:
        self._start_tilted()
        self._margin_deg = None
        self._running().shake(shake)

    def _start_tilted(self) -> None:
        if self._world is None:
            self.tilt(*self.tilted)

    @property
    def sway(self) -> tuple[float, float]:
        return (0.0, 0.0) if self._world is None else self._world.sway

    def advance(self, seconds: float) -> None:
        super().advance(seconds)
        if self._world is None or self.held is not None or not self.scene.pieces:
            return
        before = np.array([placed.position[:2] for placed in self.scene.pieces])
        now = np.array([placed.position[:2] for placed in self.shown.pieces])
        beyond = (now < before.min(axis=0) - _TABLE_ENDS) | (now > before.max(axis=0) + _TABLE_ENDS)
        if beyond.any():
            self.take(*np.flatnonzero(beyond.any(axis=1)).tolist())


def _standing_on_the_area(scene: Scene, contacts: list[Contact]) -> set[int]:
    """The pieces that touch the table there, and nowhere else."""
    squares = scene.board.squares if scene.board else frozenset()
    feet = [
        (contact.upper, point) for contact in contacts if contact.lower == TABLE for point in contact.points
    ]
    beside = {
        piece
        for piece, (x, y, _z) in feet
        if not any(max(abs(x - a - 0.5), abs(y - b - 0.5)) <= 0.5 + FILLS_WITHIN for a, b in squares)
    }
    return {piece for piece, _point in feet} - beside


class SandboxTurn(Turn):
    """The scene waits, as it is, for the first move. With `copies` no piece runs out."""

    def __init__(self, scene: Scene, giraffe: Giraffe | None = None) -> None:
        self._table = _MovingTable(scene)
        super().__init__(scene, giraffe=giraffe, physics=self._table)
        self.copies = False
        self.refill(scene)

    def refill(self, scene: Scene) -> None:
        """Make the player's pieces those of the scene's edition, and any others that it holds."""
        self.pieces = Counter(scene.edition.pieces) | Counter(placed.piece for placed in scene.pieces)

    def reset(self, scene: Scene, let_go: bool = False) -> None:
        """Put another scene on the table, still or let go. The player's pieces stay the same."""
        self.state = "building"
        if let_go:
            self._table.let_go_of(scene)
        else:
            self._table.freeze(scene)

    @property
    def judgement(self) -> Judgement:
        """Here a piece that stands on the area belongs to the tower even if it fills no square, as a roof."""
        scene = self.scene
        if self._judged is None or self._judged[0] is not scene:
            contacts = contacts_of(scene) if scene.board else []
            self._judged = scene, judge(scene, self.giraffe, contacts, _standing_on_the_area(scene, contacts))
        return self._judged[1]

    @property
    def spares(self) -> Counter[Piece]:
        return self.pieces.copy() if self.copies else super().spares

    def _why_not_spare(self, placed: Placed) -> str | None:
        if len(self.scene.pieces) >= limits.SCENE_PIECES:
            return f"a scene has at most {limits.SCENE_PIECES} pieces."
        if not self.spares[placed.piece]:
            return f"{placed.name or 'that piece'} is not one of the spare pieces."
        return None

    @property
    def tilted(self) -> tuple[float, float]:
        """The table's tilt, and its downhill direction anticlockwise from +x, in degrees."""
        return self._table.tilted

    def tilt(self, degrees: float, toward_deg: float = 0.0) -> None:
        self._table.tilt(degrees, toward_deg)

    def shake(self, shake: Shake) -> None:
        """A shake of finite length."""
        self._table.shake(shake)

    @property
    def sway(self) -> tuple[float, float]:
        """How far, in cubes along x and y, the shaking has moved the table."""
        return self._table.sway
