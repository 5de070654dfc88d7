"""`ubongo view` as a process, and the worker behind the window."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from sim.parts.board import Board
from sim.parts.scene import Scene
from sim.support.errors import InputError, SolverError
from sim.support.worker import Worker

VIEW = [sys.executable, "-m", "sim", "view"]


def test_without_a_display_one_message_points_to_render(ubongo_process):
    result = ubongo_process("view")
    assert result.refused("display", "ubongo render") and result.err.count("\n") == 1


def test_too_old_an_opengl_gets_one_message_too(display):
    old = os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    done = subprocess.run(VIEW, env=old, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert "OpenGL 3.3" in done.stderr and "ubongo render" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["nowhere.toml"], "no such file"),
        (["column", "--board", "xx"], "either"),
        (["--edition", "x"], "edition"),
    ],
)
def test_bad_arguments_are_refused_before_a_window_opens(ubongo, arguments, word):
    assert ubongo("view", *arguments).refused(word)


@contextmanager
def running(folder, *arguments):
    """The command's own window, with a domino laid in it. It yields the process and a way to press keys."""

    def xdotool(*words):
        return subprocess.run(
            ["xdotool", *words], check=True, capture_output=True, text=True, timeout=60
        ).stdout

    with subprocess.Popen([*VIEW, *arguments], cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "Ubongo sandbox").split()[0]
            xdotool("windowfocus", "--sync", window, "key", "1", "Return")
            yield process, partial(xdotool, "key")
        finally:
            process.kill()


def test_the_command_builds_saves_and_closes(display, tmp_path):
    with running(tmp_path, "--board", "xx/xx", "--edition", "adult") as (process, key):
        key("ctrl+q", "Return")
        assert process.wait(60) == 0 and process.stderr.read() == ""
    scene = Scene.load(tmp_path / "tower.toml")
    assert (str(scene.board), scene.edition.name, scene.pieces[0].name) == ("##/##", "adult", "red-domino")


def test_stopping_the_process_keeps_unsaved_work(display, tmp_path):
    with running(tmp_path) as (process, key):
        key("ctrl+p")
        while not (tmp_path / "tower.png").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
        process.wait(60)
        kept = Path(os.environ["UBONGO_HOME"], "unsaved.toml")
        assert process.stderr.read().strip() == f"ubongo: the unsaved scene is kept in {kept}"
    assert len(Scene.load(kept).pieces) == 1


def test_the_worker_gives_results_and_errors_in_order_and_outlives_a_crash():
    worker, heard = Worker(), []
    worker.submit(partial(time.sleep, 600), heard.append)
    worker.poll()  # which does not wait
    worker.stop()
    calls = [
        partial(os._exit, 1),
        partial(print, "noise"),
        partial(Board.parse, ""),
        partial(abs, -2),
        os.getpid,
    ]
    jobs = [worker.submit(call, heard.append, lambda error: heard.append(type(error))) for call in calls]
    jobs[3].cancel()
    deadline = time.monotonic() + 60
    while worker.busy and time.monotonic() < deadline:
        worker.poll()
        time.sleep(0.01)
    worker.stop()
    assert heard[:3] == [SolverError, None, InputError] and len(heard) == 4 and heard[3] != os.getpid()
