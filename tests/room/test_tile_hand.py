"""Mini's tiles in the hand, with no window."""

import pytest

from sim.match.moves import Move
from sim.match.turn import Turn
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.room.tile_hand import TileHand
from sim.support.errors import IllegalMove

TILES = Edition.of("mini").pieces


def hand_over(drawing, easy=False):
    turn = Turn(Scene.on(Board.parse(drawing), Edition.of("mini")))
    return turn, TileHand(turn, easy)


def test_a_tile_is_laid_only_once_it_lies_the_right_way():
    turn, hand = hand_over("xx/x./x.")
    (wanted,) = turn.placements("L4")
    hand.take(TILES["L4"])
    hand.point(*wanted.position[:2])
    assert hand.turns_to(wanted) is None and not hand.let_go()
    hand.flip()
    hand.turn(hand.turns_to(wanted))
    assert hand.let_go() and turn.judgement.base_ok


def test_easy_mode_goes_through_every_way_to_cover_the_square():
    _, hand = hand_over("xxx/x../x..", easy=True)
    hand.take(TILES["I3"])
    hand.point(0.5, 2.5)
    ghosts = []
    for _ in range(3):
        ghosts.append(hand.ghost)
        hand.turn()
    assert ghosts[0] == ghosts[2] != ghosts[1]


def test_a_refused_take_leaves_the_hand_empty():
    turn, hand = hand_over("xxxx")
    turn.play(Move.put(next(turn.placements("I3"))))
    turn.play(Move.give_up())
    with pytest.raises(IllegalMove):
        hand.take(TILES["I3"])
    assert hand.held is None and len(turn.scene.pieces) == 1
