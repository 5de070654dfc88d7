import json
from dataclasses import replace

import mujoco
import numpy as np
import pytest
import trimesh
from blocks import block
from second_engine import furthest_move

from sim.draw.formats.export import export
from sim.draw.models.model import rgb
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube, connected_parts
from sim.parts.scene import Scene
from sim.search.tallest import tallest

BOX = Scene(
    [
        Placed.lying(piece, piece.shape.turned[3 * n], (5 * n, 1, 0), yaw=7 * n, density=1 + n / 4)
        for n, piece in enumerate(Edition.of("junior").pieces)
    ],
    bevel=0.06,
)


def test_stl_is_watertight_in_millimetres_with_play(tmp_path):
    export(Scene([block((1, 1, 3))], cube_mm=25), tmp_path / "a.STL", play_mm=0.2)
    mesh = trimesh.load_mesh(tmp_path / "a.STL")
    assert mesh.is_volume
    assert sorted(mesh.extents) == pytest.approx([24.6, 24.6, 74.6], abs=1e-4)
    assert mesh.bounds[:, 2] == pytest.approx([0, 24.6], abs=1e-4)


def test_stl_holds_each_piece_apart_and_unmirrored(tmp_path):
    export(BOX, tmp_path / "a.stl")
    parts, shapes = trimesh.load_mesh(tmp_path / "a.stl").split(), []
    for part in parts:
        assert part.is_volume
        faces = part.area_faces > 100  # the flat of a cube lies half a cube from its middle
        middles = part.triangles_center[faces] - 10 * part.face_normals[faces] - part.bounds[0]
        (cells,) = connected_parts(map(tuple, (middles // 20).astype(int).tolist()))
        shapes.append(Polycube.of(cells))
        assert (
            sum((part.bounds[0] < p.bounds[1]).all() and (p.bounds[0] < part.bounds[1]).all() for p in parts)
            == 1
        )
    assert all(sum(shape in p.piece.shape.turned for shape in shapes) == 1 for p in BOX.pieces)


def test_glb_has_each_piece_named_coloured_and_posed(tmp_path):
    export(BOX, tmp_path / "a.glb")
    model = trimesh.load_scene(tmp_path / "a.glb")
    assert len(model.geometry) == 8
    for placed in BOX.pieces:
        pose, name = model.graph[placed.name]
        mesh = model.geometry[name]
        assert mesh.visual.material.baseColorFactor[:3] / 255 == pytest.approx(
            rgb(placed.piece.colour) ** 2.2, abs=0.02
        )
        x, up, front = trimesh.transform_points(mesh.vertices, pose).T / 0.02
        bounds = [(axis.min(), axis.max()) for axis in (x, -front, up)]
        assert np.transpose(bounds) == pytest.approx(placed.bounds, abs=0.05)


def in_mujoco(scene, folder):
    export(scene, folder / "a.xml")
    return mujoco.MjModel.from_xml_path(str(folder / "a.xml"))


def test_mjcf_has_the_true_masses_inertias_and_friction(tmp_path):
    model = in_mujoco(replace(BOX, friction=0.3), tmp_path)
    assert model.geom_friction[:, 0] == pytest.approx(0.3)
    for placed in BOX.pieces:
        body, cube_kg = model.body(placed.name), 0.008 * placed.density
        assert body.mass[0] == pytest.approx(len(placed.cells) * cube_kg)
        assert body.pos == pytest.approx(np.multiply(placed.position, 0.02))
        axes = trimesh.transformations.quaternion_matrix(body.iquat)[:3, :3]
        inertia = axes @ np.diag(body.inertia) @ axes.T
        assert inertia / (cube_kg * 0.02**2) == pytest.approx(placed.piece.shape.inertia, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "stands"),
    [("tallest", True), ("overhang-holds", True), ("overhang-falls", False), ("triangle-three", False)],
)
def test_mujoco_agrees_on_what_stands(tmp_path, name, stands):
    model = in_mujoco(
        tallest(Board.parse("xxx/.x.")).scene if name == "tallest" else Scene.load(name), tmp_path
    )
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(2 / model.opt.timestep))
    moved = np.abs(data.xpos - model.body_pos).max() / 0.02
    assert moved < 0.05 if stands else moved > 0.5


@pytest.mark.parametrize(("bevel", "stands"), [(0, True), (0.06, False)])
def test_mujoco_gets_the_bevel(bevel, stands):
    """The upper cube's middle is 0.03 inside the lower one's edge, which is over the bevel."""
    scene = Scene([block((1, 1, 1)), block((1, 1, 1), (0.47, 0, 1))], bevel=bevel)
    assert (furthest_move(scene, seconds=1) < 0.05) == stands


@pytest.mark.parametrize(("bevel", "play"), [(0, 0), (0, 0.02), (0.1, 0), (0.01, 0.02)])
def test_stl_has_the_scenes_bevel_and_the_play_asked_for(tmp_path, bevel, play):
    export(Scene([block((1, 1, 1))], bevel=bevel), tmp_path / "a.stl", play_mm=20 * play)
    mesh = trimesh.load_mesh(tmp_path / "a.stl")
    cut = bevel if play == 0 else 0  # so small a bevel lies wholly within the play
    assert mesh.is_volume
    assert mesh.volume / 20**3 == pytest.approx((1 - 2 * play) ** 3 - 6 * cut**2 + 16 / 3 * cut**3, abs=1e-5)


def test_the_glbs_board_is_coloured_card_and_not_metal(tmp_path):
    export(replace(BOX, board=Board.parse("xx/x")), tmp_path / "a.glb")
    data = (tmp_path / "a.glb").read_bytes()
    tree = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    parts = {mesh["name"]: mesh["primitives"][0] for mesh in tree["meshes"]}
    assert "COLOR_0" in parts["board"]["attributes"]
    for part in parts.values():
        assert tree["materials"][part["material"]]["pbrMetallicRoughness"]["metallicFactor"] == 0


def test_odd_names_survive(tmp_path):
    names = ["world", '<a b="&">', "Zoë"]
    scene = Scene([block((1, 1, 1), (2 * n, 0, 0), name) for n, name in enumerate(names)], friction=0)
    assert [in_mujoco(scene, tmp_path).body(n).name for n in (2, 3)] == names[1:]
    export(scene, tmp_path / "a.glb")
    assert set(trimesh.load_scene(tmp_path / "a.glb").geometry) >= set(names[1:])
