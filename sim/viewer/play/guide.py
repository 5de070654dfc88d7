"""The guided practice round. Each step follows from what is on the table, so none can be got wrong."""

from typing import Literal, NamedTuple

from sim.game.decks import deck
from sim.game.kinds import new_game
from sim.game.rules import Game
from sim.game.setup import Kind, Seat, Setup
from sim.match.tiles import TileHand
from sim.viewer.building.site import Site
from sim.viewer.gl.events import Rect
from sim.viewer.ui.lettering import LINE
from sim.viewer.ui.widgets import ACCENT, MUTED, WARN, Action, Ui

_STEPS = 5


class Step(NamedTuple):
    number: int
    title: str
    text: str
    button: str = ""  # the one to draw a ring around


def lesson_of(kind: Kind) -> Literal["towers", "mini"]:
    return "mini" if kind == "mini" else "towers"


def practice_game(real: Setup) -> Game:
    """One easy round for the first person of the real game."""
    first = next((seat for seat in real.seats if seat.bot is None), Seat("You", easy=True))
    pupil = Seat(first.name, easy=first.easy)
    if real.kind == "mini":
        setup = Setup("mini", (pupil, Seat("Monkey", "slow")), rounds=1)
        return new_game(setup, {"mini": deck("mini", "A")[:2]})
    return new_game(Setup("junior", (pupil,), rounds=1), {"junior": deck("junior", 1)[2:3]})


def tower_step(place: Site) -> Step:
    pieces, judgement = place.scene.pieces, place.judgement
    if not pieces and not place.hand:
        return Step(
            1, "Take a piece", "Click one of the pieces at the bottom. There is no hurry in this round."
        )
    if not pieces:
        turn = "Space tries another way round." if place.easy else "The arrow keys, or the buttons, turn it."
        text = f"Point at the white squares. The pale copy shows where it lands. {turn} Click to let go."
        return Step(2, "Lay it on the board", text)
    if not judgement.base_ok:
        text = "Cover every white square, and none of the green. Pieces may stick up. Stuck? Click Hint."
        return Step(3, "Fill the base", text, "Hint")
    if not any(placed.bottom > 1.5 for placed in pieces):
        text = "Now stack pieces on top. Up here they may stick out. If the tower falls, just build again."
        return Step(4, "Build high", text)
    text = (
        "The higher you get on the giraffe’s scarf, the more gems you win. Click Done when you dare no more."
    )
    return Step(5, "Higher, or done?", text, "Done")


def tile_step(hand: TileHand) -> Step:
    if hand.scene.pieces:
        text = "Cover every white square. You will not need all tiles. Stuck? Click Hint."
        return Step(4, "Fill the card", text, "Hint")
    if hand.held is None:
        return Step(1, "Take a tile", "Click a tile, or drag it. There is no hurry in this round.")
    if hand.ghost is None:
        return Step(
            2, "Make it fit", "Move it over the white squares. A right click turns it; F flips it.", "Turn"
        )
    return Step(3, "Lay it", "It fits here. Click, and it snaps into place.")


UBONGO = Step(
    5,
    "Ubongo!",
    "The first to finish starts the count. Beat the count to keep your card; if not, the first gets it.",
)


def draw(ui: Ui, step: Step, rect: Rect, skip: Action) -> None:
    """A card from the top of `rect`, as high as its words need."""
    for spot in ui.spots:
        if step.button and spot.name == step.button:
            ui.box(spot.rect.inset(-4), WARN, 12, outline=3)
    words = len(ui.lines_of(step.text, rect.width - 32, 16)) * 16 * LINE
    ui.panel(card := rect._replace(height=words + 98), "#fff6d6")
    ui.label(row := Rect(card.x + 16, card.y + 12, card.width - 32, 28), step.title, 19, ACCENT, bold=True)
    ui.paragraph(row.moved(0, 32), step.text, 16)
    ui.label(row := row._replace(y=card.bottom - 42, height=32), f"{step.number} of {_STEPS}", 13, MUTED)
    ui.button(row._replace(x=row.right - 124, width=124), "Skip practice", skip, size=14)
