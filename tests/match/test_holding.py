"""The hand over a turn, as a phone drives it. No window is needed."""

import numpy as np
import pytest

from sim.match import aiming
from sim.match.holding import Holding
from sim.match.moves import Move
from sim.match.raycast import Ray, Target
from sim.match.turn import Turn
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.errors import IllegalMove
from sim.tower.verdict.check import check

EDITION = Edition.standard("junior")
DOMINO, CORNER = EDITION.pieces["red-domino"], EDITION.pieces["green-corner"]
AWAY = np.array([0.0, 1.0, 0.0])


def down_at(x, y):
    return Ray(np.array([x, y, 50.0]), np.array([0.0, 0.0, -1.0]))


def hand_over(*pieces, easy=False):
    turn, made = Turn(Scene.on(Board.parse("xxx/xxx"), EDITION, pieces)), []

    def play(move):
        turn.play(move)
        made.append(move)

    return Holding(turn, play, easy), made


def tick(hand, seconds):
    for _ in range(round(30 * seconds)):
        hand.turn.advance(1 / 30)
        hand.update(1 / 30)


def test_choosing_and_aiming_make_no_move_and_letting_go_puts_the_ghost():
    hand, made = hand_over()
    hand.choose(DOMINO)
    hand.aim.point(down_at(2.5, 0.5))
    ghost = hand.aim.ghost
    assert not made and not hand.in_tray()[DOMINO] and hand.turn.spares[DOMINO]
    hand.let_go()
    assert made == [Move.put(ghost)] and ghost.cubes == [[2, 0, 0], [2, 1, 0]]
    with pytest.raises(IllegalMove, match="in the tower"):
        hand.choose(DOMINO)


def test_a_fallen_piece_is_fetched_by_a_move():
    hand, made = hand_over(Placed.lying(DOMINO, DOMINO.shape, (7, 0, 0)))
    hand.choose(DOMINO)
    assert made == [Move.take(0)] and hand.aim.held.piece == DOMINO


def test_a_touching_piece_does_not_count_at_stop():
    hand, _ = hand_over()
    hand.choose(CORNER)
    hand.lower()
    tick(hand, 1)
    assert hand.turn.held.bottom == pytest.approx(0, abs=0.02)
    hand.turn.stop()
    tick(hand, 1)
    assert hand.aim is None and not hand.turn.scene.pieces
    with pytest.raises(IllegalMove, match="ended"):
        hand.choose(CORNER)


def test_an_aim_without_a_pointer_outlasts_a_tower_that_has_only_crept():
    lying = Placed.lying(DOMINO, DOMINO.shape, (0, 0, 0))
    hand, _ = hand_over(lying)
    hand.choose(CORNER)
    hand.aim.at(Target((0.3, 1.2, 1.0), piece=0))
    aimed = hand.aim.ghost
    hand.aim.see(hand.turn.scene.with_pieces([lying.moved(dx=0.03)]))
    assert hand.aim.ghost == aimed


def test_easy_mode_keeps_the_piece_where_nothing_fits_and_remembers_a_cell_s_fit():
    hand, made = hand_over(easy=True)
    hand.choose(DOMINO)
    hand.aim.at(Target.under((0, 0, 0)))
    hand.aim.cycle()
    hand.aim.catch_up()
    chosen = hand.aim.ghost
    hand.aim.point(down_at(-2.5, 0.5))
    with pytest.raises(IllegalMove, match="does not fit"):
        hand.let_go()
    hand.aim.point(down_at(0.5, 0.5))
    assert not made and hand.aim.ghost == chosen


@pytest.mark.parametrize(("bevel", "top"), [(0.0, 3 / 2**0.5), (0.06, 2.88 / 2**0.5)])
def test_the_ghost_of_a_roof_has_the_scene_s_bevel(bevel, top):
    roof = Placed.at(CORNER, [(0, 0, 0), (0, 0, 1), (1, 0, 1)]).turned(aiming.about(AWAY, 38))
    scene = Scene(bevel=bevel)
    ghost = aiming.rest_of(scene, aiming.first_touch(scene, roof, Target((0.0, 0.0, 0.0))))
    assert scene.top_of(ghost) == pytest.approx(top, abs=0.002)


def test_easy_mode_does_not_offer_what_only_friction_holds():
    wedged = Scene.load("diamond-five-rough")
    assert check(wedged).needs_friction and check(wedged).tilt_deg > 0.5
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aiming, "_FEW", 99)
        assert not aiming._stays(wedged.without(len(wedged.pieces) - 1), wedged.pieces[-1])


@pytest.mark.parametrize("steps", [(), (1,), (1, 1, -1), (-1,)])
def test_easy_mode_lays_the_same_piece_however_many_ticks_come_between_the_clicks(steps):
    def laid(ticks):
        hand, made = hand_over(easy=True)
        hand.choose(CORNER)
        for cell in (0, 0, 0), (1, 0, 0):
            hand.aim.at(Target.under(cell))
            for by in (*steps, 0):
                for _ in range(ticks):
                    hand.update(0.02)
                if by:
                    hand.aim.cycle(by)
        hand.let_go()
        return made

    assert laid(0) == laid(1) == laid(50) != []
