"""A phone for the tests: real Chromium, worked by touch alone."""

import os
import shutil
import time

SMALL, PHONE, TABLET = (320, 520), (390, 664), (820, 1100)
ABOVE_THE_FINGER = 64  # pixels, as in gestures.js
# This list replaces Playwright's, so it repeats what keeps Chromium quiet.
_FEATURES_OFF = [
    "WebUIOmniboxPopup",  # the address bar's own pages cost two seconds for each phone
    "WebUIOmniboxAimPopup",
    "AimEnabled",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
_FLAGS = [
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--enable-unsafe-swiftshader",
    "--mute-audio",
    "--force-device-scale-factor=0.5",
]
HAS_PLAYED = (
    "for (const kind of ['tiles', 'towers', 'storeys']) localStorage[`ubongo.taught.${kind}`] = 'yes'"
)
_NOTE_EARLY_PRESSES = """addEventListener('pointerdown', (event) => {
    window.tooSoon = event.target.closest('[aria-disabled=true]') !== null }, true)"""
_JAGGED = """{
    const usual = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return usual.call(this, kind, {...options, antialias: false});
    };
}"""
# A button ignores taps for its first half second. This puts the page's clock on, and has it look again.
_SKIP_THE_BUTTONS_WAIT = """() => {
    const before = performance.now.bind(performance);
    performance.now = () => before() + 500;
    document.body.appendChild(new Text()).remove();
}"""
_WAIT = """(async () => {
    for (const end = Date.now() + 40000; Date.now() < end; await new Promise((go) => setTimeout(go, 20))) {
        if (%s) return true;
    }
})()"""


def find_chromium():
    names = os.environ.get("UBONGO_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)


def until(condition, seconds=40.0):
    """What `condition` gives, as soon as that is true."""
    deadline = time.monotonic() + seconds
    while True:
        result = condition()
        if result:
            return result
        assert time.monotonic() < deadline, f"waited in vain at line {condition.__code__.co_firstlineno}"
        time.sleep(0.03)


class Phone:
    def __init__(self, browser, size=PHONE, locale="en-GB", touch=True, sharpness=0.5, first_time=False):
        """Software OpenGL pays for every pixel and frame, so the picture is coarse and does not glide."""
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=touch,
            is_mobile=touch,
            locale=locale,
            device_scale_factor=sharpness,
            reduced_motion="reduce",
        )
        self.context.add_init_script(_NOTE_EARLY_PRESSES)
        if sharpness < 1:
            self.context.add_init_script(_JAGGED)
        if not first_time:
            self.context.add_init_script(f"if (location.host) {HAS_PLAYED}")
        self.page = self.context.new_page()
        self.faults, self.requests = [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self._screen = self.context.new_cdp_session(self.page)

    def ask(self, expression):
        """Look into the page, without changing it."""
        return self.page.evaluate(f"import('./main.js').then(({{link, picture}}) => {expression})")

    @property
    def state(self):
        return self.ask("link.state")

    def wait_for(self, expression):
        assert self.ask(_WAIT % expression), f"waited in vain for {expression}"

    def sees(self, text):
        self.page.get_by_text(text).first.wait_for()
        return True

    def press(self, name):
        self._press(self.page.get_by_role("button", name=name, exact=True).first)

    def _press(self, button):
        """Once more if it has moved just then, since it ignores that tap."""
        while True:
            button.evaluate(_SKIP_THE_BUTTONS_WAIT)
            button.tap()
            if not self.page.evaluate("window.tooSoon"):
                return

    def join(self, url, name, *choices):
        self.page.goto(url)
        self.page.get_by_role("textbox").fill(name)
        for choice in choices:
            self.press(choice)
        self._press(self.page.locator(".card button.primary"))
        self.wait_for("link.state.you.seat !== null")

    def touch(self, kind, *spots):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(spots)]
        self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def tap(self, spot):
        self.touch("touchStart", spot)
        self.touch("touchEnd")

    def double_tap(self, spot):
        self.tap(spot)
        self.tap(spot)

    def drag(self, start, end, lift=True):
        self.touch("touchStart", start)
        self.touch("touchMove", ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
        self.touch("touchMove", end)
        if lift:
            self.touch("touchEnd")

    def settle(self):
        """Until the picture stands still, with all that it shows."""
        self.wait_for("!picture.requested && [...picture.stage.meshes.known.values()].every(Boolean)")

    def wait_for_the_buttons(self):
        self.wait_for("!document.querySelector('[aria-disabled=true]')")

    def spot_of(self, point):
        return tuple(self.ask(f"picture.camera.project({[float(n) for n in point]})"))

    def finger_for(self, point):
        """Where a finger must be to aim at a point."""
        x, y = self.spot_of(point)
        return x, y + ABOVE_THE_FINGER

    def slot(self, name):
        box = self.page.get_by_role("button", name=name, exact=True).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def turn_to(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def close(self):
        self.context.close()
