"""Hints that can be followed with a finger."""

import pytest
from hosted import begin, pass_time, refusal, room_with

from sim.game.seats import Seat
from sim.match.moves import Move
from sim.room.commands import AskHint, Choose, LayPiece, Point, Tap


def onto(placed):
    x, y, _ = max(placed.cells, key=lambda cell: cell[2])
    return (x + 0.5, y + 0.5, 40), (0, 0, -1)


def hint_for(room, page):
    pass_time(room, 2)
    room.send(page, AskHint())
    room.advance(0.05)
    return room.view(page).hand.hint


@pytest.mark.parametrize("kind", ["junior", "mini"])
def test_marked_pieces_go_to_the_tray_one_by_one_and_the_others_stay_marked(kind):
    for seed in range(40):
        room, (page, _) = room_with("A", "B", kind=kind, setup={"seed": seed})
        match = begin(room)
        turn = match.turns[0]
        for _ in range(3):
            lying = [one for one in turn.placements() if one.bottom < 0.5]
            if lying:
                match.play(0, Move.put(lying[seed % len(lying)]))
                pass_time(room, 1)
        hint = hint_for(room, page) if room.view(page).hand else None
        if hint and len(hint.remove) > 1:
            break
        room.round.close()
    marked = [turn.scene.pieces[n].piece for n in hint.remove]
    assert len(marked) > 1
    while marked:
        before = room.view(page).hand
        room.send(page, Tap(*onto(turn.scene.pieces[before.hint.remove[0]])))
        pass_time(room, 1)
        hand, gone = room.view(page).hand, marked.pop(0)
        assert hand.aim is None and refusal(room, page) is None
        assert [
            new.piece for old, new in zip(before.tray, hand.tray, strict=True) if new.spare > old.spare
        ] == [gone]
        assert [turn.scene.pieces[n].piece for n in (hand.hint.remove if hand.hint else ())] == marked
    assert room.game.places[0].hints == 1 and hint_for(room, page).add is not None


@pytest.mark.parametrize("dragged", [False, True])
@pytest.mark.parametrize("off", [(0.03, 0), (-0.03, 0), (0, 0.03), (0, -0.03)])
def test_a_hint_is_accepted_beside_a_neighbour_that_is_off_the_grid(off, dragged):
    room, (page,) = room_with(Seat("A", easy=True), setup={"level": 2})
    match = begin(room)
    turn = match.turns[0]
    match.play(0, Move.put(hint_for(room, page).add.moved(*off)))
    for _ in turn.pieces:
        hinted = hint_for(room, page).add
        if hinted is not None and dragged:
            for command in (Choose(list(turn.pieces).index(hinted.piece)), Point(*onto(hinted)), LayPiece()):
                room.send(page, command)
        elif hinted is not None:
            room.send(page, Tap(*onto(hinted)))
        assert refusal(room, page) is None
    assert room.view(page).own.filled and len(turn.scene.pieces) > 1
