"""Findings, comparisons and other giraffes, on made-up runs whose answers are known."""

from itertools import combinations

import msgspec
import numpy as np
import pyarrow.parquet as pq
import pytest

import sim
from sim import Giraffe, InputError
from sim.study.campaigns.workers import Backend
from sim.study.chances import game_scores, win_shares
from sim.study.runs.comparing import compare
from sim.study.runs.findings import findings
from sim.study.runs.folder import Run
from sim.study.runs.plan import Dealer, plan_of
from sim.study.runs.rounds import RoundRecord, Row
from sim.study.runs.scales import best_scale, gem_counts, ranking_chance, rescore
from sim.study.runs.summary import Summary


def made_up_run(folder, height_of, deals=150, seed=0, builders="child,eager", levels="1,2,4"):
    """A run whose heights are `height_of(builder, level)` plus noise, without any physics."""
    plan = plan_of(builders=builders, levels=levels, seed=seed)
    rng = np.random.default_rng(seed)

    def record(task):
        name, card = task.player.name, task.card
        height = float(np.clip(round(height_of(name, card.level) + rng.normal(0, 1.5)), 1, 19))
        gems = Giraffe.standard().gems(height)
        terms = task.round, task.deal, "junior", card.level, card.board, card.id, name, 0.1, 0.5, 90.0
        return RoundRecord(
            Row(*terms, True, height, gems, 0, False, height, "chose to stop", 9.0, 18.0), (), (), ()
        )

    with Run.resumed(folder, plan.settings, lambda: {"box": plan.box, "cards": tuple(plan.cards())}) as run:
        run.extend(deals * plan.settings.variants, record, Dealer(plan, run.head.cards).task, Backend())
    return run


def only_the_child_minds_the_level(builder, level):
    return {"child": 11 - level, "eager": 12}[builder]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return made_up_run(tmp_path_factory.mktemp("run"), only_the_child_minds_the_level)


def test_an_effect_that_differs_between_builders_is_told_that_way(run):
    builder, level = findings(Summary(run))
    assert "gems more for eager than for child" in builder
    assert level.startswith("The effect of the level differs between builders. From level 1 to level 4")
    assert "for child but" in level


def test_an_effect_that_all_builders_share_is_told_once(tmp_path):
    run = made_up_run(tmp_path, lambda builder, level: 11 - level)
    builder, level = findings(Summary(run))
    assert "no clear effect of the builder" in builder
    assert "cubes higher on level 1 than on level 4" in level and "differs" not in level


def test_chance_alone_is_seldom_told_as_a_finding(tmp_path):
    runs = (made_up_run(tmp_path / str(n), lambda *_: 9, 40, n, levels="1,2,3,4") for n in range(30))
    told = [sentence for run in runs for sentence in findings(Summary(run))]
    assert len(told) == 60 and sum("no clear effect" not in sentence for sentence in told) <= 5


def test_the_terminal_and_the_report_show_one_thing_against_the_other(run, ubongo):
    command = ["stats", "--builder", "child,eager", "--level", "1,2,4", "--rounds", 900, "--out", run.folder]
    assert "Gems a round, by level and builder" in ubongo(*command).out
    page = (run.folder / "report.html").read_text("utf-8")
    assert page.index("differs between builders") < page.index("Level against builder")
    (summary,) = ubongo(*command, "--json").records
    heights = {(one["builder"], one["level"]): one["mean_height"] for one in summary["groups"]}
    assert heights == pytest.approx({key: only_the_child_minds_the_level(*key) for key in heights}, abs=0.4)
    assert len(heights) == 6


def test_any_two_values_are_compared_builder_by_builder(run, ubongo):
    found = ubongo("compare", run.folder, "--values", "4,2", "--json").records
    child, eager = (one for one in found if one["measure"] == "mean_valid_height")
    assert (child["first"], child["second"], child["builder"]) == ("level 4", "level 2", "child")
    assert child["interval"][0] < 2 < child["interval"][1]
    assert (child["clear"], eager["clear"]) == (True, False)
    assert "95 times in 100" in " ".join(ubongo("compare", run.folder).out.split())
    assert ubongo("compare", run.folder, "--by", "level", "--values", "1,3").refused("no level '3'")
    assert ubongo("compare", run.folder, "--by", "friction").refused("does not compare")
    assert ubongo("compare", "nowhere").refused("holds no run")


def test_two_runs_are_compared(run, tmp_path):
    def taller(builder, level):
        return only_the_child_minds_the_level(builder, level) + 1

    comparison = compare(run.folder, made_up_run(tmp_path, taller, deals=60, seed=1).folder)
    heights = [one for one in comparison.differences if one.measure == "mean_valid_height"]
    assert [one.builder for one in heights] == ["child", "eager"]
    assert all(one.clear and one.difference.low < 1 < one.difference.high for one in heights)
    assert comparison.notes[0] == "The two runs differ in: seed."


def test_a_run_is_scored_under_another_giraffe_without_a_new_round(run, ubongo):
    journal = (run.folder / "journal.jsonl").read_bytes()
    own, given, *_ = ubongo("rescore", run.folder, "--giraffe", "0, 20 cm", "--json").records
    rows = [msgspec.structs.asdict(record.row) for record in run.records() if record.row.builder == "child"]
    assert own["builders"][0]["mean_gems"] == pytest.approx(np.mean([row["gems"] for row in rows]))
    assert given["builders"][0]["mean_gems"] == pytest.approx(
        1 + np.mean([row["height"] >= 10 for row in rows])
    )
    assert (run.folder / "journal.jsonl").read_bytes() == journal
    assert rescore(run.folder, np.array([0, 10])).scales[1].giraffe.lines == (0, 10)
    with pytest.raises(InputError, match="no builder 'expert'"):
        rescore(run.folder, builder="child,expert")


def test_the_suggested_scale_tells_apart_builders_who_are_both_in_the_top_field(tmp_path):
    run = made_up_run(tmp_path, lambda builder, _: {"child": 16, "eager": 17.5}[builder], levels="1")
    assert "too short for eager" in findings(Summary(run))[-1]
    found = rescore(run.folder)
    own, suggested = (scale.ranking_chance for scale in found.scales)
    assert own.high < 0.75 < suggested.low and found.suggested.lines[2] > 13
    assert rescore(run.folder, builder="eager").suggested is None


def test_the_search_for_a_scale_finds_what_trying_all_finds():
    rng = np.random.default_rng(0)
    heights = np.array(
        [np.bincount(rng.binomial(13, p, 300) + 1, minlength=15) for p in (0.4, 0.5, 0.7)], float
    )
    best = max(ranking_chance(gem_counts(heights, (0, *lines))) for lines in combinations(range(1, 14), 3))
    found = best_scale(heights, Giraffe((0, 1, 2, 3)))
    assert ranking_chance(gem_counts(heights, found.lines)) == pytest.approx(best, abs=0.003)


def test_exact_chances_agree_with_games_played_out():
    counts = np.array([[1, 2, 5, 2], [2, 2, 2, 4], [0, 5, 5, 0]], float)
    rng = np.random.default_rng(0)
    scores = np.array([rng.choice(4, (40_000, 3), p=row / 10).sum(axis=1) for row in counts])
    won = scores == scores.max(axis=0)
    shares = win_shares([game_scores(row, 3) for row in counts])
    assert shares == pytest.approx((won / won.sum(axis=0)).mean(axis=1), abs=0.01)
    assert shares.sum() == pytest.approx(1)


def test_results_show_themselves_in_a_notebook(run, tmp_path):
    from sim.library.study_results import rounds_html

    assert "level 4 minus level 1" in compare(run.folder, by="level")._repr_html_()
    assert "0,4,7,10,13" in rescore(run.folder)._repr_html_()
    rows = pq.read_table(run.folder / "rounds.parquet")
    assert "900 rounds" in rounds_html(rows) and rounds_html(rows.select(["height"])) is None
    held = sim.tournament(sim.Setup("mini", "<i>=quick,slow", rounds=1), 2)
    assert "&lt;i&gt;" in held._repr_html_()
    assert "Who wins?" in sim.save_report(held, tmp_path).read_text("utf-8")
