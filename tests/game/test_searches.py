import numpy as np
import pytest

import sim


def test_a_board_is_an_id_a_drawing_or_a_file_and_brings_its_edition(tmp_path):
    (tmp_path / "mine.txt").write_text("xx\nxx\n")
    assert sim.count_covers(tmp_path / "mine.txt") == sim.count_covers("xx/xx") == 126_820
    assert next(sim.solve("a1-01")).edition.name == "adult"
    assert next(sim.solve("a1-01", "junior")).edition.name == "junior"
    assert sim.difficulty("MA-01") == sim.find_puzzle("MA-01").difficulty


def test_a_name_has_the_boxs_bevel_and_an_edition_stays_as_it_is():
    assert next(sim.solve("xx")).bevel == 0.06
    assert next(sim.solve_standing("xx", box=sim.Box(bevel=0.1))).bevel == 0.1
    assert next(sim.solve("xx", sim.Edition.of("junior"))).bevel == 0


def test_numpys_numbers_and_seeds_are_taken():
    assert next(sim.solve("xxx", rng=np.int64(3))) == next(sim.solve("xxx", rng=np.random.default_rng(3)))
    found = sim.tallest("x", sim.narrowed("junior", "red-domino"), np.float32(2), np.int64(9))
    assert found.height == 2
    assert len(sim.generate("mini", np.int64(1), seed=np.int64(1))) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: sim.solve(7),
        lambda: sim.solve("xx", rng=-1),
        lambda: sim.solve_standing("xx", min_tilt_deg=float("nan")),
        lambda: sim.count_covers("xx", most_pieces=1.5),
        lambda: sim.count_covers("xx", most_pieces=-1),
        lambda: sim.tallest("xx", seconds=None),
        lambda: sim.difficulty("J9-99"),
        lambda: sim.hint(None),
        lambda: sim.generate(seed=-1),
    ],
)
def test_anything_else_is_an_input_error_at_once(call):
    with pytest.raises(sim.InputError):
        call()
