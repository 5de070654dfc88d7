import json
import pickle
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

import sim
from sim import Board, Box, Edition, InputError, PieceSet, Placed, Scene, Seat, Setup
from sim.game import grading
from sim.game.box_writing import add_board, deck_text, remove_board
from sim.game.decks import find_puzzle, find_puzzles
from sim.game.kinds import new_game
from sim.game.piles import TooFewBoards, shuffled_piles
from sim.study.players import digest

SAMPLES = Path(__file__).parent.parent / "samples"
TYPED = """\
# Ours, measured with a ruler.
cube_mm = 25
friction = 0.4
bevel = 0.04
giraffe = "0, 10 cm, 175 mm"

[[puzzle]]  # the first that Zoë solved
board = "xxx/.x."
level = 3

# This one is bent.
[[puzzle]]
board = "xx/xx"
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*has no unit")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "ours.toml").write_text(TYPED, encoding="utf-8")
    return tmp_path / "ours.toml"


def test_a_box_sets_the_towers_editions_and_leaves_mini_its_size(path):
    box = Box.load(path)
    for name in ("junior", "adult"):
        scene = sim.Scene.on(None, box.edition(name))
        assert (scene.cube_mm, scene.friction, scene.bevel) == (25, 0.4, 0.04)
    assert (box.edition("mini").cube_mm, box.edition("mini").bevel) == (13, 0)
    assert box.giraffe.lines == (0, 4, 7)
    assert Box.load(path, cube_mm=50).giraffe.lines == (0, 2, 3.5)
    assert Box().edition() == Edition.standard("junior") != Edition.of("junior")


def test_the_sample_opens_whole_and_can_be_stored_and_sent():
    box = Box.load(SAMPLES / "v2" / "box.toml")
    assert [piece.name for piece in box.edition().pieces] == ["post", "corner", "pair"]
    assert [(p.id, p.edition, p.level, str(p.board)) for p in box.puzzles] == [
        ("B-01", "junior", None, "##/#."),
        ("the bar", "junior", 3, "###"),
        ("B-03", "adult", None, "##"),
    ]
    assert (box.name, box.giraffe.lines) == ("Zoë's box", (0, 2, 5, 7))
    for copy in (pickle.loads(pickle.dumps(box)), msgspec.json.decode(msgspec.json.encode(box), type=Box)):
        assert (copy, hash(copy), copy.edition(), copy.puzzles) == (
            box,
            hash(box),
            box.edition(),
            box.puzzles,
        )


def test_the_files_that_a_box_names_lie_beside_it(tmp_path):
    for name in ("pieces.toml", "giraffe.toml"):
        (tmp_path / name).write_bytes((SAMPLES / "v1" / name).read_bytes())
    (tmp_path / "box.toml").write_text('pieces = "pieces.toml"\ngiraffe = "giraffe.toml"')
    box = Box.load(tmp_path / "box.toml")
    assert box.edition().pieces == sim.PieceSet.load(tmp_path / "pieces.toml")
    assert box.giraffe.lines == (0, 5, 9.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bevel = 0.5", "bevel is a finite number from 0 to"),
        ("friction = 0,4", "decimal point"),
        ("cube_mm = 22 mm", "Leave the unit out"),
        ("cubemm = 22", "Did you mean 'cube_mm'"),
        ('giraffe = "0, 9, 17, 25 cm"', r"giraffe: .* These are 0, 9, 17, 12\.5"),
        ('pieces = "lost.toml"', "pieces: .*no such file"),
        ("[[puzzle]]\nlevel = 1", "puzzle 1: 'board' is missing"),
        ('[[puzzle]]\nboard = "xx"\nboard = "xxx"', "its own"),
        ('[[puzzle]]\nboard = "xx"\nlevel = 5', "puzzle 1: junior has no level '5'"),
        ('[[puzzle]]\nboard = "xx"\nbevel = 0', "above the first"),
        ('[[puzzle]]\nboard = "xx"\n[[puzzle]]\nid = "B-01"\nboard = "x"', "both called"),
        ("version = 4", "newer"),
    ],
)
def test_a_fault_in_a_box_is_named(path, text, cause):
    path.write_text(text)
    with pytest.raises(InputError, match=rf"ours\.toml: .*{cause}"):
        Box.load(path)


def test_naming_a_board_of_a_box(path):
    box = Box.load(path)
    assert {find_puzzle(name, box) for name in ("B-02", "b2", "B 2", f"{path}:2")} == {box.puzzles[1]}
    assert find_puzzles(path) == box.puzzles
    assert find_puzzle("J1-01", box) == sim.deck()[0]
    for name, cause in [(path, "holds 2 boards"), (f"{path}:3", "no board 3"), ("B-07", "B-0")]:
        with pytest.raises(InputError, match=cause):
            find_puzzle(name, box)


def test_adding_and_removing_boards_keeps_the_users_text(path):
    path.write_bytes(TYPED.replace("\n", "\r\n").encode())
    before = path.read_bytes()
    assert add_board(path, Board.parse("xxx/xxx"), "adult", 2).id == "B-03"
    assert path.read_bytes().startswith(before)
    assert Box.load(path).puzzles_of("adult")[0].level == 2
    with pytest.raises(InputError, match="already, as B-02"):
        add_board(path, Board.parse("xx/xx"))
    remove_board(path, "B-01")
    assert [str(puzzle.board) for puzzle in Box.load(path).puzzles] == ["##/##", "###/###"]
    assert "# Ours, measured" in path.read_text("utf-8") and "# This one is bent." in path.read_text("utf-8")
    new = path.with_name("new.toml")
    remove_board(new, add_board(new, Board.parse("xx")).id)
    assert Box.load(new).puzzles == ()


def test_what_is_missing_is_worked_out_once(path, monkeypatch):
    box = Box.load(path)
    steps = []
    first, second = grading.deck_of(box, progress=lambda done, total: steps.append((done, total)))
    assert steps == [(0, 2), (1, 2)]
    assert (first.level, second.level) == (3, 1)
    assert first.difficulty == sim.difficulty(first.board)
    result = sim.check(second.tower)
    assert (result.verdict, second.tower.bevel, second.tower.top) == ("stands", 0.04, second.best_height)
    monkeypatch.setattr(grading, "_searched", None)
    assert [puzzle.tower for puzzle in grading.deck_of(box)] == [first.tower, second.tower]
    with pytest.raises(TypeError):  # another bevel may give another tower, so the memory must not answer
        grading.deck_of(box.changed(bevel=0.1))


def test_a_deck_is_a_box_with_its_own_pieces(tmp_path):
    edition = Box.load(SAMPLES / "v2" / "box.toml").edition()
    puzzle = grading.worked_out(sim.Puzzle(Board.parse("xx")), edition)
    (tmp_path / "deck.toml").write_text(deck_text(edition, 0, [puzzle]))
    box = Box.load(tmp_path / "deck.toml")
    assert box.edition() == edition and box.puzzles[0].tower == puzzle.tower


def test_a_stored_tower_that_the_box_cannot_build_is_found_again():
    edition = Box.load(SAMPLES / "v2" / "box.toml").edition()
    shipped = sim.deck()[0]
    assert grading.worked_out(shipped, Box().edition()).rows is shipped.rows
    found = grading.worked_out(shipped, edition)
    assert found.id == shipped.id and {p.piece for p in found.tower.pieces} <= set(edition.pieces)
    wrong = replace(shipped, rows=shipped.rows[1:])
    assert sim.check(grading.worked_out(wrong, Box().edition()).tower).base_ok


def test_too_few_boards_are_filled_up_only_when_asked(path):
    setup = Setup("junior", "child,eager", rounds=2, box=path)
    with pytest.raises(TooFewBoards, match=r"needs 4 .* has 2\. Add --fill-up .* --rounds 1") as few:
        shuffled_piles(setup)
    assert (few.value.found, few.value.needed, few.value.most_rounds) == (2, 4, 1)
    (pile,) = shuffled_piles(msgspec.structs.replace(setup, fill_up=True)).values()
    assert sorted(puzzle.id[0] for puzzle in pile) == ["B", "B", "J", "J"]
    assert {puzzle.level for puzzle in pile} <= {1, 3} and len({puzzle.board for puzzle in pile}) == 4


def test_a_board_that_cannot_be_filled_is_named():
    box = Box.parse(f'[[puzzle]]\nid = "huge"\nboard = "{"xxxxxxx/" * 7}"')
    with pytest.raises(InputError, match=r"the board huge .* no junior base"):
        new_game(Setup("junior", (Seat("A"),), rounds=1, box=box))


def test_a_setup_takes_what_commands_take_and_what_numpy_gives(path):
    typed = Setup("Family", ["child", "Dad=eager+adult"], np.int64(3), np.int8(2), rounds=np.float64(2))
    plain = Setup("family", (Seat("Child", "child"), Seat("Dad", "eager", adult=True)), 3, 2, rounds=2)
    assert msgspec.json.encode(typed.completed()) == msgspec.json.encode(plain.completed())
    assert Setup("junior", 2, box=path, giraffe="0, 5 cm").completed().giraffe == (0, 2)
    for bad in ({"seed": 1.5}, {"rounds": "many"}, {"hourglass": float("nan")}, {"box": 3}, {"hints": -1}):
        with pytest.raises(InputError):
            Setup("junior", 2, **bad).completed()


def test_the_box_of_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
    box = Box.parse(page.split("```toml\n")[1].split("```")[0])
    assert [str(puzzle.board) for puzzle in box.puzzles] == ["###/.#.", "##./###/.#."]
    assert box.giraffe.lines[-1] == 15


def test_a_calibrated_box_and_a_piece_set_with_densities_open_whole():
    box = Box.load(SAMPLES / "v3" / "box.toml")
    assert (box.bevel, box.uncertainty("bevel"), box.uncertainty("friction")) == (0.05, 0.0125, 0.0312)
    assert [piece.density for piece in box.edition().pieces] == [0.6, 2.7]
    assert msgspec.json.decode(msgspec.json.encode(box), type=Box) == box
    assert not box.changed(bevel=0.1).measured("bevel") and box.changed(bevel=0.1).measured("friction")
    assert [piece.density for piece in PieceSet.load(SAMPLES / "v2" / "pieces.toml")] == [0.6, 7.8]


def test_a_box_without_them_is_stored_as_before():
    stored = json.loads((SAMPLES / "v2" / "game.json").read_text("utf-8"))["setup"]["box"]
    assert json.loads(msgspec.json.encode(Box.load(SAMPLES / "v2" / "box.toml"))) == stored


def test_pieces_weigh_what_their_box_says_in_scenes_and_games(ubongo, tmp_path):
    (tmp_path / "wood.toml").write_text("density = 0.5")
    plain, wooden = (
        ubongo("check", "good-tower", *box, "--json").records[0] for box in ((), ("--box", "wood.toml"))
    )
    assert wooden["forces"][0]["newtons"][2] == pytest.approx(plain["forces"][0]["newtons"][2] / 2, rel=0.02)
    game = sim.play_game(sim.Setup("junior", "careful", rounds=1, box=Box.load(SAMPLES / "v3" / "box.toml")))
    sim.save_game(game, "game.json")
    assert sim.load_game("game.json").scores == game.scores != [0]
    pair = Placed.at(game.setup.box.edition().pieces["pair"], [(0, 0, 0), (1, 0, 0)])
    for placed in (pair, replace(pair, density=1)):
        scene = Scene.on(None, game.setup.box.edition(), [placed])
        assert Scene.parse(scene.text()).pieces[0].mass == placed.mass
        assert Scene.parse(scene.text(), scene.edition.pieces).pieces[0].mass == placed.mass
    assert pair.mass == 5.4


def test_a_run_tells_pieces_of_another_density_from_its_own():
    usual, wooden = (digest(Box.parse(f"density = {density}").edition().pieces) for density in (1, 0.6))
    assert usual == "7e132226ab78d832" != wooden  # as released runs have it


def test_in_a_box_that_is_filled_up_the_own_boards_go_to_people_first(path):
    def own_ones(seats, seed):
        setup = Setup("junior", seats, seed, rounds=3, box=path, fill_up=True)
        (pile,) = shuffled_piles(setup).values()
        assert len({puzzle.board for puzzle in pile}) == 9
        return [place for place, puzzle in enumerate(pile) if puzzle.id[0] == "B"]

    for seed in range(8):  # in one test, so that the boards are worked out once
        assert own_ones("child,person,eager", seed) == [1, 4]
        assert own_ones("person,child,person", seed) == [0, 2]
