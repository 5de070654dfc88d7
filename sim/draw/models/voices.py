"""Children's voices, made from the harmonics of a pitch and the resonances of a mouth (formant synthesis)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.parts.polycube import Floats

RATE = 22_050  # samples a second
_HARMONICS = 14
_BANDWIDTHS = (110.0, 140.0, 220.0, 300.0)  # Hz, of the four formants
_FOURTH_FORMANT = 4300.0  # Hz
_STRIDE = 32  # samples between two workings of the mouth's shape, which changes slowly


class Moment(NamedTuple):
    """The voice at one instant. It glides from each moment to the next."""

    second: float
    loudness: float
    pitch: float  # Hz
    formants: tuple[float, float, float]  # Hz


# The resonances of a child's mouth for each sound.
_OO, _OH, _AW = (400.0, 950.0, 3000.0), (560.0, 1020.0, 3050.0), (760.0, 1150.0, 3100.0)
_AY, _EE = (700.0, 2300.0, 3200.0), (370.0, 2900.0, 3600.0)
_LIPS_SHUT, _NG, _G = (250.0, 850.0, 2700.0), (290.0, 1500.0, 2900.0), (300.0, 1750.0, 2700.0)

UBONGO = (
    Moment(0.00, 0.0, 270, _OO),
    Moment(0.04, 0.7, 285, _OO),
    Moment(0.19, 0.7, 300, _OO),
    Moment(0.22, 0.07, 270, _LIPS_SHUT),
    Moment(0.29, 0.05, 270, _LIPS_SHUT),
    Moment(0.30, 0.8, 340, _OH),
    Moment(0.34, 1.0, 385, _AW),
    Moment(0.49, 1.0, 405, _AW),
    Moment(0.53, 0.35, 395, _NG),
    Moment(0.62, 0.3, 370, _NG),
    Moment(0.64, 0.03, 330, _G),
    Moment(0.68, 0.03, 330, _G),
    Moment(0.69, 0.7, 345, _G),
    Moment(0.75, 0.95, 340, _OH),
    Moment(1.00, 0.8, 315, _OH),
    Moment(1.20, 0.0, 265, _OO),
)
YAY = (
    Moment(0.00, 0.0, 300, _EE),
    Moment(0.08, 0.6, 340, _EE),
    Moment(0.20, 1.0, 440, _AY),
    Moment(0.60, 0.9, 460, _AY),
    Moment(0.95, 0.0, 350, _EE),
)
UH_OH = (
    Moment(0.00, 0.0, 390, _AW),
    Moment(0.02, 1.0, 400, _AW),
    Moment(0.15, 0.9, 405, _AW),
    Moment(0.18, 0.0, 380, _AW),
    Moment(0.28, 0.0, 320, _OH),
    Moment(0.30, 0.9, 320, _OH),
    Moment(0.50, 0.7, 300, _OH),
    Moment(0.68, 0.0, 275, _OO),
)


def spoken(moments: Sequence[Moment], higher: float = 1.0) -> Floats:
    """One voice. `higher` multiplies its pitch."""
    seconds = np.arange(round(moments[-1].second * RATE)) / RATE
    coarse = seconds[::_STRIDE]
    keys = [moment.second for moment in moments]
    waver = 1 + 0.012 * np.sin(2 * np.pi * 5.5 * higher * seconds)
    pitch = higher * waver * np.interp(seconds, keys, [moment.pitch for moment in moments])
    orders = np.arange(1, _HARMONICS + 1)[:, None]
    frequencies = orders * pitch[::_STRIDE]
    formants = [np.interp(coarse, keys, track) for track in zip(*(m.formants for m in moments), strict=True)]
    strengths = np.ones_like(frequencies) / orders
    for formant, bandwidth in zip([*formants, _FOURTH_FORMANT], _BANDWIDTHS, strict=True):
        strengths *= formant**2 / np.hypot(formant**2 - frequencies**2, bandwidth * frequencies)
    strengths /= np.linalg.norm(strengths, axis=0)
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    wave = np.zeros(len(seconds))
    for order, strength in enumerate(strengths, 1):
        wave += np.interp(seconds, coarse, strength) * np.sin(order * phase)
    return np.asarray(wave * np.interp(seconds, keys, [moment.loudness for moment in moments]))
