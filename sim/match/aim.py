"""One piece over a scene: how it is turned, what it is aimed at, and where it would come to lie."""

import math
from dataclasses import replace

import numpy as np

from sim.match import aiming
from sim.match.aim_fits import Fits
from sim.match.raycast import Ray, Target, open_cells, pointed_at, top_of
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene
from sim.tower.collision.sweep import landing, way_in
from sim.tower.dynamics.poses import furthest_move

_HOVER = 1.4  # cubes of air between the ghost and the held piece, which would otherwise hide it
_LEAST_HOVER = 0.5
_HOVER_LESS = 0.45  # for each further cube of height: a tall piece hides less of its ghost, and has less room
_TRIES, _FIRST_TRIES = 6, 32  # of easy mode in a tick, with a ghost and without; one takes about 0.25 ms
_CREPT = 0.2  # cubes; when no piece has moved further, what the keys have aimed at is still there
_LEVEL_DEG = 0.4  # a piece that is tilted back to within this lies level again


def hover_over(ghost: Placed, way_in: tuple[float, float] = (0.0, 0.0)) -> Placed:
    """Where a held piece floats while it would come to lie at `ghost`."""
    tall = ghost.top - ghost.bottom
    air = max(_HOVER - _HOVER_LESS * (tall - 1), _LEAST_HOVER)
    if any(way_in):
        air += 1  # room for the arrow that shows the way in
    return ghost.moved(*way_in, tall + air)


class Aim:
    """`ghost` is exactly where the piece will lie, and `hover` is where it floats meanwhile.

    Only easy mode can be without a ghost. `room` is the least and greatest (x, y) that may be aimed at.
    A tilted piece first touches at `touch`, and its ghost is where it comes to rest from there.
    With `snap` the piece keeps to the grid above the base too.
    """

    def __init__(
        self, scene: Scene, held: Placed, room: Floats, easy: bool = False, snap: bool = False
    ) -> None:
        self.scene, self.room, self.easy, self.snap = scene, room, easy, snap
        self.held = held.levelled()
        self.taken_at = self.hover = held
        self.target = aiming.next_target(scene)
        self.ghost: Placed | None = None
        self.touch: Placed | None = None
        self.way_in = (0.0, 0.0)  # where it is lowered, from its ghost, before it is slid in
        self.fits: Fits | None = None
        self._fits_at: dict[Cell | None, Fits] = {}  # so that a cell keeps the fit that was chosen there
        self._ray: Ray | None = None
        self._answered: tuple[object, Placed] | None = None

    def at(self, target: Target) -> None:
        """Aim at a point of a surface."""
        x, y = np.clip(target.point[:2], self.room[0], self.room[1]).tolist()
        self.target = target if (x, y) == target.point[:2] else top_of(self.scene, x, y)
        self._ray = None
        self.refresh()

    def point(self, ray: Ray) -> None:
        """Aim at what the player means by a ray from their eye."""
        target = pointed_at(self.scene, *ray)
        if self.ghost and self.held.level and not self.easy:
            target = aiming.past_the_edge(self.scene, self.held, self.ghost, ray, target, self.snap) or target
        self.at(target or self.target)
        self._ray = ray

    def see(self, scene: Scene) -> None:
        """The scene under the hand has changed."""
        if scene is self.scene or scene == self.scene:
            return
        before = self.scene.pieces
        crept = len(before) == len(scene.pieces) and furthest_move(before, scene.pieces) < _CREPT
        self.scene, self.ghost, self._fits_at = scene, None, {}
        if self._ray:
            self.point(self._ray)
        else:
            self.at(self.target if crept else aiming.next_target(scene))

    def refresh(self) -> None:
        """Work out the ghost anew."""
        self.touch = None
        if not self.held.level:
            self._land_tilted()
            return
        if not self.easy:
            self.fits = None
            self._land(self._aimed())
            return
        cell = aiming.easy_cell(self.scene, self.target)
        if cell not in self._fits_at:
            self._fits_at[cell] = Fits(self.scene, self.held, cell)
        self.fits = self._fits_at[cell]
        self._follow(self.fits)

    def _land_tilted(self) -> None:
        self.touch = aiming.first_touch(self.scene, self.held, self.target)
        self.ghost = aiming.rest_of(self.scene, self.touch)
        self.way_in, self.fits = (0.0, 0.0), None
        self.hover = self.touch.moved(dz=self.touch.top - self.touch.bottom + _LEAST_HOVER)

    def _aimed(self) -> Placed:
        """In the judged storeys only the cell matters, and most moves of the pointer stay within one."""
        cell = self.target.cell
        judged = self.scene.board is not None and cell[2] < self.scene.edition.storeys
        question = self.scene, self.held, cell if judged else self.target, self.snap
        if self._answered is None or self._answered[0] != question:
            self._answered = question, aiming.aimed(self.scene, self.held, self.target, self.snap)
        return self._answered[1]

    def _follow(self, fits: Fits) -> None:
        """During a search the last ghost stays, so that it does not blink."""
        self._land(self.ghost if fits.waiting else fits.current)
        if fits.steps and fits.current:
            self.held = fits.current

    def _land(self, ghost: Placed | None) -> None:
        if ghost is None:
            x, y, _ = self.target.point
            self.way_in = (0.0, 0.0)
            self.hover = landing(self.scene, replace(self.hover, position=(x, y, 0.0))).moved(dz=_HOVER)
        elif ghost != self.ghost:
            self.way_in = way_in(self.scene, ghost) or (0.0, 0.0)
            self.hover = hover_over(ghost, self.way_in)
        self.ghost = ghost

    def turn_to(self, held: Placed) -> None:
        """Hold the piece as `held` is turned. Easy mode keeps it level."""
        self.held = held.levelled() if self.easy or held.lie.lean < _LEVEL_DEG else held
        self.ghost = None if self.touch else self.ghost
        self.refresh()

    def turn(self, axis: Floats) -> None:
        """A quarter turn, anticlockwise about an axis of the grid."""
        if self.held.level:
            self.turn_to(aiming.quarter_turned(self.held, axis))
        else:
            self.turn_to(self.held.turned(aiming.about(axis, 90)))

    def cycle(self, by: int = 1) -> None:
        """On to the next orientation, or in easy mode to the next placement that fits."""
        if self.fits is None:
            turns = aiming.orientations(self.held)
            self.turn_to(turns[by % len(turns)].turned(yaw_matrix(self.held.lie.yaw)))
        else:
            self.fits.steps += by
            self.catch_up()
            self._follow(self.fits)

    def step(self, way: Floats) -> None:
        """Move the ghost one step along a level direction of the grid, without the pointer."""
        if self.fits is not None:
            x, y, _ = np.add(self.fits.cell or self.target.cell, way).tolist()
            gaps = [cell for cell in open_cells(self.scene) if cell[:2] == (x, y)]
            self.at(Target.under(gaps[0]) if gaps else top_of(self.scene, x + 0.5, y + 0.5))
        elif self.touch is not None:
            x, y, _ = np.add(self.target.point, way * aiming.FINE_STEP).tolist()
            self.at(top_of(self.scene, x, y))
        elif self.ghost is not None:
            ghost = aiming.stepped(self.scene, self.ghost, way, self.snap)
            self._ray, self.target = None, aiming.target_for(ghost)
            self._land(ghost)

    def search(self) -> None:
        """Let easy mode look for further fits, for a small part of a tick."""
        if self.fits is not None and not self.fits.complete:
            self.fits.search(_FIRST_TRIES if self.fits.waiting else _TRIES)
            self._follow(self.fits)

    def catch_up(self) -> None:
        """Find the fit that easy mode was asked for now, so that no click depends on its timing."""
        if self.fits is not None and self.fits.waiting:
            self.fits.search(math.inf)
            self._follow(self.fits)

    @property
    def release(self) -> Placed | None:
        """Where the hand lets go. It guides a tilted piece to its rest, unless that is a tumble away."""
        if self.fits is not None and self.fits.waiting:
            return None  # the ghost is a stale one
        if self.touch is not None and self.ghost is not None:
            return self.ghost if aiming.can_guide(self.scene, self.touch, self.ghost) else self.touch
        return self.ghost

    def path(self) -> list[Placed]:
        """The poses by which the piece comes down."""
        last = self.touch or self.ghost
        assert last is not None
        beside = [last.moved(*self.way_in)] if any(self.way_in) else []
        return [self.hover, *beside, last]
