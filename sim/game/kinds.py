"""Which rulebook each kind of game is played by."""

from sim.game.junior import JuniorGame
from sim.game.mini import MiniGame
from sim.game.rules import Game, Piles
from sim.game.setup import Setup


def new_game(setup: Setup, piles: Piles | None = None) -> Game:
    return (MiniGame if setup.kind == "mini" else JuniorGame)(setup, piles)
