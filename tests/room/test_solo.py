"""One board alone, its stars, and the ending of a game."""

import shutil
from pathlib import Path

import pytest
from hosted import WorkerInThisProcess, begin, pass_time, room_for, seat_people

from sim.game.decks import find_puzzle
from sim.game.home import home
from sim.game.profiles import Profiles
from sim.game.saved import saved_paths
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.game.stars import stars_for
from sim.match.moves import Move
from sim.room import commands, words
from sim.room.room import Room
from sim.room.solo import solo_game

ANN = Seat("Ann", easy=True)


def alone(board):
    game = solo_game(Setup("junior", (ANN,)), ANN, find_puzzle(board))
    room = Room.of_game(game, "in turns", WorkerInThisProcess())
    pass_time(room, 1)
    return room


def build(room, count=None, seat=0):
    for placed in room.game.places[seat].puzzle.tower.pieces[:count]:
        room.round.match.play(seat, Move.put(placed))
        room.round.turns[seat].wait_for_rest()


def finish(room, client):
    room.send(client, commands.Finish())
    pass_time(room, 2)
    return room.view(client)


def stars_kept():
    return {best.board_id: best.stars for profile in Profiles().everyone() for best in profile.bests}


def test_a_tower_earns_by_its_height_and_a_card_by_time_and_hints():
    puzzle = find_puzzle("J1-05")
    tower, base = puzzle.tower, puzzle.base_pieces
    assert stars_for(tower.with_pieces(tower.pieces[:base]), puzzle.best_height, 0, 0) == 0
    assert [stars_for(tower, tower.top + above, 0, 9) for above in (0, 1, 1.5, 4, 4.5)] == [3, 3, 2, 2, 1]
    card = find_puzzle("MA-01").tower
    tries = (5, 0), (5, 1), (50, 0), (5, 2), (500, 0)
    assert [stars_for(card, None, *one) for one in tries] == [3, 2, 2, 1, 1]


@pytest.mark.parametrize("board", ["J1-05", "A1-01", "MA-01", "xx/x."])
def test_a_board_has_no_clock_keeps_its_stars_and_leads_on(board):
    room = alone(board)
    first = room.game.places[0].puzzle
    if not first.tower.edition.flat:
        pass_time(room, 200, 1)
    assert room.view(room.host).sand is None
    build(room)
    view = finish(room, room.host)
    assert (view.phase, view.solo.stars, view.own.new_best) == ("measure", 3, False)
    assert stars_kept() == {first.id: 3} and not saved_paths()
    room.send(room.host, commands.PlayBoard("next"))
    pass_time(room, 1.5)
    second = room.view(room.host).own.puzzle
    assert second.board != first.board and second.edition == first.edition and room.view(room.host).hand


def test_only_beating_an_earlier_result_is_a_new_best():
    room, bests = alone("J1-05"), []
    for pieces in (4, 4, 5):
        build(room, pieces)
        bests.append(finish(room, room.host).own.new_best)
        room.send(room.host, commands.PlayBoard("again"))
        pass_time(room, 1.5)
    assert bests == [False, False, True]


@pytest.mark.parametrize("board", ["J2-04", "A2-01", "MB-02"])
def test_show_me_leads_piece_by_piece_to_the_best_tower_and_earns_nothing(board):
    room = alone(board)
    room.send(room.host, commands.PlayBoard("show"))
    pass_time(room, 2)
    puzzle = room.game.places[0].puzzle
    for _ in puzzle.rows:
        x, y, _z = room.view(room.host).hand.hint.add.centres[0].tolist()
        room.send(room.host, commands.Tap((x, y, 40.0), (0.0, 0.0, -1.0)))
        pass_time(room, 3, 0.1)
    assert "Higher towers" not in str(words.prompt(room.view(room.host)))
    view = finish(room, room.host)
    assert view.own.board.judgement.height == pytest.approx(puzzle.tower.top, abs=0.02)
    assert view.own.filled and view.solo.stars == 0 and not stars_kept()


def test_a_phone_plays_boards_alone_and_the_table_comes_back():
    room = room_for(players="person,eager", setup={"level": 2})
    ann, ben = seat_people(room, "Ann", "Ben")
    room.send(ann, commands.PlayBoard())
    assert "one player" in room.view(ann).refusal.text
    room.send(ben, commands.Watch())
    room.send(ann, commands.PlayBoard())
    pass_time(room, 4)
    build(room)
    assert finish(room, ann).solo.stars == 3 and stars_kept() == {"J2-01": 3}
    for which in ("end", "next"):
        room.send(ann, commands.PlayBoard(which))
        names = [seat.name for seat in room.view(ann).seats]
        assert names == (["Ann", "Cheetah"] if which == "end" else ["Ann"])
    pass_time(room, 1)
    assert room.view(ann).own.puzzle.id == "J2-02"
    room.disconnect(ann)
    pass_time(room, 130, 1)
    assert room.phase == "lobby"


def test_the_bests_of_a_released_profile_earn_their_stars():
    (home() / "profiles").mkdir()
    shutil.copy(Path(__file__).parents[1] / "samples" / "v1" / "profile.json", home() / "profiles")
    (profile,) = Profiles().everyone()
    assert [best.stars for best in profile.bests] == [1, 3]  # 9 cubes of 19, and a card in 12.5 s


def test_everyone_gets_a_true_award_and_full_gems_offer_the_next_level():
    room = room_for()
    clients = seat_people(room, "Tall", "Quick", "Crash", "Idle")
    match = begin(room)
    pass_time(room, 1)
    build(room, match.game.places[1].puzzle.base_pieces, seat=1)
    pass_time(room, 5)
    build(room, seat=0)
    build(room, 4, seat=2)
    match.play(2, Move.put(match.game.places[2].puzzle.tower.pieces[4].moved(dx=5, dz=2)))
    match.turns[2].wait_for_rest()
    for client in clients:
        view = finish(room, client)
    assert [playing.crowned for playing in view.playing] == [True, False, False, False]
    room.send(room.host, commands.GoOn())
    view = room.view(clients[0])
    assert [seat.award.kind for seat in view.seats] == ["tallest", "quickest base", "crash", "played"]
    assert [len(seat.award.best.pieces) for seat in view.seats] == [
        8,
        match.game.places[1].puzzle.base_pieces,
        4,
        0,
    ]
    assert words.award(view.seats[0].award).text.startswith("The tallest tower: 1") and view.harder == 2
    room.send(clients[0], commands.Configure(level=view.harder))
    room.send(room.host, commands.GoOn())
    assert begin(room).game.setup.level == 2


def test_two_who_choose_the_same_level_are_both_ready():
    room = room_for(has_window=True)
    for client in seat_people(room, "Ann", "Ben"):
        room.send(client, commands.Configure(level=2))
        room.send(client, commands.Ready())
    assert [seat.ready for seat in room.view(room.host).seats] == [True, True]


@pytest.mark.parametrize("command", [commands.GiveToBot(0), commands.Pause(until_all_are_back=True)])
def test_a_board_whose_player_is_gone_ends_in_a_lobby_that_runs(command):
    room = room_for("mini")
    (ann,) = seat_people(room, "Ann")
    room.send(ann, commands.PlayBoard())
    pass_time(room, 4)
    room.disconnect(ann)
    room.send(room.host, command)
    pass_time(room, 130, 1)
    assert room.phase == "lobby" and not room.paused


def test_a_bare_base_is_told_that_any_piece_on_it_gives_the_first_star():
    room = alone("J1-05")
    build(room, room.game.places[0].puzzle.base_pieces)
    pass_time(room, 0.5)
    assert words.prompt(room.view(room.host)).text.endswith("Build on your base to win a star.")
    assert words.remark(finish(room, room.host)) == "Build on your base to win a star."
