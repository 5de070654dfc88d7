import math
import tomllib

import mujoco
import numpy as np
import pytest

import sim
from sim import Box, Edition, InputError, Placed, Scene
from sim.draw.formats.mjcf import mjcf_text
from sim.support.errors import InputWarning
from sim.tower.dynamics.bullet import pybullet
from sim.tower.dynamics.world import World

PIECES = Edition.of("junior").pieces
SLIDING = (
    Placed.at(PIECES["blue-ell"], [(0, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0)]),
    Placed.at(PIECES["red-domino"], [(0.2, 1, 1), (1.2, 1, 1)]),
)
TIPPING = (Placed.at(PIECES["red-domino"], [(0, 0, 0), (0, 0, 1)]),)
ROUGH = 2.0  # the friction of the book, with its tape or sandpaper
SECONDS, MOVED = 0.5, 0.1  # for which each slope is held, and the cubes that an onlooker would notice


def stays_in_bullet(scene, degrees):
    with World(scene) as world:
        table = 0  # the first body; Bullet multiplies the frictions of two
        rough = ROUGH / math.sqrt(scene.friction)
        pybullet.changeDynamics(table, -1, lateralFriction=rough, physicsClientId=world._client)
        world.tilt(degrees)
        world.step(round(SECONDS / world.step_seconds))
        return world.moved() < MOVED


def stays_in_mujoco(scene, degrees):
    model = mujoco.MjModel.from_xml_string(mjcf_text(scene))
    model.geom("table").friction[0] = ROUGH  # MuJoCo takes the greater of two
    model.opt.gravity = 9.81 * np.array(
        [math.sin(math.radians(degrees)), 0, -math.cos(math.radians(degrees))]
    )
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    before = data.geom_xpos.copy()
    mujoco.mj_step(model, data, round(SECONDS / model.opt.timestep))
    return np.linalg.norm(data.geom_xpos - before, axis=1).max() * 1000 / scene.cube_mm < MOVED


def reading(stays, scene):
    """The rise of a book of 30 cm at which something moves, to the millimetre."""
    low, high = 0, 200
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if stays(scene, math.degrees(math.asin(middle / 300))) else (low, middle)
    return f"{high}mm/30cm"


@pytest.mark.parametrize("stays", [stays_in_bullet, stays_in_mujoco])
@pytest.mark.parametrize(("friction", "bevel"), [(0.25, 0.03), (0.5, 0.06), (0.7, 0.11)])
def test_simulated_experiments_give_back_what_went_in(stays, friction, bevel):
    slides, tips = (reading(stays, Scene(one, friction=friction, bevel=bevel)) for one in (SLIDING, TIPPING))
    found = sim.calibrate(slides, tips)
    print(f"{stays.__name__}: friction {friction} as {found.friction}, bevel {bevel} as {found.bevel}")
    assert found.friction == pytest.approx(friction, abs=0.015)
    assert found.bevel == pytest.approx(bevel, abs=0.005)


@pytest.mark.parametrize(("count", "scatter"), [(1, 0.5), (3, 0.5), (5, 0.8), (20, 1.5)])
def test_the_interval_holds_the_true_bevel(count, scatter):
    rng, true = np.random.default_rng(count), math.degrees(math.atan(0.5 - 0.08))
    intervals = [sim.calibrate(tips=rng.normal(true, scatter, count)).intervals["bevel"] for _ in range(300)]
    assert np.mean([low <= 0.08 <= high for low, high in intervals]) > 0.91


def test_more_readings_narrow_the_interval_but_never_to_nothing():
    one, five, many = (np.ptp(sim.calibrate(tips=[23.7] * n).intervals["bevel"]) for n in (1, 5, 500))
    assert one > five > many > 0.01


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "typed",
    [
        "30,30",
        "30°, 30 deg",
        "29,5; 30,5",
        "30,0",
        "29,5°,30,5°",
        "15cm/30cm,150mm/30cm",
        "15 cm / 30 cm, 30",
        "15/30cm 6in/12in",
        "14,5cm/29cm",
        "12,2cm/24,4cm,12,1cm/24,2cm",
        "15/30,14/28",
        [30, "1/2"],
        30,
    ],
    ids=str,
)
def test_thirty_degrees_typed_in_many_ways(typed):
    assert sim.calibrate(slides=typed).friction == pytest.approx(math.tan(math.radians(30)), abs=1e-4)


@pytest.mark.parametrize(
    ("readings", "cause"),
    [
        ({}, "no readings"),
        ({"tips": "30,31"}, "even a sharp domino"),
        ({"tips": "12.1"}, "with the book's length"),
        ({"slides": "30cm/12cm"}, "rise first"),
        ({"slides": "12cm"}, "12.1cm/30cm"),
        ({"slides": "0"}, "above 0°"),
        ({"slides": "nan"}, "no slope"),
        ({"tips": 24, "cube_mm": 0}, "edge in mm"),
    ],
)
def test_readings_that_cannot_be_are_refused(readings, cause):
    with pytest.raises(InputError, match=cause):
        sim.calibrate(**readings)


def test_a_stray_reading_is_pointed_out():
    with pytest.warns(InputWarning, match="2.6° is far"):
        sim.calibrate(slides=[26, 27, 2.6])


def test_an_existing_box_keeps_all_else(ubongo, tmp_path):
    mine = '# Ours\nFriction = 0.9  # a guess\ngiraffe = [\n  0, 5,\n]\n\n[[puzzle]]\nboard = "xx"\n'
    mine = mine.replace("\n", "\r\n")
    path = tmp_path / "ours.toml"
    path.write_bytes(mine.encode())
    (record,) = ubongo("calibrate", "--slides", "20,21", "--out", path, "--json").records
    assert (record["bevel"], record["intervals"]["bevel"]) == (None, None)
    assert (
        "1.46 mm on cubes of 25 mm"
        in ubongo("calibrate", "--tips", "12.12cm/30cm", "--cube-mm", 25, "--out", path).out
    )
    box, text = Box.load(path), path.read_bytes().decode()
    assert (box.friction, box.cube_mm, box.giraffe.lines) == (record["friction"], 25, (0, 5))
    assert box.friction + box.uncertainty("friction") == pytest.approx(record["intervals"]["friction"][1])
    assert text.startswith("# Ours\r\n") and "  # a guess\r\n" in text and text.endswith(mine[-30:])
    assert tomllib.loads(text)["version"] == 3


def test_a_file_that_is_no_box_is_left_alone(ubongo, tmp_path):
    for name, text in (("boards.csv", "x,x\n"), ("scene.toml", Scene.load("column").text())):
        (tmp_path / name).write_text(text)
        assert ubongo("calibrate", "--tips", 24, "--out", name).refused(name)
        assert (tmp_path / name).read_text() == text


def test_without_readings_it_explains_and_its_example_works(ubongo):
    example = next(line for line in ubongo("calibrate").out.splitlines() if "--slides" in line)
    assert ubongo(*example.split()[1:]).code == 0 and Box.load("ours.toml").measured("bevel")
    assert (
        ubongo("print", "calibration", "--paper", "letter", "--out", "a.pdf", "--json").records[0]["pages"]
        == 1
    )
