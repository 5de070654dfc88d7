"""A beam search for tall stacks, and for the bases that can carry them.

Stacks grow downwards, each by a new link underneath. A joint bears only what is above it, so once it holds it
holds for good, whatever comes below. The last link is the top of a base. The first may carry a
*crown* of pieces in any poses.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix
from sim.puzzle.kernel import Bits, Ints
from sim.search.bases import Base, Foot
from sim.search.joints import (
    CENTRE_X,
    CENTRE_Y,
    CENTRE_Z,
    FAILS,
    HEIGHT,
    JOINT_STRAIN,
    LOAD_COLUMNS,
    MASS,
    OFFSET_X,
    OFFSET_Y,
    STRAIN,
    SWAY,
    Demand,
    Link,
    Links,
    best_offsets,
)
from sim.tower.collision.hand import Hand
from sim.tower.statics.equilibrium import tipping_acceleration

Index = NDArray[np.intp]

BEYOND_ROUNDING = 1 + 1e-6  # a beam is asked for this much more acceleration than exact statics will be
_RESERVES = 3  # stacks with more height than this in reserve compete with one another
_PAIRS = 300  # stacks and links tried together at one height, for each place in the beam
_CHUNK = 2048  # pairs fitted between two checks of the clock
_STRAIN_DIGITS = 7  # of its logarithm; stacks that agree in all of them are turns of one another
_EXACT_HAND = Hand(0, 0)
_NONE = -1  # the parent of a stack's top link
_CENTRE = slice(CENTRE_X, CENTRE_Z + 1)
_ACROSS = slice(CENTRE_X, CENTRE_Y + 1)
_OFFSET = slice(OFFSET_X, OFFSET_Y + 1)


class Effort(NamedTuple):
    width: int  # stacks kept for each height and reserve
    caution: float  # 1 gives every joint the same care; less spends the upper joints' margin on the lower
    step: float  # cubes; offsets are multiples of it
    hand: Hand = _EXACT_HAND
    tilt_weight: float = 1.0  # less than 1 lets the risk of this hand count too


class Crown(NamedTuple):
    """The top of a stack: a level `seat` whose box has its corner at 0, and what it carries, in order."""

    seat: Placed
    carried: tuple[Placed, ...]

    @property
    def pieces(self) -> tuple[Placed, ...]:
        return (self.seat, *self.carried)

    @property
    def level_height(self) -> int:
        """Its height if the carried pieces lay on one another in their tallest level stances."""
        return self.seat.lie.stance.size[2] + sum(max(placed.piece.shape.size) for placed in self.carried)


class Stacks(NamedTuple):
    """Stacks of one height. Each is its lowest link, and the stack `parent` set on that at `offset`."""

    link: Ints
    parent: Index  # among the stacks that are lower by the link's height
    offset: Floats
    mask: Bits  # the pieces in it
    price: NDArray[np.int64]  # the sum of their tallest stances
    joints: Floats  # the strain on its joints
    strain: Floats  # and on its foot as well


class Beam:
    """Stacks that may yet make a tower of height `goal` on one of `bases`, and bear `acceleration`.

    With a `crown` every stack ends in it, and heights count the crown as its `level_height`.
    """

    def __init__(
        self,
        edition: Edition,
        bases: Sequence[Base],
        goal: int,
        acceleration: float,
        effort: Effort,
        tick: Callable[[], None],
        crown: Crown | None = None,
    ) -> None:
        self._goal, self._effort = goal, effort
        self._demand = Demand(
            acceleration, effort.tilt_weight, effort.hand.slip, math.radians(effort.hand.twist)
        )
        self._tick, self._crown = tick, crown
        self._rng = np.random.default_rng(effort.width)
        self._pieces = pieces = list(edition.pieces)
        self._stances = [
            (number, piece, stance)
            for number, piece in enumerate(pieces)
            for stance in piece.shape.orientations
            if tipping_acceleration(stance, edition.bevel) >= acceleration
        ]
        self._bears = np.array(
            [tipping_acceleration(stance, edition.bevel) for _, _, stance in self._stances]
        )
        self._bits = np.array([1 << number for number, _, _ in self._stances], dtype=np.uint64)
        self._prices = np.array([max(stance.size) for _, _, stance in self._stances], dtype=np.int64)
        # Of pieces with one shape a base takes the first, so a stack takes them from the last.
        later = [
            sum(1 << n for n, other in enumerate(pieces) if n > number and stance in other.shape.orientations)
            for number, _, stance in self._stances
        ]
        self._after = np.array(later, dtype=np.uint64)

        self._feet: dict[tuple[Link, int], list[tuple[Base, Foot]]] = defaultdict(list)
        bounds: dict[int, int] = {}
        for base in sorted(bases, key=lambda base: -base.sure):
            tick()
            bounds[base.mask] = max(base.bound, bounds.get(base.mask, 0))
            for foot in base.feet:
                self._feet[foot.link, base.top].append((base, foot))
        self._base_masks = np.array(list(bounds), dtype=np.uint64)
        self._bounds = np.array(list(bounds.values()))
        laid = [Link.of(stance.cells) for _, _, stance in self._stances]
        self._links = Links.of(laid, [link for link, _ in self._feet], edition.bevel)
        self._heights = self._links.bodies[: len(self._stances), HEIGHT].astype(np.int64)
        self._stacks: dict[int, Stacks] = {}
        self._loads: dict[int, Floats] = {}

    def grow(self) -> Iterator[int]:
        """Find the stacks of each height in turn, and yield that height."""
        waiting: dict[int, list[Stacks]] = defaultdict(list)
        if self._crown is None:
            height, new = 0, self._single_links()
        else:
            height = self._crown.level_height
            self._start_with(self._crown)
            yield height
            new = self._with_a_link_more(height)
        while True:
            for gain in np.unique(self._heights[new.link]).tolist():
                waiting[height + gain].append(_take(new, self._heights[new.link] == gain))
            if not waiting:
                return
            height = min(waiting)
            found = Stacks(*(np.concatenate(column) for column in zip(*waiting.pop(height), strict=True)))
            self._stacks[height] = self._best(found, height)
            self._loads[height] = self._loads_of(self._stacks[height], height)
            yield height
            new = self._with_a_link_more(height)

    def _single_links(self) -> Stacks:
        count = len(self._stances)
        return Stacks(
            link=np.arange(count, dtype=np.int32),
            parent=np.full(count, _NONE),
            offset=np.zeros((count, 2)),
            mask=self._bits,
            price=self._prices,
            joints=np.zeros(count),
            strain=self._demand.tilt_weight * (self._demand.acceleration / self._bears) ** 4,
        )

    def _start_with(self, crown: Crown) -> None:
        seat = self._pieces.index(crown.seat.piece), crown.seat.piece, crown.seat.lie.stance
        stack = _take(self._single_links(), np.array([self._stances.index(seat)]))
        mask = sum(1 << self._pieces.index(placed.piece) for placed in crown.pieces)
        price = sum(max(placed.piece.shape.size) for placed in crown.pieces)
        self._stacks[crown.level_height] = stack._replace(
            mask=np.array([mask], dtype=np.uint64), price=np.array([price])
        )
        masses = np.array([[placed.mass] for placed in crown.pieces])
        moments = masses * [placed.position for placed in crown.pieces]
        totals = masses.cumsum(axis=0)
        loads = totals, moments.cumsum(axis=0) / totals, (masses**2).cumsum(axis=0)
        self._loads[crown.level_height] = np.hstack(loads)[None]

    def _reserve(self, masks: Bits, losses: NDArray[np.int64]) -> NDArray[np.int64]:
        """By how much the best base that is left, and all other pieces at their tallest, exceed the goal."""
        unique, back = np.unique(masks, return_inverse=True)
        bound = np.where(unique[:, None] & self._base_masks, -1, self._bounds).max(axis=1, initial=-1)
        return np.asarray(bound[back] - losses - self._goal)

    def _best(self, found: Stacks, height: int) -> Stacks:
        reserve = np.minimum(self._reserve(found.mask, found.price - height), _RESERVES)
        # A stack and its quarter turns have the same strain, and one of them is enough.
        strain = np.round(np.log(found.strain), _STRAIN_DIGITS)
        order = np.lexsort((strain, found.mask))
        fresh = np.diff(strain[order], prepend=np.inf) != 0
        fresh[1:] |= found.mask[order][1:] != found.mask[order][:-1]
        order = order[fresh & (reserve[order] >= 0)]
        # Each further stack of the same pieces must be that much better, which keeps the beam varied.
        rank = _ranks(found.mask[order])
        merit = strain[order] + 0.5 * np.log1p(rank)
        by_merit = np.lexsort((merit, reserve[order]))
        order, rank = order[by_merit], rank[by_merit]
        kept = _ranks(reserve[order]) < self._effort.width
        # An awkward piece may fit only at the top, where it looks bad beside stacks that have put it off.
        # So the best stack of each set of pieces stays too, as far as they have no height in reserve.
        firsts = np.flatnonzero((rank == 0) & (reserve[order] == 0))
        kept[firsts[: self._effort.width]] = True
        return _take(found, order[kept])

    def _loads_of(self, stacks: Stacks, height: int) -> Floats:
        """For each stack and each step of building it, the mass and the centre of what is laid."""
        own = self._links.bodies[stacks.link, :LOAD_COLUMNS]
        gains = self._heights[stacks.link]
        carrying = set(gains[stacks.parent != _NONE].tolist())
        deepest = max((self._loads[height - gain].shape[1] for gain in carrying), default=0)
        loads = np.zeros((len(own), deepest + 1, LOAD_COLUMNS))
        loads[:, 0] = own
        for gain in carrying:
            these = np.flatnonzero(gains == gain)
            above = self._loads[height - gain][stacks.parent[these]]
            above[..., _ACROSS] += stacks.offset[these, None]
            above[..., CENTRE_Z] += gain
            upper, lower = above[..., [MASS]], own[these, None][..., [MASS]]
            centres = (upper * above[..., _CENTRE] + lower * own[these, None, _CENTRE]) / (upper + lower)
            masses = np.where(upper > 0, upper + lower, 0.0)
            sways = above[..., SWAY] + own[these, None, SWAY]
            loads[these, 1 : above.shape[1] + 1] = np.dstack([masses, centres, sways])
        steps = (loads[..., MASS] > 0).any(axis=0).sum()
        return np.ascontiguousarray(loads[:, : max(1, steps)])

    def _fit(self, height: int, stack: Index, lower: Index) -> tuple[Index, Index, Floats]:
        """The pairs of a stack and a link beneath it that hold, and `best_offsets` for them."""
        width, caution, step, *_ = self._effort
        if len(stack) > _PAIRS * width:
            some = np.sort(self._rng.choice(len(stack), _PAIRS * width, replace=False))
            stack, lower = stack[some], lower[some]
        fits = [np.empty((0, 4))]
        for start in range(0, len(stack), _CHUNK):
            self._tick()
            these = stack[start : start + _CHUNK]
            lowers = lower[start : start + _CHUNK].astype(np.int32)
            loads, uppers = self._loads[height][these], self._stacks[height].link[these]
            fits.append(best_offsets(self._links, loads, uppers, lowers, self._demand, caution, step))
        fit = np.concatenate(fits)
        holds = fit[:, STRAIN] < FAILS
        return stack[holds], lower[holds], fit[holds]

    def _with_a_link_more(self, height: int) -> Stacks:
        stacks = self._stacks[height]
        masks = stacks.mask[:, None]
        stack, link = np.nonzero((masks & self._bits == 0) & (masks & self._after == self._after))
        losses = stacks.price[stack] - height + self._prices[link] - self._heights[link]
        hopeful = self._reserve(stacks.mask[stack] | self._bits[link], losses) >= 0
        stack, link, fit = self._fit(height, stack[hopeful], link[hopeful])
        return Stacks(
            link=link.astype(np.int32),
            parent=stack,
            offset=fit[:, _OFFSET],
            mask=stacks.mask[stack] | self._bits[link],
            price=stacks.price[stack] + self._prices[link],
            joints=stacks.joints[stack] + fit[:, JOINT_STRAIN],
            strain=stacks.joints[stack] * self._effort.caution + fit[:, STRAIN],
        )

    @property
    def tower_heights(self) -> list[int]:
        """The heights that a stack and a base add up to, the greatest first."""
        return sorted({height + top for height in self._stacks for _, top in self._feet}, reverse=True)

    def towers(self, total: int) -> Iterator[tuple[Base, list[Placed]]]:
        """Bases with stacks that reach `total`, the least strained first. Exact statics has the last word."""
        feet = list(self._feet.values())
        candidates = []
        for height in self._stacks:
            candidates += self._on_feet(height, total - height)
        for _, number, foot_number, dx, dy, height in sorted(candidates):
            mask = int(self._stacks[height].mask[number])
            free = [(base, foot) for base, foot in feet[foot_number] if not base.mask & mask]
            for base, foot in free[:2]:
                yield base, self._placed(height, number, foot, (dx, dy, base.top))

    def _on_feet(self, height: int, top: int) -> list[tuple[Any, ...]]:
        """The stacks of this height on feet with this top: strain, stack, foot, offset and height."""
        stacks = self._stacks[height]
        numbers, spared = [], []
        for number, ((_, foot_top), bases) in enumerate(self._feet.items()):
            if foot_top == top:
                masks = np.array(list({base.mask for base, _ in bases}), dtype=np.uint64)
                numbers.append(number)
                spared.append((stacks.mask[:, None] & masks == 0).any(axis=1))
        if not numbers:
            return []
        stack, foot = np.nonzero(np.array(spared).T)
        stack, link, fit = self._fit(height, stack, np.array(numbers)[foot] + len(self._stances))
        strain = stacks.joints[stack] * self._effort.caution + fit[:, STRAIN]
        # A foot that fails in exact statics would do so again, so the others come before its second try.
        order = np.lexsort((strain, link))
        rank = np.empty(len(order), dtype=np.int64)
        rank[order] = _ranks(link[order])
        columns = strain * (1 + rank), stack, link - len(self._stances), fit[:, OFFSET_X], fit[:, OFFSET_Y]
        return [(*row, height) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def _placed(self, height: int, number: int, foot: Foot, start: tuple[float, float, int]) -> list[Placed]:
        corner = np.array([foot.corner[0], foot.corner[1], 0.0]) + start
        back = yaw_matrix(-90 * foot.quarters).round()
        pieces = []
        while True:
            stacks = self._stacks[height]
            _, piece, stance = self._stances[stacks.link[number]]
            centres = (np.array(stance.cells) + 0.5 + corner) @ back.T
            pieces.append(Placed.at(piece, (centres - 0.5).round(6).tolist()))
            if stacks.parent[number] == _NONE:
                break
            corner += (*stacks.offset[number], stance.size[2])
            height, number = height - stance.size[2], stacks.parent[number]
        for placed in self._crown.carried if self._crown else ():
            pieces.append(
                Placed.posed(placed.piece, back @ (corner + placed.position), back @ placed.rotation)
            )
        return pieces


def _take(stacks: Stacks, which: Index | NDArray[np.bool_]) -> Stacks:
    return Stacks._make(column[which] for column in stacks)


def _ranks(ordered: NDArray[np.integer]) -> Index:
    """For sorted values: how many equal ones come before each."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
