"""A beam search for tall stacks, and for the bases that can carry them.

Stacks grow downwards, each by a new link underneath. A joint bears only what is above it, so once it holds it
holds for good, whatever comes below. The last link is the top of a base.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.pieces import PieceSet
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix
from sim.puzzle.kernel import Bits, Ints
from sim.search.bases import Base, Foot
from sim.search.joints import FAILS, Link, Links, best_offsets
from sim.tower.statics.equilibrium import alone_bears

Index = NDArray[np.intp]

_RESERVES = 3  # stacks with more height than this in reserve compete with one another
_PAIRS = 300  # stacks and links tried together at one height, for each place in the beam
_CHUNK = 2048


class Effort(NamedTuple):
    width: int  # stacks kept for each height and reserve
    caution: float  # 1 gives every joint the same care; less spends the upper joints' margin on the lower
    step: float  # cubes; offsets are multiples of it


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
    """Stacks from `pieces` that may yet make a tower of height `goal` on one of `bases`."""

    def __init__(
        self,
        pieces: PieceSet,
        bases: Sequence[Base],
        goal: int,
        push: float,
        effort: Effort,
        tick: Callable[[], None],
    ) -> None:
        self._goal, self._push, self._effort, self._tick = goal, push, effort, tick
        self._rng = np.random.default_rng(effort.width)
        self._stances = [
            (number, piece, stance)
            for number, piece in enumerate(pieces)
            for stance in piece.shape.orientations
            if alone_bears(stance) >= push
        ]
        self._bits = np.array([1 << number for number, _, _ in self._stances], dtype=np.uint64)
        self._prices = np.array([max(stance.size) for _, _, stance in self._stances], dtype=np.int64)
        # Of pieces with one shape a base takes the first, so a stack takes them from the last.
        later = [
            sum(1 << n for n, other in enumerate(pieces) if n > number and stance in other.shape.orientations)
            for number, _, stance in self._stances
        ]
        self._after = np.array(later, dtype=np.uint64)

        self._feet: dict[tuple[Link, int], list[tuple[Base, Foot]]] = defaultdict(list)
        promises: dict[int, int] = {}
        for base in sorted(bases, key=lambda base: -base.sure):
            tick()
            promises[base.mask] = max(base.promise, promises.get(base.mask, 0))
            for foot in base.feet:
                self._feet[foot.link, base.top].append((base, foot))
        self._base_masks = np.array(list(promises), dtype=np.uint64)
        self._promises = np.array(list(promises.values()))
        links = [Link.of(stance.cells) for _, _, stance in self._stances] + [link for link, _ in self._feet]
        self._links = Links.of(links)
        self._heights = self._links.bodies[: len(self._stances), 4].astype(np.int64)
        self._stacks: dict[int, Stacks] = {}
        self._loads: dict[int, Floats] = {}

    def grow(self) -> Iterator[int]:
        """Find the stacks of each height in turn, and yield that height."""
        waiting: dict[int, list[Stacks]] = defaultdict(list)
        link = np.arange(len(self._stances), dtype=np.int32)
        bears = np.array([alone_bears(stance) for _, _, stance in self._stances])
        nothing, strain = np.zeros(len(link)), (self._push / bears) ** 4
        new = Stacks(
            link, np.full(len(link), -1), np.zeros((len(link), 2)), self._bits, self._prices, nothing, strain
        )
        height = 0
        while True:
            for gain in np.unique(self._heights[new.link]).tolist():
                waiting[height + gain].append(_take(new, self._heights[new.link] == gain))
            if not waiting:
                return
            height = min(waiting)
            found = Stacks(*(np.concatenate(column) for column in zip(*waiting.pop(height), strict=True)))
            self._stacks[height] = stacks = self._best(found, height)
            self._loads[height] = self._loads_of(stacks, height)
            yield height
            new = self._with_a_link_more(height)

    def _reserve(self, masks: Bits, losses: NDArray[np.int64]) -> NDArray[np.int64]:
        """By how much the best base that is left, and all other pieces at their tallest, exceed the goal."""
        unique, back = np.unique(masks, return_inverse=True)
        promise = np.where(unique[:, None] & self._base_masks, -1, self._promises).max(axis=1, initial=-1)
        return np.asarray(promise[back] - losses - self._goal)

    def _best(self, found: Stacks, height: int) -> Stacks:
        reserve = np.minimum(self._reserve(found.mask, found.price - height), _RESERVES)
        # A stack and its quarter turns have the same strain, and one of them is enough.
        strain = np.round(np.log(found.strain), 7)
        order = np.lexsort((strain, found.mask))
        fresh = np.diff(strain[order], prepend=np.inf) != 0
        fresh[1:] |= found.mask[order][1:] != found.mask[order][:-1]
        order = order[fresh & (reserve[order] >= 0)]
        # Each further stack of the same pieces must be that much better, which keeps the beam varied.
        merit = strain[order] + 0.5 * np.log1p(_ranks(found.mask[order]))
        order = order[np.lexsort((merit, reserve[order]))]
        return _take(found, order[_ranks(reserve[order]) < self._effort.width])

    def _loads_of(self, stacks: Stacks, height: int) -> Floats:
        own = self._links.bodies[stacks.link, :4]
        gains = self._heights[stacks.link]
        deepest = max(
            (self._loads[height - g].shape[1] for g in set(gains.tolist()) if g < height), default=0
        )
        loads = np.zeros((len(own), deepest + 1, 4))
        loads[:, 0] = own
        for gain in set(gains.tolist()) - {height}:
            these = np.flatnonzero(gains == gain)
            above = self._loads[height - gain][stacks.parent[these]]
            above[..., 1:3] += stacks.offset[these, None]
            above[..., 3] += gain
            upper, lower = above[..., :1], own[these, None, :1]
            centres = (upper * above[..., 1:] + lower * own[these, None, 1:]) / (upper + lower)
            loads[these, 1 : above.shape[1] + 1] = np.dstack([(upper + lower) * (upper > 0), centres])
        return np.ascontiguousarray(loads[:, : max(1, (loads[..., 0] > 0).any(axis=0).sum())])

    def _fit(self, height: int, stack: Index, lower: Index) -> tuple[Index, Index, Floats]:
        """The pairs of a stack and a link beneath it that hold, and `best_offsets` for them."""
        if len(stack) > (most := _PAIRS * self._effort.width):
            some = np.sort(self._rng.choice(len(stack), most, replace=False))
            stack, lower = stack[some], lower[some]
        fits, (_, caution, step) = [np.empty((0, 4))], self._effort
        for start in range(0, len(stack), _CHUNK):
            self._tick()
            these, lowers = stack[start : start + _CHUNK], lower[start : start + _CHUNK].astype(np.int32)
            loads, uppers = self._loads[height][these], self._stacks[height].link[these]
            fits.append(best_offsets(self._links, loads, uppers, lowers, self._push, caution, step))
        fit = np.concatenate(fits)
        holds = fit[:, 3] < FAILS
        return stack[holds], lower[holds], fit[holds]

    def _with_a_link_more(self, height: int) -> Stacks:
        stacks = self._stacks[height]
        masks = stacks.mask[:, None]
        stack, link = np.nonzero((masks & self._bits == 0) & (masks & self._after == self._after))
        losses = stacks.price[stack] - height + self._prices[link] - self._heights[link]
        hopeful = self._reserve(stacks.mask[stack] | self._bits[link], losses) >= 0
        stack, link, fit = self._fit(height, stack[hopeful], link[hopeful])
        return Stacks(
            link.astype(np.int32),
            stack,
            fit[:, :2],
            stacks.mask[stack] | self._bits[link],
            stacks.price[stack] + self._prices[link],
            stacks.joints[stack] + fit[:, 2],
            stacks.joints[stack] * self._effort.caution + fit[:, 3],
        )

    @property
    def tower_heights(self) -> list[int]:
        """The heights that a stack and a base add up to, the greatest first."""
        return sorted({height + top for height in self._stacks for _, top in self._feet}, reverse=True)

    def towers(self, total: int) -> Iterator[tuple[Base, list[Placed]]]:
        """Bases with stacks that reach `total`, the least strained first. Exact statics has the last word."""
        feet, found = list(self._feet.values()), []
        for height, stacks in self._stacks.items():
            numbers = np.array([n for n, (_, top) in enumerate(self._feet) if top + height == total])
            if not len(numbers):
                continue
            masks = (np.array(list({base.mask for base, _ in feet[n]}), dtype=np.uint64) for n in numbers)
            stack, foot = np.nonzero(np.array([(stacks.mask[:, None] & m == 0).any(axis=1) for m in masks]).T)
            stack, link, fit = self._fit(height, stack, numbers[foot] + len(self._stances))
            strain = stacks.joints[stack] * self._effort.caution + fit[:, 3]
            # A foot that fails in exact statics would do so again, so the others come before its second try.
            order = np.lexsort((strain, link))
            turn = np.empty(len(order), dtype=np.int64)
            turn[order] = _ranks(link[order])
            columns = strain * (1 + turn), stack, link - len(self._stances), fit[:, 0], fit[:, 1]
            found += [(*row, height) for row in zip(*(column.tolist() for column in columns), strict=True)]
        for _, number, foot_number, dx, dy, height in sorted(found):
            mask = int(self._stacks[height].mask[number])
            for base, place in [pair for pair in feet[foot_number] if not pair[0].mask & mask][:2]:
                yield base, self._placed(height, number, place, (dx, dy, base.top))

    def _placed(self, height: int, number: int, foot: Foot, start: tuple[float, float, int]) -> list[Placed]:
        corner = np.array([foot.corner[0], foot.corner[1], 0.0]) + start
        back, pieces = yaw_matrix(-90 * foot.turns).round(), []
        while height:
            stacks = self._stacks[height]
            _, piece, stance = self._stances[stacks.link[number]]
            centres = (np.array(stance.cells) + 0.5 + corner) @ back.T
            pieces.append(Placed.at(piece, (centres - 0.5).round(6).tolist()))
            corner += (*stacks.offset[number], stance.size[2])
            height, number = height - stance.size[2], stacks.parent[number]
        return pieces


def _take(stacks: Stacks, which: Index | NDArray[np.bool_]) -> Stacks:
    return Stacks._make(column[which] for column in stacks)


def _ranks(ordered: NDArray[np.integer]) -> Index:
    """For sorted values: how many equal ones come before each."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
