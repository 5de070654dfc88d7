"""dataset."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
from PIL import Image

import sim
from sim.cli.campaigns import stoppable
from sim.draw.formats.datasets import DatasetCampaign, dataset
from sim.parts.scene import Scene
from sim.tower.verdict.check import check

SAMPLES = Path(__file__).parents[1] / "samples"


def contents(folder):
    """Every file but the head, which says when the work was taken up again."""
    files = (path for path in folder.rglob("*.*") if path.name not in ("dataset.json", ".lock"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return dataset(20, tmp_path_factory.mktemp("towers") / "set", seed=3, size=(48, 64))


def test_check_confirms_every_label(made):
    table = pd.read_parquet(made.folder / "towers.parquet")
    assert table.verdict.value_counts().to_dict() == {"stands": 10, "falls": 10}
    for row in table.astype(object).where(table.notna(), None).itertuples():
        checked = check(Scene.load(made.folder / row.scene))
        step = None if checked.failing_step is None else checked.failing_step + 1
        assert (row.verdict, row.tilt_deg, row.toward_deg) == (
            checked.verdict,
            checked.tilt_deg,
            checked.toward_deg,
        )
        assert (row.height, row.failing_step) == (pytest.approx(checked.height), step)
    assert made.agreeing == (table.stood == (table.verdict == "stands")).sum() >= 19


def test_nothing_but_the_tower_tells_the_twins_apart(made):
    table = made.table().to_pandas()
    different = table.groupby("pair")[["split", "height", "pieces", "pixels_per_cube", "verdict"]].nunique()
    assert different.drop_duplicates().to_numpy().tolist() == [[1, 1, 1, 1, 2]]
    assert table[table.tower % 2 == 0].verdict.nunique() == 2
    assert table.split.value_counts().to_dict() == {"train": 16, "validation": 2, "test": 2}


def test_the_pictures_are_of_one_size_and_of_their_tower(made):
    for row in made.table().to_pandas().itertuples():
        image, depth, mask = (
            np.array(Image.open(made.folder / name)) for name in (row.image, row.depth, row.mask)
        )
        assert (image.shape, depth.shape, mask.shape) == ((64, 48, 3), (64, 48), (64, 48))
        assert np.unique(mask).tolist() == list(range(row.pieces + 1))
        assert depth[mask > 0].min() >= 100 and depth[0, 0] == 0
        upright = np.ptp(np.nonzero(mask)[0]) / row.pixels_per_cube
        assert upright == pytest.approx(row.height, abs=2)


def test_hugging_face_finds_one_row_for_each_tower(made):
    """Its loader wants `metadata.parquet`, with the path of each picture under a `file_name`."""
    rows = pd.read_parquet(made.folder / "metadata.parquet")
    names = {"file_name": "image", "depth_file_name": "depth", "mask_file_name": "mask"}
    assert set(names) <= set(rows) and rows.rename(columns=names).equals(made.table().to_pandas())


def test_workers_and_a_resume_give_the_same_files(ubongo, made, tmp_path):
    line = ["dataset", "--seed", "3", "--size", "48x64", "--out", "set", "--json"]
    assert ubongo(*line, "--towers", "4").records[0]["stands"] == 2
    (tmp_path / "set/images/000001.png").rename(tmp_path / "set/images/.draft-1.png")  # as a kill leaves it
    (record,) = ubongo(*line, "--towers", "10", "--workers", "2").records
    assert (record["towers"], record["new"]) == (10, 6)
    grown, whole = contents(tmp_path / "set"), contents(made.folder)
    assert whole[Path("journal.jsonl")].startswith(grown.pop(Path("journal.jsonl")))
    assert len(grown) == 4 * 10 + 2
    assert {name.suffix for name in grown if grown[name] != whole[name]} == {".parquet"}
    assert ubongo(*line, "--towers", "20", "--camera", "0,10").refused("camera")


def test_a_dask_cluster_makes_the_same_towers(made, tmp_path):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        sim.dataset(2, tmp_path / "set", seed=np.int64(3), size="48x64", scheduler=cluster.scheduler_address)
    for name in ("scenes/000000.toml", "masks/000001.png"):
        assert (tmp_path / "set" / name).read_bytes() == (made.folder / name).read_bytes()


def test_the_towers_are_built_from_the_users_box(ubongo, tmp_path):
    bars = "".join(f'[[piece]]\nname = "{name}"\ncubes = [[0,0,0],[1,0,0],[2,0,0]]\n' for name in "ab")
    (tmp_path / "bars.toml").write_text(bars)
    (tmp_path / "box.toml").write_text('cube_mm = 30\nbevel = 0.1\npieces = "bars.toml"\n')
    assert ubongo("dataset", "--towers", "2", "--size", "16", "--box", "box.toml", "--csv").code == 0
    scene = Scene.load(
        tmp_path / "ubongo-dataset" / pd.read_csv(tmp_path / "ubongo-dataset/towers.csv").scene[0]
    )
    assert (scene.cube_mm, scene.bevel, {placed.name for placed in scene.pieces}) == (30, 0.1, {"a", "b"})


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--towers 0", "towers"),
        ("--size 4", "pixels"),
        ("--camera 30", "two angles"),
        ("--workers 0", "workers"),
    ],
)
def test_bad_input_makes_no_folder(ubongo, tmp_path, line, words):
    assert ubongo("dataset", *line.split()).refused(words)
    assert not list(tmp_path.iterdir())


def test_a_folder_with_someone_elses_pictures_is_left_alone(ubongo, tmp_path):
    (tmp_path / "mine/images").mkdir(parents=True)
    assert ubongo("dataset", "--towers", "2", "--out", "mine").refused("would be lost")


@pytest.mark.filterwarnings("ignore:.*the towers before number 2")
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_stored_data_set_opens_and_goes_on_with_its_own_kind_of_twins(tmp_path, version):
    folder = shutil.copytree(SAMPLES / version / "dataset", tmp_path / "old")
    (folder / "images/000001.png").unlink()
    before = list(DatasetCampaign.open(folder).records())
    grown = dataset(4, folder, size=16)
    assert (grown.new, list(DatasetCampaign.open(folder).records(0, 2))) == (2, before)


def test_a_polite_kill_stops_a_campaign_as_ctrl_c_does(tmp_path, capsys):
    usual = signal.getsignal(signal.SIGTERM)
    with pytest.raises(typer.Exit), stoppable(tmp_path, "tower"):
        assert signal.getsignal(signal.SIGTERM) != usual
        signal.raise_signal(signal.SIGTERM)
    assert "same command goes on" in capsys.readouterr().err and signal.getsignal(signal.SIGTERM) == usual
