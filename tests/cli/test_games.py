import pytest

from sim import Seat, Setup, save_game
from sim.bots.playing import play_round
from sim.game.kinds import new_game


@pytest.mark.parametrize("kind", ["junior", "family", "mini"])
def test_bots_play_in_the_terminal_and_replay_tells_the_same(ubongo, kind):
    arguments = "play", kind, "--bots-only", "--seed", 5, "--rounds", 2, "--players", 3
    *rounds, end = ubongo(*arguments, "--json").records
    assert [seat["total"] for seat in rounds[-1]["seats"]] == end["scores"]
    assert ubongo("replay", "--json").records == [*rounds, end]
    for text in (ubongo(*arguments).out, ubongo("replay", end["saved"]).out):
        assert "Round 2" in text and end["winners"][0] in text.splitlines()[-1]


def test_a_game_resumes_and_gives_a_round_as_a_scene(ubongo):
    play_round(
        game := new_game(Setup("junior", (Seat("[b]Zoë", "careful"), Seat("太郎", "eager")), 8, rounds=2))
    )
    save_game(game, "game.json")
    assert "--resume game.json" in ubongo("replay", "game.json").out
    text = ubongo("play", "--resume", "game.json", "--bots-only").out
    assert "Round 2" in text and "Round 1" not in text and "[b]Zoë" in text and "太郎" in text
    assert ubongo("play", "--resume", "game.json", "--bots-only").refused("game is over")
    (second,) = ubongo(
        "replay", "game.json", "--round", 2, "--seat", 2, "--out", "table.toml", "--json"
    ).records
    assert ubongo("check", "table.toml", "--json").records[0]["gems"] == second["seats"][1]["points"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "juniour"], "Did you mean 'junior'"),
        (["play", "--bots-only", "--players", 5], "1 to 4 players"),
        (["play", "--bots-only", "--players", "person,eager"], "needs the window"),
        (["play", "mini", "--bots-only", "--players", "quick,eager"], "slow, steady, quick"),
        (["play", "mini", "--bots-only", "--level", 2], "A, B"),
        (["play", "--resume", "game.json", "--seed", 1], "Leave out --seed"),
        (["play", "--board", "J1-01", "--rounds", 2, "--bots-only"], "Leave out --rounds and --bots-only"),
        (["play", "--board", "J1-01", "--players", 2], "one person"),
        (["play", "--board", "J1-01", "--players", "expert"], "one person"),
        (["play", "--board", "J1-01", "--players", "person+60s"], "no clock"),
        (["play", "mini", "--board", "J1-01"], "edition junior, not mini"),
        (["play", "mini", "--board", "xxx", "--players", "person+adult"], "only the family variant"),
        (["play", "mini", "--board", "x"], "cannot fill"),
        (["play", "--board", "J9-01"], "no shipped board"),
        (["replay"], "no game has been saved"),
        (["replay", ".", "--round", 0], "holds no run"),
    ],
)
def test_a_bad_request(ubongo, arguments, cause):
    assert ubongo(*arguments).refused(cause)


def test_without_a_display_play_says_what_else_to_do(ubongo, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert ubongo("play", "mini").refused("no display", "--bots-only")


def test_nobody_wins_without_a_score(ubongo):
    players = "A=careful:wrong_base=1,B=careful:wrong_base=1"
    done = ubongo("play", "junior", "--bots-only", "--players", players, "--rounds", 1, "--seed", 1)
    assert "nobody wins" in done.out and "share the win" not in done.out
