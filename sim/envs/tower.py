"""One round of Junior or of the adults' edition as a Gymnasium environment. The turn holds every rule."""

from pathlib import Path
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sim.envs.actions import MARGIN, Actions
from sim.game.box import Box
from sim.game.grading import deck_of
from sim.game.puzzles import Puzzle
from sim.match.moves import Move
from sim.match.physics import ReleasedAtOnce
from sim.match.reach import reachable
from sim.match.record import Record
from sim.match.turn import Turn
from sim.parts.scene import Scene
from sim.support.errors import InputError, suggest
from sim.support.limits import COORDINATE
from sim.support.numbers import real_number, require_between, whole_number
from sim.tower.collision.hand import Hand
from sim.tower.dynamics.release import release


class TowerEnv(gymnasium.Env[Any, np.int64]):
    """docs/python.md describes the arguments, the actions and the observations."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        edition: str = "junior",
        *,
        level: int | None = None,
        observation: Literal["state", "pixels"] = "state",
        reward: Literal["gems", "height"] = "gems",
        hand: Hand | None = None,
        hourglass: float = 90.0,
        move_seconds: float = 4.0,
        size: int = 96,
        box: Box | str | Path | None = None,
        render_mode: str | None = None,
    ) -> None:
        _require_one_of("observation", observation, ("state", "pixels"))
        _require_one_of("reward", reward, ("gems", "height"))
        if render_mode is not None:
            _require_one_of("render_mode", render_mode, ("rgb_array",))
        if not isinstance(hand, Hand | None):
            raise InputError(f"hand is a sim.Hand, not {hand!r:.40}. Change it.")
        self.render_mode, self._observation, self._reward = render_mode, observation, reward
        self._hand = hand or Hand()
        self._hourglass = real_number("hourglass", hourglass)
        self._move_seconds = real_number("move_seconds", move_seconds)
        self._size = whole_number("size", size)
        require_between("the hourglass in seconds", self._hourglass, 1, 3600)
        require_between("move_seconds", self._move_seconds, 0.1, 3600)
        require_between("the size in pixels", self._size, 32, 2048)

        self._box = Box.of(box)
        self._edition = self._box.edition(edition)
        self.puzzles = deck_of(self._box, edition, level)
        if not self.puzzles:
            raise InputError(f"the box has no {edition} board of that level. Choose another level.")
        self.actions = Actions(self._edition, (puzzle.board for puzzle in self.puzzles))
        self._tallest = sum(max(piece.shape.size) + 1 for piece in self._edition.pieces)  # leaning ones too
        self.action_space = spaces.Discrete(self.actions.count)
        self.observation_space = self._state_space() if observation == "state" else self._pixel_space()

    def _state_space(self) -> spaces.Dict:
        side, pieces = self.actions.side, len(self._edition.pieces)
        return spaces.Dict(
            area=spaces.MultiBinary((side, side)),
            filled=spaces.MultiBinary((self._edition.storeys, side, side)),
            heights=spaces.Box(0, self._tallest, (side, side), np.int16),
            spare=spaces.MultiBinary(pieces),
            poses=spaces.Box(-COORDINATE, COORDINATE, (pieces, 7), np.float32),
            sand=spaces.Box(0, 1, (1,), np.float32),
        )

    def _pixel_space(self) -> spaces.Box:
        return spaces.Box(0, 255, (self._size, self._size, 3), np.uint8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal a board; `options={"board": "J1-05"}` names one."""
        super().reset(seed=seed)
        self.puzzle = self._dealt((options or {}).get("board"))
        empty = Scene.on(self.puzzle.board, self._edition)
        physics = ReleasedAtOnce(empty, release)
        self.turn = Turn(empty, Record(self._hourglass), self._box.giraffe, at_once=True, physics=physics)
        self._area = self.actions.area(self.puzzle.board)
        self._earned = 0.0
        self._survey()
        return self._observed(), self._info(refused=False)

    def _dealt(self, name: object) -> Puzzle:
        if name is None:
            return self.puzzles[self.np_random.integers(len(self.puzzles))]
        by_id = {puzzle.label: puzzle for puzzle in self.puzzles}
        if name not in by_id:
            raise InputError(f"this environment has no board {name!r:.40}. {suggest(str(name), by_id)}")
        return by_id[str(name)]

    def step(self, action: np.int64 | int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids only uses up its time."""
        number = whole_number("an action", np.asarray(action).item() if np.size(action) == 1 else action)
        require_between("an action", number, 0, self.actions.count - 1)
        refused = not self._mask[number]
        if number != self.actions.done:
            self.turn.advance(self._move_seconds)
        if not refused and self.turn.state == "building":
            self.turn.play(self._move_of(number))
        self._survey()
        gain = self._worth() - self._earned
        self._earned += gain
        return self._observed(), gain, self.turn.state == "over", False, self._info(refused)

    def _move_of(self, action: int) -> Move:
        scene = self.turn.scene
        if action == self.actions.done:
            return Move.done()
        if action == self.actions.take_last:
            return Move.take(len(scene.pieces) - 1)
        if action == self.actions.take_fallen:
            return Move.take(*self.turn.fallen)
        aim = self.actions.aim(action, int(self._landings[action]))
        return Move.put(reachable(scene, self._hand.place(scene, aim, self.np_random)))

    def _worth(self) -> float:
        """What the round has earned so far. Gems come only at its end."""
        judgement = self.turn.judgement
        if self._reward == "height":
            return judgement.height if judgement.base_ok else 0.0
        return float(judgement.gems) if self.turn.state == "over" else 0.0

    def _survey(self) -> None:
        turn, actions = self.turn, self.actions
        used = {placed.name for placed in turn.scene.pieces}
        self._spare = np.array([piece.name not in used for piece in self._edition.pieces])
        self._heights = actions.heights(turn.scene)
        self._landings = actions.landings(self._heights)
        self._mask = np.zeros(actions.count, dtype=np.int8)
        self._mask[: actions.take_last] = self._spare[actions.piece] & actions.keep_within(
            self._area, self._landings
        )
        self._mask[actions.take_last] = turn.refusal(Move.take(len(turn.scene.pieces) - 1)) is None
        self._mask[actions.take_fallen] = turn.refusal(Move.take(*turn.fallen)) is None
        self._mask[actions.done] = 1

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that sb3-contrib asks for."""
        return self._mask.astype(bool)

    def _info(self, refused: bool) -> dict[str, Any]:
        judgement = self.turn.judgement
        return {
            "action_mask": self._mask.copy(),
            "refused": refused,
            "base_ok": bool(judgement.base_ok),
            "height": judgement.height,
            "gems": judgement.gems,
        }

    def _observed(self) -> Any:
        if self._observation == "pixels":
            return self._picture()
        scene, storeys = self.turn.scene, self._edition.storeys
        filled = np.repeat(self._area[None], storeys, axis=0).astype(np.int8)
        for x, y, z in self.turn.judgement.empty:
            filled[z, x + MARGIN, y + MARGIN] = 0
        laid = {placed.name: (*placed.position, *placed.quaternion) for placed in scene.pieces}
        poses = [laid.get(piece.name, (0.0,) * 7) for piece in self._edition.pieces]
        return {
            "area": self._area.astype(np.int8),
            "filled": filled,
            "heights": self._heights.copy(),
            "spare": self._spare.astype(np.int8),
            "poses": np.array(poses, dtype=np.float32),
            "sand": np.array([self.turn.sand_left / self._hourglass], dtype=np.float32),
        }

    def render(self) -> Any:
        return self._picture() if self.render_mode == "rgb_array" else None

    def _picture(self) -> NDArray[np.uint8]:
        from sim.draw.still.snapshots import snapshot

        far = self.actions.side - MARGIN
        highest = self._tallest - len(self._edition.pieces)
        room = (-MARGIN, -MARGIN, 0), (far, far, highest)  # so that the camera never moves
        return snapshot(self.turn.scene, self._size, room=room).pixels


def _require_one_of(what: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{what} cannot be {value!r:.40}. {suggest(str(value), choices)}")
