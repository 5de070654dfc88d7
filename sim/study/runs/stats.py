"""Making a run: start or resume it, play the missing rounds, and write its files."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from sim.bots.builders import Builder
from sim.game.decks import BoardName
from sim.parts.scene import Scene
from sim.study.campaigns.campaign import Throughput
from sim.study.campaigns.parquet import read_parquet
from sim.study.campaigns.workers import Backend
from sim.study.players import figures_of
from sim.study.runs.folder import Run
from sim.study.runs.plan import Plan, plan_of
from sim.study.runs.rounds import play
from sim.support.files import FileName
from sim.support.progress import Progress

if TYPE_CHECKING:
    import pyarrow

Numbers = float | str | Iterable[float | str]


def play_run(
    plan: Plan,
    rounds: int,
    folder: Path,
    backend: Backend,
    csv: bool = False,
    progress: Progress | None = None,
) -> tuple[Run, Throughput]:
    """Bring the run in `folder` to `rounds` rounds. On Ctrl-C the files get the rounds so far."""
    rounds = Run.checked_count(rounds)

    def prepare() -> dict[str, Any]:
        return {"box": plan.boxes[0], "other_boxes": plan.boxes[1:], "cards": tuple(plan.cards(progress))}

    with Run.resumed(folder, plan.settings, prepare) as run:
        if run.pools(plan.settings):
            backend.notify(f"{folder}: this run deals its boards from one pile. A new folder compares them.")
        run.ask_for(rounds, plan)
        task_of, figures = partial(run.dealer.task, plan.players), figures_of(plan.players)
        throughput = run.extend(rounds, play, task_of, backend, csv=csv, progress=progress, details=figures)
    return run, throughput


def stats(
    rounds: int = 400,
    *,
    seed: int = 0,
    edition: str | Iterable[str] | None = None,
    level: int | str | Iterable[int] | None = None,
    board: BoardName | Iterable[BoardName] | None = None,
    builder: str | Builder | Iterable[str | Builder] | None = None,
    hand_error: Numbers | None = None,
    friction: Numbers | None = None,
    hourglass: Numbers | None = None,
    giraffe: object = None,
    pieces: object = None,
    engine: str | Iterable[str] = "auto",
    workers: int = 1,
    scheduler: str | None = None,
    out: FileName | None = None,
    box: object = None,
    bevel: Numbers | None = None,
    without: str | Iterable[str] | None = None,
    progress: Progress | None = None,
) -> "pyarrow.Table":
    """Simulate rounds and return their rows as a `pyarrow.Table`. Give a list to compare its values.

    `hand_error` is in cubes and `hourglass` in seconds. Each deal draws from a range such as "0.04..0.1".
    `box`, `pieces` and `giraffe` each take such an object, its file or text, or a list of those.
    With `out`, the run is kept and can be resumed.

    >>> stats(4, builder="careful,eager", level=1)["builder"].to_pylist()
    ['careful', 'eager', 'careful', 'eager']
    """
    plan = plan_of(
        seed=seed,
        engine=engine,
        editions=edition,
        levels=level,
        boards=board,
        builders=builder,
        hand_errors=hand_error,
        frictions=friction,
        hourglasses=hourglass,
        bevels=bevel,
        box=box,
        pieces=pieces,
        giraffes=giraffe,
        without=without,
    )
    with TemporaryDirectory() as scratch:
        folder = Path(out or scratch)
        play_run(plan, rounds, folder, Backend(workers, scheduler), progress=progress)
        return read_parquet(folder / "rounds.parquet")


def replay_round(folder: FileName, number: int, *, before_fall: bool = False) -> Scene:
    """Round `number` of a run as it stood at the end, or as the hand left it before its first fall."""
    run = Run.open(folder)
    return run.scene(run.round(number), "falling" if before_fall else "pieces")
