"""MuJoCo, on our own export, as a check that shares no physics with the project."""

import mujoco
import numpy as np

from sim.draw.formats.mjcf import mjcf_text


def furthest_move(scene, seconds=2.0):
    """How far the middle of any cube or box has gone after that long, in cubes."""
    model = mujoco.MjModel.from_xml_string(mjcf_text(scene))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    before = data.geom_xpos.copy()
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    return np.linalg.norm(data.geom_xpos - before, axis=1).max() * 1000 / scene.cube_mm
