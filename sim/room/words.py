"""What a view means in a child's words, in the current language. Every screen says the same."""

from typing import Literal, NamedTuple

from sim.game.stars import MOST_STARS
from sim.parts.placed import Placed
from sim.room.awards import Award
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
        if hand.guided:
            return Saying("guide", lesson(hand, own).text, "hint")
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
    judged, goal = own.board.judgement, next_gem(view)
    if judged.outside:
        return Saying("warning", _("A piece sticks out over the green. Take it off."), "bad")
    if hand.covered:
        return Saying(
            "inside", _("There is a hole under a piece. Slide one in, or take that piece off."), "hint"
        )
    if judged.empty:
        if own.board.scene.edition.for_adults:
            text = _("Fill the white squares, two storeys high: {n} to go")
        else:
            text = _("Fill the white squares: {n} to go")
        return Saying("card" if view.setup.flat else "board", text.format(n=len(judged.empty)))
    if not (hand.aim or any(slot.spare or slot.fallen for slot in hand.tray)):
        advice = _("All pieces are used. Done?")
    elif view.solo and not view.solo.stars:
        advice = _("Build on your base to win a star.")
    elif goal is None:
        advice = _("That is the most!")
    elif view.solo:
        advice = _("Build {height} high for the next star!").format(height=decimal(goal[0], 1))
    else:
        advice = _("Build {height} high to win {gems}!").format(height=decimal(goal[0], 1), gems=goal[1])
    if view.solo:
        return Saying("ruler", f"{height_text(judged.height)}. {advice}", "good")
    return Saying(
        "ruler", f"{height_text(judged.height)}: {prizes_text(judged.gems, 'gem')}. {advice}", "good"
    )


def next_gem(view: View) -> tuple[float, int] | None:
    """On a correct base: the height in cubes to reach next, and the gems or stars that it gives."""
    own = view.own
    if own is None or not own.filled or view.setup.flat:
        return None
    judged = own.board.judgement
    if view.solo is None:
        lines = view.setup.scale.lines
        return (lines[judged.gems], judged.gems + 1) if judged.gems < len(lines) else None
    stars = max(view.solo.stars, 1)
    if stars == MOST_STARS or view.solo.shown or own.puzzle.best_height is None:
        return None
    return view.solo.lines[stars - 1], stars + 1


class Lesson(NamedTuple):
    """What the guiding hand points at: a `slot` of the tray, a piece or place `at`, or a `button`.

    With both a slot and a place, it goes from the one to the other.
    """

    text: str
    slot: int | None = None
    at: Placed | None = None
    button: Literal["done", "turn"] | None = None


def lesson(hand: HandView, own: Playing) -> Lesson:
    """It follows from what is on the table, so it cannot be got wrong."""
    hint, aim, edition = hand.hint, hand.aim, own.board.scene.edition
    if hint is None or (edition.flat and not (hint.add or hint.remove)):
        return Lesson(_("Thinking of a hint…"))
    if hint.remove:
        if aim is not None:
            return Lesson(_("Put this piece back."), hand.chosen)
        return Lesson(_("This piece is in the way. Take it off."), at=own.board.scene.pieces[hint.remove[0]])
    if hint.add is None and not any(slot.spare for slot in hand.tray):
        return Lesson(_("All pieces are used. Done?"), button="done")
    if hint.add is None:
        return Lesson(_("Higher towers win more. Press Done when you dare no more."), button="done")
    slot = [slot.piece for slot in hand.tray].index(hint.add.piece)
    if aim is None or hand.chosen != slot:
        return Lesson(_("Take this piece."), slot)
    if not hand.easy and aim.held.lie.stance != hint.add.lie.stance:
        return Lesson(_("Turn it until it looks like the blinking one."), button="turn")
    if own.filled:
        return Lesson(_("Now build high. Up here pieces may stick out."), slot, hint.add)
    if edition.for_adults:
        return Lesson(
            _("Fill the white squares two storeys high. The small plans show the holes."), slot, hint.add
        )
    return Lesson(_("Lay it here. Cover every white square."), slot, hint.add)


def before_done(view: View) -> tuple[str, str] | None:
    """The title and the text of what to ask before a turn is ended, if that could be a mistake."""
    own = view.own
    if view.setup.flat:
        return _("Give up this card?"), "" if view.solo else _("Whoever finishes first gets it.")
    if own is not None and not own.board.steady:
        return _("Your tower is still falling"), _("Only what stands at the end is measured.")
    if own is not None and not own.filled:
        return _("The base is not right yet"), _("A wrong base wins nothing.")
    hand = view.hand
    if hand and not hand.guided and next_gem(view) and (hand.aim or any(slot.spare for slot in hand.tray)):
        return _("Is your tower finished?"), _("A higher one would win more.")
    return None


def call(view: View) -> Saying | None:
    """What is shouted when this screen's own turn has just ended. The icon "title" is "Ubongo!" itself."""
    own = view.own
    if own is None or not own.calling:
        return None
    if not view.setup.flat and own.sand_left <= 0:
        return Saying("stop", _("Stop!"), "bad")
    if own.filled and not view.setup.flat:
        return Saying("done", _("Done!"), "good")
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
    if seat.away and view.mode == "hosted":
        return Saying("no-wifi", _("Away"))
    if seat.ready:
        return Saying("done", _("Ready"), "good")
    return result(view, number)


def result(view: View, number: int) -> Saying:
    """How a seat's tower or card is, wherever its player may be."""
    playing = view.seats[number].playing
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


def remark(view: View) -> str:
    """After one board alone: what would give more stars."""
    solo, playing = view.solo, view.playing[0]
    assert solo is not None
    if not playing.filled:
        return fault_of(playing.board.judgement)
    if solo.shown:
        return _("Now try it by yourself!")
    if not solo.stars:
        return _("Build on your base to win a star.")
    if solo.stars == MOST_STARS or not (line := solo.lines[solo.stars - 1]):
        return ""
    if view.setup.flat:
        return _("Within {n} s and without hints, you win more stars.").format(n=round(line))
    return _("Build {height} high for the next star!").format(height=decimal(line, 1))


def award(given: Award) -> Saying:
    count = round(given.figure)
    height, seconds = height_text(given.figure), _("{n} s").format(n=max(count, 1))
    icon, text, figure = {
        "tallest": ("ruler", _("The tallest tower"), height),
        "quickest base": ("short", _("The quickest base"), seconds),
        "crash": ("fallen", _("The best crash"), height),
        "pieces": ("piece", _("The most pieces in a tower"), str(count)),
        "quickest card": ("short", _("The quickest card"), seconds),
        "no hints": ("card", _("The most cards without a hint"), str(count)),
        "filled": ("card", _("Cards filled"), str(count)),
        "own best": ("junior", _("Best tower"), height),
        "played": ("hourglass", _("Rounds played"), str(count)),
    }[given.kind]
    return Saying(icon, f"{text}: {figure}", "good")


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
