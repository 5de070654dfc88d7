"""Playing rounds, and the record that each one leaves."""

from functools import partial

import msgspec

from sim.bots.building import LetGo, build
from sim.bots.specs import Recipe, failure
from sim.game.decks import tower_rows
from sim.parts.errors import InputError, UbongoError
from sim.parts.scene_file import PieceRow
from sim.study.runs.plan import Task
from sim.tower.dynamics.settle import release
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


class ReleaseRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A row of releases.parquet."""

    round: int
    release: int
    piece: str | None
    height_before: float
    margin_deg: float | None
    fell: bool
    simulated: bool


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`pieces` are the poses at the end of the round, and `fallen` those just after its first fall."""

    row: Row
    releases: tuple[ReleaseRow, ...]
    pieces: tuple[PieceRow, ...]
    fallen: tuple[PieceRow, ...]


def play(task: Task, let_go: LetGo | None = None) -> Record:
    """One round. A benchmark can pass its own way of letting go in place of the task's engine."""
    builder, card, let_go = task.builder, task.card, let_go or partial(release, engine=task.engine)
    try:
        attempt = build(builder, card.puzzle, task.scene, (task.seed, task.deal), task.hourglass, let_go)
    except Exception as error:
        if isinstance(error, UbongoError) or not (isinstance(task.player, Recipe) and task.player.file):
            raise
        raise InputError(f"round {task.round}: {failure(error, task.player.file)}") from None
    heights = [0.0, *(judge(move.rested).height for move in attempt.moves)]
    stacked = [
        (move, before) for move, before in zip(attempt.moves, heights, strict=False) if move.kind == "stack"
    ]
    releases = tuple(
        ReleaseRow(
            round=task.round,
            release=number,
            piece=move.held.pieces[-1].name,
            height_before=before,
            margin_deg=None if move.margin_deg is None else round(move.margin_deg, 3),
            fell=move.fell,
            simulated=move.simulated,
        )
        for number, (move, before) in enumerate(stacked)
    )
    fallen = next((move.rested for move in attempt.moves if move.fell), None)
    judgement = judge(attempt.scene, task.giraffe)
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
        collapsed=fallen is not None,
        peak_height=max(heights),
        ended=attempt.ended,
        sand_used=attempt.seconds,
        best_height=card.best_height,
    )
    return Record(row, releases, tower_rows(attempt.scene), () if fallen is None else tower_rows(fallen))
