"""What a view means in a child's words, in the current language. Every screen says the same."""

from typing import Literal, NamedTuple

from sim.room.view import HandView, Playing, View
from sim.support.language import _, decimal, ngettext
from sim.tower.verdict.judge import Judgement

Tone = Literal["plain", "good", "hint", "bad"]


class Saying(NamedTuple):
    """`icon` names the picture that says the same to someone who cannot read."""

    icon: str
    text: str
    tone: Tone = "plain"


def prizes_text(number: int, prize: str) -> str:
    if prize == "gem":
        return ngettext("{n} gem", "{n} gems", number).format(n=number)
    return ngettext("{n} card", "{n} cards", number).format(n=number)


def height_text(cubes: float) -> str:
    cubes = round(cubes, 1)
    return ngettext("{n} cube high", "{n} cubes high", cubes).format(n=decimal(cubes))


def prompt(view: View) -> Saying | None:
    """What this screen's player is asked to do now."""
    own, hand = view.own, view.hand
    if own is not None and hand is not None:
        if own.board.falling:
            return Saying("fallen", _("Crash! Build it again."), "bad")
        return _about_the_hint(hand, own.filled) or _next_to_do(view, own, hand)
    if view.phase != "build" or view.mode != "hosted" or view.seat is None:
        return None
    if view.seats[view.seat].state == "bot":
        return Saying("computer", _("The computer is playing for you."))
    building = [seat for seat in view.seats if seat.playing and not seat.playing.board.ended]
    if building and all(seat.away for seat in building):
        return Saying("no-wifi", _("Waiting for {names}").format(names=", ".join(s.name for s in building)))
    return Saying("eye", _("The others are still playing."))


def _about_the_hint(hand: HandView, filled: bool) -> Saying | None:
    hint = hand.hint
    if hint is None:
        return Saying("hint", _("Thinking of a hint…"), "hint") if hand.thinking else None
    if hand.aim is not None and not (hint.add and hint.add.piece == hand.aim.held.piece):
        return None
    if hint.add:
        text = _("This one fits here. Press on it to lay it.")
    elif hint.remove:
        text = ngettext(
            "The marked one must come off. Press on it.",
            "The marked ones must come off. Press on them.",
            len(hint.remove),
        )
    else:
        text = (
            _("Stand long pieces on end, and keep the weight in the middle.")
            if filled
            else _("No hint was found.")
        )
    return Saying("hint", text, "hint")


def _next_to_do(view: View, own: Playing, hand: HandView) -> Saying:
    judged, lines = own.board.judgement, view.setup.scale.lines
    if judged.outside:
        return Saying("warning", _("A piece sticks out over the green. Take it off."), "bad")
    if judged.empty:
        if own.board.scene.edition.for_adults:
            text = _("Fill the white squares, two storeys high: {n} to go")
        else:
            text = _("Fill the white squares: {n} to go")
        return Saying("card" if view.setup.flat else "board", text.format(n=len(judged.empty)))
    if not (hand.aim or any(slot.spare or slot.fallen for slot in hand.tray)):
        advice = _("All pieces are used. Done?")
    elif judged.gems == len(lines):
        advice = _("That is the most!")
    else:
        advice = _("Build {height} high to win {gems}!")
        advice = advice.format(height=decimal(lines[judged.gems], 1), gems=judged.gems + 1)
    return Saying(
        "ruler", f"{height_text(judged.height)}: {prizes_text(judged.gems, 'gem')}. {advice}", "good"
    )


def call(view: View) -> Saying | None:
    """What is shouted when this screen's own turn has just ended. The icon "title" is "Ubongo!" itself."""
    own = view.own
    if own is None or not own.calling:
        return None
    if not view.setup.flat:
        return Saying("done", _("Done!"), "good") if own.sand_left > 0 else Saying("stop", _("Stop!"), "bad")
    if own.filled:
        return (
            Saying("title", _("Ubongo!"), "good")
            if view.seat == view.caller
            else Saying("done", _("In time!"), "good")
        )
    return (
        Saying("flag", _("Next time!"), "bad")
        if own.sand_left > 0
        else Saying("stop", _("Time is up!"), "bad")
    )


def status(view: View, number: int) -> Saying:
    """How a seat is doing in the round on show."""
    seat = view.seats[number]
    playing = seat.playing
    if seat.away and view.mode == "hosted":
        return Saying("no-wifi", _("Away"))
    if seat.ready:
        return Saying("done", _("Ready"), "good")
    if playing is None or playing.board.face_down:
        return Saying("clock", _("Waiting"))
    return _of_a_card(view, number, playing) if view.setup.flat else _of_a_tower(playing)


def _of_a_tower(playing: Playing) -> Saying:
    board = playing.board
    if board.falling:
        return Saying("fallen", _("Crash!"), "bad")
    if not playing.filled:
        return Saying("close", _("Wrong base"), "bad") if board.ended else Saying("board", _("Base"))
    text = _("{n} high").format(n=decimal(board.judgement.height, 1))
    return Saying("done" if board.ended else "ruler", text)


def _of_a_card(view: View, number: int, playing: Playing) -> Saying:
    if playing.filled:
        return Saying("done", _("Ubongo!") if number == view.caller else _("In time"), "good")
    if playing.board.ended:
        gave_up = playing.at < view.count_ends and not playing.board.judgement.base_ok
        return Saying("flag", _("Gave up"), "bad") if gave_up else Saying("slow", _("Too late"), "bad")
    laid = len(playing.board.scene.pieces)
    return Saying("mini", ngettext("{n} tile", "{n} tiles", laid).format(n=laid))


def fault_of(judged: Judgement) -> str:
    """What is wrong with a base."""
    faults = []
    empty, outside = len(judged.empty), len(judged.outside)
    if empty and all(cell[2] for cell in judged.empty):
        text = ngettext(
            "{n} square of the second storey is empty.", "{n} squares of the second storey are empty.", empty
        )
        faults.append(text.format(n=empty))
    elif empty:
        faults.append(ngettext("{n} square is empty.", "{n} squares are empty.", empty).format(n=empty))
    if outside:
        faults.append(ngettext("{n} cube sticks out.", "{n} cubes stick out.", outside).format(n=outside))
    return " ".join(faults)
