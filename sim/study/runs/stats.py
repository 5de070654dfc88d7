"""Making a run: start or resume it, play the missing rounds, and write its tables."""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sim.bots.builders import Builder
from sim.parts.board import Board
from sim.parts.errors import InputError
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet
from sim.parts.progress import Progress
from sim.parts.scene import Scene, require_between
from sim.study.runs.folder import Run, locked
from sim.study.runs.plan import Dealer, Plan, plan_of
from sim.study.runs.tables import read_rounds, write_tables
from sim.study.runs.workers import MOST_WORKERS, played

MOST_ROUNDS = 1_000_000_000


class PlayedRounds(NamedTuple):
    """A run after a sitting, which played `new` rounds in `seconds` of wall time."""

    run: Run
    new: int
    seconds: float


def usual_folder(plan: Plan, stem: str = "ubongo-stats") -> Path:
    """The first numbered folder that is free or holds this very run."""
    for number in count(1):
        folder = Path(stem if number == 1 else f"{stem}-{number}")
        with suppress(InputError):
            if not folder.exists() or Run.found(folder, plan.settings) is not None:
                break
    return folder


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
    """Bring the run in `folder` to `rounds` rounds. On Ctrl-C the tables get the rounds so far."""
    require_between("the number of rounds", rounds, 1, MOST_ROUNDS)
    require_between("the number of workers", workers, 1, MOST_WORKERS)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and a run needs a folder. Give --out another name.")
    cards = [] if Run.found(folder, plan.settings) is not None else plan.cards(progress)
    with locked(folder):
        if (run := Run.found(folder, plan.settings)) is None:
            run = Run.start(folder, plan.settings, cards)
        done, dealer, began = len(run), Dealer(plan, run.head.cards), time.perf_counter()
        missing = range(done, rounds)
        try:
            if missing:
                with played(map(dealer.task, missing), min(workers, len(missing)), scheduler) as records:
                    run.note_versions(done)
                    for number, _ in enumerate(run.append(records), 1):
                        if progress is not None:
                            progress(number, len(missing))
        except KeyboardInterrupt:
            write_tables(run, rounds, csv)
            raise
        seconds = time.perf_counter() - began
        write_tables(run, rounds, csv)
    return PlayedRounds(run, len(missing), seconds)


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
        return read_rounds(
            play_run(plan, rounds, Path(out or scratch), workers=workers, scheduler=scheduler).run
        )


def replay_round(folder: str | Path, number: int) -> Scene:
    """Round `number` of a run as it stood at the end, from its stored poses."""
    run = Run.open(folder)
    return run.scene(run.round(number))
