"""Crowns that are taller than their pieces could be lying level.

A crown is one level piece, the seat, with a leaning piece on it and perhaps another on top of that.
It does not depend on the board. Its *gain* is its height less that of the same pieces lying level.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

import numpy as np

from sim.parts.editions import Edition
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import ROTATIONS, Floats, Polycube
from sim.parts.rotation import matrix_of, yaw_matrix
from sim.parts.scene import Scene
from sim.search.beam import BEYOND_ROUNDING, Crown
from sim.search.build_order import every_step_bears
from sim.tower.collision.manifold import vertices
from sim.tower.collision.resting import tipped
from sim.tower.collision.sweep import can_reach, landing
from sim.tower.statics.equilibrium import acceleration_of, tipping_acceleration
from sim.tower.tolerances import HEIGHT_DIGITS, SKIN

LEAST_GAIN = 0.01  # cubes; less is within what contacts allow for, and no ruler would show it
_MOST_SEATS = 40  # a large set has hundreds, and the steadiest with the widest tops are enough
_MOST_TOP_CUBES = 6  # of a seat, over and between which a roof is set
EIGHTH_TURN = matrix_of((math.sin(math.pi / 8), 0.0, 0.0, math.cos(math.pi / 8)))  # about x
_FRICTION_TRUSTED = (
    0.8  # share of the friction that a leaning piece may need, so that it is not about to slip
)
_WOBBLE = 1.3  # times the tilt asked for; a piece that is shaken into place then has a little to spare
_SCATTER = 0.25  # cubes about the seat's top at which a new try is let go
_CHANGES = (0.03, 0.1, 0.3)  # cubes and radians by which a good pose is varied
_VARIED_SHARE = 0.6  # of the tries
_POSES_KEPT = 12  # of each piece, to vary
_CROWNS_KEPT = 2  # of each seat and piece
_RIDGE_SHIFTS = (0.0, -0.2, 0.2)  # cubes along a ridge


def gain_of(crown: Crown, empty: Scene) -> float:
    return empty.with_pieces(crown.pieces).top - crown.level_height


def random_rotation(rng: np.random.Generator) -> Floats:
    parts = rng.standard_normal(4)
    x, y, z, w = parts / np.linalg.norm(parts)
    return matrix_of((x, y, z, w))


def small_rotation(rng: np.random.Generator, radians: float) -> Floats:
    parts = np.append(rng.standard_normal(3) * radians / 2, 1.0)
    x, y, z, w = parts / np.linalg.norm(parts)
    return matrix_of((x, y, z, w))


def leaning_rest(scene: Scene, held: Placed, tilt_deg: float, least_top: float) -> Placed | None:
    """Where `held`, brought down from above, rests with friction and tilt to spare, if high enough."""
    touching = landing(scene, held)
    if scene.top_of(touching) < least_top:
        return None
    wobble = _WOBBLE * acceleration_of(tilt_deg)
    return tipped(scene, touching, _FRICTION_TRUSTED * scene.friction, wobble, least_top)


class Crowns:
    """Finds crowns of an edition's pieces whose every step bears `tilt_deg` on the table."""

    def __init__(self, edition: Edition, tilt_deg: float, tick: Callable[[], None]) -> None:
        self._empty = Scene.on(None, edition)
        self._pieces = list(edition.pieces)
        self._tilt_deg, self._tick = tilt_deg, tick
        self._rng = np.random.default_rng(0)
        self._upright = [placed for piece in self._pieces for placed in self._tallest_stances(piece)]
        self._seats = sorted(self._upright, key=lambda seat: -len(_top_cubes(seat)))[:_MOST_SEATS]
        # For each piece, its best poses so far: the gain, and the pose as seen from a top cube of the seat.
        self._good: dict[Piece, list[tuple[float, Placed]]] = defaultdict(list)

    def _tallest_stances(self, piece: Piece) -> list[Placed]:
        """The piece in each of its tallest stances that stands, without their quarter turns."""
        acceleration = acceleration_of(self._tilt_deg) * BEYOND_ROUNDING
        stances: list[Polycube] = []
        about_upright = [rotation for rotation in ROTATIONS if rotation[2, 2] == 1]
        for stance in piece.shape.orientations:
            steady = tipping_acceleration(stance, self._empty.bevel) >= acceleration
            rotated = {Polycube.of((stance.cells @ rotation.T).tolist()) for rotation in about_upright}
            if steady and stance.size[2] == max(stance.size) and rotated.isdisjoint(stances):
                stances.append(stance)
        return [Placed.lying(piece, stance, (0, 0, 0)) for stance in stances]

    def holds(self, crown: Crown) -> bool:
        """Whether a hand can lay it, and each step bears the tilt."""
        self._tick()
        scene = self._empty.with_pieces(crown.pieces)
        if gain_of(crown, self._empty) < LEAST_GAIN or not every_step_bears(scene, self._tilt_deg, first=1):
            return False
        return all(
            can_reach(scene.with_pieces(crown.pieces[:n]), crown.pieces[n])
            for n in range(1, len(crown.pieces))
        )

    def _on_edges(self, piece: Piece) -> list[Placed]:
        """The poses at 45° in which it stands taller than lying level. Its lowest edges run along x."""
        self._tick()
        poses = {}
        for rotation in ROTATIONS:
            pose = landing(self._empty, Placed.posed(piece, (0, 0, 0), EIGHTH_TURN @ rotation))
            half_turned = pose.turned(yaw_matrix(180))
            key = min(sorted(one.centres.round(HEIGHT_DIGITS).tolist()) for one in (pose, half_turned))
            if self._empty.top_of(pose) >= max(piece.shape.size) + LEAST_GAIN:
                poses[str(np.add(key, 0.0))] = pose
        standing = [
            pose for pose in poses.values() if every_step_bears(self._empty.adding(pose), self._tilt_deg)
        ]
        # With its feet about the origin, a roof will have the same room for each on its seat.
        return [pose.moved(dy=-self._middle_at(pose, 0.0)[1]) for pose in standing]

    def _middle_at(self, pose: Placed, height: float) -> Floats:
        """The middle of those vertices of a piece that are at this height."""
        bevel = self._empty.bevel
        points = vertices(pose.solid(bevel), bevel).reshape(-1, 3)
        points = points[np.abs(points[:, 2] - height) < SKIN]
        return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)

    def on_edges(self, can_be_spared: Callable[[Sequence[Piece]], bool]) -> Iterator[Crown]:
        """Crowns with pieces that stand on their edges at 45°, those with the greatest gain first.

        A corner piece stands so as a roof. A bevel leaves every edge a narrow flat, so a piece can also stand
        on one edge alone, and the ridge of a roof can carry a further piece. Only sets of pieces that
        `can_be_spared` are tried.
        """
        roofs = [pose for piece in self._pieces for pose in self._on_edges(piece)]
        plans: list[tuple[Placed, ...]] = [(roof,) for roof in roofs]
        if self._empty.bevel:
            plans += [(roof, rider) for roof in roofs for rider in [*roofs, *self._upright]]

        def gain(plan: tuple[Placed, ...]) -> float:
            gains = (self._empty.top_of(pose) - max(pose.piece.shape.size) for pose in plan)
            return round(sum(gains), HEIGHT_DIGITS)

        for plan in sorted(plans, key=lambda plan: (-gain(plan), len(plan))):
            self._tick()
            pieces = [pose.piece for pose in plan]
            if len(set(pieces)) < len(pieces) or not can_be_spared(pieces):
                continue
            carried = self._assembled(plan)
            for seat in self._seats if carried else ():
                if seat.piece not in pieces and can_be_spared([seat.piece, *pieces]):
                    yield from islice(filter(self.holds, self._seated(seat, carried)), 1)

    def _assembled(self, plan: tuple[Placed, ...]) -> tuple[Placed, ...]:
        """The roof on the table, with its rider on the middle of its ridge; empty if that cannot stand."""
        if len(plan) == 1:
            return plan
        roof, rider = plan
        scene = self._empty.adding(roof)
        x, y, _ = self._middle_at(roof, scene.top)
        for quarter, shift in product(range(4 if rider.level else 1), _RIDGE_SHIFTS):
            landed = landing(scene, rider.turned(yaw_matrix(90 * quarter)).moved_to((x + shift, y, 0.0)))
            on_the_ridge = scene.bottom_of(landed) > scene.top - SKIN
            if on_the_ridge and every_step_bears(scene.adding(landed), self._tilt_deg, first=1):
                return roof, landed
        return ()

    def _seated(self, seat: Placed, carried: tuple[Placed, ...]) -> Iterator[Crown]:
        """Ways to move pieces from the table onto a seat, those nearest to the seat's own centre first."""
        tops = _top_cubes(seat)[:_MOST_TOP_CUBES]
        middles = sorted({tuple((a + b) / 2) for a, b in product(tops, repeat=2)})
        middles.sort(key=lambda middle: math.dist(middle, seat.position))
        for (x, y, _), yaw in product(middles, (0, 90, 45, 135)):
            rotation = yaw_matrix(yaw)
            moved = [
                Placed.posed(one.piece, rotation @ one.position + (x, y, seat.top), rotation @ one.rotation)
                for one in carried
            ]
            yield Crown(seat, tuple(moved))

    def leaning(self, tries: int, least_gain: float) -> list[Crown]:
        """Pieces that are let go over a seat in any orientation, and then lean or hang on it.

        The best poses so far are tried again with small changes, on their own seat and on others. The crowns
        come with the greatest gain first, and have yet to be checked with `holds`.
        """
        rests: dict[tuple[Placed, Piece], list[Crown]] = defaultdict(list)
        scenes = {seat: self._empty.adding(seat) for seat in self._seats}
        for _ in range(tries if self._seats else 0):
            self._tick()
            seat = self._seats[self._rng.integers(len(self._seats))]
            held, anchor = self._next_try(seat)
            if held.piece == seat.piece:
                continue
            level_top = seat.top + max(held.piece.shape.size)
            resting = leaning_rest(scenes[seat], held, self._tilt_deg, level_top + least_gain)
            if resting is None:
                continue
            crown = Crown(seat, (resting,))
            rests[seat, held.piece].append(crown)
            good = self._good[held.piece]
            good.append((gain_of(crown, self._empty), resting.moved(*-anchor)))
            good.sort(key=lambda entry: -entry[0])
            del good[_POSES_KEPT:]

        def best_first(crowns: list[Crown]) -> list[Crown]:
            return sorted(crowns, key=lambda crown: -gain_of(crown, self._empty))

        return best_first([crown for crowns in rests.values() for crown in best_first(crowns)[:_CROWNS_KEPT]])

    def _next_try(self, seat: Placed) -> tuple[Placed, Floats]:
        """A piece held over the seat, and the top cube over which it is held."""
        rng = self._rng
        tops = _top_cubes(seat)
        anchor = tops[rng.integers(len(tops))]
        if self._good and rng.random() < _VARIED_SHARE:
            good = list(self._good.values())[rng.integers(len(self._good))]
            _, pose = good[rng.integers(len(good))]
            change = _CHANGES[rng.integers(len(_CHANGES))]
            quarter = yaw_matrix(90 * int(rng.integers(4)))
            position = anchor + quarter @ pose.position + rng.standard_normal(3) * change
            rotation = small_rotation(rng, change) @ quarter @ pose.rotation
            return Placed.posed(pose.piece, position, rotation), anchor
        piece = self._pieces[rng.integers(len(self._pieces))]
        position = (anchor + tops[rng.integers(len(tops))]) / 2 + rng.standard_normal(3) * _SCATTER
        return Placed.posed(piece, position, random_rotation(rng)), anchor


def _top_cubes(seat: Placed) -> Floats:
    return seat.centres[seat.centres[:, 2] > seat.top - 1]
