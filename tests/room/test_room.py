import os
import stat
from pathlib import Path

import pytest
from hosted import Clock, WorkerInThisProcess, begin, party_for, pass_time, seat_people

from sim.game.kinds import new_game
from sim.game.saved import load_game
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.match.moves import Move
from sim.room.room import COUNTDOWN, PATIENCE, Party
from sim.room.saving import path_beside, was_hosted
from sim.room.seating import plain_name
from sim.support.errors import IllegalMove, InputError


def party_with(*names, **how):
    party = party_for(clock=Clock(), **how)
    return party, seat_people(party, *names)


def names_at(party):
    return [chair.name for chair in party.chairs]


def lay_one(match, seat):
    match.play(seat, Move.put(next(match.turns[seat].placements())))


def test_simulated_players_give_way_and_equal_names_are_told_apart():
    party, _ = party_with("Zoë", "Zoë", players="child,careful,eager")
    assert names_at(party) == ["Zoë", "Zoë 2", "Child", "Careful"]
    seat_people(party, "C", "D")
    with pytest.raises(IllegalMove):
        party.join(Seat("Fifth"))


def test_kept_seats_go_to_those_whom_they_name_with_their_hourglass():
    party, _ = party_with("Dad", "zoë", players="Zoë=person+120s,person,eager", fixed=True)
    assert names_at(party) == ["zoë", "Dad", "Eager"]
    assert [chair.seat.hourglass for chair in party.chairs] == [120, None, None]
    party.leave(party.chairs[1])
    assert names_at(party) == ["zoë", "", "Eager"] and party.chairs.has_room


def test_an_adult_makes_it_the_family_game_and_mini_gets_a_second_player():
    party, _ = party_with("Zoë", Seat("Dad", adult=True))
    assert [turn.scene.edition.storeys for turn in begin(party).turns] == [1, 2]
    party, _ = party_with(Seat("Dad", adult=True, handicap=True), kind="mini")
    assert [len(turn.pieces) for turn in begin(party).turns] == [7, 8]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Zoe\u0308 ", "Zoë"),
        ("a\x1b[2J\nb", "a [2J b"),
        ("\u202eabc", "abc"),
        ("<b>👩\u200d🚀", "<b>👩\u200d🚀"),
    ],
)
def test_a_name_is_plain_text_on_one_line(typed, name):
    assert plain_name(typed) == name


@pytest.mark.parametrize("typed", ["", " \n", "\u200d", "x" * 25])
def test_a_name_that_cannot_be_shown_is_refused(typed):
    with pytest.raises(InputError):
        plain_name(typed)


@pytest.mark.parametrize("has_window", [False, True])
def test_without_a_window_the_game_begins_when_all_are_ready(has_window):
    party, _ = party_with("A", "B", has_window=has_window)
    party.chairs[0].ready = True
    pass_time(party, 2 * PATIENCE, 1)
    assert party.phase == "lobby"
    party.chairs[1].ready = True
    pass_time(party, COUNTDOWN + 1)
    assert party.phase == ("lobby" if has_window else "deal")


def test_no_sand_runs_and_no_move_counts_in_the_countdown_or_in_a_pause():
    party, _ = party_with("A")
    party.go_on()
    pass_time(party, 1)
    with pytest.raises(IllegalMove):
        lay_one(party.match, 0)
    pass_time(party, COUNTDOWN + 4)
    party.pause()
    left = party.match.turns[0].sand_left
    pass_time(party, 10)
    assert party.match.turns[0].sand_left == left == pytest.approx(85, abs=0.3)


def test_a_game_that_cannot_be_dealt_says_why_and_stays_in_the_lobby():
    party, _ = party_with("A", "B", "C", "D", setup={"rounds": 50})
    party.go_on()
    pass_time(party, 1)
    assert party.phase == "lobby" and "Play at most" in party.trouble


def test_a_silent_player_does_not_hold_up_the_next_round():
    party, _ = party_with("A", "B", setup={"rounds": 2, "hourglass": 2})
    begin(party)
    pass_time(party, 3 + 2 * PATIENCE, 1)
    assert party.phase == "measure"
    party.chairs[0].ready = True
    pass_time(party, PATIENCE + 1, 1)
    assert (party.phase, len(party.match.game.rounds)) == ("deal", 2)


def test_in_mini_a_missing_player_does_not_make_the_round_endless():
    party, _ = party_with("A", "B", kind="mini")
    match = begin(party)
    match.play(0, Move.give_up())
    pass_time(party, 2 * PATIENCE, 1)
    assert party.phase == "build"
    party.chairs[1].page = None
    pass_time(party, PATIENCE + 1, 1)
    assert party.phase == "measure"


def test_waiting_ends_when_the_missing_player_is_back():
    party, _ = party_with("A", "B")
    begin(party)
    party.chairs[1].page = None
    party.pause(until_all_are_back=True)
    pass_time(party, 5)
    assert party.paused
    party.arrive(party.chairs[1], object())
    pass_time(party, 0.25)
    assert not party.paused


def test_a_bot_takes_a_seat_is_hurried_and_gives_it_back():
    party, _ = party_with("A", "B", setup={"rounds": 2})
    match = begin(party)
    party.chairs[1].page = None
    party.give_to_bot(1)
    match.play(0, Move.done())
    pass_time(party, 15, 0.1)
    assert party.phase == "measure" and match.game.places[1].history
    party.arrive(party.chairs[1], object())
    begin(party)
    assert party.hand_of(1) is not None


def test_a_stopped_host_goes_on_with_the_same_code_seats_towers_and_sand(tmp_path):
    path = tmp_path / "game.json"
    party, secrets = party_with("A", "B", path=path)
    lay_one(begin(party), 1)
    pass_time(party, 20)
    party.close()
    assert not any(secret in file.read_text() for secret in secrets for file in tmp_path.iterdir())
    assert party.code not in path.read_text()
    if os.name == "posix":
        assert stat.S_IMODE(path_beside(path).stat().st_mode) == 0o600

    again = Party.resumed(load_game(path), path, clock=Clock())
    again.worker = WorkerInThisProcess()
    pass_time(again, 10)
    assert again.paused and again.code == party.code
    assert [len(turn.scene.pieces) for turn in again.match.turns] == [0, 1]
    assert [turn.sand_left for turn in again.match.turns] == pytest.approx([70, 70], abs=0.3)
    for secret in secrets:
        again.arrive(again.chairs.held_by(secret), object())
    pass_time(again, 80, 1)
    again.close()
    assert load_game(path).over and not was_hosted(path)


def test_a_seat_is_only_taken_over_once_the_host_has_freed_it():
    party, secrets = party_with("A", "B")
    begin(party)
    with pytest.raises(IllegalMove):
        party.join(Seat("C"), 1)
    party.chairs[1].page = None
    party.release(1)
    assert party.chairs.held_by(secrets[1]) is None
    assert party.join(Seat("C"), 1).name == "B"


def test_any_saved_game_can_be_hosted_and_its_players_pick_their_seats(tmp_path):
    party = Party.resumed(new_game(Setup("junior", "person,eager")), tmp_path / "game.json")
    assert names_at(party) == ["You", "Eager"] and party.paused
    assert [chair.open for chair in party.chairs] == [True, False]


def test_the_sample_of_each_version_of_the_seats_file_opens():
    path = Path(__file__).parents[1] / "samples" / "v1" / "hosted.json"
    party = Party.resumed(load_game(path), path, has_window=True)
    assert (party.code, party.port, party.match.turns[0].sand_left) == ("123456", 8642, 70)
    assert party.chairs.held_by("sample") is party.chairs[0] and party.chairs[1].local


def test_playing_again_keeps_the_players_and_the_first_game(tmp_path):
    path = tmp_path / "game.json"
    party, _ = party_with("A", path=path)
    first = begin(party)
    first.play(0, Move.done())
    party.go_on()
    party.go_on()
    second = begin(party)
    party.close()
    assert second.game.setup.seed != first.game.setup.seed and names_at(party) == ["A"]
    assert load_game(path).over and party.saver.path != path


def test_a_disk_that_refuses_does_not_stop_the_game(tmp_path):
    party, _ = party_with("A", path=tmp_path / "gone" / "game.json")
    begin(party)
    party.saver.wait()
    assert "gone" in party.saver.unsaved and party.phase == "build"
