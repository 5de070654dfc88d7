"""The environments' baselines, and the cost of a step beside that of a release in `stats`.

python benchmarks/envs.py [ROUNDS]
"""

import runpy
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np

import sim
from sim.bots.builders import BUILDERS
from sim.study.runs.plan import plan_of
from sim.study.runs.rounds import play

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "examples" / "learn.py"))
LEARNT = np.array([2.0, -2.0, 1.0, -3.0, -1.0, 0.0, 0.0])  # near what the example learns


class Timed(gymnasium.Wrapper):
    seconds, steps = 0.0, 0

    def step(self, action):
        start = time.process_time()
        result = super().step(action)
        self.seconds += time.process_time() - start
        self.steps += 1
        return result


def random_round(env, seed):
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    over = False
    while not over:
        *_, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
    return info["gems"]


def baselines(rounds):
    for name, edition in (("UbongoJunior-v0", "junior"), ("UbongoAdult-v0", "adult")):
        env = gymnasium.make(f"sim.envs:{name}")
        gems = {"random": [random_round(env, seed) for seed in range(rounds)]}
        for builder in BUILDERS:
            gems[builder] = sim.stats(rounds, builder=builder, edition=edition, workers=1)["gems"].to_pylist()
        for player, each in gems.items():
            print(f"{name} {player:8} {np.mean(each):.2f} ± {1.96 * np.std(each) / np.sqrt(rounds):.2f} gems")


def speed(rounds):
    plan = plan_of(builders=["eager"], levels=[2])
    task_of, rng = plan.tasks(), np.random.default_rng(0)
    envs = {name: Timed(gymnasium.make("sim.envs:UbongoJunior-v0", level=2)) for name in ("learnt", "random")}
    for warming in (True, False):
        seconds = releases = 0
        for env in envs.values():
            env.seconds = env.steps = 0
        for number in range(10 if warming else rounds):
            start = time.process_time()
            releases += play(task_of(number)).row.releases
            seconds += time.process_time() - start
            EXAMPLE["play"](envs["learnt"], LEARNT, rng)
            if number % 4 == 0:
                random_round(envs["random"], number)
    print(f"a release in stats: {seconds / releases * 1000:.2f} ms")
    for name, env in envs.items():
        step = env.seconds / env.steps
        print(f"a step of the {name} policy: {step * 1000:.2f} ms, {step / (seconds / releases):.2f}x")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    speed(count)
    baselines(count)
