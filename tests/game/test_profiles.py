"""Players' profiles: what goes into them, and that no file is ever lost."""

import shutil
from pathlib import Path

import pytest

from sim.game.decks import find_puzzle
from sim.game.home import home
from sim.game.profiles import Profiles
from sim.game.rules import Place
from sim.tower.verdict.judge import judge

SAMPLE = Path(__file__).parents[1] / "samples" / "v1" / "profile.json"


def turn_on(board, pieces=None, seconds=30.0, hints=0):
    """A finished turn in which so many pieces of the board's best tower were laid."""
    puzzle = find_puzzle(board)
    scene = puzzle.tower.with_pieces(puzzle.tower.pieces[:pieces])
    return Place(puzzle, scene, [], seconds, True, judge(scene), hints=hints)


def the_file():
    (path,) = (home() / "profiles").iterdir()
    return path


def test_only_a_higher_tower_on_a_correct_base_becomes_the_best():
    puzzle, profiles = find_puzzle("J1-05"), Profiles()
    base = puzzle.base_pieces
    turns = [turn_on("J1-05", pieces, hints=2) for pieces in (0, base, None, base, None)]
    assert [profiles.note("Zoë", "frog", turn) for turn in turns] == [None, "first", "better", None, None]
    ((best,),) = [profile.bests for profile in Profiles().everyone()]
    assert (best.board_id, best.hints, best.best_known) == ("J1-05", 2, puzzle.best_height)
    assert best.height == pytest.approx(puzzle.best_height) == judge(best.scene).height


def test_in_mini_the_faster_card_is_the_best():
    profiles = Profiles()
    noted = [profiles.note("Zoë", "frog", turn_on("MA-01", seconds=seconds)) for seconds in (20, 25, 12)]
    assert noted == ["first", None, "better"] and profiles.everyone()[0].bests[0].seconds == 12


def test_a_player_is_known_by_their_name_or_else_by_their_face():
    profiles = Profiles()
    players = [("Zoë", "frog"), ("ZOE\u0308 ", "lion"), ("", "lion"), ("", "frog"), ("../さくら", "lion")]
    noted = [profiles.note(*player, turn_on("J1-05")) for player in players]
    assert noted == ["first", None, "first", "first", "first"]
    assert sorted(profile.name for profile in profiles.everyone()) == ["", "", "../さくら", "Zoë"]


def test_two_windows_keep_one_anothers_entries():
    first, second = Profiles(), Profiles()
    for profiles, board in ((first, "J1-05"), (second, "J1-06"), (first, "J1-07")):
        profiles.note("Ann", "frog", turn_on(board))
    assert len(second.everyone()[0].bests) == 3


@pytest.mark.parametrize(
    "damage", [b"", b"\0\xff", b'{"format": "ubongo-profile", "version": 1, "bests": 3}']
)
def test_a_damaged_profile_is_kept_aside_and_never_written_over(damage):
    profiles = Profiles()
    profiles.note("Ann", "frog", turn_on("J1-05"))
    path = the_file()
    for more in (b"", b" "):
        path.write_bytes(damage + more)
        assert profiles.note("Ann", "frog", turn_on("J1-06"))
    assert [trouble.path.read_bytes() for trouble in profiles.troubles] == [damage, damage + b" "]
    assert [len(profile.bests) for profile in profiles.everyone()] == [1] and len(profiles.troubles) == 2


def test_a_profile_from_a_newer_release_is_left_alone():
    profiles = Profiles()
    profiles.note("Ann", "frog", turn_on("J1-05"))
    newer = '{"format": "ubongo-profile", "version": 99}'
    the_file().write_text(newer)
    assert not profiles.note("Ann", "frog", turn_on("J1-06")) and not profiles.everyone()
    assert the_file().read_text() == newer and [trouble.kind for trouble in profiles.troubles] == ["newer"]


def test_the_sample_of_version_1_opens():
    (home() / "profiles").mkdir()
    shutil.copy(SAMPLE, home() / "profiles")
    (profile,) = Profiles().everyone()
    tower, card = profile.bests
    assert (profile.name, profile.face, tower.board_id, card.seconds) == ("Zoë", "frog", "J1-05", 12.5)
    assert judge(tower.scene).height == pytest.approx(tower.height)
