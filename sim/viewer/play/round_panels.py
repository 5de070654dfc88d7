"""The panels of a round that only show something: which round it is, and whose turn comes next."""

from collections.abc import Callable, Sequence
from functools import partial

from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import YOU, in_sentence
from sim.room.commands import ShowRound
from sim.room.view import View
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.saved_games import round_text
from sim.viewer.ui.widgets import ACCENT, FAINT, Action, Ui, style_of

READY_HEIGHT = 224  # units
_MOST_DOTS = 8  # a longer game shows only the rounds around the present one


def _rounds_around(number: int, rounds: int) -> range:
    first = max(1, min(number - _MOST_DOTS // 2, rounds - _MOST_DOTS + 1))
    return range(first, min(first + _MOST_DOTS, rounds + 1))


def round_badge(ui: Ui, rect: Rect, view: View, skip_practice: Action | None) -> None:
    """A dot for each round, filled up to this one. A guided round has the way out of it here."""
    if skip_practice is not None:
        ui.button(rect, _("Skip practice"), skip_practice, icon="skip")
        return
    ui.panel(rect, radius=18)
    rounds = view.setup.rounds or 1
    text = round_text(view.round, rounds)
    words = Rect(rect.x + 5, rect.y + 6, rect.width - 10, 26)
    ui.label(words, text, ui.fitting(text, words.width, 16, True), align="centre", bold=True)
    under = Rect(rect.x, words.bottom, rect.width, 26)
    shown = _rounds_around(view.round, rounds)
    for cell, number in zip(under.centred(13 * len(shown), 26).columns(len(shown), 0), shown, strict=True):
        ui.disc(*cell.middle, 5.5, ACCENT if number <= view.round else "#d3c7a4")


def round_choice(ui: Ui, corner: Rect, shown: int, rounds: int, send: Callable[[ShowRound], object]) -> float:
    """In a replay, a button for each round, from `corner` to the right. Returns where they end."""
    rect = corner._replace(width=corner.height)
    ui.icon(rect, "eye")
    for number in _rounds_around(shown, rounds):
        rect = rect._replace(x=rect.right + 3, width=44)
        style = style_of(number == shown)
        ui.button(rect, str(number), partial(send, ShowRound(number)), style, size=19, name=f"Round {number}")
    return rect.right


def ready_card(ui: Ui, view: View, seat: int, task: Sequence[tuple[str, str]], start: Action) -> None:
    """Whose turn it is, what they are to do in pictures, and the button that starts the clock."""
    card = Rect(ui.rect.width / 2 - 450, hud.floor_of(ui) - READY_HEIGHT, 900, READY_HEIGHT)
    ui.panel(card, radius=24)
    ui.face(Rect(card.x + 14, card.y + 36, 152, 152), view.seats[seat].face)
    title = Rect(card.x + 176, card.y + 12, card.width - 196, 42)
    if view.setup.seats[seat].name == YOU:
        words = _("Your turn")
    else:
        words = _("Your turn, {name}").format(name=in_sentence(view.seats[seat].name))
    ui.label(title, words, ui.fitting(words, title.width, 28, True), SEAT_COLOURS[seat], bold=True)
    steps = Rect(title.x, title.bottom + 4, title.width - 190, card.bottom - title.bottom - 20)
    for cell, (icon, text) in zip(steps.columns(len(task)), task, strict=True):
        ui.box(cell, FAINT, 14)
        ui.icon(Rect(cell.x, cell.y + 6, cell.width, 74), icon)
        ui.paragraph(cell.inset(6, 0).moved(0, 82), text, 15, align="centre")
    button = Rect(steps.right + 14, steps.y, 176, steps.height)
    ui.button(button, _("Start"), start, "primary", icon="play", size=26, name="Start")
