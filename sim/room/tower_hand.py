"""A person's hand in Junior and in the sandbox."""

from collections.abc import Callable

import numpy as np

from sim.match import aiming
from sim.match.aim import Aim, hover_over
from sim.match.holding import Holding
from sim.match.moves import Move
from sim.match.raycast import Ray, top_of
from sim.match.turn import Turn
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.room import commands
from sim.room.commands import HandCommand, Way
from sim.room.hand import PlayerHand
from sim.room.hints import Hints
from sim.room.view import AimView, Slot
from sim.tower.statics.margin import margin

_SAFE_DEG = 5.0  # of tilt to spare, from which a placement shows no danger
_MOST_IF_IT_STANDS = 0.7  # danger, so that a sure fall looks unlike any placement that holds

AXES: dict[Way, tuple[int, int, int]] = {
    "x": (1, 0, 0),
    "-x": (-1, 0, 0),
    "y": (0, 1, 0),
    "-y": (0, -1, 0),
    "z": (0, 0, 1),
    "-z": (0, 0, -1),
}


class TowerHand(PlayerHand):
    def __init__(
        self,
        turn: Turn,
        play: Callable[[Move], object] | None = None,
        easy: bool = False,
        hints: Hints | None = None,
    ) -> None:
        super().__init__(turn, play, easy, hints)
        self.holding = Holding(turn, self.play, easy)
        self._judged: tuple[object, tuple[tuple[Cell, ...], float]] = None, ((), 0.0)
        self._holes: tuple[object, tuple[Cell, ...]] = None, ()
        self._slots: tuple[object, tuple[Slot, ...]] = None, ()

    @property
    def held(self) -> Placed | None:
        return self.holding.aim.held if self.holding.aim else None

    def set_easy(self, easy: bool) -> None:
        super().set_easy(easy)
        self.holding.set_modes(easy=easy)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.holding.update(seconds)

    def _aim(self, hinted: Placed | None) -> AimView | None:
        aim = self.holding.aim
        if aim is None:
            return None
        if hinted is not None:
            return AimView(hinted, hover_over(hinted), aim.target, hinted, aim.taken_at)
        path = tuple(aim.path()) if aim.ghost and any(aim.way_in) else ()
        outside, danger = self._verdict(aim)
        return AimView(
            aim.held, aim.hover, aim.target, aim.ghost, aim.taken_at, outside, path, self.turn.held, danger
        )

    def _verdict(self, aim: Aim) -> tuple[tuple[Cell, ...], float]:
        """Where the ghost sticks out, and in easy mode its danger."""
        ghost, scene = aim.ghost, aim.scene
        if ghost is None:
            return (), 0.0
        if self._judged[0] != (ghost, self.turn.scene, self.easy):
            outside = aiming.outside(scene, ghost) if ghost.bottom < scene.edition.storeys else ()
            warned = self.easy and self.hints and not self.hints.guide  # a guide decides where it goes
            danger = self._danger(ghost) if warned and self.turn.steady else 0.0
            self._judged = (ghost, self.turn.scene, self.easy), (tuple(outside), danger)
        return self._judged[1]

    def _danger(self, ghost: Placed) -> float:
        scene = self.turn.scene
        tower = scene.with_pieces([*(scene.pieces[n] for n in self.turn.judgement.tower), ghost])
        tilt = margin(tower, _SAFE_DEG).tilt_deg
        return 1.0 if tilt is None else round(_MOST_IF_IT_STANDS * max(0.0, 1 - tilt / _SAFE_DEG), 2)

    def _covered(self) -> tuple[Cell, ...]:
        scene = self.turn.scene
        if self._holes[0] is not scene:
            empty = self.turn.judgement.empty
            self._holes = (
                scene,
                tuple(c for c in empty if top_of(scene, c[0] + 0.5, c[1] + 0.5).point[2] > c[2] + 1),
            )
        return self._holes[1]

    def _hold_like(self, placed: Placed) -> None:
        assert self.holding.aim is not None
        self.holding.aim.turn_to(placed)

    def _tray(self) -> tuple[Slot, ...]:
        holding, turn = self.holding, self.turn
        facts = turn.scene, turn.pieces, self.held and self.held.piece, holding.copies
        if facts != self._slots[0]:
            spare, fallen = holding.in_tray(), holding.fallen()
            slots = (Slot(Placed(one, (0.0, 0.0, 0.0)), spare[one], one in fallen) for one in turn.pieces)
            self._slots = facts, tuple(slots)
        return self._slots[1]

    def _follow(self, command: HandCommand) -> None:
        holding, aim = self.holding, self.holding.aim
        match command:
            case commands.AimAt(target) if aim:
                self._ray = None
                aim.at(target)
            case commands.MoveGhost(way) if aim:
                self._ray = None
                aim.step(np.array(way))
            case commands.HoldAs(turned) if aim and turned.piece == aim.held.piece:
                aim.turn_to(turned)
            case commands.Lower() if aim:
                holding.lower()
            case commands.Lift():
                holding.lift()
            case commands.Nudge(index, dx, dy) if not aim:
                holding.nudge(index, dx, dy)
            case _:
                super()._follow(command)

    def _choose(self, piece: Piece) -> None:
        self.holding.choose(piece)

    def _take(self, index: int, ray: Ray) -> None:
        self.holding.take(index)

    def _point(self, ray: Ray) -> None:
        assert self.holding.aim is not None
        self.holding.aim.point(ray)

    def _turn_piece(self, way: Way) -> None:
        self.holding.lift()  # a quarter turn on the tower would sweep it away
        aim = self.holding.aim
        assert aim is not None
        if way in AXES and not self.easy:
            aim.turn(np.array(AXES[way], dtype=float))
        else:
            aim.cycle(-1 if way == "last" else 1)

    def _lay(self) -> None:
        self.holding.let_go()

    def put_back(self) -> None:
        self.holding.put_back()
