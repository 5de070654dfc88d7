"""The linear program of balance, kept warm in HiGHS between questions.

Each piece has six rows: its forces and its moments cancel. Each corner of a contact has columns for
rays on the rim of its friction cone. It starts with four, and gains one wherever the duals show that
the round cone would do better, so no answer depends on a pyramid standing in for the cone.

An *acceleration* is level and in g. On a table tilted by an angle it is that angle's tangent.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.support.errors import SolverError
from sim.tower.collision.contacts import TABLE, Contact
from sim.tower.collision.manifold import across
from sim.tower.tolerances import BALANCED, CONE_ERROR, RAY_GAIN, ROUNDING, SLIDING_SHARE, STILL_SHARE

_MOST_ROUNDS = 200
_ROUNDS_BUDGET = 600  # rounds of new rays times pieces, for one direction
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]
_ACCELERATION = np.arange(2, dtype=np.int32)  # its columns, for x and y
_NEAR_SLIDING = 0.7  # of the friction; from there on, rays against the acceleration save rounds
_NO_OPTIMUM = (highspy.HighsModelStatus.kInfeasible, highspy.HighsModelStatus.kUnboundedOrInfeasible)


class Load(NamedTuple):
    mass: float
    centre: Point


def _run_as_a_guest(highs: Any) -> None:
    """Solve without disturbing other users of HiGHS in this process.

    HiGHS keeps one scheduler, started by the first solve, and refuses any solve that asks for another
    number of threads. So use the scheduler that is there, or else start one without threads and stop it.
    """
    highs.setOptionValue("threads", 1)
    if highs.run() == highspy.HighsStatus.kError:
        highs.setOptionValue("threads", 0)
        highs.run()
    else:
        highspy.Highs.resetGlobalScheduler(False)


class LinearProgram:
    """The pieces in `loads`, held by `contacts`. Those in `rough` have a friction of their own."""

    def __init__(
        self,
        loads: Mapping[int, Load],
        contacts: Sequence[Contact],
        friction: float,
        rough: Mapping[Contact, float] | None = None,
    ) -> None:
        self.loads, self.pieces, self.contacts, self._friction = loads, list(loads), contacts, friction
        own = rough or {}
        frictions = [own.get(contact, friction) if contact.rubs else 0.0 for contact in contacts]
        count = len(loads)
        slot = {piece: n for n, piece in enumerate(loads)} | {TABLE: count}
        masses = np.array([load.mass for load in loads.values()])
        self._unit = float(masses.mean())
        # Rows are in units of each piece's own weight, so that tolerances are as strict for a light one.
        self._scale = np.append(self._unit / masses, 0.0)
        self._centres = np.array([*(load.centre for load in loads.values()), (0.0, 0.0, 0.0)])

        self._contact = np.repeat(np.arange(len(contacts)), [len(contact.points) for contact in contacts])
        self._ends = np.array([(slot[c.upper], slot[c.lower]) for c in contacts])[self._contact]
        self._normals = np.array([contact.normal for contact in contacts])[self._contact]
        self._arms = np.array([p for c in contacts for p in c.points])[:, None] - self._centres[self._ends]
        self._frictions = np.array(frictions)[self._contact]
        self._open = np.ones(len(self._contact), dtype=bool)

        self._highs: Any = highspy.Highs()
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("presolve", "off")
        self._highs.setOptionValue("simplex_strategy", 0)  # primal or dual, whichever the warm basis suits
        self._rows = np.arange(6 * count, dtype=np.int32)
        self._weights = (self._rows % 6 == 2).astype(float)
        self._help = np.arange(2, 2 + 12 * count, dtype=np.int32)
        self._first_ray = 2 + 12 * count
        self._ray_corners = np.empty(0, dtype=np.intp)
        self._rays = np.empty((0, 3))
        self._tilting = self._lined = self._near_sliding = False
        self._start()

    def _start(self) -> None:
        count, none = len(self.pieces), np.empty(0, dtype=np.int32)
        sides = np.append(self._weights, 0.0)  # the last row can hold the acceleration to a line
        self._highs.addRows(len(sides), sides, sides, 0, none, none, np.empty(0))
        # The acceleration's two columns, then a helping hand for each row in either sign.
        rows = np.concatenate([self._rows[0::6], self._rows[1::6], self._rows, self._rows])
        starts = np.concatenate([[0, count], 2 * count + np.arange(12 * count)])
        costs = np.repeat([0.0, 1.0], [2, 12 * count])
        values = np.repeat([1.0, -1.0], [8 * count, 6 * count])
        self._add_columns(costs, np.where(costs > 0, np.inf, 0.0), starts, rows, values)
        first, second = across(self._normals)
        rubbing = np.flatnonzero(self._frictions)
        corners = np.concatenate([np.arange(len(first)), rubbing, rubbing, rubbing])
        self._add_rays(corners, np.concatenate([first, second[rubbing], -first[rubbing], -second[rubbing]]))
        self._first_added = len(self._rays)

    def _add_columns(self, costs: Floats, uppers: Floats, starts: Any, rows: Any, values: Floats) -> None:
        indices = starts.astype(np.int32), rows.astype(np.int32)
        self._highs.addCols(len(costs), costs, np.zeros(len(costs)), uppers, len(values), *indices, values)

    def _entries(self, corners: NDArray[np.intp], forces: Floats) -> tuple[NDArray[np.intp], Floats]:
        """Row numbers and values, 12 for each force: what it does to the upper piece and to the lower."""
        ends, arms = self._ends[corners], self._arms[corners]
        force = forces[:, None] * (self._scale[ends] * (1, -1))[..., None]
        moment = arms[..., _NEXT] * force[..., _LAST] - arms[..., _LAST] * force[..., _NEXT]
        rows = 6 * ends[..., None] + np.arange(6)
        return rows.reshape(-1, 12), np.concatenate([force, moment], axis=2).reshape(-1, 12)

    def _add_rays(self, corners: NDArray[np.intp], rims: Floats) -> None:
        rays = self._normals[corners] + self._frictions[corners, None] * rims
        rows, values = self._entries(corners, rays)
        kept = np.abs(values) > ROUNDING
        sizes = kept.sum(axis=1)
        uppers = np.full(len(rays), np.inf)
        self._add_columns(np.zeros(len(rays)), uppers, np.cumsum(sizes) - sizes, rows[kept], values[kept])
        self._ray_corners = np.concatenate([self._ray_corners, corners])
        self._rays = np.concatenate([self._rays, rays])

    def _drop_idle_rays(self) -> None:
        """Rays that suited other directions only slow the next solve."""
        if len(self._rays) > 2 * self._first_added + 200:
            basic = [
                status == highspy.HighsBasisStatus.kBasic for status in self._highs.getBasis().col_status
            ]
            kept = np.array(basic[self._first_ray :]) | (np.arange(len(self._rays)) < self._first_added)
            gone = (self._first_ray + np.flatnonzero(~kept)).astype(np.int32)
            self._highs.deleteCols(len(gone), gone)
            self._ray_corners, self._rays = self._ray_corners[kept], self._rays[kept]

    def _run(self) -> bool:
        for _ in range(2):
            _run_as_a_guest(self._highs)
            status = self._highs.getModelStatus()
            if status == highspy.HighsModelStatus.kOptimal:
                return True
            if self._tilting and status in _NO_OPTIMUM:
                return False
            self._highs.clearSolver()  # a stale basis is the usual cause
        raise SolverError(
            f"the balance solver failed ({self._highs.modelStatusToString(status)}), so there is no verdict. "
            "Try less extreme densities or friction, or `ubongo settle`."
        )

    def _solve(self, low_enough: float) -> float | None:
        """The least cost with round cones, or the first that is `low_enough`; None if nothing is feasible."""
        for rounds in range(_MOST_ROUNDS):
            if not self._run():
                return None
            cost = float(self._highs.getObjectiveValue())
            solution = self._highs.getSolution()
            self._values = np.array(solution.col_value)
            self._duals = np.array(solution.row_dual[:-1])
            if cost <= low_enough or not self._friction or not self._duals.any():
                return cost
            closing = self._closing()
            inward = (closing * self._normals).sum(axis=1)
            slip = closing - inward[:, None] * self._normals
            speed = np.linalg.norm(slip, axis=1)
            gain = np.where(self._open & (speed > ROUNDING), inward + self._frictions * speed, 0.0)
            better = np.flatnonzero(gain > RAY_GAIN)
            # About the most that more rays could still take off the cost.
            room = gain[better] @ (self._corner_loads()[better] + 0.25)
            if not len(better) or room < (CONE_ERROR if self._tilting else cost / 4):
                return cost
            if self._tilting and rounds > max(2, _ROUNDS_BUDGET / len(self.pieces)):
                return cost  # a huge pile gets one that it surely bears, if not quite the greatest
            self._add_rays(better, slip[better] / speed[better, None])
        raise SolverError("the balance solver did not converge, so there is no verdict. Try `ubongo settle`.")

    def _corner_loads(self) -> Floats:
        return np.bincount(self._ray_corners, self._values[self._first_ray :], len(self._open)).astype(float)

    def _twists(self) -> Floats:
        """The duals are a way to collapse: each piece's velocity and spin, then the table's."""
        return np.asarray(-np.append(self._duals, np.zeros(6)).reshape(-1, 6) * self._scale[:, None])

    def _closing(self) -> Floats:
        """At each corner, the lower piece's velocity less the upper's."""
        twists, arms = self._twists()[self._ends], self._arms
        spin = twists[..., 3:]
        velocity = twists[..., :3] + spin[..., _NEXT] * arms[..., _LAST] - spin[..., _LAST] * arms[..., _NEXT]
        return np.asarray(velocity[:, 1] - velocity[:, 0])

    def _ask(self, *, tilting: bool, toward: tuple[float, float], most: float, line: bool = False) -> None:
        highs, count = self._highs, len(self._help)
        if tilting != self._tilting:
            highs.changeColsBounds(
                count, self._help, np.zeros(count), np.full(count, 0 if tilting else np.inf)
            )
            highs.changeColsCost(count, self._help, np.full(count, 0.0 if tilting else 1.0))
        self._tilting = tilting
        highs.changeColsCost(2, _ACCELERATION, -np.array(toward))
        highs.changeColsBounds(2, _ACCELERATION, np.full(2, -most), np.full(2, most))
        if line or self._lined:
            x, y = toward if line else (0.0, 0.0)
            highs.changeCoeff(len(self._rows), 0, -y)
            highs.changeCoeff(len(self._rows), 1, x)
        self._lined = line

    def balances(self) -> bool:
        """Whether the pieces need no helping hand on a level table."""
        self._ask(tilting=False, toward=(0.0, 0.0), most=0.0)
        return (self._solve(BALANCED) or 0.0) <= BALANCED

    def furthest(self, toward: tuple[float, float], enough: float, line: bool = False) -> tuple[float, float]:
        """The bearable acceleration that goes furthest along a unit vector, or any that goes `enough`.

        With `line` the acceleration is parallel to that vector. Ask `balances` first.
        """
        self._drop_idle_rays()
        if self._near_sliding:
            # When all slides at once, every corner needs the ray against the acceleration.
            level = np.flatnonzero(self._normals[:, 2] == 1)
            self._add_rays(level, np.tile([-toward[0], -toward[1], 0.0], (len(level), 1)))
        for _ in range(2):
            self._ask(tilting=True, toward=toward, most=enough * 1.001 + 2 * CONE_ERROR, line=line)
            cost = self._solve(CONE_ERROR - enough)
            if cost is not None:
                self._near_sliding = -cost > _NEAR_SLIDING * self._friction
                return float(self._values[0]), float(self._values[1])
            self.balances()  # it may have dropped a ray that it needs
        return 0.0, 0.0  # it balances only within rounding

    def bears_plumb(self, x: float, y: float) -> bool:
        """Whether forces along the tilted gravity bear an acceleration of at most the friction.

        That is enough, though not needed. Sheared upright, it is a far smaller program without friction.
        """

        def sheared(point: Point) -> Point:
            return point[0] + x * point[2], point[1] + y * point[2], point[2]

        loads = {piece: Load(mass, sheared(centre)) for piece, (mass, centre) in self.loads.items()}
        contacts = [contact._replace(points=tuple(map(sheared, contact.points))) for contact in self.contacts]
        return all(contact.level for contact in contacts) and LinearProgram(loads, contacts, 0.0).balances()

    def keeping(self, present: set[int]) -> "LinearProgram":
        """From now on, judge as if only these pieces were on the table."""
        here = np.array([*(piece in present for piece in self.pieces), True])
        self._open = here[self._ends].all(axis=1)
        count = len(self._rays)
        columns = self._first_ray + np.arange(count, dtype=np.int32)
        uppers = np.where(self._open[self._ray_corners], np.inf, 0.0)
        self._highs.changeColsBounds(count, columns, np.zeros(count), uppers)
        weights = np.where(np.repeat(here[:-1], 6) & (self._rows % 6 == 2), 1.0, 0.0)
        for row in np.flatnonzero(weights != self._weights).tolist():
            self._highs.changeRowBounds(row, weights[row], weights[row])
        self._weights = weights
        return self

    def moving(self) -> set[int]:
        """The pieces that move in the collapse which limited the last answer."""
        twists = np.abs(self._twists()[:-1])
        if not self._friction and not self._tilting:
            twists = twists[:, 2:5]  # without friction a level glide costs nothing, and means nothing
        speeds = twists.max(axis=1)
        return {
            piece
            for piece, speed in zip(self.pieces, speeds, strict=True)
            if speed > STILL_SHARE * speeds.max()
        }

    def hinge(self) -> tuple[Contact, bool]:
        """The most loaded contact that gives way in that collapse, and whether it slides."""
        speeds = np.linalg.norm(self._closing(), axis=1)
        loads = self._corner_loads()
        gives = np.bincount(self._contact, speeds) > STILL_SHARE * speeds.max()
        number = int(np.where(gives, np.bincount(self._contact, loads), -1.0).argmax())
        here = self._contact == number
        slides = (speeds * loads)[here].sum() > SLIDING_SHARE * speeds[here].max() * loads[here].sum()
        return self.contacts[number], bool(slides)

    def even_forces(self) -> Floats:
        """The force of each contact on its upper piece, in units of mass times g.

        Where statics alone leaves the shares open, these are the least in the sum of squares, as
        equally stiff corners would take them. Call `balances` first.
        """
        from sim.tower.statics.load_sharing import least_squares

        rows, values = self._entries(self._ray_corners, self._rays)
        amounts = least_squares(rows, values, self._weights)
        forces = np.zeros((len(self.contacts), 3))
        np.add.at(forces, self._contact[self._ray_corners], amounts[:, None] * self._rays * self._unit)
        return forces
