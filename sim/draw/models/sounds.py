"""The game's sounds, worked out from sine waves and noise."""

import io
import wave
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from sim.draw.models.voices import RATE, UBONGO, UH_OH, YAY, Moment, spoken
from sim.parts.polycube import Floats

_LOUDEST = 0.45  # of full scale, so that two at once do not clip


def _bar(semitones: float, seconds: float) -> Floats:
    """A struck wooden bar, so many semitones above middle C."""
    t = np.arange(round(seconds * RATE)) / RATE
    phase = 2 * np.pi * 261.63 * 2 ** (semitones / 12) * t
    ring = np.sin(phase) + 0.3 * np.sin(4 * phase) * np.exp(-40 * t)
    return np.asarray(ring * np.exp(-6 * t / seconds) * np.minimum(t / 0.002, 1) * (1 - t / seconds))


def _knock(semitones: float) -> Floats:
    tone = _bar(semitones, 0.07)
    click = np.random.default_rng(0).uniform(-1, 1, len(tone)) * np.linspace(1, 0, len(tone)) ** 12
    return tone + 0.3 * click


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


def _drum(hertz: float) -> Floats:
    """A hand drum, whose pitch sinks as its skin slackens."""
    t = np.arange(round(0.3 * RATE)) / RATE
    phase = 2 * np.pi * hertz * (t + 0.012 * (1 - np.exp(-40 * t)))
    return np.asarray(
        (np.sin(phase) + 0.3 * np.sin(2.3 * phase)) * np.exp(-18 * t) * np.minimum(t / 0.001, 1)
    )


def _children(words: Sequence[Moment]) -> Floats:
    """One voice leads, and two quieter ones are not quite with it."""
    return _mixed((0.0, spoken(words)), (0.012, 0.3 * spoken(words, 1.26)), (0.02, 0.3 * spoken(words, 0.84)))


def _applause() -> Floats:
    rng = np.random.default_rng(2)
    fading = np.exp(-np.linspace(0, 7, round(0.03 * RATE)))
    starts = 1.3 * rng.random(46) ** 1.3
    return _mixed(*((at, (1.4 - at) * fading * rng.uniform(-0.4, 0.4, len(fading))) for at in starts))


def _crash() -> Floats:
    return _mixed((0.0, _clatter()), (0.03, 0.9 * _drum(85)), (0.2, 0.5 * _drum(110)))


def _cheer() -> Floats:
    return _mixed((0.0, _children(YAY)), (0.15, _applause()))


def _fanfare() -> Floats:
    return _mixed((0.0, _tune(0.13, 0, 4, 7, 12, 7, 12, 16, 19, 24)), (1.0, 0.6 * _cheer()))


# Each sound, and how loud it is.
SOUNDS: dict[str, tuple[Callable[[], Floats], float]] = {
    "start": (lambda: _tune(0.12, 7, 12), 0.7),
    "lay": (lambda: _knock(10), 0.7),
    "base": (lambda: _tune(0.08, 12, 16, 19), 0.7),
    "fall": (_crash, 0.9),
    "wince": (lambda: spoken(UH_OH), 0.5),
    "cheer": (_cheer, 0.8),
    "click": (lambda: _knock(17), 0.3),
    "tick": (lambda: _knock(22), 0.4),
    "stop": (lambda: _tune(0.16, 12, 7, 0), 1.0),
    "gem": (lambda: _tune(0.05, 24, 31), 0.5),
    "wrong": (lambda: _tune(0.22, -1, -5), 0.7),
    "ubongo": (lambda: spoken(UBONGO), 1.0),  # one voice, since a chorus blurs the consonants
    "win": (_fanfare, 1.0),
}


def names() -> tuple[str, ...]:
    return tuple(SOUNDS)


@cache
def wav(name: str) -> bytes:
    """The sound as a WAV file."""
    make, loudness = SOUNDS[name]
    samples = make()
    samples *= 32767 * _LOUDEST * loudness / np.abs(samples).max()
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return buffer.getvalue()
