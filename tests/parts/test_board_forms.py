"""Files of boards as people and programs write them. Each gives what a person sees in it, or is refused."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sim import Board, InputError, PieceSet
from sim.support.errors import InputWarning
from sim.support.spreadsheets import read_spreadsheet

pytestmark = pytest.mark.filterwarnings("ignore::sim.support.errors.InputWarning")

ONE, TWO = "#.#/###/.#.", "##/##"
areas = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1).map(Board.of)


@pytest.fixture
def read(tmp_path):
    def boards(content):
        path = tmp_path / "boards"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [str(board) for board in Board.load_all(path)]

    return boards


def matrix(board):
    return np.array([[int(mark == "#") for mark in row] for row in str(board).split("/")])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        # remarks
        "#.#  far row\n###\n.#.",
        "#.#\n###  the middle\n.#.  # near me",
        "x x   far\nxxx\n x    the stem",
        "x . x\nx x x\n. x .  <- near me",
        "101  far row\n111\n010 (near)",
        "x.x far row\nxxx middle row\n.x. near row",
        "x.x - far row, left\nxxx\n.x.",
        "x.x\nxxx\n.x.\nx = square, . = gap",
        "x marks a square\nx.x\nxxx\n.x.",
        "# . #\n# # #\n. # . # near me",
        "101\n111\n010\n***",
        "Board\n#####\nx;;x\nx;x;x\n;x;\n---",
        ".#.#  far row\n.###\n..#.",
        # titles
        "1 - easy\nx - x\nx x x\n- x -",
        "1.\n101\n111\n01",
        "#1\nx.x\nxxx\n.x.",
        "#12\n#.#\n###\n.#.",
        "1\nx.x\nxxx\n.x.",
        "7.\n101\n111\n010",
        "1. Board\nx.x\nxxx\n.x.",
        "3 x 3\nx.x\nxxx\n.x.",
        "J1-01\nx.x\nxxx\n.x.",
        "My board\n########\nx.x\nxxx\n.x.",
        "My board\n########\n#.#\n###\n.#.",
        "############\n# My board #\n############\nx.x\nxxx\n.x.",
        "Board\n-----\n```text\nx.x\nxxx\n.x.\n```",
        "Title\n*****\nx.x\nxxx\n.x.",
        "Board 1: x.x/xxx/.x.",
        "+---+\n|x.x|\n|xxx|\n|.x.|\n+---+",
        # other marks
        "*.*\n***\n.*.",
        "o o\nooo\n o",
        "@ . @\n@ @ @\n. @ .",
        "⬛⬜⬛\n⬛⬛⬛\n⬜⬛⬜",
        "🟩⬛🟩\n🟩🟩🟩\n⬛🟩⬛",
        "[x][ ][x]\n[x][x][x]\n[ ][x][ ]",
        "✓,,✓\n✓,✓,✓\n,✓,",
        "*;;*\n*;*;*\n;*;",
        # Markdown and frames
        "x | . | x\n--|---|--\nx | x | x\n. | x | .",
        "x |   | x\n--|---|--\nx | x | x\n  | x |",
        "# Title\n\n| A | B | C |\n|:-:|:-:|:-:|\n| x |   | x |\n| x | x | x |\n|   | x |",
        "| x |   | x |\n|-|-|-|\n| x | x | x |\n|   | x |   |",
        "|   | 1 | 2 | 3 |\n|---|---|---|---|\n| **a** |x||x|\n| **b** |x|x|x|\n| **c** ||x||",
        "| x |   | x |\n|---|---|---|\nx | x | x\n|   | x",
        "\n+---+---+---+\n".join(["", "| x |   | x |", "| x | x | x |", "|   | x |   |", ""]),
        "┌─┬─┬─┐\n│x│ │x│\n│x│x│x│\n│ │x│ │\n└─┴─┴─┘",
        # spreadsheets and R
        "x,,x\nx,x,x\n,x,\n10 minutes",
        "11\n*\t\t*\n*\t*\t*\n\t*\t",
        ";A;B;C\n3;x;;x\n2;x;x;x\n1;;x;",
        "1,2,3\nx,,x\nx,x,x\n,x,",
        "1,x,,x\n2,x,x,x\n3,,x,",
        "far,1,0,1\nmiddle,1,1,1\nnear,0,1,0",
        "Level,1\nx,,x\nx,x,x\n,x,",
        "1,0;0,0;1,0\n1,0;1,0;1,0\n0,0;1,0;0,0",
        "1,0 0,0 1,0\n1,0 1,0 1,0\n0,0 1,0 0,0",
        "WAHR;FALSCH;WAHR\nWAHR;WAHR;WAHR\nFALSCH;WAHR;FALSCH",
        '"","V1","V2","V3"\n"1",1,0,1\n"2",1,1,1\n"3",0,1,0',
        '"X1" "X2" "X3"\n"1" TRUE FALSE TRUE\n"2" TRUE TRUE TRUE\n"3" FALSE TRUE FALSE',
        "     [,1] [,2] [,3]\n[1,]    1    0    1\n[2,]    1    1    1\n[3,]    0    1    0",
        "  A B C\n1 x . x\n2 x x x\n3 . x .",
        '"x.x",\n"xxx",\n".x.",',
        "1E+00,0E+00,1E+00\n1E+00,1E+00,1E+00\n0,1E+00,0",
        ",A,B,C\n1.0,x,,x\n2.0,x,x,x\n3.0,,x,",
        "```csv\n1,0,1\n1,1,1\n0,1,0\n```",
        # lists
        "```json\n// ours\n[[1,0,1],[1,1,1],[0,1,0]]\n```",
        '["x.x", "xxx", ".x."]',
        '{"name": "mine", "board": "x.x/xxx/.x."}',
        '{"rows": [[true, false, true], [true, true, true], [null, true, null]]}',
        "board = [['x', '', 'x'], ['x', 'x', 'x'], ['', 'x', ''],]",
    ],
)
def test_one_board(read, text):
    assert read(text) == [ONE]


@pytest.mark.parametrize(
    "text",
    [
        "x.x\nxxx\n.x.\n\nxx\nxx",
        "x.x/xxx/.x.\nxx/xx",
        "First\nx.x\nxxx\n.x.\nSecond\nxx\nxx",
        "1\nx.x\nxxx\n.x.\n2\nxx\nxx",
        "# Board 1\n#.#\n###\n.#.\n\n# Board 2\n##\n##",
        "x.x\nxxx\n.x.\n-----\nxx\nxx",
        "x.x\n\nxxx\n\n.x.\n\n\n\nxx\n\nxx",
        "x . x\nx x x\n. x .\n\nxx\nxx",
        "x,,x\nx,x,x\n,x,\n,,\nx,x,\nx,x,",
        "Board 1;;\n1;0;1\n1;1;1\n0;1;0\nBoard 2;;\n1;1;\n1;1;",
        "| x |  | x |\n|---|---|---|\n| x | x | x |\n|  | x |  |\n\n| x | x |\n|---|---|\n| x | x |",
        "name,board\nfirst,x.x/xxx/.x.\nsecond,xx/xx",
        "[[[1,0,1],[1,1,1],[0,1,0]], [[1,1],[1,1]]]",
        '["x.x/xxx/.x.", "xx/xx"]',
        '{"id": null, "board": "#.#/###/.#."}\n{"id": null, "board": "##/##"}',
    ],
)
def test_two_boards(read, text):
    assert read(text) == [ONE, TWO]
    with pytest.raises(InputError, match="holds 2 boards"):
        Board.parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("xxx\n.x.\n\nxx", r"one board \(xxx/\.x\./xx\.\) or two \(xxx/\.x\. and xx\)"),
        ("xxx/.x.\nxx", "line 2 may or may not"),
        ("xxx\nor else\n.x.", "line 2 parts"),
        ("xxx   xx\n.x.   xx", "side by side"),
        ("x,x,,x,x\nx,,,x,x", "side by side"),
        ("### Board\n###\n.#.", "line 1: '### Board' could hold a row"),
        ("##\n##\n# the stem", "line 3"),
        ("xx\nxx\nx the stem", "line 3"),
        ("far row: xxx\n.x.\n.x.", "line 1"),
        ("top xxx\n.x.\n.x.", "line 1"),
        ("top: x\nxxx", "line 1"),
        ("X\n##\n##", "line 1"),
        ("1\n1,1\n1,0", "line 1"),
        (".###\n### near row", "line 2"),
        ("##\n#   # stem", "line 2"),
        ("1\n111\n010", "a number"),
        ("###\nxxx\n.x.", "a rule"),
        ("x . x\nxxx", "spaces among its marks"),
        ("██████\n  ██", r"with two it is xxx/\.x\."),
        ("x,x\nx,?", r"line 2, cell 2: '\?'"),
        ("2,2\n1,1", "line 1, cell"),
        ("o,o\nx,x", "line 1, cell 1"),
        ("x,1\nx,x", "square or a label"),
        ("0.5,1\n1,1", "'0.5'"),
        ("x,y\n0,0\n1,0", "line 1"),
        ("1,1,0;1,1,1", "several marks"),
        ("1.0 1.0\n1.0", "columns are not clear"),
        ("[[0,0],[1,0],[1,1]]", "x and y of squares"),
        ("[[1,1,1],[0,2,0]]", "row 2, cell 2"),
        ("[[1,1,1],[Infinity,1,0]]", "row 2, cell 1"),
        ('["xxx", "stem"]', "neither a square"),
        ("[[1,1,1],[0,1,0]", "not closed"),
        ("[" * 5000 + "1" + "]" * 5000, "too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubt_is_refused_with_its_readings(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_remark_after_a_tab_makes_no_spreadsheet(read):
    assert read("111\n111\n1\tthe stem") == ["###/###/#.."]


@pytest.mark.parametrize(
    ("text", "board", "said"),
    [
        ("x,x\n,\nx,", "##/../#.", "empty row 2"),
        ("xxx\n,x.", "###/.#.", "comma"),
        ("xxx\n;;x", "###/..#", "semicolon"),
        ("1000\n0000\n0011\n1001", "#.../..../..##/#..#", "0 is read as a gap"),
        ("0011\n0000\n0000", "##", "0 is read as a gap"),
        ("[[0,0,0],[1,0,1]]", "#.#", "0 is read as a gap"),
        ("1,1,1,1\n1,0,0,1\n1,0,1,1\n1,1,1,1", "####/#..#/#.##/####", "0 is read as a gap"),
        ("Easy\nxxx  far row\n.x.", "###/.#.", "'Easy' in line 1, 'far row' in line 2"),
        (",A,B\n1,x,x\n2,x,,stem", "##/#.", "'A B' in line 1, '1 2' in line 2, 'stem' in line 3"),
        ("xx\n\nxx\n\nx.", "##/##/#.", "blank line after every row"),
        ("|xx|/|xx|", "##/../../##", "separate parts"),
        ('{"board": "xx/x.", "level": 2}', "##/#.", "not used: 'level'"),
    ],
)
def test_whatever_is_guessed_or_left_out_is_named(read, text, board, said):
    with pytest.warns(InputWarning) as warned:
        assert read(text) == [board]
    assert any(said in str(one.message) and "boards: " in str(one.message) for one in warned)


@pytest.mark.parametrize(
    "text",
    [
        "111\n100",
        ",xxx\n,x..",
        "00000\n01110\n01000\n00000",
        "[[1,1,1],[1,0,0]],",
        '{"rows": ["xxx", "x",],}',
    ],
)
def test_what_leaves_no_doubt_gets_no_warning(read, recwarn, text):
    assert read(text) == ["###/#.."] and not recwarn


@given(areas)
@example(Board.parse("xx/xx/x."))  # the row 2,1,0 counts down
def test_what_numpy_and_pandas_write_reads_back(board):
    ones = matrix(board)
    texts = []
    for values in (ones, ones.astype(float), ones.astype(bool)):
        texts += [repr(values), str(values), json.dumps(values.tolist())] if board.width != 2 else []
        numbered = pd.DataFrame(values)
        lettered = pd.DataFrame(values, columns=list("ABCDE")[: board.width])
        for frame in (numbered, lettered):
            texts += [frame.to_csv(), frame.to_csv(sep=";", decimal=","), frame.to_csv(sep="\t"), str(frame)]
        texts.append(lettered.to_csv(index=False))
    for separator in " ,":
        saved = io.StringIO()
        np.savetxt(saved, ones, delimiter=separator)
        texts.append(saved.getvalue())
    for text in texts:
        assert Board.parse(text) == board, text


def test_workbooks(read):
    marked = [["My board"], [], [None, "x", None, "x"], [None, "X", "x", "x"], [None, None, "x"]]
    assert read(workbook(first=marked, notes=[["Only words"]], second=[[1, 1.0], [1, 1]])) == [ONE, TWO]
    assert read(workbook(typed=[["x.x"], ["xxx"], [".x."]], truths=[[True, True], [True, True]])) == [
        ONE,
        TWO,
    ]
    frame = io.BytesIO()
    pd.DataFrame(matrix(ONE)).to_excel(frame)
    assert read(frame.getvalue()) == [ONE]
    with pytest.raises(InputError, match="colours are not read"):
        read(workbook(empty=[]))
    with pytest.raises(InputError, match="damaged"):
        read(workbook(first=marked)[:-30])


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "xxx")
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"{\\rtf1\\ansi xxx\\par}", "Rich Text"),
        (b"<!DOCTYPE html><pre>\nxxx\n</pre>", "HTML"),
        (b"%PDF-1.4\nxxx", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (zipped("word/document.xml"), "Word"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_programs_file_is_named(tmp_path, content, kind):
    path = tmp_path / "file"
    path.write_bytes(content)
    for load in (Board.load, PieceSet.load):
        with pytest.raises(InputError, match=kind):
            load(path)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('{"piece": []}', "JSON"),
        ("piece:\n  - name: a", "YAML"),
        ("name,cubes\na,1", "CSV"),
        ("xxx\n.x.", "drawing"),
        ("red:\nxxx\nx..\n\nblue:\nxx", "drawing.*cubes ="),
        ("---\npiece:\n  - name: a", "YAML"),
    ],
)
def test_other_text_is_not_told_that_it_needs_straight_quotes(text, kind):
    with pytest.raises(InputError, match=f"this is .*{kind}"):
        PieceSet.parse(text)


@pytest.mark.timeout(60)
@pytest.mark.parametrize("unit", ["|   ", "x ", " ", "x,", "[", "1.0 ", "x a ", "-", "# a\n", "x|", "x\n\n"])
def test_long_input_takes_no_long_time(unit):
    """Any pattern that backtracks would take hours over these."""
    with pytest.raises(InputError):
        Board.parse("| x |\n" + unit * 9_000 + "?x")


@pytest.mark.parametrize(
    "text",
    [
        'name,height\n"Zoë, 6","9,5"\n',
        "name;height\r\nZoë, 6;9,5\r\n",
        "name\theight\nZoë, 6\t9,5",
        "sep=|\nname|height\nZoë, 6|9,5",
    ],
)
def test_a_spreadsheet_in_any_dialect(tmp_path, text):
    path = tmp_path / "rounds.csv"
    path.write_bytes(text.encode("cp1252"))
    assert [row for row in read_spreadsheet(path)[""] if row] == [["name", "height"], ["Zoë, 6", "9,5"]]


def test_one_column_may_have_decimal_commas(tmp_path):
    path = tmp_path / "rounds.csv"
    path.write_text("height\n9,5\n12,5\n7\n")
    assert read_spreadsheet(path)[""] == [["height"], ["9,5"], ["12,5"], ["7"]]
