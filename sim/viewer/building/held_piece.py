"""The piece in the hand: how it is turned, where it would land, and how it floats above that place."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from sim.match import aiming
from sim.match.raycast import Target, open_cells, pointed_at
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene
from sim.tower.collision.sweep import landing, way_in
from sim.viewer.gl.camera import Ray

_HOVER = 1.4  # cubes of air between the ghost and the held piece, which would otherwise hide it
_FOLLOW = 16.0  # per second
_SEARCH, _FIRST_SEARCH = 0.002, 0.012  # real seconds in a frame for easy mode, with a ghost and without
_CATCH_UP = 0.15  # seconds of CPU time


class Fits:
    """Easy mode's placements at one cell, found a few in each frame. `steps` counts the player's cycling."""

    def __init__(self, scene: Scene, held: Placed, cell: Cell | None) -> None:
        self.scene, self.cell, self.steps = scene, cell, 0
        self.found: list[Placed] = []
        self.complete = cell is None
        self._search: Iterator[Placed | None] = aiming.fitting_at(scene, held, cell) if cell else iter(())

    @property
    def waiting(self) -> bool:
        """Whether the placement that the player has asked for is still to be found."""
        return not self.complete and not 0 <= self.steps < len(self.found)

    @property
    def chosen(self) -> int:
        return 0 if not self.found or self.waiting else self.steps % len(self.found)

    @property
    def current(self) -> Placed | None:
        return self.found[self.chosen] if self.found and not self.waiting else None

    def search(self, seconds: float, clock: Callable[[], float] = time.perf_counter) -> None:
        """For so long at most. If the player is waiting, only until they need not."""
        deadline, waited = clock() + seconds, self.waiting
        while not self.complete and self.waiting == waited and clock() < deadline:
            try:
                self.found += filter(None, [next(self._search)])
            except StopIteration:
                self.complete = True


class HeldPiece:
    """Holds one piece over `scene`. `ghost` is exactly where it will land, and `shown` where it floats.

    Only easy mode can be without a ghost. `room` is the least and greatest (x, y) that it may aim at.
    """

    def __init__(self, scene: Scene, held: Placed, room: Floats, easy: bool, snap: bool) -> None:
        self.scene, self.room, self.easy, self.snap = scene, room, easy, snap
        self.held, self.shown = held.levelled(), held
        self.ghost: Placed | None = None
        self.way_in = (0.0, 0.0)  # where it is lowered, from its ghost, before it is slid in
        self.fits: Fits | None = None
        self._target = aiming.next_target(scene)
        self._goal, self._cleared = held, scene
        self._ray: Ray | None = None
        self._answered: tuple[object, Placed] | None = None

    def aim(self, target: Target) -> None:
        x, y = np.clip(target.point[:2], self.room[0], self.room[1]).tolist()
        self._target = target if (x, y) == target.point[:2] else aiming.top_of(self.scene, x, y)
        self._ray = None
        self.refresh()

    def point(self, ray: Ray) -> None:
        target = pointed_at(self.scene, *ray)
        if self.ghost and not self.easy:
            target = aiming.past_the_edge(self.scene, self.held, self.ghost, ray, target, self.snap) or target
        self.aim(target or self._target)
        self._ray = ray

    def see(self, scene: Scene) -> None:
        """The table under the hand has changed."""
        if scene is not self.scene:
            self.scene, self.ghost = scene, None
            self.point(self._ray) if self._ray else self.aim(aiming.next_target(scene))

    def refresh(self) -> None:
        """Work out the ghost anew."""
        if not self.easy:
            self.fits = None
            self._land(self._aimed())
            return
        cell = aiming.easy_cell(self.scene, self._target)
        if self.fits is None or self.fits.cell != cell or self.fits.scene is not self.scene:
            self.fits = Fits(self.scene, self.held, cell)
        self._follow(self.fits)

    def _aimed(self) -> Placed:
        """In the judged storeys only the cell matters, and most moves of the pointer stay within one."""
        cell = self._target.cell
        judged = self.scene.board is not None and cell[2] < self.scene.edition.storeys
        question = self.scene, self.held, cell if judged else self._target, self.snap
        if self._answered is None or self._answered[0] != question:
            self._answered = question, aiming.aimed(self.scene, self.held, self._target, self.snap)
        return self._answered[1]

    def _follow(self, fits: Fits) -> None:
        """During a search the last ghost stays, so that it does not blink."""
        self._land(self.ghost if fits.waiting else fits.current)
        if fits.steps and fits.current:
            self.held = fits.current

    def _land(self, ghost: Placed | None) -> None:
        if ghost is None:
            self.way_in, (x, y, _) = (0.0, 0.0), self._target.point
            self._goal = landing(self.scene, replace(self._goal, position=(x, y, 0.0))).moved(dz=_HOVER)
        elif ghost != self.ghost:
            self.way_in = way_in(self.scene, ghost) or (0.0, 0.0)
            tall = ghost.top - ghost.bottom  # a tall piece hides less of its ghost, and has less room
            air = max(_HOVER - 0.45 * (tall - 1), 0.5) + any(self.way_in)
            self._goal = ghost.moved(*self.way_in, tall + air)
        self.ghost = ghost

    def turn(self, axis: Floats) -> None:
        self.held = aiming.quarter_turned(self.held, axis)
        self.refresh()

    def twist(self, degrees: float) -> None:
        self.held = self.held.turned(yaw_matrix(degrees))
        self.refresh()

    def cycle(self, by: int = 1) -> None:
        """On to the next orientation, or in easy mode to the next placement that fits."""
        if self.fits is None:
            turns = aiming.orientations(self.held)
            self.held = turns[by % len(turns)].turned(yaw_matrix(self.held.lie.yaw))
            self.refresh()
        else:
            self.fits.steps += by
            self._follow(self.fits)

    def nudge(self, way: Floats) -> None:
        """Move one step without the pointer."""
        if self.fits is not None:
            x, y, _ = np.add(self.fits.cell or self._target.cell, way + 0.5).tolist()
            gaps = [cell for cell in open_cells(self.scene) if cell[:2] == (x - 0.5, y - 0.5)]
            self.aim(Target.under(gaps[0]) if gaps else aiming.top_of(self.scene, x, y))
        elif self.ghost is not None:
            ghost = aiming.stepped(self.scene, self.ghost, way, self.snap)
            self._ray, self._target = None, aiming.target_for(ghost)
            self._land(ghost)

    def settled_ghost(self) -> Placed | None:
        """The ghost for letting go. Easy mode gets a moment to catch up with a quick click."""
        if self.fits is not None and self.fits.waiting:
            self.fits.search(_CATCH_UP, time.thread_time)
            self._follow(self.fits)
        return None if self.fits and self.fits.waiting else self.ghost

    def update(self, seconds: float, table: Scene) -> None:
        """Float towards the ghost, and over whatever of `table` is in the way."""
        if self.fits is not None and not self.fits.complete:
            self.fits.search(_FIRST_SEARCH if self.fits.waiting else _SEARCH)
            self._follow(self.fits)
        share = 1 - math.exp(-_FOLLOW * seconds)
        now = np.array([*self.shown.position, *self.shown.quaternion])
        goal = np.array([*self._goal.position, *self._goal.quaternion])
        goal[3:] *= math.copysign(1, goal[3:] @ now[3:])
        if np.abs(goal - now).max() < 1e-9 and table is self._cleared:
            return
        now = goal if np.abs(goal - now).max() < 0.004 else now + share * (goal - now)
        now[3:] /= np.linalg.norm(now[3:])
        moved = replace(self.shown, position=tuple(now[:3].tolist()), quaternion=tuple(now[3:].tolist()))
        lowest = landing(table, moved)
        moved = lowest if lowest.position[2] > moved.position[2] else moved
        if math.dist(moved.position + moved.quaternion, self.shown.position + self.shown.quaternion) > 1e-9:
            self.shown = moved
        self._cleared = table

    def path(self) -> list[Placed]:
        """The poses by which it comes down to its ghost."""
        assert self.ghost is not None
        beside = [self.ghost.moved(*self.way_in)] if any(self.way_in) else []
        return [self._goal, *beside, self.ghost]
