"""The game's few sounds, worked out from sine waves and noise."""

import io
import wave
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from sim.parts.polycube import Floats

RATE = 22_050  # samples a second
_LOUDEST = 0.45  # of full scale, so that two at once do not clip


def _bar(semitones: float, seconds: float) -> Floats:
    """A struck wooden bar, so many semitones above middle C."""
    t = np.arange(round(seconds * RATE)) / RATE
    turn = 2 * np.pi * 261.63 * 2 ** (semitones / 12) * t
    ring = np.sin(turn) + 0.3 * np.sin(4 * turn) * np.exp(-40 * t)
    return np.asarray(ring * np.exp(-6 * t / seconds) * np.minimum(t / 0.002, 1) * (1 - t / seconds))


def _knock(semitones: float) -> Floats:
    tone = _bar(semitones, 0.07)
    return (
        tone + 0.3 * np.random.default_rng(0).uniform(-1, 1, len(tone)) * np.linspace(1, 0, len(tone)) ** 12
    )


def _mixed(*parts: tuple[float, Floats]) -> Floats:
    """Each part starts at its second."""
    whole = np.zeros(max(round(at * RATE) + len(part) for at, part in parts))
    for at, part in parts:
        whole[round(at * RATE) :][: len(part)] += part
    return whole


def _tune(gap: float, *notes: float) -> Floats:
    return _mixed(*((n * gap, _bar(note, 0.6)) for n, note in enumerate(notes)))


def _clatter() -> Floats:
    rng = np.random.default_rng(1)
    return _mixed(*((at, (1 - at) * _knock(rng.uniform(2, 20))) for at in 0.6 * rng.random(12) ** 1.5))


# Each sound, and how loud it is.
SOUNDS: dict[str, tuple[Callable[[], Floats], float]] = {
    "start": (lambda: _tune(0.12, 7, 12), 0.7),
    "lay": (lambda: _knock(10), 0.7),
    "base": (lambda: _tune(0.08, 12, 16, 19), 0.7),
    "fall": (_clatter, 0.9),
    "tick": (lambda: _knock(22), 0.4),
    "stop": (lambda: _tune(0.16, 12, 7, 0), 1.0),
    "gem": (lambda: _tune(0.05, 24, 31), 0.5),
    "wrong": (lambda: _tune(0.22, -1, -5), 0.7),
    "ubongo": (lambda: _tune(0.14, 7, 16, 12), 1.0),
    "win": (lambda: _tune(0.13, 0, 4, 7, 12, 7, 12, 16, 19, 24), 1.0),
}


def wav(name: str) -> bytes:
    """The sound as a WAV file."""
    make, loudness = SOUNDS[name]
    samples, buffer = make(), io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(
            (samples * 32767 * _LOUDEST * loudness / np.abs(samples).max()).astype("<i2").tobytes()
        )
    return buffer.getvalue()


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
