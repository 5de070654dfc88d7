from dataclasses import replace

import pytest
from blocks import block
from matplotlib.figure import Figure

from sim.draw.paper import sheet
from sim.draw.paper.steps import step_of
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene
from sim.tower.collision.resting import lower


def words(scene, index):
    return step_of(scene, index).instruction.replace("\u00a0", " ")


def test_shifts_are_in_millimetres_of_the_users_cube():
    scene = Scene([block((1, 1, 1), name="foot"), block((1, 1, 1), (0.2, -0.1, 1))], cube_mm=25)
    assert words(scene, 1) == "Put cube ● on cube ○ of foot, shifted 5 mm right and 2.5 mm towards you."
    assert "4 mm right" in words(replace(scene, cube_mm=20), 1)


@pytest.mark.parametrize(("yaw", "side"), [(0, "the front"), (80, "the right")])
def test_a_roof_is_shown_across_its_lean_with_both_its_feet(yaw, side):
    scene = Scene([block((3, 3, 1))], bevel=0.06)
    corner = Edition.of("junior").pieces["green-corner"]
    held = Placed(corner, (1.5, 1.5, 5), (0.6533, 0.2706, -0.2706, 0.6533)).turned(yaw_matrix(yaw))
    scene = scene.adding(lower(scene, held))
    step = step_of(scene, 1)
    assert step.azimuth == pytest.approx(yaw, abs=0.5)
    assert len(step.touches) == 2
    assert f"leaning by 45°, as seen here from {side}," in words(scene, 1)


@pytest.mark.parametrize("shift", [(0, 0), (0.15, -0.35), (0, -0.15), (-0.3, 0.3), (0.4, -0.45)])
def test_no_number_lies_over_the_marks(shift):
    step = step_of(Scene([block((1, 1, 10)), block((2, 1, 2), (*shift, 10))]), 1)
    page = Figure((40 / 25.4, 41 / 25.4))
    axes = page.add_axes((0, 0, 1, 1))
    sheet._from_above(axes, step)
    page.draw_without_rendering()
    marks = axes.transData.transform([step.seat[:2], step.cube[:2]])
    assert not any(text.get_window_extent().contains(*mark) for text in axes.texts for mark in marks)
