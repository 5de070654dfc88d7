"""Which rulebook each kind of game is played by."""

from sim.game.junior import JuniorGame
from sim.game.mini import MiniGame
from sim.game.rules import Game, Piles
from sim.game.setup import Setup


def new_game(setup: Setup, piles: Piles | None = None) -> Game:
    if setup.flat:
        return MiniGame(setup, piles)
    return JuniorGame(setup, piles)
