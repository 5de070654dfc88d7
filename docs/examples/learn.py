"""Learn to build in UbongoJunior-v0 with a linear policy and REINFORCE. It needs only numpy and Gymnasium.

python docs/examples/learn.py [ROUNDS]
"""

import sys

import gymnasium
import numpy as np

FEATURES = ("fills", "covers a gap", "top", "off its support", "off the middle", "weight", "stops")
BATCH = 20  # rounds for one update


def options(actions, state, mask):
    """The allowed placing actions and `done`, with a row of features for each."""
    numbers = np.flatnonzero(mask[: actions.take_last])
    x, y, z = actions.cubes[numbers].transpose(2, 0, 1)
    own = np.ones(x.shape, dtype=bool)
    own[:, 1:] = (np.diff(x) != 0) | (np.diff(y) != 0) | (np.diff(z) != 0)  # not the repeats of the last cube
    below = state["heights"][x, y]
    z = z + (below - z).max(axis=1, keepdims=True)
    gaps = (state["area"] > state["filled"][0])[x, y] & own
    filling = gaps & (z == 0)
    same_square = (x[:, :, None] == x[:, None]) & (y[:, :, None] == y[:, None])
    covering = gaps & ~(same_square & filling[:, None]).any(axis=2)

    def middle(cubes):
        return np.array([(x * cubes).sum(axis=1), (y * cubes).sum(axis=1)]).T / cubes.sum(axis=1)[:, None]

    area_middle = np.argwhere(state["area"]).mean(axis=0)
    rows = np.zeros((len(numbers) + 1, len(FEATURES)))
    rows[:-1, 0] = filling.sum(axis=1)
    rows[:-1, 1] = covering.sum(axis=1)
    rows[:-1, 2] = z.max(axis=1) + 1 - state["heights"].max()
    rows[:-1, 3] = 4 * np.linalg.norm(middle(own) - middle(own & (z == below)), axis=1)
    rows[:-1, 4] = 2 * np.linalg.norm(middle(own) - area_middle, axis=1)
    rows[:-1, 5] = own.sum(axis=1) - 4
    rows[-1, 6] = 1
    return np.append(numbers, actions.done), rows


def play(env, weights, rng):
    """One round. It gives its worth, its gems, and the gradient of the logarithm of its choices' chance."""
    state, info = env.reset(seed=int(rng.integers(2**31)))
    height, gradient, over = 0.0, np.zeros(len(weights)), False
    while not over:
        numbers, rows = options(env.unwrapped.actions, state, info["action_mask"])
        liking = rows @ weights
        chances = np.exp(liking - liking.max())
        chances /= chances.sum()
        choice = rng.choice(len(numbers), p=chances)
        gradient += rows[choice] - chances @ rows
        state, reward, over, _, info = env.step(numbers[choice])
        height += reward
    # Chance hardly ever finishes a base, so each filled square is worth a little too.
    return height + state["filled"].sum(), info["gems"], gradient


def learn(env, rounds, rng):
    weights, spread = np.zeros(len(FEATURES)), 0.0
    for update in range(1, rounds // BATCH + 1):
        worths, _, gradients = map(
            np.array, zip(*(play(env, weights, rng) for _ in range(BATCH)), strict=True)
        )
        ascent = (worths - worths.mean()) @ gradients
        spread = 0.9 * spread + 0.1 * ascent**2  # RMSprop
        weights += 0.25 * ascent / (np.sqrt(spread / (1 - 0.9**update)) + 1e-9)
    return weights


if __name__ == "__main__":
    env, rng = gymnasium.make("sim.envs:UbongoJunior-v0", reward="height"), np.random.default_rng(0)
    learnt = learn(env, int(sys.argv[1]) if sys.argv[1:] else 600, rng)
    print(dict(zip(FEATURES, learnt.round(1).tolist(), strict=True)))
    for name, weights in (("before", 0 * learnt), ("after", learnt)):
        _, gems, _ = zip(*(play(env, weights, rng) for _ in range(100)), strict=True)
        print(f"{name} learning: {np.mean(gems):.2f} gems in each of 100 new rounds")
