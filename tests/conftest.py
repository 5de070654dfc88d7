"""What all tests share."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
