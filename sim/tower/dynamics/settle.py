"""Letting a scene go in Bullet, judging what is left, and saying where statics disagrees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.support.numbers import require_between
from sim.support.progress import Progress
from sim.tower.dynamics.poses import furthest_move
from sim.tower.dynamics.push import Push
from sim.tower.dynamics.refinement import finest_for, refinement_for, why_beyond_bullet
from sim.tower.dynamics.release import STOOD_WITHIN, moved_pieces
from sim.tower.dynamics.seating import seated
from sim.tower.dynamics.world import CLEAR_DEG, World, time_cap
from sim.tower.statics.margin import margin
from sim.tower.tolerances import MARGINAL_DEG, ROUNDING
from sim.tower.verdict.judge import Judgement, judge

_CREEPS_DOWN, _CREEPS_ALONG = 0.1, 1.0  # cubes; a tower whose cubes all moved less has not come down
_PROGRESS_PARTS = 50
_MOST_FRAMES = 20_000
_HELD = (
    "Statics says that it falls, and so disagrees. In Bullet a piece moved a hair and was caught, "
    "in a groove or against a neighbour."
)


@dataclass(frozen=True)
class Settled(Judgement):
    """The judgement of `scene`, which is what was left after `seconds` of simulated time.

    >>> result = sim.settle("overhang-falls", fps=30)
    >>> result.stood, result.moved, result.frames[-1] == result.scene
    (False, (1,), True)
    """

    scene: Scene
    stood: bool
    at_rest: bool
    seconds: float
    moved: tuple[int, ...]  # the pieces that did not stay
    remark: str = ""  # where Bullet and statics disagree, or Bullet cannot know, this says so
    frames: tuple[Scene, ...] = field(default=(), repr=False)  # frame n is at n / fps; the last is `scene`


def settle(
    scene: Scene,
    giraffe: Giraffe | None = None,
    *,
    seconds: float | None = None,
    progress: Progress | None = None,
    push: Push | None = None,
    fps: float | None = None,
) -> Settled:
    """Let go in Bullet until everything rests or `seconds` are simulated, and judge what is left.

    `push` acts from the start. With `fps`, the result's `frames` hold the poses over time.

    >>> sim.settle("column").stood
    True
    >>> sim.settle("column", push=sim.Push((0, 0.5, 6), (0.1, 0, 0))).stood
    False
    """
    cap = _cap(scene, seconds, push)
    if fps is not None:
        require_between("the frames in a second", fps, 0.1, min(1000, _MOST_FRAMES / cap))
    start = seated(scene)
    refinement = refinement_for(start)
    beyond = why_beyond_bullet(start) if refinement == finest_for(start) else None
    if beyond and push is None and margin(start).tilt_deg is not None:
        remark = f"Bullet cannot simulate this, because {beyond}. The verdict is that of statics."
        return _settled(start, _Run(start, True, False, 0.0, (start,) if fps else ()), giraffe, remark)

    run = _run(start, cap, refinement, push, fps, progress)
    remark = ""
    if beyond:
        remark = f"This result is not to be trusted: {beyond}, which is more than Bullet can hold."
    elif push is None and (run.jammed or run.left != start):
        run, remark = _second_opinion(start, run, cap, refinement, fps)
    return _settled(start, run, giraffe, remark)


def _cap(scene: Scene, seconds: float | None, push: Push | None) -> float:
    if seconds is None:
        return time_cap(scene) + (push.seconds if push else 0.0)
    require_between("the time cap in seconds", seconds, 0.001, 600)
    return seconds


class _Run(NamedTuple):
    left: Scene
    at_rest: bool
    jammed: bool
    seconds: float
    frames: tuple[Scene, ...]


def _run(
    scene: Scene, cap: float, refinement: int, push: Push | None, fps: float | None, progress: Progress | None
) -> _Run:
    between = cap / _PROGRESS_PARTS if fps is None else 1 / fps
    parts = math.ceil(cap / between - ROUNDING)
    frames = [scene]
    with World(scene, refinement=refinement) as world:
        if push is not None:
            world.push(push)
        for part in range(1, parts + 1):
            world.advance(min(between, cap - (part - 1) * between))
            if world.at_rest or part == parts:
                break
            if fps is not None:
                frames.append(scene.with_pieces(world.pieces()))
            if progress is not None:
                progress(part, parts)
        left = world.scene()
    if progress is not None:
        progress(parts, parts)
    return _Run(left, world.at_rest, world.jammed, world.seconds, () if fps is None else (*frames, left))


def _second_opinion(
    scene: Scene, run: _Run, cap: float, refinement: int, fps: float | None
) -> tuple[_Run, str]:
    """Bullet's tower moved, if only a hair, or statics objected to its rest. Say if the two disagree."""
    statics = margin(scene)
    if not moved_pieces(scene, run.left):
        return run, _HELD if statics.tilt_deg is None else ""
    if statics.tilt_deg is None:
        return run, ""
    spare = f"Statics finds {statics.tilt_deg:.2f}° to spare, and so disagrees."
    if statics.needs_friction:
        return run, f"{spare} Its balance needs the pieces to grip one another, and they slipped."
    if statics.tilt_deg >= MARGINAL_DEG:
        # The solver's softness only ever drops towers, and shorter steps have less of it.
        for finer in (2 * refinement, 4 * refinement):
            if finer <= finest_for(scene) and _stays(scene, cap, finer):
                return _run(scene, cap, finer, None, fps, None), ""
    if _only_crept(scene, run.left):
        remark = "It crept in Bullet without coming down. Statics holds it, so that is the solver's drift."
        return run._replace(left=scene), remark
    if statics.tilt_deg < CLEAR_DEG:
        return run, f"{spare} With so little, the slightest sway brings a tower down."
    return run, f"{spare} Bullet did not find the forces that would hold it."


def _stays(scene: Scene, cap: float, refinement: int) -> bool:
    with World(scene, refinement=refinement, patience=cap) as world:
        while not world.ended:
            world.advance(cap / _PROGRESS_PARTS)
            if world.moved() > STOOD_WITHIN:
                return False
        return True


def _only_crept(before: Scene, after: Scene) -> bool:
    pairs = zip(before.pieces, after.pieces, strict=True)
    sank = max(float(np.abs(was.centres[:, 2] - now.centres[:, 2]).max()) for was, now in pairs)
    return sank < _CREEPS_DOWN and furthest_move(before.pieces, after.pieces) < _CREEPS_ALONG


def _settled(start: Scene, run: _Run, giraffe: Giraffe | None, remark: str) -> Settled:
    moved = moved_pieces(start, run.left)
    return Settled(
        **vars(judge(run.left, giraffe)),
        scene=run.left,
        stood=not moved,
        at_rest=run.at_rest,
        seconds=run.seconds,
        moved=moved,
        remark=remark,
        frames=run.frames,
    )


def film(scene: Scene, fps: float = 30.0) -> Iterator[Scene]:
    """The settling from `scene` on, `fps` frames to a simulated second."""
    yield from settle(scene, fps=fps).frames
