"""What users may rely on in every later release. Add to these lists and samples; never take away."""

import inspect
import shutil
from pathlib import Path

import pytest
import typer.main

import sim
from sim.cli.app import app
from sim.viewer.play.choices import Memory

SAMPLES = Path(__file__).parent / "samples" / "v1"

# Each public name with its parameters. Those after * go by name only.
NAMES = {
    "Board": "squares",
    "Builder": "name think_seconds place_seconds slip twist misjudge wrong_base base_tries "
    "spare_base_pieces looks foresight dare_deg feels goal rebuilds studied",
    "Edition": "name pieces storeys open_top cube_mm",
    "Giraffe": "lines",
    "Hand": "slip twist",
    "IllegalMove": "",
    "InputError": "",
    "PieceSet": "pieces",
    "Placed": "piece position quaternion density",
    "Scene": "pieces board edition friction cube_mm note",
    "Seat": "name bot adult hourglass easy handicap",
    "Setup": "kind seats seed level adult_level rounds hourglass count giraffe",
    "SolverError": "",
    "UbongoError": "",
    "check": "scene giraffe",
    "count_covers": "board edition * most_pieces progress",
    "deck": "edition level",
    "demo": "seed",
    "difficulty": "board edition beyond",
    "export": "scene path play_mm",
    "find_puzzle": "text",
    "frontier": "board edition tilts seconds progress",
    "generate": "edition count * level squares seed progress",
    "generate_deck": "edition seed progress",
    "hint": "scene rng",
    "lab": "scene hand * builds seed skip giraffe progress",
    "load_game": "path",
    "narrowed": "edition use fill",
    "play": "kind * setup game path box board player",
    "play_game": "setup",
    "render": "scene path giraffe * progress",
    "replay_round": "folder number * before_fall",
    "save_game": "game path",
    "save_pdf": "path boards tiles giraffe * cube_mm paper progress",
    "save_report": "found out name giraffe",
    "save_sheet": "scene path",
    "settle": "scene giraffe * seconds progress",
    "solve": "board edition * fewest rng",
    "solve_standing": "board edition * fewest most_pieces min_tilt_deg rng",
    "stats": "rounds * seed edition level board builder hand_error friction hourglass giraffe "
    "pieces engine workers scheduler out box bevel without",
    "stats_report": "folder",
    "tallest": "board edition min_tilt_deg seconds progress * keep_on_interrupt",
    "view": "scene giraffe * name",
    "watch": "game",
    "Piece": "name shape colour",
    "Push": "point newtons seconds",
    "calibrate": "slides tips * cube_mm out",
    "compare": "run other * by values",
    "dataset": "towers out * seed size camera pieces box workers scheduler csv progress",
    "fit": "files * box edition level hourglass seed workers scheduler progress",
    "host": "setup * port lan path",
    "lower": "scene held",
    "new_match": "setup pace",
    "rescore": "run giraffe * builder",
    "snapshot": "scene size giraffe * camera room show_giraffe captions",
    "tournament": "setup games * even_out builders workers scheduler out progress",
}
# Types that users receive, or make only through the methods below.
TYPES = (
    "Box Calibration Check Dataset Fit Frontier Game Hint Host Lab Match Move Puzzle Settled Snapshot "
    "Tallest Tournament"
)
METHODS = {
    "Box": "edition load",
    "Match": "advance deal over phase play refusal",
    "Move": "done give_up hold let_go lift nudge put take",
    "Push": "knock",
    "Board": "load parse",
    "Builder": "base choose",
    "Edition": "of",
    "Giraffe": "gems",
    "PieceSet": "load",
    "Placed": "at bottom centres lying moved name top",
    "Scene": "adding load on require_possible save spares without",
}
OPTIONS = {
    "play": "--players --level --adult-level --rounds --hourglass --count --giraffe --seed "
    "--bots-only --out --resume --json",
    "view": "--board --edition --pieces --giraffe",
    "demo": "--seed --giraffe --json",
    "replay": "--round --seat --out --window --json",
    "check": "--forces --pieces --giraffe --json",
    "settle": "--out --seconds --pieces --giraffe --json",
    "tallest": "--edition --pieces --min-tilt --seconds --giraffe --out --sheet --json",
    "lab": "--frontier --out --slip --twist --builds --skip --seed --edition --pieces --giraffe --json",
    "render": "--out --pieces --giraffe --json",
    "solve": "--edition --pieces --use --fill --standing --fewest --limit --count --out --json",
    "boards": "--edition --level --json",
    "generate": "--edition --pieces --count --level --squares --deck --seed --out --json",
    "stats": "--rounds --seed --edition --level --board --builder --hand-error --friction "
    "--hourglass --engine --workers --scheduler --out --csv --pieces --giraffe --json",
    "print": "--out --edition --level --cube-mm --paper --pieces --giraffe --json",
    "export": "--out --play-mm --pieces --json",
}
LATER_OPTIONS = {
    "play": "--box --bevel --fill-up --board",
    "host": "--players --lan --port --no-window --level --adult-level --rounds --hourglass --count"
    " --giraffe --box --bevel --fill-up --seed --out --resume --json",
    "view": "--box --bevel",
    "demo": "--box --bevel",
    "check": "--box --bevel --friction",
    "settle": "--at --push --push-seconds --knock --fps --bevel --box",
    "tallest": "--box --bevel --free --slip --hand-error --twist --chance",
    "lab": "--box --bevel --hand-error",
    "render": "--size --camera --show-giraffe --captions --jungle --box --bevel",
    "dataset": "--towers --seed --size --camera --workers --scheduler --out --csv --box --pieces "
    "--bevel --json",
    "solve": "--box --bevel",
    "boards": "--box --bevel",
    "generate": "--box --bevel",
    "calibrate": "--slides --tips --cube-mm --out --json",
    "replay": "--before-fall",
    "stats": "--box --bevel --without --slip",
    "compare": "--by --values --out --json",
    "rescore": "--giraffe --builder --out --json",
    "tournament": "--games --even-out --players --level --adult-level --rounds --hourglass --count "
    "--giraffe --box --bevel --fill-up --seed --workers --scheduler --out --csv --json",
    "fit": "--edition --level --hourglass --box --bevel --seed --workers --scheduler --out --json",
    "print": "--box",
    "export": "--box --bevel",
}


def test_the_public_names_are_these():
    assert sorted(sim.__all__) == sorted([*NAMES, *TYPES.split()]) == dir(sim)
    assert all(hasattr(getattr(sim, kind), name) for kind, names in METHODS.items() for name in names.split())


@pytest.mark.parametrize("name", NAMES)
def test_a_call_that_worked_still_binds(name):
    thing = getattr(sim, name)
    if inspect.isclass(thing) and issubclass(thing, Exception):
        assert issubclass(thing, sim.UbongoError)
        return
    in_order, _, by_name = (part.split() for part in NAMES[name].partition("*"))
    bound = inspect.signature(thing).bind(*in_order, **{key: key for key in by_name})
    assert all(key == value for key, value in bound.arguments.items())


def test_the_commands_and_options_are_these():
    commands = typer.main.get_command(app).commands
    found = {
        name: {option for parameter in command.params for option in parameter.opts if option.startswith("-")}
        for name, command in commands.items()
    }
    listed = {
        name: f"{OPTIONS.get(name, '')} {LATER_OPTIONS.get(name, '')}" for name in OPTIONS | LATER_OPTIONS
    }
    assert found == {name: set(options.split()) for name, options in listed.items()}


def test_a_stored_board_piece_set_giraffe_and_deck_open():
    assert str(sim.Board.load(SAMPLES / "board.csv")) == "###/.#."
    pieces = sim.PieceSet.load(SAMPLES / "pieces.toml")
    assert [(piece.name, len(piece.shape)) for piece in pieces] == [("V", 3), ("dot", 1)]
    assert sim.Giraffe.load(SAMPLES / "giraffe.toml").lines == (0, 5, 9.5)
    puzzles = sim.Box.load(SAMPLES / "deck.toml").puzzles
    assert [str(puzzle.board) for puzzle in puzzles] == ["####/.#../.#..", "#.#/###/..#"]
    assert all(sim.check(puzzle.tower).height == puzzle.best_height for puzzle in puzzles)


def test_a_stored_scene_opens_whole():
    scene = sim.Scene.load(SAMPLES / "scene.toml")
    assert (scene.edition.name, str(scene.board), scene.friction, scene.cube_mm) == ("adult", "##", 0.4, 25)
    _, cube, domino, tilted = scene.pieces
    assert (cube.name, cube.piece.colour, cube.mass) == ("Zoë's cube", "#008080", 2.5)
    assert (*domino.position, domino.lie.yaw) == pytest.approx((1.1, 0.55, 3, 12.5))
    assert (tilted.position, tilted.quaternion) == ((8, 0, 3), (0.6, 0, 0, 0.8))
    assert (sim.check(scene).base_ok, sim.check(scene).height) == (True, 4)


def test_stored_games_open_whole():
    family, mini = (sim.load_game(SAMPLES / name) for name in ("family.json", "mini.json"))
    assert family.setup.seats[0] == sim.Seat("Zoë", "child", hourglass=120)
    assert (family.scores, family.winners) == ([9, 8], [0])
    assert (mini.scores, mini.over, mini.setup.seats[1].handicap) == ([2, 2], True, True)


def test_stored_choices_open(tmp_path, monkeypatch):
    shutil.copy(SAMPLES / "choices.json", tmp_path)
    monkeypatch.setenv("UBONGO_HOME", str(tmp_path))
    memory = Memory()
    setup = memory.choices.setup(0)
    assert (memory.trouble, setup.kind, setup.level, setup.seats[1].bot) == (None, "family", 2, "expert")
    assert (setup.seats[0].name, setup.seats[0].hourglass) == ("Zoë", 120)


def test_a_stored_run_replays_and_reports(tmp_path):
    run = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    assert [sim.check(sim.replay_round(run, n)).height for n in range(4)] == [9, 5, 12, 16]
    assert "in 4 simulated rounds" in sim.stats_report(run).read_text("utf-8")
    rows = sim.stats(6, board="J2-01", builder=["child", "eager"], seed=1, out=run)
    assert rows["gems"].to_pylist()[:4] == [3, 2, 4, 5]
