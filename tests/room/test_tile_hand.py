"""Mini's tiles in the hand, with no window."""

import pytest

from sim.match.moves import Move
from sim.match.turn import Turn
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.room.commands import Choose, LayPiece, Point, Refused, TurnPiece
from sim.room.tile_hand import TileHand

TILES = Edition.of("mini").pieces


def hand_over(drawing, easy=False):
    turn = Turn(Scene.on(Board.parse(drawing), Edition.of("mini")))
    return turn, TileHand(turn, easy=easy)


def choose(hand, name):
    hand.follow(Choose(list(hand.turn.pieces).index(TILES[name])))


def point(hand, x, y):
    hand.follow(Point((x, y, 40), (0, 0, -1)))


def test_a_tile_is_laid_only_once_it_lies_the_right_way():
    turn, hand = hand_over("xx/x./x.")
    (wanted,) = turn.placements("L4")
    choose(hand, "L4")
    point(hand, *wanted.position[:2])
    for _ in range(4):
        with pytest.raises(Refused, match="does not fit"):
            hand.follow(LayPiece())
        hand.follow(TurnPiece("next"))
    hand.follow(TurnPiece("flip"))
    for _ in range(3):
        if hand.view().aim.ghost is None:
            hand.follow(TurnPiece("next"))
    hand.follow(LayPiece())
    assert turn.judgement.base_ok


def test_easy_mode_goes_through_every_way_to_cover_the_square():
    _, hand = hand_over("xxx/x../x..", easy=True)
    choose(hand, "I3")
    point(hand, 0.5, 2.5)
    ghosts = []
    for _ in range(3):
        ghosts.append(hand.view().aim.ghost)
        hand.follow(TurnPiece("next"))
    assert ghosts[0] == ghosts[2] != ghosts[1]


def test_a_refused_take_leaves_the_hand_empty():
    turn, hand = hand_over("xxxx")
    turn.play(Move.put(next(turn.placements("I3"))))
    turn.play(Move.give_up())
    with pytest.raises(Refused):
        choose(hand, "I3")
    assert hand.held is None and len(turn.scene.pieces) == 1
