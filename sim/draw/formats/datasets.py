"""A folder of labelled towers: their scenes, their pictures with depth and masks, and a table of labels."""

import io
import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sim.draw.models.look import extent
from sim.draw.still.camera import USUAL_ANGLES, Angles, Size, angles_from, size_from
from sim.draw.still.snapshots import snapshot
from sim.game.box import Box
from sim.parts.pieces import PieceSet
from sim.parts.scene import Scene
from sim.study.campaigns.campaign import MOST_TASKS, Campaign, CampaignHead
from sim.study.campaigns.parquet import read_parquet, refresh_csv, write_parquet
from sim.study.campaigns.workers import Backend
from sim.study.twins import require_enough_pieces, twin_towers
from sim.support.errors import InputError
from sim.support.files import refusing, writing
from sim.support.numbers import require_between
from sim.support.progress import Progress
from sim.tower.dynamics.settle import Settled, settle
from sim.tower.verdict.check import check

LABELS_FILE = "towers.parquet"
_HUGGING_FACE_FILE = "metadata.parquet"  # its loader takes each column that ends in file_name for a picture
_PICTURE_COLUMNS = {"image": "file_name", "depth": "depth_file_name", "mask": "mask_file_name"}
DEPTH_STEPS = 100  # to a cube, in a picture of depth
_SPLITS = ("train",) * 4 + ("validation",) + ("train",) * 4 + ("test",)  # by the number of the pair, in turn
_LEAST_DRIFT = 0.05  # cubes; pieces that end nearer than this to where they began fell in no direction


class DatasetSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seed: int
    size: Size
    camera: Angles
    box: Box


class DatasetHead(CampaignHead, frozen=True):
    settings: DatasetSettings


class TowerRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A row of the table. docs/python.md explains the columns."""

    tower: int
    pair: int
    split: str
    scene: str
    image: str
    depth: str
    mask: str
    pixels_per_cube: float
    pieces: int
    height: float
    verdict: str
    tilt_deg: float | None
    toward_deg: float | None
    failing_step: int | None
    stood: bool
    pieces_moved: int
    fell_toward_deg: float | None
    height_after: float

    @property
    def files(self) -> tuple[str, ...]:
        return self.scene, self.image, self.depth, self.mask

    def is_of_the_same_tower(self, other: "TowerRow") -> bool:
        """What Bullet did is left out, since a fall ends differently from one processor to another."""
        names = ("pieces", "height", "verdict", "toward_deg", "failing_step", "pixels_per_cube")
        return all(getattr(self, name) == getattr(other, name) for name in names)


_PictureRow = msgspec.defstruct(
    "_PictureRow",
    [
        (_PICTURE_COLUMNS.get(field.name, field.name), field.type)
        for field in msgspec.structs.fields(TowerRow)
    ],
)


class _Made(NamedTuple):
    """What a worker sends back, since one on another machine cannot write to the folder."""

    row: TowerRow
    contents: tuple[bytes, ...]  # of `row.files`


@dataclass(frozen=True)
class Dataset:
    """A folder of labelled towers, with their pictures.

    Of its first `towers` towers, `standing` stand, and with `agreeing` Bullet agrees. `new` of them were made
    by this call, in `seconds`.
    """

    folder: Path
    towers: int
    standing: int
    agreeing: int
    new: int
    seconds: float

    def table(self) -> Any:
        """The labels as a `pyarrow.Table`, whose `to_pandas()` gives a data frame."""
        return read_parquet(self.folder / LABELS_FILE)


class DatasetCampaign(Campaign[DatasetHead, TowerRow]):
    FORMAT, VERSION = "ubongo-dataset", 2  # in version 1, the falling twin mostly has less contact
    NOUN, UNIT, COMMAND = "data set", "tower", "ubongo dataset"
    HEAD = "dataset.json"
    MADE = (LABELS_FILE, _HUGGING_FACE_FILE, "towers.csv", "scenes", "images", "depths", "masks")
    head_form, record_form = DatasetHead, TowerRow

    def number_of(self, record: TowerRow) -> int:
        return record.tower

    def keep(self, result: _Made) -> TowerRow:
        for name, content in zip(result.row.files, result.contents, strict=True):
            path = self.folder / name
            with refusing(path):
                path.parent.mkdir(exist_ok=True)
            with writing(path) as draft:
                draft.write_bytes(content)
        return result.row

    def write_files(self, wanted: int, csv: bool) -> None:
        write_parquet(self.folder / LABELS_FILE, TowerRow, self.records(0, wanted))
        pictured = (_PictureRow(*msgspec.structs.astuple(row)) for row in self.records(0, wanted))
        write_parquet(self.folder / _HUGGING_FACE_FILE, _PictureRow, pictured)
        refresh_csv(self.folder / "towers.csv", TowerRow, self.records(0, wanted), csv)

    def task_of(self, number: int) -> tuple[DatasetSettings, int, int]:
        return self.head.settings, self.head.version, number

    def mend(self, wanted: int) -> None:
        """Clear away a killed run's drafts, and make deleted files again if their tower is still the same."""
        for draft in (*self.folder.glob(".draft-*"), *self.folder.glob("*/.draft-*")):
            with refusing(draft):
                draft.unlink()
        for row in self.records(0, wanted):
            missing = [name for name in row.files if not (self.folder / name).exists()]
            if not missing:
                continue
            made = _make(self.task_of(row.tower))
            if not made.row.is_of_the_same_tower(row):
                raise InputError(
                    f"{self.folder}: its {missing[0]} is gone, and this version makes another tower in its "
                    "place. Put the file back, or use another folder."
                )
            self.keep(made)


def dataset(
    towers: int,
    out: str | Path | None = None,
    *,
    seed: int = 0,
    size: int | Size | str = 224,
    camera: Angles | str | None = None,
    pieces: PieceSet | None = None,
    box: Box | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    csv: bool = False,
    progress: Progress | None = None,
) -> Dataset:
    """Make labelled towers in the folder `out`, half of which stand. A data set that is there goes on.

    `size` and `camera` are as for `snapshot`. The same seed gives the same towers, whoever does the work.

    >>> import sim
    >>> made = sim.dataset(2, "towers", size=32)
    >>> sorted(made.table()["verdict"].to_pylist())
    ['falls', 'stands']
    """
    settings = settings_of(seed, size, camera, Box.of(box).changed(pieces=pieces))
    return make_dataset(
        settings, towers, folder_for(settings, out), Backend(workers, scheduler), csv, progress
    )


def settings_of(seed: int, size: object, camera: object, box: Box) -> DatasetSettings:
    """Only what shapes the towers is kept of the box, so that a new board in it is no new data set."""
    require_between("a seed", seed, 0, 2**63 - 1)
    require_enough_pieces(box.edition())
    sizes = Box(cube_mm=box.cube_mm, friction=box.friction, bevel=box.bevel, piece_rows=box.piece_rows)
    return DatasetSettings(seed, size_from(size), angles_from(camera) or USUAL_ANGLES, sizes)


def folder_for(settings: DatasetSettings, out: str | Path | None) -> Path:
    return DatasetCampaign.usual_folder("ubongo-dataset", settings) if out is None else Path(out)


def make_dataset(
    settings: DatasetSettings,
    towers: int,
    folder: Path,
    backend: Backend,
    csv: bool,
    progress: Progress | None,
) -> Dataset:
    require_between("the number of towers", towers, 1, MOST_TASKS)

    def prepare() -> dict[str, Any]:
        # This refuses pieces of which no tower can be built, before a folder is made.
        _pair(settings, DatasetCampaign.VERSION, 0)
        return {}

    with DatasetCampaign.resumed(folder, settings, prepare) as campaign:
        campaign.mend(towers)
        throughput = campaign.extend(towers, _make, campaign.task_of, backend, csv=csv, progress=progress)
        standing = agreeing = 0
        for row in campaign.records(0, towers):
            if row.verdict == "stands":
                standing += 1
            if row.stood == (row.verdict == "stands"):
                agreeing += 1
    return Dataset(folder, towers, standing, agreeing, throughput.new, throughput.seconds)


@lru_cache(maxsize=2)
def _pair(settings: DatasetSettings, version: int, number: int) -> tuple[Scene, ...]:
    """In a random order, or else a tower's number would give its label away."""
    rng = np.random.default_rng([settings.seed, number])
    twins = twin_towers(settings.box.edition(), rng, any_contact=version == 1)
    return tuple(twins[n] for n in rng.permutation(2))


def _make(task: tuple[DatasetSettings, int, int]) -> _Made:
    settings, version, number = task
    pair, twin = divmod(number, 2)
    twins = _pair(settings, version, pair)
    text = twins[twin].text()
    scene = Scene.parse(text)  # the labels are those of the file, which rounds
    checked, settled = check(scene), settle(scene)
    shot = snapshot(scene, settings.size, camera=settings.camera, room=extent(twins))
    row = TowerRow(
        tower=number,
        pair=pair,
        split=_SPLITS[pair % len(_SPLITS)],
        scene=f"scenes/{number:06}.toml",
        image=f"images/{number:06}.png",
        depth=f"depths/{number:06}.png",
        mask=f"masks/{number:06}.png",
        pixels_per_cube=round(float(np.linalg.norm(shot.matrix[0, :3])), 6),
        pieces=len(scene.pieces),
        height=round(checked.height, 6),
        verdict=checked.verdict,
        tilt_deg=checked.tilt_deg,
        toward_deg=checked.toward_deg,
        failing_step=None if checked.failing_step is None else checked.failing_step + 1,
        stood=settled.stood,
        pieces_moved=len(settled.moved),
        fell_toward_deg=_direction_of_fall(scene, settled),
        height_after=round(settled.height, 3),
    )
    depth = np.nan_to_num(shot.depth * DEPTH_STEPS, posinf=0).round().clip(0, 2**16 - 1).astype(np.uint16)
    mask = (shot.pieces + 1).astype(np.uint8)
    return _Made(row, (text.encode(), _png(shot.pixels), _png(depth), _png(mask)))


def _direction_of_fall(scene: Scene, settled: Settled) -> float | None:
    """Degrees anticlockwise from +x in which the centre of mass of the pieces that moved has gone."""
    if not settled.moved:
        return None
    drifts = [np.subtract(settled.scene.pieces[n].position, scene.pieces[n].position) for n in settled.moved]
    x, y, _ = np.average(drifts, axis=0, weights=[scene.pieces[n].mass for n in settled.moved])
    if math.hypot(x, y) < _LEAST_DRIFT:
        return None
    return round(math.degrees(math.atan2(y, x)), 1) % 360


def _png(values: NDArray[Any]) -> bytes:
    file = io.BytesIO()
    Image.fromarray(values).save(file, "png")
    return file.getvalue()
