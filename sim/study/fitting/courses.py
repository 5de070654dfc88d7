"""Simulated rounds on a person's own terms, kept step by step.

A builder with a lower goal, or a slower one, plays the same round and only stops sooner. So the course
of one round tells how it would have ended for every goal and every pace, which makes a fit cheap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import numpy as np

from sim.bots.builders import Builder
from sim.bots.building import build
from sim.game.grading import deck_of, is_playable, worked_out
from sim.parts.polycube import Floats
from sim.study.campaigns.workers import Pool
from sim.study.fitting.observations import Observation, Terms
from sim.study.runs.dealing import DealtBoard, Task
from sim.support.errors import InputError
from sim.support.progress import Progress
from sim.tower.verdict.judge import judge

_ROUNDS_IN_A_MESSAGE = 10


class Course(NamedTuple):
    """The start of a round and each of its steps. `at` is in hourglasses."""

    at: Floats
    height: Floats
    base_ok: Floats
    collapsed: Floats  # whether anything has fallen so far
    stops: Floats  # the height that the builder sees there, or -1 in the middle of a base or of clearing up


class Outcomes(NamedTuple):
    """How some rounds ended. The rounds are along the last axis, and NaN is "not noted"."""

    height: Floats
    base_ok: Floats
    collapsed: Floats

    @staticmethod
    def observed(rounds: Sequence[Observation]) -> "Outcomes":
        noted = np.array([(one.height, one.base_ok, one.collapsed) for one in rounds], dtype=float)
        return Outcomes(*noted.reshape(-1, 3).T)


def course_of(task: Task) -> Course:
    luck = task.seed, task.deal
    steps = build(task.builder, task.card.puzzle(task.box), task.scene, luck, task.hourglass).moves
    rows = [(0.0, 0.0, False, False, -1.0)]
    base_ok = collapsed = False
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        is_laying_a_base = following is not None and following.kind == "base"
        if is_laying_a_base:
            base_ok = False
        elif (
            step.kind != "stack" or step.fell or following is None
        ):  # a piece on top leaves the base as it is
            base_ok = bool(judge(step.rested).base_ok)
        collapsed = collapsed or step.fell
        seen = -1.0 if step.fell or is_laying_a_base else step.height
        rows.append((step.at / task.hourglass, step.height, base_ok, collapsed, seen))
    return Course(*np.array(rows, dtype=float).T)


def ended(courses: Sequence[Course], goals: Floats, shares_of_sand: Floats) -> Outcomes:
    """The outcomes `[goal, share, round]`, had each round stopped at that goal or after that share."""
    outcomes = np.zeros((3, len(goals), len(shares_of_sand), len(courses)))
    for number, course in enumerate(courses):
        in_time = np.searchsorted(course.at, shares_of_sand, side="right") - 1
        at_goal = np.searchsorted(np.maximum.accumulate(course.stops), goals)
        last = np.minimum(at_goal[:, None], in_time[None, :])
        outcomes[..., number] = course.height[last], course.base_ok[last], course.collapsed[last]
    return Outcomes(*outcomes)


@dataclass
class Simulator:
    """Plays builders on the terms of one person's rounds, in turn. Every round gets fresh luck."""

    pool: Pool
    seed: int
    progress: Progress | None
    planned: int  # rounds in all, for the progress
    played: int = 0

    def __post_init__(self) -> None:
        self._piles: dict[tuple[object, ...], list[DealtBoard]] = {}

    def courses(self, builder: Builder, terms: Sequence[Terms], rounds: int) -> list[Course]:
        rng = np.random.default_rng([self.seed, self.played])
        tasks = []
        for number, place in enumerate(np.resize(rng.permutation(len(terms)), rounds), self.played):
            one = terms[int(place)]
            pile = self._pile(one)
            task = Task(
                round=number,
                deal=number,
                seed=self.seed,
                card=pile[rng.integers(len(pile))],
                player=builder,
                hand_error=None,
                friction=one.friction,
                hourglass=one.hourglass,
                engine="auto",
                box=msgspec.structs.replace(one.box, puzzle_rows=()) if one.box.puzzle_rows else one.box,
            )
            tasks.append(task)
        courses = []
        for course in self.pool.results(course_of, tasks, _ROUNDS_IN_A_MESSAGE):
            courses.append(course)
            self.played += 1
            if self.progress is not None:
                self.progress(min(self.played, self.planned), self.planned)
        return courses

    def outcomes(self, builder: Builder, terms: Sequence[Terms], rounds: int) -> Outcomes:
        """Of whole rounds, just as this builder plays them."""
        whole = ended(self.courses(builder, terms, rounds), np.array([np.inf]), np.ones(1))
        return Outcomes(*(values[0, 0] for values in whole))

    def _pile(self, terms: Terms) -> list[DealtBoard]:
        key = terms.box, terms.edition, terms.level, terms.puzzle
        if key not in self._piles:
            self._piles[key] = _boards(terms)
        return self._piles[key]


def _boards(terms: Terms) -> list[DealtBoard]:
    if terms.puzzle is not None:
        puzzle = worked_out(terms.puzzle, terms.box.edition(terms.edition))
        if not is_playable(puzzle):
            raise InputError(f"the board {puzzle.label[:60]} has no {terms.edition} base. Check its drawing.")
        return [DealtBoard.of(puzzle)]
    puzzles = deck_of(terms.box, terms.edition, terms.level)
    if not puzzles and terms.box.puzzles:
        return _boards(replace(terms, box=msgspec.structs.replace(terms.box, puzzle_rows=())))
    if not puzzles:
        raise InputError("these pieces can fill none of our boards of that level. Put your own in the box.")
    return [DealtBoard.of(puzzle) for puzzle in puzzles]
