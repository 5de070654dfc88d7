"""A hosted room from its lobby to the next game: time, pauses, saving and profiles."""

import os
import stat
from pathlib import Path

import pytest
from hosted import (
    WorkerInThisProcess,
    begin,
    finish,
    names_at,
    pass_time,
    refusal,
    resume,
    room_with,
)

from sim.game.kinds import new_game
from sim.game.profiles import Profiles
from sim.game.saved import load_game
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.match.moves import Move
from sim.room.commands import (
    AskHint,
    Choose,
    Configure,
    Finish,
    GiveToBot,
    GoOn,
    LayPiece,
    Pause,
    Ready,
    SeatBot,
    Tap,
)
from sim.room.live_round import COUNTDOWN
from sim.room.room import Room
from sim.room.saving import path_beside, was_hosted
from sim.room.waiting import PATIENCE


def lay_one(match, seat):
    match.play(seat, Move.put(next(match.turns[seat].placements())))


def test_an_adult_makes_it_the_family_game_and_mini_gets_a_second_player():
    room, _ = room_with("Zoë", Seat("Dad", adult=True))
    assert [turn.scene.edition.storeys for turn in begin(room).turns] == [1, 2]
    room, _ = room_with(Seat("Dad", adult=True, handicap=True), kind="mini")
    assert [len(turn.pieces) for turn in begin(room).turns] == [7, 8]


def test_a_phone_changes_the_game_the_level_and_the_length():
    room, (page, other) = room_with("A", "B", players="person,expert,eager")
    room.send(other, Ready())
    for wish in (Configure(level=3), Configure("mini"), Configure(level="B"), Configure(rounds=4)):
        room.send(page, wish)
    assert not room.view(other).seats[1].ready and refusal(room, page) is None
    setup = begin(room).game.setup
    assert (setup.kind, setup.level, setup.rounds, setup.count) == ("mini", "B", 4, 30)
    assert names_at(room) == ["A", "B", "Zebra", "Cheetah"]


@pytest.mark.parametrize("kind", ["junior", "family", "mini"])
def test_every_game_that_a_lobby_can_be_changed_to_begins(kind):
    for other in {"junior", "mini"} - {kind}:
        room, (page,) = room_with("A", kind=kind, players="person,person" + "+adult" * (kind == "family"))
        room.send(page, Configure(other, rounds=1))
        assert begin(room).game.setup.flat == (other == "mini") and refusal(room, page) is None


def test_a_simulated_player_has_its_animals_name_however_it_was_seated():
    room, _ = room_with("A", players="child,Rex=eager")
    room.send(room.host, SeatBot())
    assert names_at(room) == ["A", "Monkey", "Rex", "Zebra"]
    assert names_at(room_with("A", players="person,eager,eager", fixed=True)[0])[1:] == [
        "Cheetah 1",
        "Cheetah 2",
    ]
    assert begin(room_with("A", kind="mini")[0]).game.setup.seats[1].name == "Monkey"


@pytest.mark.parametrize("has_window", [False, True])
def test_without_a_window_the_game_begins_when_all_are_ready(has_window):
    room, pages = room_with("A", "B", has_window=has_window)
    room.send(pages[0], Ready())
    pass_time(room, 2 * PATIENCE, 1)
    assert room.phase == "lobby"
    room.send(pages[1], Ready())
    pass_time(room, COUNTDOWN + 1)
    assert room.phase == ("lobby" if has_window else "deal")


def test_no_sand_runs_and_no_move_counts_in_the_countdown_or_in_a_pause():
    room, (page,) = room_with("A")
    room.send(room.host, GoOn())
    pass_time(room, 1)
    for command in (Choose(0), LayPiece(), Finish()):
        room.send(page, command)
    assert room.phase == "deal" and not room.game.places[0].history
    pass_time(room, COUNTDOWN + 4)
    room.send(room.host, Pause())
    left = room.view(page).own.sand_left
    room.send(page, Finish())
    pass_time(room, 10)
    assert room.view(page).own.sand_left == left == pytest.approx(85, abs=0.3)
    assert refusal(room, page) == "The game is paused."


def test_a_game_that_cannot_be_dealt_says_why_and_stays_in_the_lobby():
    room, pages = room_with("A", "B", "C", "D", setup={"rounds": 50})
    room.send(room.host, GoOn())
    pass_time(room, 1)
    assert room.phase == "lobby" and "Play at most" in room.view(pages[0]).trouble


def test_a_silent_player_does_not_hold_up_the_next_round():
    room, pages = room_with("A", "B", setup={"rounds": 2, "hourglass": 2})
    begin(room)
    pass_time(room, 3 + 2 * PATIENCE, 1)
    assert room.phase == "measure"
    room.send(pages[0], Ready())
    pass_time(room, PATIENCE + 1, 1)
    assert (room.phase, len(room.game.rounds)) == ("deal", 2)


def test_in_mini_a_missing_player_does_not_make_the_round_endless():
    room, pages = room_with("A", "B", kind="mini")
    begin(room)
    room.send(pages[0], Finish())
    pass_time(room, 2 * PATIENCE, 1)
    assert room.phase == "build"
    room.disconnect(pages[1])
    pass_time(room, PATIENCE + 3, 1)
    assert room.phase == "measure"


def test_waiting_ends_when_the_missing_player_is_back():
    room, pages = room_with("A", "B")
    begin(room)
    room.disconnect(pages[1])
    room.send(room.host, Pause(until_all_are_back=True))
    pass_time(room, 5)
    assert room.paused
    room.connect(pages[1].secret)
    pass_time(room, 0.25)
    assert not room.paused


def test_a_bot_takes_a_seat_is_hurried_and_gives_it_back():
    room, pages = room_with("A", "B", setup={"rounds": 2})
    begin(room)
    room.disconnect(pages[1])
    room.send(room.host, GiveToBot(1))
    room.send(pages[0], Finish())
    pass_time(room, 15, 0.1)
    assert room.phase == "measure" and room.game.places[1].history
    back = room.connect(pages[1].secret)
    begin(room)
    assert room.view(back).hand is not None


def test_a_game_that_only_simulated_players_are_left_in_reaches_its_winners():
    room, _ = room_with("A", kind="mini", setup={"rounds": 2})
    begin(room)
    room.send(room.host, GiveToBot(0))
    pass_time(room, 300, 1)
    assert room.phase == "winners"


def test_a_stopped_host_goes_on_with_the_same_code_seats_towers_and_sand(tmp_path):
    path = tmp_path / "game.json"
    room, pages = room_with("A", "B", path=path)
    lay_one(begin(room), 1)
    pass_time(room, 20)
    room.close()
    assert not any(page.secret in file.read_text() for page in pages for file in tmp_path.iterdir())
    assert room.code not in path.read_text()
    if os.name == "posix":
        assert stat.S_IMODE(path_beside(path).stat().st_mode) == 0o600

    again = resume(path)
    pass_time(again, 10)
    assert again.paused and again.code == room.code
    playing = again.view(again.host).playing
    assert [len(one.board.scene.pieces) for one in playing] == [0, 1]
    assert [one.sand_left for one in playing] == pytest.approx([70, 70], abs=0.3)
    for page in pages:
        again.connect(page.secret)
    pass_time(again, 80, 1)
    again.close()
    assert load_game(path).over and not was_hosted(path)


def test_any_saved_game_can_be_hosted_and_its_players_pick_their_seats(tmp_path):
    game = new_game(Setup("junior", "person,eager"))
    room = Room.resumed(game, tmp_path / "game.json", WorkerInThisProcess())
    assert names_at(room) == ["You", "Eager"] and room.paused
    assert [seat.can_be_taken for seat in room.view(room.host).seats] == [True, False]


def test_the_sample_of_each_version_of_the_seats_file_opens(tmp_path):
    path = Path(__file__).parents[1] / "samples" / "v1" / "hosted.json"
    room = resume(path, has_window=True, out=tmp_path / "game.json")
    view = room.view(room.connect("sample"))
    assert (room.code, room.port, view.seat, view.own.sand_left) == ("123456", 8642, 0, 70)
    assert room.seat_of(room.host) == 1


def test_playing_again_keeps_the_players_and_the_first_game(tmp_path):
    path = tmp_path / "game.json"
    room, pages = room_with("A", path=path)
    first = begin(room)
    finish(room, pages)
    for _ in range(2):
        room.send(room.host, GoOn())
    second = begin(room)
    room.close()
    assert second.game.setup.seed != first.game.setup.seed and names_at(room) == ["A"]
    assert load_game(path).over and room.saver.path != path


def test_a_disk_that_refuses_does_not_stop_the_game(tmp_path):
    room, _ = room_with("A", path=tmp_path / "gone" / "game.json")
    begin(room)
    room.saver.wait()
    assert "gone" in room.saver.unsaved and room.phase == "build"


def test_a_game_without_a_window_counts_for_profiles(tmp_path):
    room, (page, _) = room_with("Zoë", "Dad", kind="mini", path=tmp_path / "game.json")
    begin(room)
    for _ in room.round.turns[0].pieces:
        room.send(page, AskHint())
        room.advance(0.25)
        if hand := room.view(page).hand:
            x, y, _ = min(hand.hint.add.cells)
            room.send(page, Tap((x + 0.5, y + 0.5, 40), (0, 0, -1)))
    assert not room.view(page).own.new_best  # there was none before
    assert [(profile.name, len(profile.bests)) for profile in Profiles().everyone()] == [("Zoë", 1)]
