"""The one style of every plot and printed page. Nothing here touches pyplot or a display."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.style
from cycler import cycler
from matplotlib.figure import Figure

from sim.draw.models.look import INK

BLUE, ORANGE, GREEN, RED, PURPLE, GREY = "#2f7de1", "#e8811c", "#2e9e5b", "#d6362b", "#8e5bbf", "#8a8f98"

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "text.parse_math": False,  # a name with $ in it stays text
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, GREY]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "grid.color": "#e4e6ea",
    "legend.frameon": False,
    "lines.linewidth": 2,
    "pdf.fonttype": 42,
    "svg.hashsalt": "ubongo",
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), GREY),
}


@contextmanager
def styled() -> Iterator[None]:
    """Make and save figures inside this block. The user's own matplotlib settings have no say in it."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def figure(width: float = 6.4, height: float = 3.8) -> Figure:
    """An empty figure of that many inches, which lays itself out."""
    return Figure((width, height), layout="constrained")


def short(name: str, letters: int = 24) -> str:
    """A user's name, cut to fit a label."""
    return name if len(name) <= letters else name[: letters - 1] + "…"
