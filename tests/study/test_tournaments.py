import csv
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

import sim
from sim import InputError, Setup
from sim.study.tournaments.games import GameLog, GameRecord
from sim.study.tournaments.handicaps import evened_out
from sim.study.tournaments.standings import standings_of
from sim.study.tournaments.tournament import lineup_of, tournament

SAMPLE = Path(__file__).parent.parent / "samples" / "v1" / "tournament"
MINI = ["tournament", "mini", "--players", "quick,steady", "--rounds", 2, "--workers", 1]


def test_the_rows_are_the_games_that_play_gives_and_the_wins_add_up():
    setup = Setup("family", "careful,careful+adult", rounds=1, seed=4)
    held = tournament(setup, 6)
    rows = held.rows.to_pylist()
    game = sim.play_game(msgspec.structs.replace(setup, seed=rows[2]["seed"]))
    assert [row["score"] for row in rows[2:4]] == game.scores
    assert sum(seat.win_rate.value for seat in held.seats) == pytest.approx(1)
    assert held.standings.tie_rate.value == np.mean([row["won"] == 0.5 for row in rows]) > 0
    for number, seat in enumerate(held.seats):
        assert seat.win_rate.value == pytest.approx(np.mean([row["won"] for row in rows[number::2]]))
        assert seat.mean_score.value == pytest.approx(np.mean([row["score"] for row in rows[number::2]]))
    assert held.seats[0].beats[1].value + held.seats[1].beats[0].value + held.standings.tie_rate.value == 1


def test_the_command_resumes_with_any_workers_and_keeps_names_as_text(ubongo, tmp_path):
    seats = ["--players", "@<b>Z=quick,slow"]
    (whole,) = ubongo(*MINI, *seats, "--games", 6, "--out", "whole", "--json").records
    ubongo(*MINI, *seats, "--games", 2, "--csv")
    (resumed,) = ubongo(*MINI, *seats, "--games", 6, "--workers", 2, "--json").records
    assert resumed["seats"] == whole["seats"] and resumed["games"] == 6
    low, high = whole["seats"][0]["intervals"]["win_rate"]
    assert low < whole["seats"][0]["win_rate"] <= high
    with (tmp_path / "ubongo-tournament" / "games.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["name"]) == (12, "'@<b>Z")
    assert "<b>Z" not in (tmp_path / "whole" / "report.html").read_text("utf-8")
    assert ubongo(*MINI, *seats, "--count", 5, "--out", "whole").refused("other settings (count")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--games", 0], "number of games"),
        (["--players", "person,eager"], "only simulated players"),
        (["--players", "eagre"], "Did you mean 'eager'"),
        (["--players", "eager", "--even-out"], "nobody to be even with"),
        (["mini", "--players", "child,eager"], "no simulated player"),
    ],
)
def test_a_bad_request_leaves_no_folder(ubongo, tmp_path, arguments, cause):
    assert ubongo("tournament", *arguments).refused(cause)
    assert not list(tmp_path.iterdir())


def test_a_users_builder_takes_a_seat_from_python_and_its_failure_has_a_name(ubongo, tmp_path):
    class Lazy(sim.Builder):
        wrong_base = 0

        def choose(self, *_):
            return None

    assert tournament(Setup("junior", "Lazy", rounds=2), 1, builders=[Lazy()]).seats[0].mean_score.value in (
        2,
        3,
        4,
    )
    (tmp_path / "mine.py").write_text(
        "import sim, sys\nclass Bad(sim.Builder):\n    def base(*_): sys.exit()\n"
    )
    assert ubongo("tournament", "--players", "mine.py:Bad", "--games", 1).refused("mine.py, line 3")


def test_a_stored_tournament_opens_and_goes_on(tmp_path, recwarn):
    folder = shutil.copytree(SAMPLE, tmp_path / "held")
    stored = [record.scores for record in GameLog.open(folder).records()]
    assert standings_of(GameLog.open(folder), 9).games == len(stored) == 3
    held = tournament(Setup("mini", "quick,steady", rounds=2), 4, out=folder)
    assert held.rows["score"].to_pylist()[:6] == [score for scores in stored for score in scores]
    (folder / "journal.jsonl").unlink()
    with pytest.raises(InputError, match="is gone"):
        tournament(Setup("mini", "quick,steady", rounds=2), 1, out=folder)


def gems_of(setup, seat, rng, rounds):
    """A made-up game, in which gems grow with the sand and fall with an adult's level."""
    skill = {"child": 0.45, "careful": 0.7, "eager": 0.9}[setup.seats[seat].bot]
    need = {"child": 130, "careful": 60, "eager": 40}[setup.seats[seat].bot]
    if setup.seats[seat].adult:
        skill -= 0.04 * setup.adult_level
    return rng.binomial(5, skill * min(1, setup.hourglass_of(seat) / need), rounds)


def made_up_trial(name, lineup):
    rng = np.random.default_rng(list(name.encode()))
    return [GameRecord(n, 0, (tuple(gems_of(lineup.setup, 0, rng, 6)),), (0,)) for n in range(1000)]


@pytest.mark.parametrize(
    "seats", ["child,eager+adult", "eager,child+adult", "child,careful,eager+adult,eager"]
)
def test_evening_out_gives_every_seat_an_equal_chance(seats):
    found = evened_out(lineup_of(Setup("family", seats)), made_up_trial, made_up_trial)
    rng = np.random.default_rng(1)
    scores = np.array(
        [gems_of(found, seat, rng, (20_000, 6)).sum(axis=1) for seat in range(len(found.seats))]
    )
    won = scores == scores.max(axis=0)
    assert (won / won.sum(axis=0)).mean(axis=1) == pytest.approx(1 / len(found.seats), abs=0.05)


def test_seats_that_are_even_get_no_handicap():
    lineup = lineup_of(Setup("junior", "eager,eager"))
    assert evened_out(lineup, made_up_trial, made_up_trial) == lineup.setup


def test_a_handicap_is_confirmed_on_fresh_games_and_play_takes_it(ubongo, tmp_path):
    command = ["tournament", "--players", "careful:goal=4,careful:goal=7", "--rounds", 1, "--games", 10]
    (held,) = ubongo(*command, "--even-out", "--workers", 1, "--json").records
    even = held["even_out"]
    assert even["games"] == 10 and even["seats"][0]["win_rate"] > held["seats"][0]["win_rate"]
    folders = [tmp_path / "ubongo-tournament", *(tmp_path / "ubongo-tournament" / "even-out").iterdir()]
    seeds = {}
    for log in map(GameLog.open, folders):
        seeds.setdefault(log.head.settings.purpose, set()).update(record.seed for record in log.records())
    assert len(set().union(*seeds.values())) == 30
    assert ubongo("play", "--bots-only", "--rounds", 1, "--players", even["players"]).code == 0


def test_in_mini_the_stronger_seat_gives_up_the_tile():
    def trial(name, lineup):
        winners = (0, 1) if lineup.setup.seats[0].handicap else (0,)
        return [GameRecord(0, 0, ((1,), (1,)), winners)]

    found = evened_out(lineup_of(Setup("mini", "quick,steady")), trial, trial)
    assert [seat.handicap for seat in found.seats] == [True, False]
