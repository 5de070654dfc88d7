"""How often blind stacking, a player who thinks, and each simulated player earn each star of one board.

    python benchmarks/stars.py [--boards 24]

All are models of players. Both stackers play in easy mode on a base from the hints, and aim at the tower's
top. The blind one lays the pieces as they come, in the first fit that is offered. The one who thinks looks
through the fits, takes the highest that shows little danger, and keeps the best of three tries.
"""

import argparse
from functools import partial

import numpy as np

from sim.bots.builders import BUILDERS
from sim.bots.building import build
from sim.bots.racers import RACERS, race
from sim.game.decks import deck
from sim.game.stars import MOST_STARS, stars_for
from sim.match.hints import next_move, next_step
from sim.match.turn import Turn
from sim.room.commands import Back, Choose, LayPiece, TurnPiece
from sim.room.tower_hand import TowerHand
from sim.tower.dynamics.release import release
from sim.tower.statics.margin import surely_bears
from sim.tower.verdict.judge import judge

FITS = 24  # that the thinker looks through for each piece
DARES_DEG = 1.0


def stars_of(scene, puzzle, seconds=0.0):
    judged = judge(scene)
    tower = scene.with_pieces(scene.pieces[n] for n in judged.tower)
    return stars_for(tower, puzzle.best_height, seconds, 0) if judged.base_ok else 0


def stacked(puzzle, rng, thinks):
    turn = Turn(puzzle.tower.with_pieces(()), at_once=True)
    while not turn.judgement.base_ok:
        turn.play(next_move(turn, next_step(turn.scene)))
    hand, pieces = TowerHand(turn, easy=True), list(turn.pieces)
    for number in rng.permutation(len(pieces)).tolist():
        if not turn.spares[pieces[number]]:
            continue
        hand.follow(Choose(number))
        aim = hand.holding.aim
        aim.catch_up()
        tops = []
        for _ in range(FITS if thinks and aim.ghost else 0):
            tops.append(aim.ghost.top if surely_bears(turn.scene.adding(aim.ghost), DARES_DEG) else 0)
            hand.follow(TurnPiece("next"))
        for _ in range(FITS - int(np.argmax(tops)) if tops else 0):
            hand.follow(TurnPiece("last"))
        hand.follow(LayPiece() if aim.ghost and (not thinks or max(tops)) else Back())
    turn.close()
    return stars_of(turn.scene, puzzle)


def built(builder, puzzle, rng):
    seed, fall = [int(rng.integers(2**31))], partial(release, whole_fall=False)
    return stars_of(build(builder, puzzle, puzzle.tower.with_pieces(()), seed, 3600.0, fall).scene, puzzle)


def raced(racer, puzzle, rng):
    attempt = race(racer, puzzle, puzzle.tower.with_pieces(()), [int(rng.integers(2**31))])
    return stars_of(attempt.scene, puzzle, attempt.seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--boards", type=int, default=24, help="of each edition, spread over its levels")
    boards = parser.parse_args().boards
    stackers = {
        "blind": partial(stacked, thinks=False),
        "thinks, 3 tries": lambda puzzle, rng: max(stacked(puzzle, rng, thinks=True) for _ in range(3)),
    }
    towers = stackers | {name: partial(built, builder) for name, builder in BUILDERS.items()}
    cards = {name: partial(raced, racer) for name, racer in RACERS.items()}
    for edition, players in (("junior", towers), ("adult", towers), ("mini", cards)):
        puzzles = deck(edition)
        sample = [puzzles[n] for n in np.linspace(0, len(puzzles) - 1, boards).round().astype(int)]
        for name, play in players.items():
            rng = np.random.default_rng(0)
            stars = np.array([play(puzzle, rng) for puzzle in sample])
            shares = "  ".join(f"{n}: {np.mean(stars >= n):4.0%}" for n in range(1, MOST_STARS + 1))
            print(f"{edition:7}{name:16} at least {shares}", flush=True)


if __name__ == "__main__":
    main()
