"""A scene for other programs: STL to print its pieces, GLB to show it, and MJCF to simulate it."""

from pathlib import Path

import numpy as np
import trimesh
from trimesh.visual.material import PBRMaterial
from trimesh.visual.texture import TextureVisuals

from sim.draw.formats.mjcf import mjcf_text
from sim.draw.models.look import table_items
from sim.draw.models.model import Item
from sim.draw.paper.packing import in_rows
from sim.draw.still.endings import require_ending
from sim.parts.mesh import MOST_PLAY, mesh_of
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.files import writing
from sim.support.numbers import require_between

ENDINGS = (".stl", ".glb", ".xml", ".mjcf")
PLAY_MM = 0.15  # off each face; what a home printer needs for pieces to slip into one another
_APART_MM = 5.0
_ROUGHNESS = {"piece": 0.5, "board": 0.9}  # plastic and card
_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], dtype=float)


def export(scene: Scene, path: str | Path, play_mm: float | None = None) -> None:
    """Save a scene for other programs, in the format that the ending of `path` names.

    `play_mm` is taken off every face of an STL.

    >>> import sim
    >>> sim.export("overhang-holds", "tower.xml")  # for MuJoCo
    """
    ending = require_ending(path, ENDINGS)
    if not scene.pieces:
        raise InputError(f"{path}: the scene has no pieces, so there is nothing to export. Add some to it.")
    if play_mm is not None and ending != ".stl":
        raise InputError(f"{path}: only printed pieces have play. Leave it out, or end the name with .stl.")
    with writing(path) as draft:
        if ending == ".stl":
            draft.write_bytes(_stl(scene, play_mm))
        elif ending == ".glb":
            draft.write_bytes(_glb(scene))
        else:
            draft.write_bytes(mjcf_text(scene).encode())


def _resting(shape: Polycube) -> Polycube:
    """The stance that a printer likes best: the fewest cubes over air, then the most on the bed."""

    def trouble(stance: Polycube) -> tuple[int, int]:
        cells = set(stance.cells)
        over_air = [(x, y, z) for x, y, z in cells if z > 0 and (x, y, z - 1) not in cells]
        on_the_bed = [(x, y, z) for x, y, z in cells if z == 0]
        return len(over_air), -len(on_the_bed)

    return min(shape.orientations, key=trouble)


def _stl(scene: Scene, play_mm: float | None) -> bytes:
    """The pieces side by side on the printer's bed, in millimetres."""
    most = MOST_PLAY * scene.cube_mm
    play_mm = min(PLAY_MM, most) if play_mm is None else play_mm
    require_between(f"the play in mm for {scene.cube_mm:g} mm cubes", play_mm, 0, round(most, 9))
    play = min(play_mm / scene.cube_mm, MOST_PLAY)
    meshes = [mesh_of(_resting(placed.piece.shape), play, scene.bevel) for placed in scene.pieces]
    meshes.sort(key=lambda mesh: -mesh.extents[1])
    sizes = np.array([mesh.extents[:2] for mesh in meshes]) * scene.cube_mm
    bed = 1.15 * np.sqrt((sizes + _APART_MM).prod(axis=1).sum())
    for mesh, (_, x, y) in zip(meshes, in_rows(sizes.tolist(), _APART_MM, bed), strict=True):
        mesh.vertices = (mesh.vertices - mesh.bounds[0]) * scene.cube_mm + (x, y, 0)
    return bytes(trimesh.exchange.stl.export_stl(trimesh.util.concatenate(meshes)))


def _glb(scene: Scene) -> bytes:
    """The pieces and the board, in metres and with y up, as glTF has it."""
    metres = scene.cube_mm / 1000
    model = trimesh.Scene()
    for item in table_items(scene):
        if item.kind in ("piece", "board"):
            pose = item.matrix
            pose[:3, 3] *= metres
            name = trimesh.util.unique_name(item.name, {"world", *model.geometry})
            model.add_geometry(_coloured(item, metres), name, name, transform=_Y_UP @ pose)
    return bytes(trimesh.exchange.gltf.export_glb(model, include_normals=False))  # type: ignore[no-untyped-call]


def _coloured(item: Item, metres: float) -> trimesh.Trimesh:
    corners, _, colours = item.model.surface
    vertices, faces = np.unique(corners.reshape(-1, 3).round(9), axis=0, return_inverse=True)
    mesh = trimesh.Trimesh(vertices * metres, faces.reshape(-1, 3), process=False)
    linear = np.where(colours > 0.04045, ((colours + 0.055) / 1.055) ** 2.4, colours / 12.92)
    # Without a material, glTF draws a surface as metal. A piece takes the colour of its flat faces.
    one_colour = item.kind == "piece"
    material = PBRMaterial(  # type: ignore[no-untyped-call]
        item.name,
        baseColorFactor=[*linear[mesh.area_faces.argmax()], 1.0] if one_colour else [1.0, 1.0, 1.0, 1.0],
        metallicFactor=0,
        roughnessFactor=_ROUGHNESS[item.kind],
    )
    mesh.visual = TextureVisuals(material=material)  # type: ignore[no-untyped-call]
    if not one_colour:
        at_vertices = np.zeros_like(vertices)
        at_vertices[mesh.faces] = linear[:, None]
        mesh.visual.vertex_attributes["color"] = trimesh.visual.color.to_rgba(at_vertices)
    return mesh
