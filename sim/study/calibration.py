"""The friction and the bevel of real pieces, from the slopes of a raised book. docs/stability.md has more."""

import math
import statistics
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.game.box import Box
from sim.game.box_writing import set_values
from sim.study.intervals import student_quantile
from sim.support import limits
from sim.support.errors import InputError, InputWarning
from sim.support.files import require_text_ending
from sim.support.numbers import read_slopes, require_between

Readings = str | Sequence[float | str]

# In the words of the command and of the printed sheet.
PREPARING = (
    "You need a hardback book, a ruler, sticky tape and a scrap of fine sandpaper. Measure the book's "
    "length. Raise one end very slowly, and stop when the piece moves. Then measure the rise, from the "
    "table straight up to the lower edge of the raised end. Do each experiment five times."
)
SLIDING = (
    "Tape the blue L flat on the book, with its long arm down the slope and no tape on top. Lay the red "
    "domino flat along that arm. Note the rise at which the domino begins to slide."
)
TIPPING = (
    "Tape the sandpaper on the book, so that nothing slides. Stand the red domino on its end there, square "
    "to the book's edges. Note the rise at which it tips over. Give it a quarter turn before each try."
)
EXAMPLE = (
    "ubongo calibrate --slides 13.4cm/30cm,13cm/30cm --tips 12.1cm/30cm,12.2cm/30cm "
    "--cube-mm 20 --out ours.toml"
)

_DIGITS = 4
_RULER_DEG = 0.25  # an error that all readings share, so that no repeat removes it: 1 mm on a book of 25 cm
# A few readings can agree by luck, so their scatter is pooled with that of two assumed ones.
_ASSUMED_READINGS = 2
_SLIDES_SCATTER_DEG, _TIPS_SCATTER_DEG = 1.0, 0.5
_TUMBLES_DEG = 60.0  # from about here on a lying domino tips before it slides
_SHARP_DEG = math.degrees(math.atan(0.5))
_BLUNTEST_DEG = math.degrees(math.atan(0.5 - limits.BEVEL))


@dataclass(frozen=True)
class Calibration:
    """What the readings say. A value that was not measured is None, and has no interval.

    `intervals` has the ends of the 95% interval of each. The bevel is in cubes of `cube_mm`.
    """

    friction: float | None
    bevel: float | None
    intervals: dict[str, tuple[float, float]]
    cube_mm: float

    @property
    def summary(self) -> dict[str, Any]:
        """Fit for JSON."""
        return vars(self) | {"intervals": {key: self.intervals.get(key) for key in ("friction", "bevel")}}


def calibrate(
    slides: Readings = (), tips: Readings = (), *, cube_mm: float | None = None, out: str | Path | None = None
) -> Calibration:
    """Work out the friction and the bevel, and write them into the box `out`, which keeps all else.

    A lying piece `slides` on another, and the upright domino `tips`, at these slopes. Each is in degrees,
    or is the rise of the book over its length.

    >>> found = sim.calibrate(slides=[26, 27.5, 26.2], tips="12.1cm/30cm, 12.2cm/30cm")
    >>> round(found.friction, 2), round(found.bevel, 2)
    (0.5, 0.06)
    """
    if cube_mm is not None:
        require_between("the cube's edge in mm", cube_mm, *limits.CUBE_MM)
    slid, tipped = _degrees("slides", slides), _degrees("tips", tips)
    if not slid and not tipped and (cube_mm is None or out is None):
        raise InputError(
            "there are no readings. Give the slopes at which a piece slides, or the domino tips."
        )
    found = {"friction": _friction(slid)} if slid else {}
    found |= {"bevel": _bevel(tipped)} if tipped else {}
    values = {} if cube_mm is None else {"cube_mm": float(cube_mm)}
    for key, (value, low, high) in found.items():
        values |= {key: value, f"{key}_uncertainty": round(max(value - low, high - value), _DIGITS)}
    box = Box().changed(cube_mm=cube_mm)
    if out is not None:
        require_text_ending(Path(out))
        box = set_values(out, values)
    intervals = {key: (low, high) for key, (_, low, high) in found.items()}
    return Calibration(values.get("friction"), values.get("bevel"), intervals, box.cube_mm)


def _degrees(what: str, readings: Readings) -> list[float]:
    slopes: list[float] = []
    for reading in [readings] if isinstance(readings, str) else readings:
        slopes += read_slopes(what, reading) if isinstance(reading, str) else [reading]
    for slope in slopes:
        if not 0 < slope < 89:
            raise InputError(f"{what}: a slope is above 0° and below 89°, not {slope:g}°. Change it.")
    middle = statistics.median(slopes or [0])
    for slope in slopes:
        if abs(slope - middle) > middle / 3:
            _warn(f"{what}: {slope:.3g}° is far from the other readings. Is it typed as you meant it?")
    return slopes


def _mean(slopes: list[float], assumed_scatter: float) -> tuple[float, float, float]:
    """The mean slope and the ends of its interval, by Student's t."""
    mean, pooled = statistics.fmean(slopes), len(slopes) + _ASSUMED_READINGS
    squares = sum((slope - mean) ** 2 for slope in slopes) + _ASSUMED_READINGS * assumed_scatter**2
    by_chance = student_quantile(pooled) * math.sqrt(squares / (pooled - 1) / len(slopes))
    reach = math.hypot(by_chance, _RULER_DEG)
    return mean, max(mean - reach, 0.0), min(mean + reach, 89.0)


def _friction(slopes: list[float]) -> list[float]:
    """A piece slides once the tangent of the slope passes the friction."""
    mean, low, high = _mean(slopes, _SLIDES_SCATTER_DEG)
    if mean > _TUMBLES_DEG:
        _warn(f"at {mean:.3g}° a lying piece tumbles before it slides, so the friction may be greater.")
    return [round(math.tan(math.radians(slope)), _DIGITS) for slope in (mean, low, high)]


def _bevel(slopes: list[float]) -> list[float]:
    """The domino's centre of mass is 1 cube up, and 0.5 less the bevel inside the edge of its foot."""
    mean, low, high = _mean(slopes, _TIPS_SCATTER_DEG)
    if low > _SHARP_DEG or mean > _SHARP_DEG + 3:
        raise InputError(
            f"even a sharp domino tips at {_SHARP_DEG:.1f}°, and these readings give {mean:.1f}°. Stand it "
            "on its end, square to the book's edge and on nothing sticky. Are slides and tips swapped?"
        )
    if mean < _BLUNTEST_DEG:
        raise InputError(
            f"a domino that tips at {mean:.1f}° would have a bevel of more than {limits.BEVEL:g} cube. "
            "Give degrees, or a rise with the book's length, as in 12.1cm/30cm."
        )
    bevels = (0.5 - math.tan(math.radians(slope)) for slope in (mean, high, low))
    return [round(min(max(bevel, 0.0), limits.BEVEL), _DIGITS) for bevel in bevels]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=5)
