"""Playing rounds, and the record that each one leaves."""

from collections.abc import Sequence
from functools import partial

import msgspec

from sim.bots.building import Attempt, build
from sim.game.puzzles import tower_rows
from sim.match.physics import Releasing
from sim.parts.scene_file import PieceRow
from sim.study.campaigns.provenance import MODEL
from sim.study.players import ranges_of
from sim.study.runs.dealing import Task
from sim.study.runs.settings import WHOLE_SET
from sim.support.errors import located
from sim.tower.dynamics.release import release
from sim.tower.verdict.judge import judge


class Row(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A row of rounds.parquet. docs/statistics.md explains the columns."""

    round: int
    deal: int
    edition: str
    level: int | None
    board: str
    board_id: str | None
    builder: str
    hand_error: float
    friction: float
    hourglass: float
    base_ok: bool
    height: float
    gems: int
    releases: int
    collapsed: bool
    peak_height: float
    ended: str
    sand_used: float
    best_height: float | None
    bevel: float = 0.0  # these two defaults hold for every round of format version 1
    model: int = 1


class ReleaseRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A row of releases.parquet."""

    round: int
    release: int
    piece: str | None
    height_before: float
    margin_deg: float | None
    fell: bool
    simulated: bool


class RoundRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The poses at the end of the round, just after its first fall, and as the hand left them before it."""

    row: Row
    releases: tuple[ReleaseRow, ...]
    pieces: tuple[PieceRow, ...]
    fallen: tuple[PieceRow, ...]
    falling: tuple[PieceRow, ...] = ()  # stored from format version 3 on
    drawn: dict[str, float] = {}  # the builder's figures that are ranges


def _releases(number: int, attempt: Attempt, heights: Sequence[float]) -> tuple[ReleaseRow, ...]:
    """`heights[n]` is the tower's before step n."""
    releases: list[ReleaseRow] = []
    for step, before in zip(attempt.moves, heights, strict=False):
        if step.kind == "stack":
            release = ReleaseRow(
                round=number,
                release=len(releases),
                piece=step.held.pieces[-1].name,
                height_before=before,
                margin_deg=None if step.margin_deg is None else round(step.margin_deg, 3),
                fell=step.fell,
                simulated=step.simulated,
            )
            releases.append(release)
    return tuple(releases)


def play(task: Task, let_go: Releasing | None = None) -> RoundRecord:
    """One round. A benchmark can pass its own way of letting go in place of the task's engine."""
    builder = task.builder
    card = task.card
    let_go = let_go or partial(release, engine=task.engine)
    with located(f"round {task.round}"):
        luck = task.seed, task.deal
        attempt = build(builder, task.puzzle, task.scene, luck, task.hourglass, let_go)
    heights = [0.0, *(step.height for step in attempt.moves)]
    releases = _releases(task.round, attempt, heights)
    fall = next((step for step in attempt.moves if step.fell), None)
    tower = set(range(len(attempt.scene.pieces))).difference(attempt.fallen)
    judgement = judge(attempt.scene, task.box.giraffe, contacts=[], also=tower)  # so it seeks no contacts
    row = Row(
        round=task.round,
        deal=task.deal,
        edition=card.edition,
        level=card.level,
        board=card.board,
        board_id=card.id,
        builder=task.player.name,
        hand_error=builder.slip,
        friction=task.friction,
        hourglass=task.hourglass,
        base_ok=bool(judgement.base_ok),
        height=judgement.height,
        gems=judgement.gems,
        releases=len(releases),
        collapsed=fall is not None,
        peak_height=max(heights),
        ended=attempt.ended,
        sand_used=attempt.seconds,
        best_height=card.best_height if task.without == WHOLE_SET else None,
        bevel=attempt.scene.bevel,
        model=MODEL,
    )
    fallen, falling = ((), ()) if fall is None else (tower_rows(fall.rested), tower_rows(fall.held))
    drawn = {figure: float(getattr(builder, figure)) for figure in ranges_of(task.player)}
    return RoundRecord(row, releases, tower_rows(attempt.scene), fallen, falling, drawn)
