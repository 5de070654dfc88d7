"""No accident costs a round."""

import numpy as np
import pytest
from hosted import WorkerInThisProcess, begin, pass_time, room_for, seat_people

from sim.game.decks import find_puzzle
from sim.game.kinds import new_game
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.match.moves import Move
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.room import commands, words
from sim.room.room import Room

PIECES = Edition.of("junior").pieces
FLAT = Placed.at(PIECES["red-domino"], [(0, 0, 0), (1, 0, 0)])
ON_TOP = Placed.at(PIECES["green-corner"], [(0, 0, 1), (1, 0, 1), (0, 0, 2)])


class Builder:
    def __init__(self, board="xx", *pieces, easy=True):
        setup = Setup("junior", (Seat("Ann", easy=easy, hourglass=3600),), rounds=2)
        game = new_game(setup, {"junior": [find_puzzle(board)] * 2})
        self.room = Room.of_game(game, "in turns", WorkerInThisProcess())
        self.send(commands.GoOn(), wait=1)
        self.turn = self.room.round.turns[0]
        self.put(*pieces)

    @property
    def view(self):
        return self.room.view(self.room.host)

    def send(self, command, wait=0.0):
        self.room.send(self.room.host, command)
        pass_time(self.room, wait, 0.1)

    def tap(self, x, z, wait=0.0):
        """At the front face of the first row."""
        self.send(commands.Tap((x, -10.0, z + 0.1), (0.0, 1.0, -0.01)), wait)

    def point(self, x, y):
        self.send(commands.Point((x, y, 40.0), (0.0, 0.0, -1.0)))

    def put(self, *pieces):
        for placed in pieces:
            self.turn.play(Move.put(placed))
            self.turn.wait_for_rest()
        pass_time(self.room, 1)

    def choose(self, name, wait=0.0):
        self.send(commands.Choose([piece.name for piece in PIECES].index(name)), wait)


def test_a_tap_takes_only_what_carries_nothing_and_marks_what_must_come_off():
    ann = Builder("xx", FLAT, ON_TOP)
    for _ in range(3):
        ann.tap(0.5, 0.5, wait=1)
    assert len(ann.turn.scene.pieces) == 2 and ann.view.hand.blocking == (1,)
    assert "marked pieces" in ann.view.refusal.text
    ann.tap(0.5, 1.5)
    assert ann.view.hand.aim.held.piece == ON_TOP.piece and not ann.view.hand.blocking


def test_a_piece_of_a_correct_base_needs_a_second_press_that_is_no_double_tap():
    ann = Builder("xx", FLAT)
    ann.tap(0.5, 0.5, wait=0.2)
    ann.tap(0.5, 0.5, wait=5)
    ann.tap(0.5, 0.5, wait=1)
    assert ann.view.own.filled
    ann.tap(0.5, 0.5)
    assert not ann.turn.scene.pieces


def test_a_double_click_lays_a_piece_and_leaves_it_and_a_double_choice_does_not_turn_it():
    ann = Builder("xx", FLAT, easy=False)
    ann.choose("blue-ell", wait=0.2)
    held = ann.view.hand.aim.held
    ann.choose("blue-ell")
    assert ann.view.hand.aim.held == held
    ann.send(commands.HoldAs(Placed.at(PIECES["blue-ell"], [(0, 0, 1), (1, 0, 1), (0, 0, 2), (0, 0, 3)])))
    ann.point(0.5, 0.5)
    ann.send(commands.LayPiece(), wait=0.2)
    ann.send(commands.Tap((0.5, 0.5, 40.0), (0.0, 0.0, -1.0)))
    assert len(ann.turn.scene.pieces) == 2 and ann.view.hand.aim is None


def test_a_placement_that_would_spoil_a_correct_base_is_asked_about():
    ann = Builder("xx", FLAT, easy=False)
    ann.choose("green-corner")
    ann.send(commands.HoldAs(Placed.at(PIECES["green-corner"], [(2, 0, 0), (2, 0, 1), (1, 0, 1)])))
    ann.point(2.5, 0.5)
    ann.send(commands.LayPiece(), wait=1)
    assert ann.view.own.filled and "spoil" in ann.view.refusal.text
    ann.send(commands.LayPiece())
    assert ann.view.own.board.judgement.outside


def test_danger_grows_with_the_tower_and_is_greatest_exactly_when_it_would_fall():
    import sim

    tower, dangers = find_puzzle("J2-04").tower, []
    for count in (2, 4, 6):
        ann = Builder("J2-04", *tower.pieces[:count])
        ann.choose(tower.pieces[-1].name)
        for _ in range(10):
            ann.send(commands.TurnPiece("next"))
            aim = ann.view.hand.aim
            if aim.ghost:
                assert (aim.danger == 1) == (sim.check(ann.turn.scene.adding(aim.ghost)).verdict == "falls")
                dangers.append((count, aim.danger))
    least = [min(danger for laid, danger in dangers if laid == count) for count in (2, 6)]
    assert least[0] == 0 < least[1]


def test_the_broom_returns_what_has_fallen_and_done_asks_while_the_base_is_wrong():
    ann = Builder("xx", ON_TOP.moved(dx=6), Placed(PIECES["blue-ell"], (6.8, 0.5, 6.0)))
    assert ann.view.hand.can_sweep and words.before_done(ann.view)[0] == "The base is not right yet"
    ann.put(FLAT)
    ann.send(commands.Sweep(), wait=1)
    assert [placed.piece for placed in ann.turn.scene.pieces] == [FLAT.piece]
    assert not ann.view.hand.can_sweep and words.before_done(ann.view)[0] == "Is your tower finished?"


def test_a_covered_hole_is_named():
    ann = Builder("xx", Placed.at(PIECES["blue-ell"], [(0, 0, 0), (0, 0, 1), (0, 0, 2), (1, 0, 2)]))
    assert ann.view.hand.covered == ((1, 0, 0),) and "hole" in words.prompt(ann.view).text


def test_one_person_needs_one_click_between_rounds():
    ann = Builder("xx", FLAT)
    ann.send(commands.Finish(), wait=2)
    ann.send(commands.GoOn(), wait=1)
    assert ann.view.round == 2 and ann.view.hand


def test_stop_is_called_and_the_results_stay_for_a_child_who_is_still_tapping():
    room = room_for(setup={"rounds": 2, "hourglass": 1})
    (child,), seen = seat_people(room, "Kim"), []
    begin(room)
    while room.view(child).round == 1:
        room.send(child, commands.Ready())
        room.advance(0.1)
        call = words.call(room.view(child))
        seen.append(call.text if call else room.phase)
    assert seen.count("Stop!") >= 13 and seen.count("measure") >= 39


def test_a_first_time_player_is_shown_two_pieces_that_count_as_no_hints():
    room = room_for()
    (child,) = seat_people(room, "Kim")
    match = begin(room)
    room.send(child, commands.Teach())
    for _ in range(2):
        pass_time(room, 1)
        view = room.view(child)
        room.send(child, commands.Choose(words.lesson(view.hand, view.own).slot))
        view = room.view(child)
        x, y, _z = words.lesson(view.hand, view.own).at.centres[0].tolist()
        room.send(child, commands.Point((x, y, 40.0), (0.0, 0.0, -1.0)))
        room.send(child, commands.LayPiece())
    pass_time(room, 1)
    assert len(match.turns[0].scene.pieces) == 2 and not room.view(child).hand.guided
    assert match.game.places[0].hints == 0


@pytest.mark.parametrize("easy", [True, False])
def test_no_stray_tap_or_double_tap_spoils_a_correct_base(easy):
    rng, puzzle = np.random.default_rng(easy), find_puzzle("J1-05")
    for trial in range(30):
        ann = Builder("J1-05", *puzzle.tower.pieces[: puzzle.base_pieces + trial % 3], easy=easy)
        eye = np.array([2.0, -20.0, 15.0])
        along = rng.uniform((-1, -1, 0), (4, 3, 4)) - eye
        for _ in range(1 + trial % 2):
            ann.send(commands.Tap(tuple(eye.tolist()), tuple(along.tolist())), wait=0.2)
        ann.turn.wait_for_rest()
        assert ann.turn.judgement.base_ok
