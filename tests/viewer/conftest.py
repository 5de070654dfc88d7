"""A real window for each test that asks for one."""

import os
from functools import cache

import pytest
import resvg_py
from driver import PACKAGES, Driver, missing_programs, virtual_display


def cannot_run(cause):
    message = f"The window's tests could not run: {cause} On Debian or Ubuntu: apt-get install {PACKAGES}"
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@pytest.fixture(scope="session")
def x_server():
    from sim.viewer.gl.display import why_no_window

    if missing := missing_programs():
        cannot_run(f"there is no {' and no '.join(missing)}.")
    with virtual_display() as name:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DISPLAY", name)
            cause = why_no_window()
        if cause:
            cannot_run(cause)
        yield name


@pytest.fixture(scope="session", autouse=True)
def pictures_drawn_once():
    """Each new window asks for the same icons and faces."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resvg_py, "svg_to_bytes", cache(resvg_py.svg_to_bytes))
        yield


@pytest.fixture
def display(x_server, monkeypatch):
    """DISPLAY names the virtual server, for this test and the processes that it starts."""
    monkeypatch.setenv("DISPLAY", x_server)
    return x_server


@pytest.fixture
def user(display, tmp_path, monkeypatch):
    """A Driver with an empty window of 1280 × 720, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    driver = Driver()
    yield driver
    driver.window.close()
