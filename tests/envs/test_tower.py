import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from sim import Hand, InputError, check
from sim.envs.actions import MARGIN
from sim.tower.collision.sweep import landing

JUNIOR, ADULT = "sim.envs:UbongoJunior-v0", "sim.envs:UbongoAdult-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "observation"), [(JUNIOR, "state"), (ADULT, "state"), (JUNIOR, "pixels")])
def test_gymnasiums_own_checker_passes(name, observation):
    check_env(gymnasium.make(name, observation=observation, render_mode="rgb_array").unwrapped)


def random_round(env, seed):
    state, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    rewards, over = [], False
    while not over:
        action, before = env.action_space.sample(info["action_mask"]), env.unwrapped.turn.scene
        state, reward, over, _, info = env.step(action)
        assert state in env.observation_space
        assert over or env.unwrapped.turn.scene != before  # the turn itself has taken the move
        rewards.append(reward)
    return rewards, info, env.unwrapped.turn.scene


@pytest.mark.parametrize("name", [JUNIOR, ADULT])
def test_every_masked_action_is_legal_and_a_seed_repeats(name):
    env = gymnasium.make(name, reward="height", hourglass=50)
    played = [random_round(env, seed) for seed in (0, 1, 2, 0)]
    assert played[0][::2] == played[3][::2] and played[0][2] != played[1][2]
    for rewards, info, _ in played:
        assert sum(rewards) == pytest.approx(info["height"] if info["base_ok"] else 0)


def action_for(actions, placed):
    cells = {(x + MARGIN, y + MARGIN, z - round(placed.bottom)) for x, y, z in placed.cells}
    of_piece = np.flatnonzero(actions.piece == actions.edition.pieces.pieces.index(placed.piece))
    return next(n for n in of_piece if set(map(tuple, actions.cubes[n].tolist())) == cells)


@pytest.mark.parametrize("name", [JUNIOR, ADULT])
def test_a_correct_base_earns_the_gems_that_check_gives_at_the_end(name):
    def from_above(puzzle):
        base = puzzle.tower.pieces[: puzzle.base_pieces]
        steps = ((puzzle.tower.with_pieces(base[:n]), placed) for n, placed in enumerate(base))
        return all(landing(scene, placed).bottom == pytest.approx(placed.bottom) for scene, placed in steps)

    env = gymnasium.make(name, level=1, hand=Hand(0.5, 20))
    puzzle = next(filter(from_above, env.unwrapped.puzzles))
    env.reset(seed=0, options={"board": puzzle.id})
    for placed in puzzle.tower.pieces[: puzzle.base_pieces]:
        state, reward, *_ = env.step(action_for(env.unwrapped.actions, placed))
        assert reward == 0
    assert (state["filled"] == state["area"]).all() and state["spare"].sum() == 8 - puzzle.base_pieces
    _, reward, over, *_ = env.step(env.unwrapped.actions.done)
    assert over and reward == check(env.unwrapped.turn.scene).gems > 0


def test_editing_what_was_handed_out_changes_no_rule():
    env = gymnasium.make(JUNIOR).unwrapped
    _, info = env.reset(seed=0)
    allowed, forbidden = info["action_mask"].argmax(), info["action_mask"].argmin()
    for action, pieces in ((forbidden, 0), (allowed, 1)):
        info["action_mask"][:] = 1 - info["action_mask"]
        *_, info = env.step(action)
        assert (info["refused"], len(env.turn.scene.pieces)) == (action == forbidden, pieces)


def test_a_forbidden_action_only_costs_time_and_the_sand_ends_the_round():
    env = gymnasium.make(JUNIOR, hourglass=10)
    env.reset(seed=0)
    steps = [env.step(env.unwrapped.actions.take_last) for _ in range(3)]
    assert [(over, info["refused"]) for _, _, over, _, info in steps] == [(False, True)] * 2 + [(True, True)]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_it_runs_in_vector_environments(mode):
    more = {"vector_kwargs": {"context": "spawn"}} if mode == "async" else {}
    envs = gymnasium.make_vec(JUNIOR, 2, vectorization_mode=mode, hourglass=13, **more)
    _, info = envs.reset(seed=3)
    ended = 0
    for _ in range(6):
        state, _, over, _, info = envs.step(info["action_mask"].argmax(axis=1))
        ended += over.sum()
    envs.close()
    assert state["poses"].shape == (2, 8, 7) and ended == 2


@pytest.mark.parametrize(
    ("how", "cause"), [({"reward": "gem"}, "'gems'"), ({"level": 9}, "level"), ({"hand": 0.1}, "Hand")]
)
def test_a_bad_argument_is_named(how, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(JUNIOR, **how)


def test_the_example_learns_to_fill_the_base():
    example = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "examples" / "learn.py"))
    env = gymnasium.make(JUNIOR, reward="height", level=1, hourglass=17)
    weights = dict(zip(example["FEATURES"], example["learn"](env, 80, np.random.default_rng(0)), strict=True))
    assert weights["fills"] > 0.5 > weights["covers a gap"]
