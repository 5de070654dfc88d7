"""Making a run: start or resume it, play the missing rounds, and write its files."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from sim.bots.builders import Builder
from sim.game.box import Box
from sim.game.decks import BoardName
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet
from sim.parts.scene import Scene
from sim.study.campaigns.campaign import Throughput
from sim.study.campaigns.parquet import read_parquet
from sim.study.campaigns.workers import Backend
from sim.study.players import builder_of
from sim.study.runs.folder import Run
from sim.study.runs.plan import Dealer, Plan, plan_of
from sim.study.runs.rounds import play
from sim.support.files import FileName
from sim.support.progress import Progress

if TYPE_CHECKING:
    import pyarrow

Numbers = float | str | Iterable[float]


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
    figures = {player.name: repr(builder_of(player)) for player in plan.players}

    def prepare() -> dict[str, Any]:
        return {"box": plan.box, "cards": tuple(plan.cards(progress))}

    with Run.resumed(folder, plan.settings, prepare) as run:
        if rounds > len(run):
            run.bring_up_to_date(plan)
        dealer = Dealer(plan, run.head.cards)
        throughput = run.extend(
            rounds, play, dealer.task, backend, csv=csv, progress=progress, details=figures
        )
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
    giraffe: Giraffe | str | Iterable[float] | None = None,
    pieces: PieceSet | FileName | None = None,
    engine: str = "auto",
    workers: int = 1,
    scheduler: str | None = None,
    out: FileName | None = None,
    box: Box | FileName | None = None,
    bevel: float | None = None,
    progress: Progress | None = None,
) -> "pyarrow.Table":
    """Simulate rounds and return their rows as a `pyarrow.Table`. Give a list to compare its values.

    `hand_error` is in cubes and `hourglass` in seconds. With `out`, the run is kept and can be resumed.

    >>> stats(4, builder="careful,eager", level=1)["builder"].to_pylist()
    ['careful', 'eager', 'careful', 'eager']
    """
    own = Box.of(box)
    if pieces is not None and not isinstance(pieces, PieceSet):
        pieces = PieceSet.load(Path(pieces))
    scale = None if giraffe is None else Giraffe.of(giraffe, own.cube_mm)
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
        box=own.changed(pieces=pieces, giraffe=scale, bevel=bevel),
    )
    with TemporaryDirectory() as scratch:
        folder = Path(out or scratch)
        play_run(plan, rounds, folder, Backend(workers, scheduler), progress=progress)
        return read_parquet(folder / "rounds.parquet")


def replay_round(folder: FileName, number: int) -> Scene:
    """Round `number` of a run as it stood at the end, from its stored poses."""
    run = Run.open(folder)
    return run.scene(run.round(number))
