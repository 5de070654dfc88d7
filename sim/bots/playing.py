"""Simulated players at the table: working out their turns, and handing those to the rules."""

from sim.bots.building import Attempt, build
from sim.bots.racers import find_racer, race
from sim.bots.specs import find_builder
from sim.game.decks import Puzzle
from sim.game.junior import JuniorGame
from sim.game.kinds import new_game
from sim.game.mini import MiniGame
from sim.game.rules import Game
from sim.game.setup import Setup
from sim.parts.errors import InputError
from sim.parts.scene import Scene


def require_known(setup: Setup) -> None:
    """Fail before the first round if a simulated player does not exist."""
    for seat in setup.seats:
        if seat.bot is not None:
            (find_racer if setup.kind == "mini" else find_builder)(seat.bot)


def turn(setup: Setup, round_number: int, seat: int, puzzle: Puzzle) -> Attempt:
    """What a simulated seat does in a round (from 1). It needs no game, so it can run in another process."""
    bot, table = setup.seats[seat].bot or "", Scene.on(puzzle.board, setup.edition_of(seat))
    seed = setup.seed, round_number, seat
    if setup.kind == "mini":
        return race(find_racer(bot), puzzle, table, seed)
    return build(find_builder(bot), puzzle, table, seed, setup.hourglass_of(seat))


def hand_in(game: Game, seat: int, attempt: Attempt) -> None:
    """Make a simulated seat's whole turn, up to where the rules end it."""
    for move in attempt.moves:
        if isinstance(game, MiniGame):
            game.tick(move.at, seat)
            if game.places[seat].done:
                return
        game.lay(seat, move.at, move.held)
    if isinstance(game, JuniorGame):
        game.record_rest(seat, attempt.seconds, attempt.scene)
    elif isinstance(game, MiniGame) and not game.places[seat].done:
        game.give_up(seat, attempt.seconds)


def require_simulated(setup: Setup) -> None:
    if people := [seat.name for seat in setup.seats if seat.bot is None]:
        raise InputError(
            f"the seat {people[0]!r} is a person's, and needs the window. Leave out --bots-only."
        )


def play_round(game: Game) -> None:
    """Deal if need be, and play the round to its end. Every seat must be simulated."""
    require_simulated(game.setup)
    if not game.in_round:
        game.deal()
    waiting = [seat for seat in game.seats if not game.places[seat].done]
    attempts = {seat: turn(game.setup, len(game.rounds), seat, game.places[seat].puzzle) for seat in waiting}
    for seat in sorted(attempts, key=lambda seat: attempts[seat].seconds):
        hand_in(game, seat, attempts[seat])


def play_game(setup: Setup) -> Game:
    """A whole game of simulated players."""
    game = new_game(setup)
    while not game.over:
        play_round(game)
    return game
