"""What real copies of a tower should do: how often they are finished, and at which slope they tip."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from sim.game.box import Box, Measurable
from sim.parts.scene import Scene
from sim.search.steady import ORDINARY_HAND, builds_for
from sim.study.intervals import normal_quantile
from sim.support import limits
from sim.tower.collision.hand import Hand
from sim.tower.collision.sweep import rebevelled
from sim.tower.statics.equilibrium import quickly, statics_of, tilt_of
from sim.tower.tolerances import ROUNDING
from sim.tower.verdict.builds import build_once, count_builds
from sim.tower.verdict.describe import compass

BOOK_CM = 30.0
MOST_PIECES = 30  # building a larger tower over and over would take minutes
_SIDES = (0, 90, 180, 270)  # a book is raised at one of its edges
_SHARE = 0.9  # of the finished copies tip within the range
_BOXES, _COPIES = 20, 200  # for a tower of up to _FEW_PIECES pieces
_FEW_PIECES = 10
_FEWEST_COPIES = 8  # finished ones; fewer give no range
_COPIES_FOR_THE_SIDE = 30


@dataclass(frozen=True)
class Prediction:
    """`chance` is for the tower's own bevel, and `chances` the least and most within the box's uncertainty.

    With the side `toward_deg` downhill, nine finished copies in ten go within `tips_deg`. That is None if
    hardly any is finished. With `slides`, most of them slide before they tip.
    """

    tower: Scene
    hand: Hand
    box: Box
    chance: float
    chances: tuple[float, float]
    toward_deg: float = 0.0
    tips_deg: tuple[float, float] | None = None
    slides: bool = False

    @property
    def downhill(self) -> str:
        return compass(self.toward_deg)

    @property
    def claims(self) -> list[str]:
        least, most = (f"{chance:.0%}" for chance in self.chances)
        finishing = (
            f"A hand that errs by {self.hand.slip * self.tower.cube_mm:.3g} mm and {self.hand.twist:g}° "
            f"finishes this tower in {self.chance:.0%} of builds"
            + ("." if least == most else f" ({least} to {most}, depending on the true bevel).")
        )
        if self.tips_deg is None:
            return [finishing, "Too few copies stand to say at which slope they tip."]
        low, high = self.tips_deg
        rises = [BOOK_CM * math.sin(math.radians(slope)) for slope in self.tips_deg]
        return [
            finishing,
            f"Build it on a book, and slowly raise the book at the tower's {compass(self.toward_deg + 180)}. "
            f"Nine finished towers in ten {'slide' if self.slides else 'tip'} to the {self.downhill} between "
            f"{low:.1f}° and {high:.1f}°. On a book {BOOK_CM:g} cm long, that is a rise of "
            f"{rises[0]:.1f} to {rises[1]:.1f}\u00a0cm.",
        ]

    @property
    def basis(self) -> str:
        box, mm = self.box, self.tower.cube_mm
        bevel, friction = ("measured" if box.measured(key) else "assumed" for key in ("bevel", "friction"))
        advice = "" if box.measured("bevel") else " To measure yours, run: ubongo calibrate"
        return (
            f"From simulated builds of rigid pieces. Bevel {box.bevel * mm:.2g} ± "
            f"{box.uncertainty('bevel') * mm:.1g} mm ({bevel}), friction {box.friction:.2g} ± "
            f"{box.uncertainty('friction'):.1g} ({friction}).{advice}"
        )


def deviation(box: Box, key: Measurable) -> float:
    """The standard deviation that the box's uncertainty stands for."""
    return max(box.uncertainty(key), ROUNDING) / normal_quantile()


def predict(tower: Scene, hand: Hand | None = None, box: Box | None = None, seed: int = 0) -> Prediction:
    """The box's measurements count only if the tower has their values."""
    hand = hand or ORDINARY_HAND
    box = Box.of(box).changed(friction=tower.friction, bevel=tower.bevel)
    effort = min(1.0, (_FEW_PIECES / len(tower.pieces)) ** 3)
    is_plain = quickly(tower, 0.0) is not None  # a hook, say, needs a linear program in every build
    builds = max(_BOXES, round((builds_for(tower) if is_plain else _COPIES) * effort))
    chances = [
        count_builds(_with(tower, bevel, tower.friction), hand, builds, seed).chance
        for bevel in tower.bevel + box.uncertainty("bevel") * np.array([0, -1, 1])
    ]
    found = Prediction(tower, hand, box, chances[0], (min(chances), max(chances)))
    copies = finished_copies(tower, hand, box, max(_BOXES, round(_COPIES * effort)), seed)
    if len(copies) < _FEWEST_COPIES:
        return found
    balances = [statics_of(copy) for copy in copies]
    some = balances[:_COPIES_FOR_THE_SIDE]
    side = min(_SIDES, key=lambda side: np.mean([one.tilt_toward(side) or 0.0 for one in some]).round(3))
    slopes = [one.tilt_toward(side) or 0.0 for one in balances]
    low, high = np.quantile(slopes, [(1 - _SHARE) / 2, (1 + _SHARE) / 2]).tolist()
    sliding = np.isclose(slopes, [tilt_of(copy.friction) for copy in copies], atol=0.01)
    return replace(found, toward_deg=side, tips_deg=(low, high), slides=bool(sliding.mean() > 0.5))


def finished_copies(tower: Scene, hand: Hand, box: Box, builds: int, seed: int) -> list[Scene]:
    """Those of so many builds that stand, with pieces from boxes that spread evenly over the uncertainty."""
    rng = np.random.default_rng(seed)
    normal = ndtri((np.arange(_BOXES) + 0.5) / _BOXES)
    bevels = box.bevel + deviation(box, "bevel") * rng.permutation(normal)
    frictions = box.friction + deviation(box, "friction") * rng.permutation(normal)
    towers = [_with(tower, *values) for values in zip(bevels, frictions, strict=True)]
    copies = (build_once(towers[build % _BOXES], hand, rng) for build in range(builds))
    return [copy for copy in copies if len(copy.pieces) == len(tower.pieces)]


def _with(tower: Scene, bevel: float, friction: float) -> Scene:
    tower = replace(tower, friction=min(max(friction, 0.0), limits.FRICTION))
    return tower if bevel == tower.bevel else rebevelled(tower, min(max(float(bevel), 0.0), limits.BEVEL))
