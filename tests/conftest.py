"""What all tests share."""

import gc
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_configure():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the other cores run other tests
    # glibc then reuses large blocks, such as each window's textures, in the processes that start later.
    os.environ.setdefault("MALLOC_MMAP_MAX_", "0")
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", "500000000")
    # Or else each of the many processes that tests start would translate the whole package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.set_threshold(50_000)  # all the libraries are in this one process, so looking for cycles is slow


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """Exit 2 with a message that has all of `words`, and no traceback."""
        assert self.code == 2, self.err
        assert "Traceback" not in self.err
        return all(word in self.err for word in words)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep saved games and remembered choices away from the real ones."""
    monkeypatch.setenv("UBONGO_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")  # and ask nothing of the desktop's power settings


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def installed(wheel, tmp_path):
    """The folder of the unpacked wheel. It gets a copy of the loops that the checkout has compiled."""
    place = tmp_path / "Zoë's programs"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(place)
    for loop in (ROOT / "sim").rglob("*.loop"):
        folder = place / loop.parent.relative_to(ROOT)
        if folder.parent.exists():
            folder.mkdir(exist_ok=True)
            shutil.copy(loop, folder)
    return place


@pytest.fixture
def ubongo(tmp_path, monkeypatch, capsys):
    """Run the command in this process, in an empty folder. Quicker than `ubongo_process`."""
    from sim.cli.app import main

    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["ubongo", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def ubongo_process(tmp_path):
    """Run the command as its own process, in an empty folder and without a display."""

    def run(*args, timeout=300):
        env = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
        command = [sys.executable, "-m", "sim", *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=timeout)
        return Result(done.returncode, done.stdout, done.stderr)

    return run
