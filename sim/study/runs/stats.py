"""Making a run: start or resume it, play the missing rounds, and write its tables."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sim.bots.builders import Builder
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet
from sim.parts.progress import Progress
from sim.parts.scene import Scene, require_between
from sim.study.jobs.job import MOST_TASKS
from sim.study.jobs.parquet import read_parquet
from sim.study.jobs.workers import Crew
from sim.study.runs.folder import Run
from sim.study.runs.plan import Dealer, Plan, plan_of
from sim.study.runs.rounds import play


class PlayedRounds(NamedTuple):
    """A run after a sitting, which played `new` rounds in `seconds` of wall time."""

    run: Run
    new: int
    seconds: float


def play_run(
    plan: Plan,
    rounds: int,
    folder: Path,
    *,
    workers: int = 1,
    scheduler: str | None = None,
    csv: bool = False,
    progress: Progress | None = None,
) -> PlayedRounds:
    """Bring the run in `folder` to `rounds` rounds. On Ctrl-C the files get the rounds so far."""
    require_between("the number of rounds", rounds, 1, MOST_TASKS)
    crew = Crew(workers, scheduler)
    with Run.resumed(folder, plan.settings, lambda: {"cards": tuple(plan.cards(progress))}) as run:
        dealer = Dealer(plan, run.head.cards)
        pace = run.extend(rounds, play, dealer.task, crew, csv=csv, progress=progress)
    return PlayedRounds(run, *pace)


def _several(value: object) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]


def stats(
    rounds: int = 400,
    *,
    seed: int = 0,
    edition: str | Sequence[str] | None = None,
    level: int | Sequence[int] | None = None,
    board: str | Board | Sequence[str | Board] | None = None,
    builder: str | Builder | Sequence[str | Builder] | None = None,
    hand_error: float | Sequence[float] | None = None,
    friction: float | Sequence[float] | None = None,
    hourglass: float | Sequence[float] | None = None,
    giraffe: Giraffe | None = None,
    pieces: PieceSet | None = None,
    engine: str = "auto",
    workers: int = 1,
    scheduler: str | None = None,
    out: str | Path | None = None,
) -> Any:
    """Simulate rounds and return their rows as a `pyarrow.Table`. Give a list to compare its values.

    `hand_error` is in cubes and `hourglass` in seconds. With `out`, the run is kept and can be resumed.
    """
    plan = plan_of(
        seed=seed,
        engine=engine,
        editions=_several(edition),
        levels=_several(level),
        boards=_several(board),
        builders=_several(builder),
        hand_errors=_several(hand_error),
        frictions=_several(friction),
        hourglasses=_several(hourglass),
        giraffe=giraffe,
        pieces=pieces,
    )
    with TemporaryDirectory() as scratch:
        folder = Path(out or scratch)
        play_run(plan, rounds, folder, workers=workers, scheduler=scheduler)
        return read_parquet(folder / "rounds.parquet")


def replay_round(folder: str | Path, number: int) -> Scene:
    """Round `number` of a run as it stood at the end, from its stored poses."""
    run = Run.open(folder)
    return run.scene(run.round(number))
