"""Fitting a builder to each person, and checking it on rounds that the fit has not seen."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sim.bots.builders import BUILDERS
from sim.bots.specs import find_builder
from sim.game.box import Box
from sim.game.puzzles import level_of
from sim.game.setup import LONGEST_SECONDS, USUAL_HOURGLASS
from sim.parts.polycube import Floats
from sim.study import intervals
from sim.study.campaigns.campaign import MOST_SEED
from sim.study.campaigns.workers import Backend
from sim.study.fitting.courses import Outcomes, Simulator, ended
from sim.study.fitting.matching import NO_GOAL, PACES, Candidate, Evidence, Misfits, first_slips, goals_up_to
from sim.study.fitting.observations import Observation, Terms, read_observations, towers_edition
from sim.study.intervals import Estimate
from sim.study.runs.summary import whole_cubes
from sim.study.tally import Tally, difference
from sim.support import arguments
from sim.support.errors import InputError
from sim.support.files import FileName
from sim.support.numbers import checked_seed, require_between
from sim.support.progress import Progress
from sim.support.shown import Shown

FEWEST_ROUNDS = 12  # with fewer, no parameter is fitted
FEWEST_TO_CHECK = 24  # with fewer, none can be held out
ENOUGH_ROUNDS = 60  # with fewer, a mean height is unsure by a cube or so
MOST_PLAYERS = 50
_HELD_OUT = 4  # one round in so many

# Simulated rounds. A first look at every builder, closer looks at the likeliest, and two real runs.
_FIRST_LOOK = 30
_CLOSER_LOOK = 180
_CLOSER_LOOKS = 4
_SECOND_THOUGHTS = 2  # more closer looks, if the builder that was found does not match
_CHECK = 120
_LAST_RUN = 300
_ROUNDS_FOR_A_PLAYER = len(BUILDERS) * 3 * _FIRST_LOOK + _CLOSER_LOOKS * _CLOSER_LOOK + _CHECK + _LAST_RUN


@dataclass(frozen=True)
class Parameter:
    """Values from `low` to `high` fit about as well. It is `fitted` if it differs from the shipped builder's.

    If the rounds cannot tell it at all, `low` and `high` are None.
    """

    name: str
    value: float
    low: float | None
    high: float | None
    fitted: bool

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.name]

    @property
    def value_text(self) -> str:
        return _told(self.name, self.value)

    @property
    def range_text(self) -> str:
        if self.low is None or self.high is None:
            return "cannot be told"
        if self.low == self.high:
            return f"only {_told(self.name, self.low)}"
        if self.high >= NO_GOAL:
            return f"{self.low:g} or more"
        return f"{_told(self.name, self.low)} to {_told(self.name, self.high)}"


_MEANINGS = {
    "slip": "error of the hand, in cubes",
    "goal": "height at which it stops",
    "pace": "time taken, against the shipped builder's",
    "wrong_base": "unnoticed mistakes in the base",
}


def _told(name: str, value: float) -> str:
    if name == "wrong_base":
        return f"{value:.0%}" if value >= 0.01 or value == 0 else f"{value:.1%}"
    if name == "pace":
        return f"{value:g}×"
    return "none" if value >= NO_GOAL else f"{value:g}"


@dataclass(frozen=True)
class Figures:
    """Of some rounds, observed or simulated. `heights` counts them by whole cubes."""

    rounds: int
    mean_height: Estimate
    collapse_rate: Estimate
    base_ok_rate: Estimate
    heights: Counter[int]


@dataclass(frozen=True)
class HeldOut:
    """Rounds that a second fit did not see, beside that fit's own. The gaps are observed minus simulated."""

    observed: Figures
    simulated: Figures
    height_gap: Estimate
    collapse_gap: Estimate
    agrees: bool


@dataclass(frozen=True)
class Fit(Shown):
    """The builder that plays most like one player, and how well the rounds pin it down.

    `builder` is a text for `--builder`, `--players` and `sim.stats`. `kind` is the one that it changes.
    """

    player: str
    builder: str
    kind: str
    parameters: tuple[Parameter, ...]
    observed: Figures
    fitted: Figures
    held_out: HeldOut | None
    matches: bool  # whether chance explains what differs between `observed` and `fitted`

    @property
    def rounds(self) -> int:
        return self.observed.rounds

    @property
    def too_few_rounds(self) -> bool:
        return self.rounds < FEWEST_ROUNDS

    @property
    def notes(self) -> list[str]:
        """How far to trust it, in a few sentences."""
        notes = []
        if self.too_few_rounds:
            notes.append(
                f"These are too few rounds to fit anything, so this is only the nearest shipped builder. "
                f"A fit needs {FEWEST_ROUNDS}, and a good one about {ENOUGH_ROUNDS}."
            )
        elif self.rounds < ENOUGH_ROUNDS:
            notes.append(f"With so few rounds the fit is rough. About {ENOUGH_ROUNDS} give a good one.")
        if not self.matches:
            notes.append("Even the best builder differs from these rounds by more than chance explains.")
        if self.held_out is None and not self.too_few_rounds:
            notes.append(f"It is not checked, because rounds are held out only from {FEWEST_TO_CHECK} on.")
        if self.held_out is not None:
            verdict = "which chance can explain" if self.held_out.agrees else "more than chance explains"
            falls = self.held_out.collapse_gap
            gaps = f"{self.held_out.height_gap.text('+.1f')} cubes in height"
            if falls.value is not None:
                gaps += f" and {falls.text('+.0%').replace('%', '')} points in the rate of falls"
            notes.append(
                f"As a check, it was fitted again without {self.held_out.observed.rounds} of the rounds. "
                f"Those differ from that fit by {gaps}, {verdict}."
            )
        if not self.observed.collapse_rate.samples:
            notes.append("Falls were not noted, so the builder's rate of falls rests on the heights alone.")
        return notes


class Fits(Shown, tuple[Fit, ...]):
    """The fit of each player, in the order in which the files name them."""


def fit(
    files: FileName | Iterable[FileName],
    *,
    box: Box | FileName | None = None,
    edition: str = "junior",
    level: int | None = None,
    hourglass: float = USUAL_HOURGLASS,
    seed: int = 0,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Fits:
    """For each player in some sheets of rounds or saved games, the builder that plays most like them.

    `edition`, `level` and `hourglass` (seconds) hold for the rounds whose sheet does not say.
    """
    players = observations_in(files, Box.of(box), edition, level, hourglass)
    return Fits(fit_all(players, seed, Backend(workers, scheduler), lambda title: progress))


def observations_in(
    files: object, box: Box, edition: str, level: int | str | None, hourglass: float
) -> dict[str, list[Observation]]:
    paths = list(dict.fromkeys(map(Path, arguments.several("files", files))))
    if not paths:
        raise InputError("there is nothing to fit. Name a sheet of rounds or a saved game.")
    require_between("the hourglass in seconds", hourglass, 1, LONGEST_SECONDS)
    edition = towers_edition(edition)
    usual = Terms(box, edition, None if level is None else level_of(edition, level), hourglass, box.friction)
    players = read_observations(paths, usual)
    if len(players) > MOST_PLAYERS:
        raise InputError(
            f"a fit takes at most {MOST_PLAYERS} players, not {len(players)}. Check the column of names."
        )
    return players


def fit_all(
    players: dict[str, list[Observation]],
    seed: int,
    backend: Backend,
    stages: Callable[[str], Progress | None],
) -> Iterable[Fit]:
    seed = checked_seed(seed, MOST_SEED)
    with backend.started() as pool:
        for name, rounds in players.items():
            simulator = Simulator(pool, seed, stages(f"Fitting {name}"), _ROUNDS_FOR_A_PLAYER)
            yield _Fitter(rounds, simulator).fit(name)


class _Fitter:
    def __init__(self, rounds: Sequence[Observation], simulator: Simulator) -> None:
        self._rounds = rounds
        self._simulator = simulator
        self._terms = [one.terms for one in rounds]
        pieces = rounds[0].terms.box.edition().pieces
        self._tallest = float(sum(max(piece.shape.size) for piece in pieces))
        self._evidence = Evidence(goals_up_to(self._tallest))

    def fit(self, name: str) -> Fit:
        observed = Outcomes.observed(self._rounds)
        for kind in BUILDERS:
            for slip in first_slips(kind):
                self._look(kind, slip, _FIRST_LOOK)
        if len(self._rounds) < FEWEST_ROUNDS:
            nearest = min(self._evidence.misfits(observed), key=lambda one: one.as_shipped)
            return self._tried(name, Candidate.shipped(nearest.kind), (), None)
        held_out = None
        looks = _CLOSER_LOOKS
        if len(self._rounds) >= FEWEST_TO_CHECK:
            held_out = self._check(looks - 1)
            looks = 1
        misfits = self._closer(observed, looks)
        first = self._tried(name, misfits.best, _parameters(misfits, observed), held_out)
        if first.matches:
            return first
        # It may have looked best only because it was hardly simulated. A closer look at it tells.
        misfits = self._closer(observed, _SECOND_THOUGHTS)
        if misfits.best.spec(name) == first.builder:
            return first
        return self._tried(name, misfits.best, _parameters(misfits, observed), held_out)

    def _tried(
        self, name: str, best: Candidate, parameters: tuple[Parameter, ...], held_out: HeldOut | None
    ) -> Fit:
        builder = best.spec(name)
        fitted = self._simulator.outcomes(find_builder(builder), self._terms, _LAST_RUN)
        both = self._compared(Outcomes.observed(self._rounds), fitted)
        return Fit(name, builder, best.kind, parameters, both.observed, both.simulated, held_out, both.agrees)

    def _look(self, kind: str, slip: float, rounds: int) -> None:
        """Without a goal and at its own pace, from which every goal and every slower pace follow."""
        builder = find_builder(Candidate.shipped(kind)._replace(slip=slip, goal=NO_GOAL).spec())
        courses = self._simulator.courses(builder, self._terms, rounds)
        self._evidence.add(kind, slip, ended(courses, self._evidence.goals, 1 / PACES))

    def _closer(self, observed: Outcomes, looks: int) -> Misfits:
        for _ in range(looks):
            likeliest = self._evidence.misfits(observed)[0].best
            self._look(likeliest.kind, likeliest.slip, _CLOSER_LOOK)
        return self._evidence.misfits(observed)[0]

    def _check(self, looks: int) -> HeldOut:
        """Fit to most of the rounds, before anything has seen the rest."""
        order = np.random.default_rng(self._simulator.seed).permutation(len(self._rounds))
        shuffled = [self._rounds[place] for place in order]
        unseen, seen = shuffled[: len(order) // _HELD_OUT], shuffled[len(order) // _HELD_OUT :]
        builder = find_builder(self._closer(Outcomes.observed(seen), looks).best.spec())
        simulated = self._simulator.outcomes(builder, [one.terms for one in unseen], _CHECK)
        return self._compared(Outcomes.observed(unseen), simulated)

    def _compared(self, observed: Outcomes, simulated: Outcomes) -> HeldOut:
        # People often note no height, or 0, for a wrong base. The builder's rounds are then noted alike.
        wrong = observed.height[observed.base_ok == 0]
        for noted in (np.nan, 0.0):
            if len(wrong) and np.array_equal(wrong, np.full_like(wrong, noted), equal_nan=True):
                simulated = simulated._replace(height=np.where(simulated.base_ok, simulated.height, noted))
        heights = [_tally(one.height, self._tallest) for one in (simulated, observed)]
        falls = [_tally(one.collapsed) for one in (simulated, observed)]
        strict = intervals.among(2)
        differs = any(difference(pair[0], pair[1], strict).excludes_zero for pair in (heights, falls))
        gaps = difference(heights[0], heights[1]), difference(falls[0], falls[1])
        return HeldOut(self._figures(observed), self._figures(simulated), *gaps, agrees=not differs)

    def _figures(self, outcomes: Outcomes) -> Figures:
        return Figures(
            rounds=len(outcomes.height),
            mean_height=_tally(outcomes.height, self._tallest).mean,
            collapse_rate=_tally(outcomes.collapsed).rate,
            base_ok_rate=_tally(outcomes.base_ok).rate,
            heights=Counter(map(whole_cubes, outcomes.height[np.isfinite(outcomes.height)].tolist())),
        )


def _tally(values: Floats, most: float = 1.0) -> Tally:
    tally = Tally(0, most)
    for number, value in enumerate(values[np.isfinite(values)].tolist()):
        tally.add(number, value)
    return tally


def _around(fitting: Floats, tried: Floats, whole: bool) -> tuple[float | None, float | None]:
    """The range of the values that fit. Unless they are whole, it reaches halfway to the next one tried."""
    first, last = np.searchsorted(tried, fitting[[0, -1]])
    if first == 0 and last == len(tried) - 1:
        return None, None
    if whole:
        return float(tried[first]), float(tried[last])
    low = tried[max(first - 1, 0) : first + 1].mean()
    high = tried[last : last + 2].mean()
    return float(f"{low:.2g}"), float(f"{high:.2g}")


def _parameters(misfits: Misfits, observed: Outcomes) -> tuple[Parameter, ...]:
    best, shipped = misfits.best, Candidate.shipped(misfits.kind)
    tried = {"slip": misfits.slips, "goal": misfits.goals, "pace": PACES}
    parameters = []
    for name, fitting in misfits.ranges().items():
        value = getattr(best, name)
        low, high = _around(fitting, tried[name], whole=name == "goal")
        parameters.append(Parameter(name, value, low, high, value != getattr(shipped, name)))
    # A base is also wrong when the sand runs out on it, so the interval is moved to the fitted chance.
    noted = _tally(1 - observed.base_ok).rate
    low = high = None
    if noted.value is not None and noted.low is not None and noted.high is not None:
        out_of_sand = max(0.0, noted.value - best.wrong_base)
        low, high = min(best.wrong_base, max(0.0, noted.low - out_of_sand)), max(best.wrong_base, noted.high)
    mistakes = Parameter("wrong_base", best.wrong_base, low, high, best.wrong_base != shipped.wrong_base)
    return (*parameters, mistakes)
