import os

import pytest
from hosted import party_for
from phone import Phone, find_chromium, launch

from sim.room import room as party_module
from sim.server.host import Host


@pytest.fixture
def hosting(monkeypatch):
    """Start a host on a free port of loopback. Its countdowns are short."""
    monkeypatch.setattr(party_module, "COUNTDOWN", 0.1)
    monkeypatch.setattr(party_module, "warm_up", lambda edition: None)
    hosts = []

    def start(*arguments, **options):
        hosts.append(Host(party_for(*arguments, **options), port=0))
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
