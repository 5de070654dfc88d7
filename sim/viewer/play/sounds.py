"""Playing the game's sounds on this computer."""

import io
from functools import cache
from importlib import import_module
from typing import Any

from sim.draw.models.sounds import wav


@cache
def _source(name: str) -> Any:
    from pyglet.media import load

    return load(f"{name}.wav", io.BytesIO(wav(name)), streaming=False)


class Speaker:
    """Falls silent for good if the computer cannot play a sound."""

    def __init__(self) -> None:
        self.works = True

    def play(self, name: str) -> None:
        if not self.works:
            return
        # Each audio driver has its own exceptions for a device that is missing or has been unplugged.
        try:
            driver = import_module("pyglet.media").get_audio_driver()
            self.works = "silent" not in type(driver).__name__.lower()
            if self.works:
                _source(name).play()
        except Exception:
            self.works = False
