import json
from functools import cache

import pytest
from hypothesis import given, settings
from made_up import mangled

from sim import InputError, Seat, Setup, load_game, play_game, save_game
from sim.bots.playing import play_round
from sim.game.events import Lay
from sim.game.kinds import new_game
from sim.game.mini import finished
from sim.game.saved import parse_game, require_resumable
from sim.game.setup import parse_seats
from sim.tower.verdict.judge import judge

GAMES = [("junior", 4, 1), ("junior", 1, 2), ("family", 4, 3), ("mini", 4, 4), ("mini", 2, 5), ("mini", 3, 6)]


def setup_of(kind, players, seed):
    return Setup(kind, parse_seats(str(players), kind, bots_only=True), seed, hourglass=60)


@cache
def played(*how):
    return play_game(setup_of(*how))


@pytest.mark.parametrize("how", GAMES, ids=str)
def test_a_whole_game_keeps_the_rules_and_resumes_to_the_same_end(how, tmp_path):
    game = played(*how)
    places = [place for places in game.rounds for place in places]
    assert len({place.puzzle for place in places}) == len(places)
    assert game.winners == [seat for seat in game.seats if game.scores[seat] == max(game.scores)]
    if how[0] == "mini":
        assert len(game.rounds) == 8
        assert sum(game.scores) + game.discarded + game.left_to_draw == 32
        assert all(finished(place) for place in places if place.points)
    else:
        assert len(game.rounds) == 6
        assert sum(place.points for place in places) + game.bag == 120
        assert all(place.points == judge(place.scene).gems for place in places)
        assert all(place.judgement.base_ok for place in places if place.points)
        assert max(event.at for event in game.events if isinstance(event, Lay)) <= 60

    broken = new_game(setup_of(*how))
    while not broken.over:
        play_round(broken)
        if len(broken.rounds) == 2:
            broken.deal()  # a round in play is dealt again
        save_game(broken, tmp_path / "game.json")
        broken = load_game(tmp_path / "game.json")
    assert (broken.events, broken.scores) == (game.events, game.scores)


def test_a_game_replays_without_physics_or_the_shipped_decks(tmp_path, monkeypatch):
    save_game(game := played(*GAMES[2]), tmp_path / "game.json")
    monkeypatch.setattr("sim.tower.dynamics.release.World", None)
    monkeypatch.setattr("sim.game.saved.deck", lambda edition: ())
    assert load_game(tmp_path / "game.json").scores == game.scores


def small_game(tmp_path):
    save_game(play_game(Setup("junior", (Seat("Zoë", "careful"),), rounds=1)), path := tmp_path / "game.json")
    return path


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "not a saved game"),
        (lambda text: text.replace('"version":2', '"version":3'), "newer"),
        (lambda text: text.replace('{"event":"deal"},', ""), "event 1: no board is dealt"),
        (lambda text: text.replace('"hourglass":90.0', '"hourglass":2'), "sand has run out"),
    ],
)
def test_a_damaged_game_is_refused_and_left_alone(tmp_path, damage, cause):
    path = small_game(tmp_path)
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(InputError, match=cause):
        load_game(path)
    assert path.read_text() == text


def test_a_game_that_an_editor_saved_again_still_opens(tmp_path):
    path = small_game(tmp_path)
    before = load_game(path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding="utf-16", newline="\r\n")
    assert load_game(path).events == before.events


def test_any_damage_gives_a_game_or_our_error(tmp_path):
    @settings(max_examples=200)
    @given(mangled(small_game(tmp_path).read_text()))
    def opens_or_is_refused(text):
        try:
            assert len(parse_game(text).rounds) <= 1
        except InputError as error:
            assert str(error).endswith((".", "?"))

    opens_or_is_refused()


def test_a_saved_game_cannot_run_a_file_unasked():
    game = new_game(Setup("junior", (Seat("Odd", "strange.py:Builder"),)))
    with pytest.raises(InputError, match="If you trust that file"):
        require_resumable(game)
    require_resumable(game, ("strange.py:Builder",))
