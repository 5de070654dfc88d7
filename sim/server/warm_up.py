"""Work that is done once in the lobby, so that it does not stall the table in a round."""

import gc

from sim.draw.models import look
from sim.draw.models.faces import MOODS
from sim.game.decks import deck
from sim.match.hints import next_step
from sim.match.holding import Holding
from sim.match.turn import Turn
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene


def warm_up(edition: Edition) -> None:
    """Load, and the first time compile, all that a hand needs."""
    scene = Scene.on(deck(edition)[0].board, Edition.standard(edition))
    next_step(scene)
    if edition.flat:
        return
    for mood in MOODS:
        look.lively_giraffe(Giraffe.standard(), (0.0, 0.0, 0.0), mood=mood)
    turn = Turn(scene, at_once=True)
    for piece, easy in zip(scene.edition.pieces, (True, False, False), strict=False):
        holding = Holding(turn, easy=easy)
        holding.choose(piece)
        if holding.aim is not None:
            holding.aim.catch_up()
            if holding.aim.release is not None:
                holding.let_go()
    turn.close()
    gc.collect()
    gc.freeze()  # or else a full collection walks through all that the libraries hold, for 100 ms
