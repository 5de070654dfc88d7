import json
from pathlib import Path

import pytest

from sim import IllegalMove, Seat, Setup, load_game, save_game
from sim.game.kinds import new_game

SAMPLES = Path(__file__).parent.parent / "samples"


def again(game, tmp_path, **how):
    save_game(game, tmp_path / "game.json", **how)
    return load_game(tmp_path / "game.json")


def test_a_game_of_version_1_stays_sharp_with_the_same_scores(tmp_path):
    old = load_game(SAMPLES / "v1" / "family.json")
    for game in (old, again(old, tmp_path)):
        assert game.scores == [9, 8]
        assert {place.scene.bevel for places in game.rounds for place in places} == {0}
    assert json.loads((tmp_path / "game.json").read_text("utf-8"))["version"] == 2
    assert new_game(Setup("junior", 1)).setup.edition_of(0).bevel == 0.06


def test_the_sample_of_version_2_opens_whole_without_its_box():
    game = load_game(SAMPLES / "v2" / "game.json")
    assert game.scores == [3, 1] and [place.done for place in game.places] == [True, False]
    assert game.first_setup.seats[0] == Seat("Zoë", easy=True, face="lion")
    assert game.setup.seats[0] == Seat("Zoë", hourglass=120, face="lion")
    assert (game.bot_of(1), game.rounds[0][0].hints, game.setup.hints) == ("careful", 1, 2)
    place = game.rounds[0][0]
    assert (place.scene.cube_mm, place.scene.bevel, place.puzzle.best_height) == (25, 0.04, 6)
    assert [placed.name for placed in place.puzzle.tower.pieces] == ["corner", "post", "pair"]


def test_saving_in_the_middle_of_a_round(tmp_path):
    game = new_game(Setup("junior", "person,person,eager"))
    game.deal()
    for seat, place in enumerate(game.places):
        game.lay(seat, 5, place.scene.adding(place.puzzle.tower.pieces[0]))
    game.adjust(1, easy=True, hourglass=None)
    assert not again(game, tmp_path).rounds and again(game, tmp_path).setup.seats[1].easy
    game.stop(0, 6)
    for keep_unfinished, pieces in [(False, [1, 0, 0]), (True, [1, 1, 0])]:
        places = again(game, tmp_path, keep_unfinished=keep_unfinished).places
        assert [len(place.scene.pieces) for place in places] == pieces
        assert [place.done for place in places] == [True, False, False]
        assert [place.puzzle for place in places] == [place.puzzle for place in game.places]


def test_hints_run_out_and_come_back_with_the_next_round():
    game = new_game(Setup("junior", 1, hints=1))
    game.deal()
    game.record_hint(0)
    with pytest.raises(IllegalMove, match="no hint left"):
        game.record_hint(0)
    game.stop(0, 1)
    game.deal()
    assert game.hints_left(0) == 1


def test_a_longer_hourglass_counts_from_the_moment_it_is_set(tmp_path):
    game = new_game(Setup("junior", 1, hourglass=10))
    game.deal()
    scene = game.places[0].puzzle.tower
    with pytest.raises(IllegalMove, match="sand"):
        game.lay(0, 15, scene)
    with pytest.raises(IllegalMove, match="hourglass"):
        game.adjust(0, easy=False, hourglass=0)
    game.adjust(0, easy=False, hourglass=20)
    game.lay(0, 15, scene)
    game.stop(0, 16)
    assert again(game, tmp_path).scores == game.scores == [5]
