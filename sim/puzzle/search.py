"""One run of the exact-cover search, driven from Python in short bursts."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sim.parts.placed import Placed
from sim.puzzle import kernel
from sim.puzzle.kernel import Ints
from sim.puzzle.problem import Problem, packed

_BURST = 4_000_000  # small steps, about 20 ms; Ctrl-C is noticed between bursts
_MOST_LINES = 4096
_PLENTY = 2**30
_STUCK = 20_000_000  # steps without any cover, after which a scout joins the search
_PATIENCE = 400  # strides without a new best, after which the scout starts again


class Search:
    """Covers of `problem` that complete `placed`, use only `allowed` rows and cost at most `budget`.

    A piece costs `prices[kind]`, by default 1, so that a plain budget is a number of pieces.
    With `rng` the order is shuffled.
    """

    def __init__(
        self,
        problem: Problem,
        *,
        placed: Sequence[Placed] = (),
        allowed: NDArray[np.bool_] | None = None,
        budget: int | None = None,
        prices: Sequence[int] | None = None,
        rng: np.random.Generator | None = None,
    ) -> None:
        self.problem = problem
        arrays = problem.arrays
        stock = np.array([len(pieces) for pieces in problem.kinds], dtype=np.int32)
        for piece in {one.piece for one in placed} & problem.kind_of.keys():
            stock[problem.kind_of[piece]] -= 1
        price = np.zeros(len(stock), dtype=np.int32)
        if budget is not None:
            price[:] = 1 if prices is None else prices
        budget = min(budget or 0, int(price @ stock))
        most_fill = arrays.most_fill
        if allowed is not None:
            most_fill = np.where(np.bincount(arrays.kind[allowed], minlength=len(stock)) > 0, most_fill, 0)
        reach = np.zeros(max(budget, 0) + 1, dtype=np.int32)
        for kind in np.repeat(np.arange(len(stock)), stock).tolist():
            rest = len(reach) - price[kind]
            if rest > 0:
                reach[-rest:] = np.maximum(reach[-rest:], reach[:rest] + most_fill[kind])

        depths = int(stock.sum()) + 1
        first_live = packed(np.ones(len(problem), dtype=bool) if allowed is None else allowed)
        live = np.tile(first_live, (depths if len(arrays.agree) else 1, 1))
        grid = np.zeros(problem.size.prod(), dtype=np.uint8)
        if placed:
            grid[problem.index(np.array([cell for one in placed for cell in one.cells]))] = 1
            kernel.strike_blocked(arrays, grid, live[0])
        self.empty = len(arrays.cells) - int(grid[arrays.cells].sum())
        frames = np.zeros((depths, kernel.FRAME_COLUMNS), dtype=np.int32)
        frames[0, kernel.EMPTY] = self.empty
        frames[0, kernel.SLACK] = most_fill @ stock - self.empty
        frames[0, kernel.BUDGET] = budget
        frames[0, kernel.UNTRIED] = -1
        choices = np.empty((depths, np.diff(arrays.first).max()), dtype=np.int32)
        tally = np.zeros(4, dtype=np.int64)
        tally[kernel.DEPTH] = 0 if self.empty else -1
        dice = np.array([0 if rng is None else rng.integers(1, 2**63)], dtype=np.uint64)
        self._start = kernel.State(grid, stock, price, reach, live, frames, choices, tally, dice)
        self._state = kernel.State._make(array.copy() for array in self._start)
        self.stock = stock

    @property
    def over(self) -> bool:
        return bool(self._state.tally[kernel.DEPTH] < 0)

    @property
    def covers(self) -> int:
        """How many the orderly search has met so far, with pieces of one shape not told apart."""
        return int(self._state.tally[kernel.COVERS])

    @property
    def laid(self) -> int:
        return int(self._state.tally[kernel.LAID])

    @property
    def work(self) -> int:
        """Small steps so far, some 200 million to a second. Unlike time, it is the same in every run."""
        return int(self._state.tally[kernel.WORK])

    @property
    def share_done(self) -> float:
        """A guess from 0 to 1, which takes the branches of a fork to be of one size."""
        done, branch = 0.0, 1.0
        for frame in self._state.frames[: max(self._state.tally[kernel.DEPTH], 0)].tolist():
            branch /= frame[kernel.LISTED]
            done += branch * (frame[kernel.LISTED] - frame[kernel.UNTRIED] - 1)
        return 1.0 if self.over else done

    def burst(self, mode: int, lines: int = 1, work: int = _BURST) -> Ints:
        """Up to `lines` more covers, each a line of rows that is padded with -1."""
        found = np.empty((lines, len(self._state.frames)), dtype=np.int32)
        return found[: kernel.advance(self.problem.arrays, self._state, mode, work, found)]

    def batches(self, mode: int = kernel.LIST, lines: int = 1) -> Iterator[Ints]:
        """Bursts until the search is over, small at first. Some are empty, so that the caller can give up."""
        if not self.empty:
            yield np.full((1, 1), -1, dtype=np.int32)
        scouted: set[bytes] = set()
        scout = self._scout()
        while not self.over:
            batch = self.burst(mode, lines)
            if scouted and len(batch):
                batch = batch[[line.tobytes() not in scouted for line in batch]]
            if not self.covers and not self.over and self.work > _STUCK and len(scouted) < _MOST_LINES:
                batch = next(scout)
                batch = batch[[line.tobytes() not in scouted for line in batch]]
                scouted.update(line.tobytes() for line in batch)
            yield batch
            lines = min(2 * lines, _MOST_LINES)

    def _scout(self) -> Iterator[Ints]:
        """Bursts of a shuffled search that takes back several pieces at once when it gets no further.

        With many pieces to choose from, an orderly search can spend years on what comes after a pocket that
        nothing fills. This one misses covers, but it finds some soon.
        """
        rng = np.random.default_rng(int(self._start.dice[0]))
        state = self._afresh(rng)
        best = self.empty  # the fewest empty cells since the last start
        stuck = spent = 0
        found = np.empty((1, len(state.frames)), dtype=np.int32)
        stride = 8 * int(np.diff(self.problem.arrays.first).max()) + 1000  # steps to lay a few pieces
        while True:
            lines = kernel.advance(self.problem.arrays, state, kernel.LIST, stride, found)
            depth = int(state.tally[kernel.DEPTH])
            spent += stride
            if lines or depth < 0 or stuck > _PATIENCE:
                state, best, stuck = self._afresh(rng), self.empty, 0
            elif state.frames[depth, kernel.EMPTY] < best:
                best, stuck = state.frames[depth, kernel.EMPTY], 0
            else:
                stuck += 1
                if stuck % 4 == 0:
                    back = 1 + int(rng.exponential(1 + stuck / 50))
                    state.frames[max(1, depth - back + 1) : depth + 1, kernel.UNTRIED] = 0
            if lines or spent > _BURST // 2:
                self._state.tally[kernel.WORK] += spent
                yield found[:lines].copy()
                spent = 0

    def _afresh(self, rng: np.random.Generator) -> kernel.State:
        state = kernel.State._make(array.copy() for array in self._start)
        state.dice[0] = rng.integers(1, 2**63)
        return state

    def without_foresight(self) -> "Search":
        """Also lay pieces after which the rest are plainly too small, as a guessing player does."""
        self._state.reach[:] = self._state.frames[0, kernel.SLACK] = _PLENTY
        return self
