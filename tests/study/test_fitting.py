import re

import numpy as np
import openpyxl
import pytest

import sim
from sim import InputError
from sim.bots.specs import find_builder
from sim.game.box import Box
from sim.study.campaigns.workers import Pool
from sim.study.fitting import fit as fitting
from sim.study.fitting.courses import Simulator, ended
from sim.study.fitting.fit import observations_in
from sim.study.fitting.matching import Candidate
from sim.study.fitting.observations import Terms
from sim.support.errors import InputWarning

CLEAN = "player,level,height,base_ok,collapsed\nZoë,1,11.5,yes,no\nZoë,2,4,yes,yes\nDad,2,13,no,no\n"
KEPT = {
    "semicolons": "Player;Level;Height;Base OK;Collapsed\n"
    "Zoë;1;11,5;YES;No\nZoë;2;4;Yes;yes\nDad;2;13;NO;no\n",
    "centimetres": "player\tlevel\tHeight (cm)\tbase_ok\tcollapsed\n"
    "Zoë\t1\t23\ty\tn\nzoë \t2\t8\ty\ty\nDad\t2\t26\tn\tn",
    "a title": "Height\n\nOur Sunday with 20 mm cubes,,\ndate,player,level,height_mm,base_ok,collapsed\n"
    ",Zoë,1,230,TRUE,FALSE\n,,,\n"
    ",Zoë,2.0,80,TRUE,TRUE\ndate,player,level,height_mm,base_ok,collapsed\n,Dad,2,260,FALSE,FALSE\n",
    "units in cells": "name,level,height,base ok,fell\n"
    'Zoë,1,"23,0 cm",1,0\nZoë,2,8cm,1,1\nDad,2,13 Würfel,0,0\n',
    "longer headings": "Round,Player's name,Level,Tower height in cubes,Was the base correct? (y/n),"
    "Did the tower fall?\n1,Zoë,1,11.5,y,n\n2,Zoë,2,4,y,y\n2,Dad,2,13,n,n\n",
    "German": "Name des Kindes;Stufe;Turmhöhe in Zentimetern;Basis richtig (ja/nein);Turm umgefallen?\n"
    "Zoë;1;23;ja;nein\nZoë;2;8;ja;ja\nDad;2;26;nein;nein\n",
    "a class": "Pupil,level,height,base,fell\nZoë,1,11.5,y,n\nZoë,2,4,y,y\nDad,2,13,n,n\n",
    "a German class": "Schüler*in;Stufe;Höhe;Basis;Einsturz\nZoë;1;11,5;j;n\nZoë;2;4;j;j\nDad;2;13;n;n\n",
    "a column of units": "Kind,level,height,unit,base,falls\n"
    "Zoë,1,23,cm,1,0\nZoë,2,80,mm,1,2\nDad,2,13,cubes,0,0",
    "pipes": "|player|level|height|base_ok|collapsed|\n|---|---|---|---|---|\n|Zoë|1|11.5|yes|no|\n"
    "|Zoë|2|4|yes|yes|\n|Dad|2|13|no|no|\n",
    "spaces": "player level height base_ok collapsed\n"
    "Zoë  1  11,5  yes  no\nZoë  2  4  yes  yes\nDad  2  13  no  no\n",
}


def read(tmp_path, text, encoding="utf-8", box=None):
    (tmp_path / "rounds.csv").write_bytes(text.encode(encoding))
    return observations_in(tmp_path / "rounds.csv", box or Box(), "junior", None, 90)


def test_a_clean_sheet(tmp_path):
    players = read(tmp_path, CLEAN)
    rounds = [(one.terms.level, one.height, one.base_ok, one.collapsed) for one in players["Zoë"]]
    assert (list(players), rounds) == (["Zoë", "Dad"], [(1, 11.5, True, False), (2, 4, True, True)])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", KEPT)
def test_a_sheet_as_people_keep_it_reads_like_the_clean_one(tmp_path, kind, encoding):
    assert read(tmp_path, KEPT[kind].replace("\n", "\r\n"), encoding) == read(tmp_path, CLEAN)


def test_so_does_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["Sunday"],
        [],
        ["Player", "Level", "Height [cm]", "Base OK?", "Collapsed?"],
        ["Zoë", 1, 23, True, False],
    ]
    for row in [*rows, [], ["Zoë", 2, 8.0, "yes", "Yes"], ["Dad", 2, 26, False, False]]:
        book.active.append(row)
    book.save(tmp_path / "rounds.xlsx")
    assert observations_in(tmp_path / "rounds.xlsx", Box(), "junior", None, 90) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Heights in cm\nheight\n20\n16", "as cm, because of 'Heights in cm'"),
        ("Alle Maße in Zentimetern;\nName;Höhe\nZoë;20\nZoë;16", "as cm"),
        ("Sunday\nat home\n(in centimetres)\nplayer,height\nZoë,20\nZoë,16", "as cm"),
        ("Tower heights (cm)\nname height\nZoë 20\nZoë 16", "as cm"),
        ("height,my notes\n20,all in cm\n16,", "not used: 'my notes'.*as cm"),
        ("player,height\nZoë,20 cm\nZoë,16", "as cm, because of '20 cm'"),
        ("player,height\n,(mm)\nZoë,200\nZoë,160", "as mm"),
        ("player,height\nZoë,20\nZoë,16\nmeasured in cm,", "as cm"),
        ("player,Tower (cm)\nZoë,20\nZoë,16", "'Tower .cm.' is taken as height"),
        ("player,Height after 90 s\nZoë,10\nZoë,8", "is taken as height"),
        ("Wer war dran,height\nZoë,10\nDad,8", "not used: 'Wer war dran'.*count for 'rounds'"),
        ("player,height,No fall\nZoë,10,yes\nZoë,8,no", "not used: 'No fall'"),
        ("player,height\nZoë,10,fell\nZoë,8", "not used: number 3"),
        ("player,height\nZoë,10\nDad,?\nZoë,8", r"without a height are left out: 3 \('Dad"),
        ("Level:,2\nplayer,height\nZoë,10\nZoë,8", "above the headings are left out: 1"),
    ],
)
def test_whatever_is_guessed_or_left_out_is_named(tmp_path, text, said):
    with pytest.warns(InputWarning) as warned:
        (rounds,) = read(tmp_path, text).values()
    assert [(one.height, one.collapsed) for one in rounds] == [(10, None), (8, None)]
    assert re.search(said, " ".join(str(warning.message) for warning in warned))


def test_every_tab_is_read_or_named_and_a_cells_format_gives_its_unit(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Our rules"])
    for tab, shown in {"Zoë": '0.0 "cm"', "Dad": r"0\ \m\m", "Mia": "0.0", "Old": "0"}.items():
        sheet = book.create_sheet(tab)
        sheet["A1"], sheet["A2"] = "Height", 16
        sheet["A2"].number_format = shown
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "rounds.xlsx")
    with pytest.warns(InputWarning) as warned:
        players = observations_in(tmp_path / "rounds.xlsx", Box(), "junior", None, 90)
    assert {name: one.height for name, (one,) in players.items()} == {"Zoë": 8, "Dad": 0.8, "Mia": 16}
    assert re.search("'Old'.*'Sheet'.*1 of 'Mia'", " ".join(str(warning.message) for warning in warned))


def test_heights_alone_do_and_centimetres_follow_the_box(tmp_path):
    (rounds,) = read(tmp_path, "height_cm\n27,5\n\n11\n", box=Box(cube_mm=22)).values()
    assert [(one.height, one.base_ok, one.collapsed) for one in rounds] == [
        (12.5, None, None),
        (5, None, None),
    ]


def test_what_is_assumed_is_said(tmp_path):
    with pytest.warns(InputWarning) as said:
        players = read(tmp_path, "player,board,height,collapsed\nZoë,17,9,x\n,a2-03,12,\nAverage,,10.5,\n")
    assert len(said) == 4
    first, second = players["Zoë"]
    assert (first.terms.puzzle, first.collapsed, second.collapsed) == (None, True, False)
    assert (second.terms.puzzle.id, second.terms.edition) == ("A2-03", "adult")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column is headed `height`"),
        ("player,gems\nZoë,3", "no column is headed `height`"),
        ("height\n", "no height below"),
        ("height\n12\ntall", "row 3: a height is a finite number"),
        ("height\n-3", "not a height"),
        ("height\n31", "height_cm"),
        ("height\n18\n22\n24\n12", "height_cm"),
        ("player,height\nZoë,11,5\nDad,12,5", "decimal"),
        ("height,base_ok\n3,maybe", "yes or no"),
        ("height,level\n3,7", "no level"),
        ("height,edition\n1,mini", "no towers"),
        ("height,height\n3,4", "two columns"),
        ('{"version": 1}', "not a saved game"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_runs_csv_and_a_saved_game_are_read(ubongo, tmp_path):
    ubongo("stats", "--rounds", 4, "--builder", "child,eager", "--level", 2, "--hourglass", 60, "--csv")
    game = sim.play_game(sim.Setup("family", "child,Dad=careful+adult+40s", rounds=2))
    sim.save_game(game, "game.json")
    players = observations_in(["ubongo-stats/rounds.csv", "game.json"], Box(), "junior", None, 90)
    assert {name: len(rounds) for name, rounds in players.items()} == {"child": 4, "eager": 2, "Dad": 2}
    assert (players["eager"][0].terms.hourglass, players["eager"][0].terms.puzzle.level) == (60, 2)
    assert [one.height for one in players["Dad"]] == [places[1].judgement.height for places in game.rounds]
    assert (players["Dad"][0].terms.edition, players["Dad"][0].terms.hourglass) == ("adult", 40)


def test_the_course_of_a_round_tells_its_end_for_a_lower_goal_and_a_slower_pace():
    terms = [Terms(Box(), "junior", 2, 90, 0.5)]

    def simulator():
        return Simulator(Pool(None, 1), 0, None, 1)

    courses = simulator().courses(find_builder("eager"), terms, 30)
    told = ended(courses, np.array([8.0, 1000]), np.array([1, 1 / 4]))
    for place, candidate in {(0, 0): {"goal": 8}, (1, 1): {"pace": 4}}.items():
        builder = find_builder(Candidate.shipped("eager")._replace(**candidate).spec())
        played = simulator().outcomes(builder, terms, 30)
        assert np.mean(np.abs(told.height[place] - played.height) < 0.01) >= 0.85
        assert np.mean(told.collapsed[place] == played.collapsed) >= 0.85


def test_a_hidden_builder_is_recovered_and_the_game_takes_it(ubongo, tmp_path, monkeypatch):
    # A third of the usual simulated rounds, to be quick. benchmarks/studies.py tries many builders in full.
    for name, rounds in {"_FIRST_LOOK": 15, "_CLOSER_LOOK": 60, "_CHECK": 60, "_LAST_RUN": 200}.items():
        monkeypatch.setattr(fitting, name, rounds)
    hidden = "careful:goal=7:wrong_base=0.25:name=<b>Zoë"
    ubongo("stats", "--rounds", 200, "--builder", hidden, "--level", 1, "--csv", "--workers", 1, "--seed", 7)
    (found,) = ubongo("fit", "ubongo-stats/rounds.csv", "--workers", 1, "--json").records
    assert (found["player"], found["rounds"], found["held_out"]["rounds"]) == ("<b>Zoë", 200, 50)
    assert found["fitted_mean_height"] == pytest.approx(found["observed_mean_height"], abs=0.7)
    assert found["fitted_collapse_rate"] == pytest.approx(found["observed_collapse_rate"], abs=0.12)
    ranges = {one["name"]: one for one in found["parameters"]}
    assert ranges["goal"]["value"] == 7 and ranges["wrong_base"]["low"] < 0.25 < ranges["wrong_base"]["high"]
    page = (tmp_path / "ubongo-fit.html").read_text("utf-8")
    assert "held out" in page and "<b>Zoë" not in page
    assert ubongo("play", "--bots-only", "--rounds", 1, "--players", f"{found['builder']},child").code == 0


def test_too_few_rounds_are_said_and_nothing_is_fitted(ubongo, tmp_path, monkeypatch):
    for name in ("_FIRST_LOOK", "_LAST_RUN"):
        monkeypatch.setattr(fitting, name, 4)
    (tmp_path / "Mia.csv").write_text("height,base_ok\n3,yes\n,no\n5,yes\n")
    result = ubongo("fit", "Mia.csv", "--workers", 1, "--level", 1, "--hourglass", 40, "--out", "report")
    assert "too few rounds" in result.out and ":name=Mia-model" in result.out and "slip" not in result.out
    assert (tmp_path / "report" / "fit.html").exists()
    assert ubongo("fit", "Mia.csv", "--out", "Mia.csv").refused("web page")


def test_rounds_that_no_builder_matches_get_a_second_look_and_then_say_so(tmp_path, monkeypatch):
    for name, rounds in {"_FIRST_LOOK": 3, "_CLOSER_LOOK": 5, "_LAST_RUN": 20}.items():
        monkeypatch.setattr(fitting, name, rounds)
    (tmp_path / "giant.csv").write_text("height\n" + "19\n" * 20)
    played = []
    (found,) = sim.fit(
        tmp_path / "giant.csv", level=4, hourglass=20, progress=lambda done, _: played.append(done)
    )
    assert not found.matches and "more than chance explains" in " ".join(found.notes)
    assert played[-1] >= 12 * 3 + 6 * 5 + 20
