import copy
import subprocess
import sys

import numpy as np
import pytest

from sim import IllegalMove, Placed, Seat, Setup, load_game, play_game, save_game, solve, solve_standing
from sim.bots.playing import new_match, plan_turn, seat_the_bots
from sim.game.events import Lay
from sim.game.kinds import new_game
from sim.match.match import Match
from sim.match.moves import Move
from sim.tower.collision.sweep import landing

PEOPLE = {
    "junior": (Seat("Zoë"), Seat("Ben")),
    "family": (Seat("Zoë"), Seat("Dad", adult=True)),
    "mini": (Seat("Zoë"), Seat("Ben")),
}


def cover(scene):
    found = solve if scene.edition.flat else solve_standing
    return next(iter(found(scene.board, scene.edition))).pieces


@pytest.mark.parametrize("kind", PEOPLE)
def test_a_whole_game_is_played_by_moves_alone(kind, tmp_path):
    match = new_match(Setup(kind, PEOPLE[kind], seed=3))
    assert match.phase == "deal"
    while not match.over:
        match.deal()
        for placed in cover(match.turns[1].scene):
            match.advance(2)
            match.play(1, Move.put(placed))
        assert match.phase == "build"
        match.advance(100)
        assert match.phase == "measure"
        match.clear_the_table()
    game = match.game
    assert (match.phase, game.winners, game.scores[0]) == ("winners", [1], 0)
    assert game.scores[1] == 16 if kind == "mini" else game.scores[1] >= 6
    save_game(game, tmp_path / "game.json")
    assert load_game(tmp_path / "game.json").scores == game.scores


def random_move(turn, rng):
    """Often legal, and often not."""
    scene, kind = turn.scene, rng.random()
    piece = scene.edition.pieces.pieces[rng.integers(len(scene.edition.pieces))]
    if turn.held is not None and kind < 0.8:
        return [Move.let_go(), Move.lift(), Move.hold(turn.held.moved(*rng.normal(0, 0.3, 3)))][
            rng.integers(3)
        ]
    if kind < 0.7:
        stance = piece.shape.orientations[rng.integers(len(piece.shape.orientations))]
        placed = Placed.lying(piece, stance, rng.integers(0, 3, 3) + rng.normal(0, 0.1, 3))
        placed = landing(scene, placed) if rng.random() < 0.7 else placed
        return Move.put(placed) if kind < 0.6 else Move.hold(placed)
    index = int(rng.integers(-1, 4))
    if kind < 0.85:
        return Move.take(index)
    return Move.nudge(index, *rng.normal(0, 0.4, 2)) if kind < 0.98 else Move.done()


def state_of(match):
    turns = [(t.state, t.clock, t.scene, t.held, t.spares, t.at_rest) for t in match.turns]
    return copy.copy(match.game.events), turns


@pytest.mark.parametrize(("kind", "seed"), [(kind, seed) for kind in PEOPLE for seed in range(2)])
def test_random_moves_change_nothing_when_refused_and_score_the_same_at_both_paces(kind, seed, tmp_path):
    setup, rng = Setup(kind, PEOPLE[kind], seed, rounds=1, hourglass=600), np.random.default_rng(seed)
    at_once, in_steps = both = [new_match(setup, pace) for pace in ("at once", "steps")]
    for match in both:
        match.deal()
    opening = [(0, Move.put(placed)) for placed in cover(at_once.turns[0].scene)]
    refused = 0
    for number in range(30):
        seat = int(rng.integers(2))
        seat, move = (
            opening[number] if number < len(opening) else (seat, random_move(at_once.turns[seat], rng))
        )
        reasons = {match.refusal(seat, move) for match in both}
        assert len(reasons) == 1
        for match in both:
            before = state_of(match)
            try:
                match.play(seat, move)
            except IllegalMove as error:
                assert {str(error)} == reasons and state_of(match) == before
                refused += 1
        while not in_steps.turns[seat].at_rest:
            in_steps.advance(0, motion=rng.uniform(0.001, 0.1))
        assert at_once.turns[seat].scene == in_steps.turns[seat].scene
    for match in both:
        match.advance(1000)
    assert 0 < refused < 60 and at_once.over and at_once.game.scores == in_steps.game.scores
    assert at_once.game.scores[0] > 0 or kind != "mini"
    save_game(in_steps.game, tmp_path / "game.json")
    assert load_game(tmp_path / "game.json").scores == at_once.game.scores


def events_by_seat(game):
    return [[event for event in game.events if getattr(event, "seat", None) == seat] for seat in game.seats]


@pytest.mark.parametrize(
    ("kind", "bots"), [("junior", ("eager:slip=0.2", "child")), ("mini", ("slow", "quick"))]
)
def test_the_same_moves_give_the_same_round_for_a_person_and_a_bot(kind, bots):
    setup = Setup(kind, tuple(Seat(f"Seat {n}", bot) for n, bot in enumerate(bots)), seed=5, rounds=2)
    watched = new_match(setup, "steps")
    people = new_match(Setup(kind, tuple(Seat(seat.name) for seat in setup.seats), seed=5, rounds=2))
    for number in (1, 2):
        watched.deal()
        while watched.phase != "measure":
            watched.advance(0.37)
        people.deal()
        scripts = [
            plan_turn(setup, number, seat, place.puzzle) for seat, place in enumerate(people.game.places)
        ]
        moves = sorted(
            ((at, seat, move) for seat in (0, 1) for at, move in scripts[seat]), key=lambda m: m[:2]
        )
        for at, seat, move in moves:
            people.advance(max(0, at - people.clock))
            if people.turns[seat].state == "building":
                people.play(seat, move)
        people.advance(1000)
    assert events_by_seat(people.game) == events_by_seat(watched.game)
    assert watched.game.scores == play_game(setup).scores
    assert sum(isinstance(event, Lay) for event in people.game.events) > 10


def test_people_at_one_screen_take_turns_on_their_own_clocks():
    seats = (Seat("Zoë", hourglass=120), Seat("Bot", "eager"), Seat("Ben"))
    match = Match(new_game(Setup("junior", seats)), in_turns=True, on_deal=seat_the_bots)
    match.deal()
    match.advance(50)
    assert (match.clock, match.up_next, match.begin_turn()) == (0, 0, 0)
    assert "not begun" in match.refusal(2, Move.done()) and "simulated" in match.refusal(1, Move.done())
    match.advance(100)
    match.paused = True
    match.advance(100)
    assert (match.turns[0].sand_left, match.turns[1].state) == (20, "over")
    match.paused = False
    match.play(0, Move.done())
    assert (match.begin_turn(), match.turns[2].sand_left) == (2, 90)


def test_a_late_script_catches_up_and_a_bot_can_take_a_seat_over():
    setup = Setup("junior", (Seat("Zoë"), Seat("Bot", "careful")), rounds=1, hourglass=200)
    match = Match(new_game(setup))
    match.deal()
    match.play(0, Move.put(next(match.turns[0].placements())))
    match.advance(40)
    match.hand_over(0, "expert")
    assert match.unplanned == [0, 1]
    seat_the_bots(match)
    assert match.turns[1].scene.pieces and not match.turns[0].scene.pieces
    match.advance(200)
    assert match.over and match.game.scores[0] == 5


def test_mini_needs_no_bullet():
    code = (
        "import sys; sys.modules['pybullet'] = None; import sim\n"
        "print(sum(sim.play_game(sim.Setup('mini', (sim.Seat('A', 'quick'), sim.Seat('B', 'slow')))).scores))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "16\n"
