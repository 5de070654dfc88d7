"""Firefox and WebKitGTK for the tests. The one speaks WebDriver BiDi, and the other classic WebDriver."""

import json
import os
import socket
import subprocess
from base64 import b64decode
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from io import BytesIO

import psutil
from phone import HAS_PLAYED, until
from PIL import Image
from websockets.sync.client import connect

_SIZE = {"width": 480, "height": 600}
_PATIENCE = 90  # seconds
_QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-dummy/v1",
    "media.gmp-manager.updateEnabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "webgl.force-enabled": True,
    "ui.prefersReducedMotion": 1,
    # Firefox paints in software here, and would start spare processes that one page never needs.
    "layout.css.devPixelsPerPx": "0.5",
    "layout.frame_rate": 30,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
}


class Browser:
    """It is worked by the mouse."""

    def open(self, url):
        self._navigate(url)
        until(
            lambda: self._evaluate("document.querySelector('.card')?.className ?? ''")
        )  # its module has run
        self._evaluate(f"String((() => {{ {HAS_PLAYED} }})())")

    def ask(self, expression):
        asked = f"import('/main.js').then(({{link, picture}}) => JSON.stringify(({expression}) ?? null))"
        return json.loads(self._evaluate(asked))

    def wait_for(self, expression):
        return until(lambda: self.ask(expression))

    def click(self, spot):
        steps = [
            {"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1])},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self._perform([{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, name):
        found = f"document.querySelector('[aria-label=\"{name}\"]:not([aria-disabled=true])')"
        box = self.wait_for(f"{found}?.getBoundingClientRect().toJSON()")
        self.click((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def screenshot(self):
        return Image.open(BytesIO(b64decode(self._photograph()))).convert("RGB")


class _Firefox(Browser):
    def __init__(self, connection):
        self._connection = connection
        self._send("session.new", capabilities={})
        self._tab = {"context": self._send("browsingContext.getTree")["contexts"][0]["context"]}
        self._send("browsingContext.setViewport", viewport=_SIZE, **self._tab)

    def _send(self, method, **arguments):
        self._connection.send(json.dumps({"id": 1, "method": method, "params": arguments}))
        answer = json.loads(self._connection.recv(_PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def _navigate(self, url):
        self._send("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def _evaluate(self, expression):
        answer = self._send("script.evaluate", expression=expression, target=self._tab, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def _perform(self, actions):
        self._send("input.performActions", actions=actions, **self._tab)

    def _photograph(self):
        return self._send("browsingContext.captureScreenshot", **self._tab)["data"]


class _WebKit(Browser):
    def __init__(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self._send("", capabilities={})["sessionId"]
        self._send("/window/rect", **_SIZE)

    def _send(self, path, **arguments):
        method, body = ("POST", json.dumps(arguments)) if arguments else ("GET", None)
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=_PATIENCE)) as connection:
            connection.request(method, self._session + path, body)
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def _navigate(self, url):
        self._send("/url", url=url)

    def _evaluate(self, expression):
        return self._send("/execute/sync", script=f"return {expression}", args=[])

    def _perform(self, actions):
        self._send("/actions", actions=actions)

    def _photograph(self):
        return self._send("/screenshot")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, port, display, home, **settings):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "DISPLAY": display, "LANG": "C.UTF-8"}
    process = psutil.Popen(
        command, env=environment | settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        until(lambda: _is_listening(port), _PATIENCE)
        yield
    finally:
        for one in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                one.kill()
        process.wait()


@contextmanager
def firefox(display, home):
    port = _free_port()
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _QUIET_FIREFOX.items()]
    (home / "user.js").write_text("".join(lines))
    start = ["firefox-esr", f"--remote-debugging-port={port}", "--no-remote", "--profile", home]
    # With this setting Firefox would sooner stop than connect to another machine.
    with (
        _running(start, port, display, home, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"),
        connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None, close_timeout=0) as connection,
    ):
        yield _Firefox(connection)


@contextmanager
def webkit(display, home):
    port = _free_port()
    for toolkit in ("gtk-3.0", "gtk-4.0"):  # the page then glides nowhere, which spares software OpenGL
        (home / ".config" / toolkit).mkdir(parents=True)
        (home / ".config" / toolkit / "settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
    with _running(["WebKitWebDriver", f"--port={port}", "--host=127.0.0.1"], port, display, home):
        yield _WebKit(port)
