import os

import pytest
from hosted import room_for
from phone import Phone, find_chromium, launch

from sim.server.host import Host


@pytest.fixture
def hosting(monkeypatch):
    """Start a host on a free port of loopback. Its countdowns and waits are short."""
    monkeypatch.setattr("sim.room.live_round.COUNTDOWN", 0.1)
    monkeypatch.setattr("sim.room.live_round._CATCH_UP", 1.0)
    monkeypatch.setattr("sim.room.waiting._RESULTS", 0.5)
    monkeypatch.setattr("sim.room.warm_up.WarmUp.before_all_else", lambda self, then: None)
    hosts = []

    def start(*arguments, **options):
        hosts.append(Host(room_for(*arguments, **options), port=0))
        return hosts[-1]

    yield start
    for host in hosts:
        host.close()
        host.require_running()


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        reason = (
            "the players' page was not tested in a browser: install Chromium (Debian: apt install chromium)"
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def phones(browser):
    """Make a phone. None of them may have met an error, or have asked another machine for anything."""
    made = []

    def make(*arguments, **options):
        made.append(Phone(browser, *arguments, **options))
        return made[-1]

    yield make
    for phone in made:
        phone.close()
        assert phone.faults == []
        assert all(url.startswith("http://127.0.0.1:") for url in phone.requests)
