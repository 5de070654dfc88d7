import copy

import numpy as np
import pytest
from msgspec.structs import replace

from sim import Board, IllegalMove, InputError, Placed, Seat, Setup, deck
from sim.game.decks import Puzzle
from sim.game.kinds import new_game
from sim.game.setup import parse_seats
from sim.puzzle.cover import covers

DOMINO = [Puzzle(Board.parse("xx"))] * 200


def people(count, **marks):
    return tuple(Seat(f"P{n}", **marks) for n in range(count))


def junior(count=2, **settings):
    game = new_game(Setup("junior", people(count), **settings), {"junior": DOMINO})
    game.deal()
    return game


def mini(players=3, **settings):
    game = new_game(Setup("mini", people(players), **settings))
    game.deal()
    return game


def table(game, seat, **cubes):
    scene = game.places[seat].scene
    return scene.with_pieces(Placed.at(scene.edition.pieces[name], at) for name, at in cubes.items())


def low(game, seat):
    return table(game, seat, red_domino=[[0, 0, 0], [1, 0, 0]])


def four_high(game, seat, x=0.0):
    corner = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
    return table(game, seat, green_corner=corner, red_domino=[[x, 0, 2], [x, 0, 3]])


def fill(game, seat, at):
    scene = game.places[seat].scene
    game.lay(seat, at, scene.with_pieces(next(covers(scene.board, scene.edition))))


def refused(game, reason, move, *arguments):
    before = copy.deepcopy((game.events, game.rounds, game.left_to_draw))
    with pytest.raises(IllegalMove, match=reason):
        move(*arguments)
    assert (game.events, game.rounds, game.left_to_draw) == before


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_the_pile_has_six_boards_of_the_level_for_each_player(count):
    (pile,) = new_game(Setup("junior", people(count), level=3)).piles.values()
    assert len(set(pile)) == 6 * count
    assert set(pile) <= set(deck("junior", 3))


def test_children_and_adults_draw_from_their_own_piles():
    game = new_game(Setup("family", (Seat("Kid"), Seat("Mum", adult=True)), level=1, adult_level=4))
    game.deal()
    assert [(p.puzzle.id[:2], p.scene.edition.storeys) for p in game.places] == [("J1", 1), ("A4", 2)]
    assert [len(pile) for pile in game.piles.values()] == [6, 6]


def test_gems_follow_the_giraffe_and_a_wrong_base_earns_none():
    game = junior(3)
    game.lay(0, 10, low(game, 0))
    game.lay(1, 20, four_high(game, 1))
    game.lay(2, 30, table(game, 2, red_domino=[[0, 0, 0], [0, 0, 1]]))
    game.tick(89.9)
    assert game.in_round and game.scores == [0, 0, 0]
    game.tick(90)
    assert (game.in_round, game.scores, game.bag) == (False, [1, 2, 0], 117)


def test_ruling_5_what_stands_at_rest_counts_and_a_fall_may_be_rebuilt():
    game = junior()
    for seat in (0, 1):
        game.lay(seat, 50, four_high(game, seat, x=-0.7))
    game.lay(1, 60, four_high(game, 1))
    game.tick(90)
    assert [place.judgement.height for place in game.places] == [2, 4]


def test_ruling_5_nothing_counts_after_stop():
    game = junior(hourglass=30)
    game.lay(0, 30, low(game, 0))
    refused(game, "sand has run out", game.lay, 0, 30.01, four_high(game, 0))
    refused(game, "no piece may be added", game.stop, 0, 30, four_high(game, 0))
    game.stop(1, 5)
    refused(game, "has stopped", game.lay, 1, 6, low(game, 1))


def test_only_physics_says_what_is_left_after_stop():
    game = junior()
    tower = four_high(game, 0)
    first, second = tower.pieces[:2]
    game.lay(0, 1, tower.with_pieces([first, second.moved(dx=9, dz=-second.bottom)]))
    with pytest.warns(UserWarning, match="only physics"):
        game.stop(0, 2, tower.with_pieces([first, second]))
    game.lay(1, 1, falling := tower.with_pieces([first, second.moved(dx=9, dz=20)]))
    with pytest.warns(UserWarning, match="only physics"):
        game.stop(1, 2, falling)
    assert [place.judgement.height for place in game.places] == pytest.approx([first.top] * 2)
    assert max(placed.top for placed in game.places[1].scene.pieces) < 4


def test_a_seat_can_have_its_own_hourglass():
    game = new_game(Setup("junior", (Seat("Small", hourglass=180), Seat("Big"))), {"junior": DOMINO})
    game.deal()
    game.tick(100)
    game.lay(0, 170, low(game, 0))
    assert [place.done for place in game.places] == [False, True]


def test_illegal_moves_are_refused_with_their_reason():
    game = junior()
    game.lay(0, 10, one := low(game, 0))
    refused(game, "not ended", game.deal)
    refused(game, "no seat 3", game.lay, 2, 1, one)
    refused(game, "no seat 0", game.stop, -1, 1)
    refused(game, "clock cannot go", game.lay, 0, 9, one)
    refused(game, "clock cannot go", game.lay, 0, float("nan"), one)
    refused(game, "used twice", game.lay, 0, 11, one.adding(one.pieces[0].moved(dz=1)))
    refused(game, "overlap", game.lay, 0, 11, one.adding(four_high(game, 0).pieces[0]))


def test_equal_players_win_together_after_the_last_round():
    game = junior(3, rounds=2)
    for last in (False, True):
        for seat in (0, 2):
            game.lay(seat, 1, low(game, seat))
        game.tick(90)
        assert (game.over, game.winners) == (last, [0, 2] * last)
        if not last:
            game.deal()
    refused(game, "game is over", game.deal)


def test_the_last_gems_go_round_the_table():
    game = junior(4, rounds=40, giraffe=tuple(np.linspace(0, 0.8, 7)))  # 7 gems for any tower
    while True:
        for seat in game.seats:
            game.lay(seat, 1, low(game, seat))
            game.stop(seat, 2, low(game, seat))
        if game.over:
            break
        game.deal()
    assert (len(game.rounds), game.scores, game.bag) == (5, [30] * 4, 0)


@pytest.mark.parametrize(("settings", "count"), [({}, 20), ({"level": "b"}, 30), ({"count": 7}, 7)])
def test_the_caller_takes_every_unfinished_card(settings, count):
    game = mini(4, **settings)
    fill(game, 1, 10)
    fill(game, 3, 10 + count - 0.1)
    refused(game, "count has ended", fill, game, 0, 10 + count)
    game.tick(10 + count - 0.01)
    assert game.in_round
    game.tick(10 + count)
    assert (game.caller, game.scores) == (1, [0, 3, 0, 1])


def test_ruling_7_the_earlier_seat_calls_a_tie_and_giving_up_scores_nothing():
    game = mini()
    fill(game, 2, 5)
    fill(game, 1, 5)
    game.tick(99)
    assert game.scores == [0, 2, 1]
    game.deal()
    for seat in game.seats:
        game.give_up(seat, 50)
    assert (game.scores, game.discarded, game.in_round) == ([0, 2, 1], 3, False)


def test_people_who_take_turns_are_compared_by_their_own_clocks():
    game = mini(2)
    fill(game, 0, 60)
    fill(game, 1, 15)
    assert (game.caller, game.scores) == (1, [0, 2])


def test_mini_ends_early_when_the_deck_runs_out():
    game = mini(3, rounds=20)
    while True:
        for seat in game.seats:
            game.give_up(seat, 1)
        if game.over:
            break
        game.deal()
    assert (len(game.rounds), game.left_to_draw, game.winners) == (10, 2, [0, 1, 2])


def test_tiles_lie_flat_and_the_handicap_has_no_i3():
    game = new_game(Setup("mini", (Seat("Strong", handicap=True), Seat("Other"))))
    game.deal()
    flat = table(game, 1, I3=[[0, 0, 0], [1, 0, 0], [2, 0, 0]])
    refused(game, "I3 is not one of this player's", game.lay, 0, 1, flat)
    refused(game, "lie flat", game.lay, 1, 1, table(game, 1, I3=[[0, 0, 0], [0, 0, 1], [0, 0, 2]]))
    game.lay(1, 1, flat)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seats": people(5)}, "1 to 4 players"),
        ({"kind": "mini", "seats": people(1)}, "2 to 4 players"),
        ({"level": 5}, "no level"),
        ({"rounds": 0}, "number of rounds"),
        ({"rounds": 13}, "at most 12 rounds"),
        ({"hourglass": float("nan")}, "hourglass"),
        ({"seats": people(1, adult=True)}, "only the family variant"),
        ({"seats": (Seat(" "),)}, "seat 1: a name"),
    ],
)
def test_a_setup_that_cannot_be_played(change, cause):
    with pytest.raises(InputError, match=cause):
        new_game(replace(Setup("junior", people(2)), **change))


def test_seats_as_they_are_typed():
    assert parse_seats("Zoë=person+easy+120s, 爸=expert+Adult,eager:goal=9,eager", "family") == (
        Seat("Zoë", easy=True, hourglass=120),
        Seat("爸", "expert", adult=True),
        Seat("Eager 1", "eager:goal=9"),
        Seat("Eager 2", "eager"),
    )
    assert [(seat.bot is None, seat.adult) for seat in parse_seats("2", "family")] == [
        (True, False),
        (False, True),
    ]
    with pytest.raises(InputError, match="Did you mean 'adult'"):
        parse_seats("person+adlt", "family")
