"""Simulated players in a match: working out their turns, and whole games between them."""

from collections.abc import Sequence
from functools import partial

from sim.bots.builders import Builder
from sim.bots.building import build, play_turn
from sim.bots.racers import find_racer, race
from sim.bots.specs import find_builder
from sim.game.decks import Puzzle
from sim.game.kinds import new_game
from sim.game.rules import Game
from sim.game.setup import Setup
from sim.match.match import Match, Pace
from sim.match.moves import Script
from sim.match.physics import Releasing
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.tower.dynamics.release import release

Builders = Sequence[Builder | None]  # by seat, in place of looking up the name in `Seat.bot`


def require_known(setup: Setup) -> None:
    """Fail before the first round if a simulated player does not exist."""
    find = find_racer if setup.flat else find_builder
    for seat in setup.seats:
        if seat.bot is not None:
            find(seat.bot)


def require_simulated(setup: Setup) -> None:
    people = [seat.name for seat in setup.seats if seat.bot is None]
    if people:
        raise InputError(
            f"the seat {people[0]!r} is a person's, and needs the window. Leave out --bots-only."
        )


def plan_turn(setup: Setup, round_number: int, seat: int, puzzle: Puzzle, bot: str | None = None) -> Script:
    """The moves of a simulated seat in a round (from 1). It needs no game, so a worker can run it.

    `bot` names the player of a seat that a person has handed over.
    """
    bot = bot or setup.seats[seat].bot or ""
    scene = Scene.on(puzzle.board, setup.edition_of(seat))
    seed = setup.seed, round_number, seat
    if setup.flat:
        return race(find_racer(bot), puzzle, scene, seed).script
    builder, as_in_a_match = find_builder(bot, scene.cube_mm), partial(release, whole_fall=True)
    return build(builder, puzzle, scene, seed, setup.hourglass_of(seat), as_in_a_match).script


def seat_the_bots(match: Match, builders: Builders = ()) -> None:
    """Work out the turn of every simulated seat that waits for one, here and now."""
    game = match.game
    for seat in match.unplanned:
        bot, puzzle, its_turn = game.bot_of(seat), game.places[seat].puzzle, match.turns[seat]
        if its_turn.at_once and not (game.setup.flat or its_turn.scene.pieces):
            # Nobody watches, so the builder plays the real turn, and no fall is simulated twice.
            its_turn.state = "building"
            given = builders[seat] if seat < len(builders) else None
            builder = given or find_builder(bot or "", its_turn.scene.cube_mm)
            play_turn(builder, puzzle, its_turn, (game.setup.seed, len(game.rounds), seat))
        else:
            match.schedule(seat, plan_turn(game.setup, len(game.rounds), seat, puzzle, bot))


def new_match(setup: Setup | Game, pace: Pace = "at once") -> Match:
    """A match in which a script plays the people's seats, and simulated players play their own.

    >>> match = sim.new_match(sim.Setup("junior", (sim.Seat("Zoë"),), rounds=1))
    >>> match.deal()
    >>> match.play(0, sim.Move.put(next(match.turns[0].placements("red-domino"))))
    >>> match.play(0, sim.Move.done())
    >>> match.over, match.game.scores
    (True, [0])
    """
    if not isinstance(setup, Setup | Game):
        raise InputError(f"a match begins from a Setup or from a loaded game, not from {setup!r:.40}.")
    game = new_game(setup) if isinstance(setup, Setup) else setup
    require_known(game.setup)
    return Match(game, pace, on_deal=seat_the_bots)


def play_round(game: Game, builders: Builders = (), let_go: Releasing | None = None) -> None:
    """Deal if need be, and play the round to its end. Every seat must be simulated.

    Statistics give `let_go=release`, which ends each fall as soon as it is decided.
    """
    require_simulated(game.setup)
    if not game.in_round:
        game.deal()
    seat_the_bots(Match(game, "at once", let_go=let_go), builders)


def play_game(setup: Setup, builders: Sequence[Builder | None] = ()) -> Game:
    """A whole game of simulated players. `builders` gives seats their players as objects, not by name.

    >>> seats = sim.Seat("Kid", "child"), sim.Seat("Pro", "expert")
    >>> sim.play_game(sim.Setup("junior", seats, rounds=2)).winners
    [1]
    """
    game = new_game(setup)
    while not game.over:
        play_round(game, builders)
    return game
