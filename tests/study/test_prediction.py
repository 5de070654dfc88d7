import math

import pytest
from blocks import block
from scipy.stats import norm

from sim import Box, Hand, Scene, lab
from sim.study.prediction import predict
from sim.study.risks import headline

EXACT = Hand(0, 0)
KNOWN = Box(bevel=0.06, bevel_uncertainty=0, friction_uncertainty=0)


def ledge(shift, bevel=0.06):
    """A column of 4 on a long bar, with its middle `shift` to the left of the bar's."""
    return Scene([block((1, 9, 1), (0, -4, 0)), block((1, 1, 4), (-shift, 0, 1))], bevel=bevel)


def slope(inside):
    return math.degrees(math.atan(inside / 2))


def test_an_exact_hand_with_known_pieces_has_one_slope_and_its_rise():
    found = predict(ledge(0.24), EXACT, KNOWN)
    assert (found.chance, found.downhill) == (1, "left")
    assert found.tips_deg == pytest.approx((slope(0.2), slope(0.2)), abs=1e-3)
    assert "at the tower's right" in found.claims[1] and "3.0 to 3.0" in found.claims[1]  # 30 sin 5.71°


def test_the_range_covers_the_uncertain_bevel():
    found = predict(ledge(0.24), EXACT, Box(bevel_uncertainty=0.0196))
    assert found.tips_deg == pytest.approx((slope(0.2 - 0.0164), slope(0.2 + 0.0164)), abs=0.05)
    assert "0.4 mm (measured)" in found.basis
    assert "0.8 mm (assumed)" in predict(ledge(0.24, 0.1), EXACT, Box(bevel_uncertainty=0.0196)).basis


def test_the_range_covers_the_hand():
    spread = 0.03 * math.sqrt(2)  # both pieces err
    found = predict(ledge(0.24), Hand(0.03, 0), KNOWN)
    assert found.tips_deg == pytest.approx([slope(0.2 + z * spread) for z in (-1.645, 1.645)], abs=0.55)
    assert predict(ledge(0.4), Hand(0.03, 0), KNOWN).chance == pytest.approx(
        norm.cdf(0.04 / spread), abs=0.04
    )


def test_a_slab_slides_and_a_tower_that_falls_has_no_slope():
    assert predict(Scene([block((4, 4, 1))]), EXACT).slides
    assert predict(ledge(0.8), EXACT, KNOWN).tips_deg is None


@pytest.mark.parametrize(
    ("scene", "hand", "box", "cause", "words"),
    [
        (ledge(0.425), EXACT, None, "bevel", "0.3 mm deeper than the assumed 1.2 mm"),
        (ledge(0.425), EXACT, KNOWN, "table", "tips at 0.43°"),
        (ledge(0.47, bevel=0), EXACT, None, "bevel", "bears only 0.6 mm"),
        (ledge(0.3), Hand(0.2, 0), None, "hand", "errs by 4 mm"),
        (Scene.load("counterweight"), EXACT, None, "order", "falls at step"),
    ],
)
def test_the_lab_leads_with_the_likeliest_cause(scene, hand, box, cause, words):
    found = lab(scene, hand, builds=40, skip="tilt,shake,knock", box=box)
    assert found.summary["greatest_risk"] == cause and words in headline(found.risks)[0]
