"""The panels of a round: which round it is, whose turn comes next, and stars."""

from collections.abc import Callable, Sequence
from functools import partial

from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import YOU, in_sentence
from sim.room import words
from sim.room.commands import PlayBoard, ShowRound
from sim.room.view import View
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.saved_games import round_text
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import ACCENT, FAINT, MUTED, Action, Ui, style_of

READY_HEIGHT, STARS_WIDTH = 224, 420  # units
_STAR = 0.35  # seconds from one earned star to the next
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
    line = Rect(rect.x + 5, rect.y + 6, rect.width - 10, 26)
    ui.label(line, text, 16, align="centre", bold=True)
    under = Rect(rect.x, line.bottom, rect.width, 26)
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
        text = _("Your turn")
    else:
        text = _("Your turn, {name}").format(name=in_sentence(view.seats[seat].name))
    ui.label(title, text, 28, SEAT_COLOURS[seat], bold=True)
    steps = Rect(title.x, title.bottom + 4, title.width - 190, card.bottom - title.bottom - 20)
    for cell, (icon, step) in zip(steps.columns(len(task)), task, strict=True):
        ui.box(cell, FAINT, 14)
        ui.icon(Rect(cell.x, cell.y + 6, cell.width, 74), icon)
        ui.paragraph(cell.inset(6, 0).moved(0, 82), step, 15, align="centre")
    button = Rect(steps.right + 14, steps.y, 176, steps.height)
    ui.button(button, _("Start"), start, "primary", icon="play", size=26, name="Start")


def after_a_board(view: View, send: Callable[[PlayBoard], object]) -> list[Answer]:
    """The ways on from one board alone. The primary one is the next board once this one has a star."""
    assert view.solo is not None
    solved, known = view.solo.stars > 0, view.solo.can_be_shown
    return [
        Answer(_("Again"), partial(send, PlayBoard("again")), style_of(not solved), "again"),
        Answer(_("Show me"), partial(send, PlayBoard("show")) if known else None, icon="best"),
        Answer(_("Next board"), partial(send, PlayBoard("next")), style_of(solved), "next"),
    ]


def stars_card(ui: Ui, view: View, since: float, answers: Sequence[Answer]) -> None:
    """At the right edge: the stars of one board, which light up in turn, and the ways on."""
    assert view.solo is not None
    playing, height = view.playing[0], 380 if answers else 250
    card = Rect(ui.rect.right - STARS_WIDTH - 2 * hud.GAP, ui.rect.middle[1] - 190, STARS_WIDTH, height)
    ui.panel(card, radius=24)
    row = Rect(card.x + 16, card.y + 16, card.width - 32, 124)
    hud.standing(ui, row, view.solo._replace(stars=min(view.solo.stars, int(since / _STAR))))
    row = row._replace(y=row.bottom + 8, height=36)
    result = _result_of_a_board(view)
    ui.label(row, result, 26, align="centre", bold=True)
    ui.paragraph(row.moved(0, 40), words.remark(view), 16, MUTED, "centre")
    if playing.new_best:
        hud.badges(ui, card.middle[0], card.y - 4, 0, True)
    cells = Rect(row.x, card.bottom - 136, row.width, 120).columns(len(answers))
    for cell, (text, action, style, icon) in zip(cells, answers, strict=True):
        ui.button(cell, text, action, style, icon=icon, size=16)


def _result_of_a_board(view: View) -> str:
    playing = view.playing[0]
    if not playing.filled:
        return words.result(view, 0).text
    if view.setup.flat:
        return _("Solved in {n} s").format(n=max(round(playing.at), 1))
    return words.height_text(playing.board.judgement.height)
