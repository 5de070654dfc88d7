"""Findings, comparisons and other giraffes, on made-up runs whose answers are known."""

import re
from functools import partial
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
from sim.study.runs.findings import Findings
from sim.study.runs.folder import Run
from sim.study.runs.measures import HEIGHT
from sim.study.runs.plan import plan_of
from sim.study.runs.rounds import RoundRecord, Row
from sim.study.runs.scales import best_scale, gem_counts, ranking_chance, rescore
from sim.study.runs.summary import Summary


def made_up(folder, height_of, deals, noise=1.5, **request):
    """A run whose heights are `height_of(task)` plus noise, without any physics."""
    plan = plan_of(**request)
    rng = np.random.default_rng(plan.settings.seed)

    def record(task):
        card = task.card
        height = float(np.clip(round(height_of(task) + rng.normal(0, noise)), 1, 18))
        gems = Giraffe.standard().gems(height)
        terms = task.round, task.deal, "junior", card.level, card.board, card.id, task.player.name
        ending = True, height, gems, 0, False, height, "chose to stop", 9.0, 18.0
        return RoundRecord(Row(*terms, 0.1, task.friction, task.hourglass, *ending), (), (), ())

    with Run.resumed(folder, plan.settings, lambda: {"box": plan.boxes[0], "cards": plan.cards()}) as run:
        run.extend(deals * plan.settings.deal_size, record, partial(run.dealer.task, plan.players), Backend())
    return run


def made_up_run(folder, height_of, deals=150, seed=0, levels="1,2,4"):
    def height(task):
        return height_of(task.player.name, task.card.level)

    return made_up(folder, height, deals, seed=seed, builders="child,eager", levels=levels)


def findings(run):
    return Findings(Summary(run)).sentences


def only_the_child_minds_the_level(builder, level):
    return {"child": 11 - level, "eager": 12}[builder]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return made_up_run(tmp_path_factory.mktemp("run"), only_the_child_minds_the_level)


def test_an_effect_that_differs_between_builders_is_told_that_way(run):
    builder, level, *_ = findings(run)
    assert "gems more for eager than for child" in builder
    assert level.startswith("The effect of the level depends on the builder. From level 1 to level 4")
    assert "for child but" in level


def test_an_effect_that_all_builders_share_is_told_once(tmp_path):
    run = made_up_run(tmp_path, lambda builder, level: 11 - level)
    builder, level, *_ = findings(run)
    assert "no clear effect of the builder" in builder
    assert "cubes higher on level 1 than on level 4" in level and "depends" not in level


def test_chance_alone_is_seldom_told_as_a_finding(tmp_path):
    runs = (made_up_run(tmp_path / str(n), lambda *_: 9, 40, n, levels="1,2,3,4") for n in range(30))
    told = [sentence for run in runs for sentence in findings(run)[:2]]
    assert len(told) == 60 and sum("no clear effect" not in sentence for sentence in told) <= 5


def test_the_terminal_and_the_report_show_one_thing_against_the_other(run, ubongo):
    command = ["stats", "--builder", "child,eager", "--level", "1,2,4", "--rounds", 900, "--out", run.folder]
    assert "Gems a round, by level and builder" in ubongo(*command).out
    page = (run.folder / "report.html").read_text("utf-8")
    assert page.index("depends on the builder") < page.index("Level against builder")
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


def test_a_comparison_within_a_run_says_who_played(run):
    assert compare(run.folder, by="level").notes[0].endswith("rounds of child, eager.")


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


def test_the_suggested_scale_tells_apart_builders_who_share_a_field(tmp_path):
    heights = {"child": 10.7, "eager": 11.7}
    run = made_up(tmp_path, lambda task: heights[task.player.name], 200, 0.4, builders=heights, levels=1)
    found = rescore(run.folder)
    own, suggested = (scale.ranking_chance for scale in found.scales)
    assert own.high < 0.8 < suggested.low and 12 in found.suggested.lines
    assert rescore(run.folder, builder="eager").suggested is None


def test_a_suggested_scale_is_within_reach_and_one_that_is_not_is_doubted(tmp_path, ubongo):
    run = made_up_run(tmp_path, lambda builder, _: {"child": 16, "eager": 17.5}[builder], levels="1")
    assert any("too short for eager" in sentence for sentence in findings(run))
    found = rescore(run.folder, ["0,7,10,14,15", "0,10,11,12,13"])
    lowest = min(puzzle.best_height for name in ("junior", "adult") for puzzle in sim.deck(name))
    assert found.suggested.lines[-1] <= lowest and max(np.diff(found.suggested.lines)) <= 5
    short = sum(puzzle.best_height < 15 for puzzle in sim.deck("adult"))
    own, high, steep, *_ = (" ".join(scale.doubts) for scale in found.scales)
    assert not own and f"out of reach on {short} of 96 adult boards" in high
    assert steep == "From 0 to 10 cubes a player has nothing to climb."
    assert "out of reach" in ubongo("rescore", run.folder, "--giraffe", "0,7,10,14,15", "--out", "a.html").out
    assert "out of reach" in (tmp_path / "a.html").read_text("utf-8")


def test_a_sweep_is_told_against_the_usual_value(tmp_path):
    def told(hourglasses):
        request = {"builders": "eager", "levels": 1, "hourglasses": hourglasses}
        return findings(made_up(tmp_path / hourglasses, lambda t: min(t.hourglass, 90) / 8, 100, **request))[
            1
        ]

    assert told("30,90,120").startswith("Against the usual 90 s, the change in gems a round is −2.")
    assert told("30,90,120").endswith("There is no clear change with 120 s.")
    assert told("30,80").startswith("Against 80 s, the nearest to the usual 90,")


def test_the_piece_that_matters_most_is_named(tmp_path):
    def height(task):
        return 12 - {"green-hook": 4, "red-domino": 2}.get(task.without, 0)

    run = made_up(tmp_path, height, 60, builders="eager", boards="J1-01", without="each")
    assert findings(run)[1].partition(".")[0].endswith(" is green-hook")
    assert {one.first for one in compare(run.folder).differences} == {"the whole set"}


def test_figures_are_ranked_by_the_share_that_they_are_known_to_explain(tmp_path):
    def height(task):
        return 3 + 8 * task.builder.misjudge + 4 * task.friction + task.builder.rebuilds

    builder = "child:twist=0..9:rebuilds=0..2:misjudge=0..1"
    run = made_up(tmp_path, height, 2500, 1, builders=builder, levels=1, frictions="0..1")
    # An even draw has a twelfth of its width squared. Rounding the heights adds a twelfth to the noise.
    variances = {"misjudge": 64 / 12, "friction": 16 / 12, "rebuilds": 2 / 3, "twist": 0}
    ranking = Findings(Summary(run)).crowd.ranking(builder)
    assert [one.unknown.figure for one in ranking] == list(variances)
    for one in ranking:
        share = variances[one.unknown.figure] / (sum(variances.values()) + 13 / 12)
        assert one.shares[HEIGHT].low <= share <= one.shares[HEIGHT].high < share + 0.05
    assert not ranking[-1].shares[HEIGHT].sign


@pytest.mark.parametrize(
    ("gain", "kind", "told"),
    [
        (lambda slip: 3, "holds", "This holds across the ranges."),
        (lambda slip: 20 * (0.3 - slip), "turns", "turns near slip 0.3: it is +"),
        (lambda slip: 20 * (0.2 - slip), "turns", "turns near slip 0.2: it is +"),
        (lambda slip: 3 * (slip < 0.32), "partly", "does not show where slip is 0.32 to 0.4"),
        (lambda slip: 0, "absent", "No part of the ranges"),
    ],
)
def test_a_finding_says_whether_it_holds_across_the_ranges(tmp_path, gain, kind, told):
    def height(task):
        return 8 + (task.hourglass == 120) * gain(task.hand_error)

    request = {"hand_errors": "0..0.4", "frictions": "0.3..0.7", "hourglasses": "90,120"}
    found = Findings(Summary(made_up(tmp_path, height, 900, 0.3, builders="child", levels=1, **request)))
    assert {verdict.kind for verdict in found.verdicts} == {kind} and told in found.sentences[1]


def test_two_builders_that_change_places_are_found_though_theirs_is_not_the_widest_gap(tmp_path):
    def height(task):
        return {"child": 3, "careful": 9, "eager": 13 - 20 * task.hand_error, "expert": 16}[task.player.name]

    (told, *_) = findings(made_up(tmp_path, height, 600, 0.3, hand_errors="0..0.4", levels=1))
    assert "higher for expert than for child" in told
    assert re.search(
        r"height on a correct base from (careful to eager|eager to careful) turns near slip 0\.2:", told
    )


def test_boards_that_do_not_suit_their_level_are_named_or_the_rounds_to_know(tmp_path):
    def height(task):
        return 9 + (task.player.name == "child") * {"J1-03": -3, "J1-17": 3}.get(task.card.id, 0)

    def on_boards(deals):
        run = made_up(tmp_path / str(deals), height, deals, builders="child,eager", levels=1)
        return [sentence for sentence in findings(run) if " level" in sentence]

    (unknown,) = on_boards(50)
    rounds = max(int(number.replace(",", "")) for number in re.findall(r"([\d,]+) rounds for", unknown))
    child, eager = on_boards(rounds // 2)
    assert re.search(r"For child, .*too hard: J1-03 with −[^J]*too easy: J1-17 with \+[^J]*$", child)
    assert eager == "No board is too easy or too hard for its level for eager."


def test_no_interval_passes_the_proven_bound_of_a_board(tmp_path):
    summary = Summary(
        made_up(tmp_path, lambda task: 18 - 3 * (task.deal == 0), 4, 0, builders="expert", boards="J1-10")
    )
    (board,) = summary.boards.values()
    assert board.height.mean.high == summary.overall[HEIGHT].mean.high == sim.find_puzzle("J1-10").upper_bound


def test_a_comparison_is_a_page_and_says_when_a_run_is_unfinished(run, ubongo, tmp_path):
    stopped = made_up_run(tmp_path / "stopped", only_the_child_minds_the_level, 10)
    stopped.ask_for(5000, None)
    result = ubongo("compare", run.folder, stopped.folder, "--out", "page.html", "--json")
    assert "60 of its 5,000 rounds" in result.err and len(result.records) == 8
    assert "is unfinished" in (tmp_path / "page.html").read_text("utf-8")
    assert "unfinished" not in sim.save_report(compare(run.folder), tmp_path).read_text("utf-8")
    (stopped.folder / "report.html").write_text("mine")
    assert ubongo("compare", stopped.folder, "--out", stopped.folder / "report.html").refused("would be lost")


def test_the_search_for_a_scale_finds_what_trying_all_finds():
    rng = np.random.default_rng(0)
    heights = np.array(
        [np.bincount(rng.binomial(13, p, 300) + 1, minlength=15) for p in (0.4, 0.5, 0.7)], float
    )
    scales = [(0, *lines) for lines in combinations(range(1, 14), 3) if lines[0] <= 5]
    fair = [lines for lines in scales if max(np.diff(lines)) <= np.ceil(lines[-1] / 2)]
    best = max(ranking_chance(gem_counts(heights, lines)) for lines in fair)
    found = best_scale(heights, Giraffe((0, 1, 2, 3)), 13)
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
