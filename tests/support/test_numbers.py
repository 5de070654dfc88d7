import numpy as np
import pytest

from sim import Board, Giraffe, InputError
from sim.support.errors import InputWarning
from sim.support.numbers import read_numbers, real_number, whole_number


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "typed",
    [
        "0,2.5,7",
        "0;2,5;7",
        "0; 2,5; 7;",
        "0 2,5 7",
        "[0, 2.5, 7]",
        "0, 6,25 cm, 175 mm",
        "0,6.25cm,17.5CM",
        "0 cm; 62,5 mm; 7 cubes",
        [0, "6,25 cm", 7],
        np.array([0, 2.5, 7]),
    ],
    ids=str,
)
def test_one_giraffe_typed_in_many_ways(typed):
    assert Giraffe.of(typed, cube_mm=25).lines == pytest.approx((0, 2.5, 7))


@pytest.mark.parametrize(
    ("typed", "lines", "doubt"),
    [("0, 2,5, 7", (0, 2, 5, 7), "2,5 is read as two"), ("0, 4, 30 cm", (0, 4, 15), "4 has no unit")],
)
def test_a_doubtful_giraffe_says_how_it_was_read(typed, lines, doubt):
    with pytest.warns(InputWarning, match=doubt):
        assert Giraffe.find(typed).lines == lines


@pytest.mark.parametrize(
    ("typed", "cause"), [("0, 9 km", "not a length"), ("tall", "no such file"), (7, "not a giraffe")]
)
def test_what_is_no_giraffe(typed, cause):
    with pytest.raises(InputError, match=cause):
        Giraffe.of(typed)


def test_lists_of_numbers():
    assert read_numbers("friction", "0.3,0.5") == read_numbers("friction", "0,3; 0,5") == [0.3, 0.5]
    assert read_numbers("seconds", "60,90") == [60, 90]
    with pytest.warns(InputWarning, match=r"For one, write 0\.5"):
        assert read_numbers("friction", "0,5") == [0, 5]


def test_numbers_from_numpy_become_plain_ones():
    assert type(whole_number("seed", np.int64(3))) is type(whole_number("seed", 3.0)) is int
    assert whole_number("seed", "9007199254740993") == 9007199254740993
    assert type(real_number("friction", np.float32(0.5))) is float
    for bad in (2.5, True, None, "three", "1,000", float("nan"), float("inf"), [1]):
        with pytest.raises(InputError, match="seed is a"):
            whole_number("seed", bad)
    assert Board.of(np.argwhere(np.ones((2, 1)))) == Board.parse("xx")
    for bad in ([(0.5, 0)], "xx", 3, [(0, 0, 0)]):
        with pytest.raises(InputError):
            Board.of(bad)
