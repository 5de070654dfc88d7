"""A round in Firefox, and in WebKitGTK, which has the engine of an iPhone's Safari."""

import os
import shutil

import numpy as np
import pytest
from driver import virtual_display
from other_browsers import firefox, webkit

TRAY_IS_PAINTED = """[...document.querySelectorAll('#tray canvas')].every(
    (one) => one.getContext('2d').getImageData(0, 0, one.width, one.height).data.some(Boolean))"""


@pytest.fixture(params=[(firefox, "firefox-esr"), (webkit, "WebKitWebDriver")], ids=["firefox", "webkit"])
def other_browser(request, tmp_path):
    start, program = request.param
    if not (shutil.which(program) and shutil.which("Xvfb")):
        advice = "On Debian: apt-get install xvfb firefox-esr webkit2gtk-driver"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} or Xvfb is missing. {advice}")
    with virtual_display() as display, start(display, tmp_path) as browser:
        yield browser


def test_a_round_is_played_in_the_jungle_and_outlasts_a_lost_context(hosting, other_browser):
    host, browser = hosting(setup={"hourglass": 600}), other_browser
    browser.open(host.url)
    browser.press("Play")
    browser.wait_for("link.state.you.seat !== null")
    left_edge = np.array(browser.screenshot())[:, 3]
    assert left_edge.std(axis=0).max() > 15  # a painting, and no plain colour

    browser.ask("void (document.loss = picture.stage.gl.getExtension('WEBGL_lose_context')).loseContext()")
    browser.press("Everyone is here")
    browser.wait_for("link.state.tray && document.body.innerText.includes('The picture is coming back')")
    assert not browser.ask(TRAY_IS_PAINTED)
    browser.ask("document.loss.restoreContext()")
    browser.wait_for(TRAY_IS_PAINTED)

    while not (own := host.view().playing[0]).filled:
        browser.press("Hint")
        browser.wait_for("link.state.tray.hint === 'lay' && !picture.moving")
        hint = host.ask(lambda room: room.hand_view(room.seating[0].client).hint)
        browser.click(browser.ask(f"picture.camera.project({hint.add.centres[0].tolist()})"))
        browser.wait_for(f"link.state.pieces0.length > {len(own.board.scene.pieces)}")
    for name in ("Done", "Stop anyway", "Who has won?"):
        browser.press(name)
    browser.wait_for("document.body.innerText.includes('You win!')")
    assert host.view().seats[0].score >= 1
