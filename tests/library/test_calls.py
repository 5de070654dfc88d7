"""The public calls, tried as someone at a prompt would."""

import doctest
import inspect
import itertools
import math
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.typing import ArrayLike

import sim
from sim.library.arguments import coerced

FUNCTIONS = [name for name in sim.__all__ if inspect.isfunction(getattr(sim, name))]
DOMINO = sim.Edition.of("junior").pieces["red-domino"]
UPRIGHT = sim.Placed.at(DOMINO, [[0, 0, 0], [0, 0, 1]])
QUICK = "tilt, shake,KNOCK"


def examples(name):
    thing = sim if name == "sim" else getattr(sim, name)
    members = [getattr(thing, key, None) for key in vars(thing)] if inspect.isclass(thing) else []
    texts = {getattr(one, "__doc__", None) for one in (thing, *members)}
    return sorted(text for text in texts if isinstance(text, str) and ">>>" in text)


@pytest.mark.parametrize("name", [name for name in ("sim", *sim.__all__) if examples(name)])
def test_the_examples_in_the_docstrings(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    known = {"sim": sim} | {key: getattr(sim, key) for key in sim.__all__}
    for text in examples(name):
        example = doctest.DocTestParser().get_doctest(text, dict(known), name, None, None)
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0


def test_a_scene_is_a_name_a_file_or_a_result_that_holds_one(tmp_path):
    scene = sim.Scene.load("overhang-holds")
    scene.save(tmp_path / "mine.toml")
    for given in ("overhang-holds", tmp_path / "mine.toml", str(tmp_path / "mine.toml"), sim.check(scene)):
        assert sim.check(given) == sim.check(scene)
    assert sim.check(sim.find_puzzle("J1-01")).base_ok


def test_a_giraffe_is_text_in_the_scenes_cubes_or_an_array():
    big = sim.Scene([UPRIGHT], cube_mm=50)
    assert sim.check(big, "0, 9 cm, 11 cm").gems == 2
    assert sim.check(big, giraffe=np.arange(4)).gems == 3


def test_numpy_and_text_give_what_plain_values_give():
    plain = sim.lab(sim.Scene.load("column"), builds=3, seed=1, skip=["tilt", "shake", "knock"])
    typed = sim.lab("column", builds=np.int32(3), seed=np.int64(1), skip=QUICK)
    assert typed.summary == plain.summary and type(typed.seed) is int
    rounds = sim.stats(np.int64(3), seed=np.uint8(1), friction=np.linspace(0.4, 0.6, 3), builder="child")
    assert sorted(rounds["friction"].to_pylist()) == [0.4, 0.5, 0.6]
    assert len(next(sim.solve("xx", rng=np.int64(3), fewest=np.True_)).pieces) == 1


def test_a_scene_made_of_numpy_values_is_hashed_and_saved():
    placed = sim.Placed(DOMINO, np.array([0, 0, 3.0]), np.array([2, 0, 0, 1]), np.float32(2))
    scene = sim.Scene(np.array([placed]), "x", "adult", np.float32(0.25), np.int64(20), bevel=np.float64(0.1))
    back = sim.Scene.parse(scene.text())
    assert back == scene and hash(back) == hash(scene)


WRONG = {
    "nan position": lambda: sim.Placed(DOMINO, (0, math.nan, 0)),
    "nan quaternion": lambda: sim.Placed(DOMINO, (0, 0, 0), (0, 0, math.nan, 1)),
    "no turn": lambda: sim.Placed(DOMINO, (0, 0, 0), (0, 0, 0, 0)),
    "two coordinates": lambda: sim.Placed(DOMINO, (0, 0)),
    "nan cube": lambda: sim.Placed.at(DOMINO, [[0, 0, 0], [0, 0, math.nan]]),
    "nan yaw": lambda: sim.Placed.at(DOMINO, [[0, 0, 0], [0, 0, 1]], yaw=math.nan),
    "flat cubes": lambda: sim.Placed.at(DOMINO, [[0, 0], [0, 1]]),
    "a name for a piece": lambda: sim.Placed.at("red-domino", [[0, 0, 0], [0, 0, 1]]),
    "endless move": lambda: UPRIGHT.moved(math.inf),
    "a mirror": lambda: UPRIGHT.turned(-np.eye(3)),
    "no weight": lambda: replace(UPRIGHT, density=0),
    "without(99)": lambda: sim.Scene([UPRIGHT]).without(99),
    "without a name": lambda: sim.Scene([UPRIGHT]).without("red-domino"),
    "adding a bare piece": lambda: sim.Scene().adding(DOMINO),
    "friction in words": lambda: sim.Scene(friction="high"),
    "a wide bevel": lambda: sim.Scene(bevel=0.5),
    "a number for a file": lambda: sim.Scene.load(3),
    "a hand of None": lambda: sim.Hand(None),
    "no scene": lambda: sim.check(None),
    "a board for a scene": lambda: sim.check(sim.Board.parse("x")),
    "a negative seed": lambda: sim.demo(-1),
    "half a seed": lambda: sim.demo(1.5),
    "nan seconds": lambda: sim.settle("column", seconds=np.nan),
    "an endless list": lambda: sim.frontier("x", tilts=itertools.count()),
    "a number to skip": lambda: sim.lab("column", skip=3),
}


@pytest.mark.parametrize("case", WRONG)
def test_anything_else_is_an_input_error(case):
    with pytest.raises(sim.InputError):
        WRONG[case]()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_refuses_what_is_of_no_use_to_anyone(name):
    parameters = inspect.signature(getattr(sim, name)).parameters
    for parameter in parameters.values():
        if parameter.annotation not in (object, ArrayLike | None):  # those the function reads itself
            with pytest.raises(sim.InputError):
                coerced(parameter.name, object(), parameter.annotation)


def test_a_public_function_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(sim.check)) is sim.check


THREADS = """
from concurrent.futures import ThreadPoolExecutor
import sim

with ThreadPoolExecutor(4) as pool:
    results = list(pool.map(lambda name: sim.settle(name).stood, ["column", "overhang-falls"] * 3))
    verdicts = list(pool.map(lambda name: sim.check(name).verdict, ["diamond-four"] * 4))
print(*results, *set(verdicts))
"""


def test_standard_output_survives_a_pool_of_threads():
    done = subprocess.run([sys.executable, "-c", THREADS], capture_output=True, text=True)
    assert done.stdout.split() == [*["True", "False"] * 3, "marginal"], done.stderr
