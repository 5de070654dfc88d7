"""Towers fall in live physics. What is saved then is what lay there, and hints lead out of the heap."""

from dataclasses import replace

import numpy as np
import pytest

import sim
from sim import Board, IllegalMove, Move, Placed, Scene, Seat, Setup, load_game, save_game, solve_standing
from sim.game.kinds import new_game
from sim.match.hints import next_move, next_step
from sim.match.match import Match
from sim.match.moves import Put, Take
from sim.match.turn import Turn
from sim.parts.editions import Edition
from sim.parts.pieces import Piece, PieceSet
from sim.parts.polycube import Polycube
from sim.search.crowns import random_rotation
from sim.search.hint import Hint
from sim.tower.collision.sweep import landing

PIECES = Edition.standard("junior").pieces
DOMINO, CORNER = PIECES["red-domino"], PIECES["green-corner"]


def dealt(seed):
    seats = Seat("Zoë", adult=seed % 2 == 1), Seat("Ben", adult=seed % 2 == 0)
    match = Match(new_game(Setup("family", seats, seed=seed)))
    match.deal()
    return match


def wrecked(seed):
    """Part of a base, one piece of it nudged, and three more dropped on it askew."""
    rng, match = np.random.default_rng(seed), dealt(seed)
    turn = match.turns[0]
    board = turn.scene.board

    def play(move):
        match.play(0, move)
        match.advance(0.1)
        turn.wait_for_rest()

    base = next(solve_standing(board, turn.scene.edition, fewest=True, rng=rng)).pieces
    for placed in base[:-1] or base:
        play(Move.put(placed))
    play(Move.nudge(0, *rng.uniform(-0.15, 0.15, 2)))
    for piece in list(turn.spares)[:3]:
        x, y = rng.uniform(0, (board.width, board.depth))
        play(Move.put(landing(turn.scene, Placed.posed(piece, (x, y, 0), random_rotation(rng)))))
    return match


def resumed(match, path):
    save_game(match.game, path, keep_unfinished=True)
    return Match(load_game(path))


def assert_same_places(scene, other):
    for placed, again in zip(scene.pieces, other.pieces, strict=True):
        apart = np.linalg.norm(placed.centres[:, None] - again.centres, axis=2).min(axis=1)
        assert placed.piece == again.piece and apart.max() < 1e-6


def follow_hints(turn):
    """As a hand does. It gives the moves that led to a correct base."""
    made = []
    while not turn.judgement.base_ok:
        assert len(made) < 30, "the hints go round in a circle"
        found = next_step(turn.scene)
        made.append(next_move(turn, found))
        turn.play(made[-1])
        if found.add and isinstance(made[-1], Take):
            made.append(next_move(turn, found))
            turn.play(made[-1])
        turn.wait_for_rest()
    return made


@pytest.mark.parametrize("seed", range(16))
def test_a_fall_resumes_as_it_lay_and_hints_lead_to_a_correct_base(seed, tmp_path):
    match = wrecked(seed)
    turn, again = match.turns[0], resumed(match, tmp_path / "game.json")
    assert_same_places(turn.scene, again.turns[0].scene)
    assert again.turns[0].judgement == turn.judgement
    assert again.game.events == match.game.events
    follow_hints(turn)


def test_a_game_saved_in_the_middle_of_a_fall_finishes_it_once_and_counts_one_move(tmp_path):
    match = dealt(0)
    match.play(0, Move.put(Placed.at(DOMINO, [(0, 0, 3), (1, 0, 3)])))
    first = resumed(match, tmp_path / "game.json")
    second = resumed(first, tmp_path / "game.json")
    assert first.turns[0].scene.top == pytest.approx(1)
    assert_same_places(first.turns[0].scene, second.turns[0].scene)
    assert second.game.events == first.game.events
    assert [scene.top for _, scene in second.game.places[0].history] == [4]


def test_a_fall_can_come_to_rest_after_the_hourglass_was_shortened():
    match = dealt(0)
    match.advance(30)
    match.play(0, Move.put(Placed.at(DOMINO, [(0, 0, 3), (1, 0, 3)])))
    match.game.adjust(0, False, 10.0)
    match.advance(5)
    assert match.game.places[0].done and match.game.places[0].scene.top == pytest.approx(1)


@pytest.mark.parametrize("off", [0.03, 0.15])
def test_a_hinted_piece_is_eased_in_beside_a_neighbour_that_is_off_the_grid(off):
    post = Placed.at(DOMINO, [(0, 0, 0), (0, 0, 1)]).moved(dx=off)
    made = follow_hints(Turn(Scene.on(Board.parse("xxx"), "junior", [post]), at_once=True))
    assert not any(isinstance(move, Take) for move in made)


def test_a_fallen_piece_that_reaches_a_little_over_the_area_comes_off():
    beside = Placed.at(DOMINO, [(-1, 0, 0), (-1, 1, 0)]).moved(dx=0.4)
    assert sim.hint(Scene.on(Board.parse("xx/xx"), "junior", [beside])).remove == (0,)


def test_no_hinted_piece_comes_to_rest_on_a_fallen_one_beside_the_area():
    table = Scene.on(Board.parse("xx"), "junior")
    table = replace(table, edition=replace(table.edition, pieces=PieceSet((PIECES["red-twist"],))))
    x, y, _ = next(cell for cell in next_step(table).add.cells if cell[1] != 0)
    cubes = [(x, y, 0), (x, 2 * y, 0)]
    turn = Turn(table.adding(Placed.at(DOMINO, cubes)), at_once=True)
    assert [type(move) for move in follow_hints(turn)] == [Take, Put]


def test_a_hint_takes_off_first_what_holds_a_wrong_piece_in():
    wrong = Placed.at(DOMINO, [(1, 0, 0), (2, 0, 0)])
    legs = [(x, y, z) for x, y in ((2, -1), (2, 1), (3, 0)) for z in range(3)]
    cubes = [*legs, (2, 0, 2)]
    hood = Placed.at(Piece("hood", Polycube.of(cubes), "#808080"), cubes)
    post = Placed.at(CORNER, [(0, 0, 0), (0, 0, 1), (0, 1, 0)])
    turn = Turn(Scene.on(Board.parse("xx/xx"), "junior", [wrong, hood, post]), at_once=True)
    assert "hold red-domino in" in turn.refusal(Move.take(0))
    order = next_step(turn.scene).remove
    assert order.index(1) < order.index(0)
    assert next_move(turn, Hint("", remove=(0, 1))) == Move.take(1)


def test_a_fallen_piece_is_fetched_and_then_laid():
    turn = Turn(Scene.on(Board.parse("xx"), "junior", [Placed.at(DOMINO, [(5, 0, 0), (6, 0, 0)])]))
    found = Hint("", add=Placed.at(DOMINO, [(0, 0, 0), (1, 0, 0)]))
    assert next_move(turn, found) == Move.take(0)
    turn.play(Move.take(0))
    assert next_move(turn, found) == Move.put(found.add)
    with pytest.raises(IllegalMove, match="no move"):
        next_move(turn, Hint("The base is done."))


def test_a_piece_in_any_pose_gets_a_hint():
    rng, table = np.random.default_rng(0), Scene.on(Board.parse("xxxxx"), "junior")
    table = table.adding(Placed.at(DOMINO, [(0, 0, 0), (1, 0, 0)]))
    for _ in range(30):
        at = rng.uniform(0, 5), rng.uniform(0, 1), 0
        askew = landing(table, Placed.posed(PIECES["green-hook"], at, random_rotation(rng)))
        assert 1 in sim.hint(table.adding(askew)).remove
