import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim import Board, InputError

pytestmark = pytest.mark.filterwarnings("ignore::sim.support.errors.InputWarning")

WANTED = "#.#/###/.#."
ROWS = WANTED.split("/")
areas = st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1).map(Board.of)


def drawn(square="#", gap=".", between="", joiner="\n"):
    return joiner.join(between.join(square if mark == "#" else gap for mark in row) for row in ROWS)


@pytest.mark.parametrize("square", "#xX1■")
@pytest.mark.parametrize("gap", ".-_0□ ")
def test_every_mark_with_every_separator(square, gap):
    for between in ("", " ", ",", ", ", ";", "\t"):
        for joiner in ("\n", "/", "|"):
            assert str(Board.parse(drawn(square, gap, between, joiner))) == WANTED, (between, joiner)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    path = tmp_path / "Zoë's board.txt"
    path.write_bytes(f"Für Zoë\n{drawn()}\ngelöst\n".replace("\n", ending).encode(encoding))
    assert str(Board.load(path)) == WANTED


@pytest.mark.parametrize(
    "text",
    [
        "x x\nxxx\n x",
        "\t#.#\n\t###\n\t.#",
        "x.x / xxx / .x.",
        '"x","","x"\n"x","x","x"\n"","x",""',
        "sep=;\n;;;\n;1;;1\n;1;1;1\n;;1;\n;;;",
        "1.0,0.0,1.0\n1.0,1.0,1.0\n0.0,1.0,0.0",
        "| x |   | x |\n|---|---|---|\n| x | x | x |\n|   | x |   |",
        "# My board\n==========\n#.#\n###\n.#.\n\n25/12/2026",
        "盤\n#.#\n###\n.#.",
        "Box 1\nx.x\nxxx\n.x.\nmax. 3 pieces",
        "x.x\n\nxxx\n  \n.x.",
        "x.x  <- far row\nxxx\n.x. near row",
        "x,,x,far row\nx,x,x,\n,x,,near row",
        "## Board\n#.#\n###\n.#.\n10 minutes",
        "|#.#|\n|###|\n|.#.|",
    ],
)
def test_ways_that_people_write(text):
    assert str(Board.parse(text)) == WANTED


def test_the_first_row_is_the_far_one():
    assert Board.parse("x../xxx").squares == {(0, 1), (0, 0), (1, 0), (2, 0)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no square"),
        ("../..", "no square"),
        ("only words", "no square"),
        ("xx\nx*x", r"line 2, column 2: '\*'"),
        ("xox\nxxx", "line 1, column 2: 'o'"),
        ("111\n121", "line 2, column 2: '2'"),
        ("xx\nor else\nxx", "line 2"),
        ("xx,x\nx,x", "several marks"),
        ("x" * 401, "at most 400"),
        ("x" + "." * 400 + "x", "400 squares across"),
        ("x" * 2_000_000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_is_refused_and_never_dropped(text, cause):
    with pytest.raises(InputError, match=cause):
        Board.parse(text)


def test_the_largest_board_is_read():
    assert len(Board.parse("/".join(["x" * 20] * 20))) == 400


@given(areas)
def test_what_is_printed_reads_back(board):
    assert Board.parse(str(board)) == board


@given(st.binary(max_size=60) | st.text('#x1■.-0 \t,;/|\n\r"ab?é', max_size=60).map(str.encode))
def test_any_file_gives_a_board_or_our_error(tmp_path, data):
    (path := tmp_path / "board").write_bytes(data)
    try:
        board = Board.load(path)
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert Board.parse(str(board)) == board
