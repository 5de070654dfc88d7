"""The guided rounds. Each advice follows from what is on the table, so none can be got wrong."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from sim.game.decks import deck
from sim.game.kinds import new_game
from sim.game.rules import Game
from sim.game.setup import Seat, Setup
from sim.match import aiming
from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.scene import Scene
from sim.room.view import HandView
from sim.support.language import _
from sim.viewer.building import hand_keys
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.play.choices import Lesson
from sim.viewer.play.flat import CardOnScreen
from sim.viewer.play.pointing import Gesture, Position

_EASY_BOARDS = {"junior": 2, "adult": 0}  # by their place in the first level


class Advice(NamedTuple):
    text: str
    gesture: Gesture | None = None


def lessons_of(setup: Setup, seat: Seat) -> set[Lesson]:
    """What a guided round for this seat teaches."""
    if setup.flat:
        return {"mini"}
    lessons: set[Lesson] = {"towers"}
    if not seat.easy:
        lessons.add("turning")
    if seat.adult:
        lessons.add("storeys")
    return lessons


def practice_game(real: Setup, seat: Seat) -> Game:
    """One easy round for a person of the real game."""
    pupil = Seat(seat.name, adult=seat.adult, easy=seat.easy, face=seat.face)
    if real.flat:
        setup = Setup(real.kind, (pupil, Seat("Monkey", "slow")), rounds=1)
        return new_game(setup, {"mini": deck("mini", "A")[:2]})
    setup = Setup(real.kind, (pupil,), rounds=1)
    edition = setup.edition_of(0).name
    return new_game(setup, {edition: [deck(edition, 1)[_EASY_BOARDS[edition]]]})


def for_a_tower(picture: TowerPicture, camera: Camera) -> Advice:
    assert picture.hand is not None
    judged, aim, hint = picture.judgement, picture.aim, picture.hand.hint

    def on(placed: Placed) -> Position:
        """The cube of a piece that is nearest to the eye, since nothing of its own hides that one."""
        centres = placed.centres + picture.offset
        return camera.project(max(centres, key=lambda centre: float(centre @ camera.axes[2])))

    if hint and not (hint.add or hint.remove):
        return Advice(_("Higher towers win more gems. Click Done when you dare no more."), Gesture("Done"))
    if hint is None:
        return Advice(_("There is no hurry in this round."))
    if hint.add is None:
        if aim is not None:
            return Advice(_("Put this piece back."), Gesture(str(aim.held.name)))
        return Advice(
            _("This piece is in the way. Take it off."), Gesture(on(picture.scene.pieces[hint.remove[0]]))
        )
    slot = str(hint.add.name)
    if aim is None or aim.held.piece != hint.add.piece:
        return Advice(_("Take this piece."), Gesture(slot))
    if not picture.hand.easy and aim.held.lie.stance != hint.add.lie.stance:
        button = _first_turn(aim.held.levelled(), hint.add, _turning_buttons(camera))
        return Advice(_("Turn it until it looks like the blinking one."), Gesture(button or "spin"))
    if judged.base_ok:
        text = _("Now build high. Up here pieces may stick out.")
    elif picture.scene.edition.for_adults:
        text = _("Fill the white squares two storeys high. The small plans show the holes.")
    else:
        text = _("Click here to lay it. Cover every white square.")
    return Advice(text, Gesture(on(hint.add), slot))


def _turning_buttons(camera: Camera) -> dict[str, Floats]:
    """The axis about which each of the tray's buttons turns a piece."""
    keys = {
        "spin": "right",
        "spin back": "left",
        "tip": "down",
        "tip back": "up",
        "roll": "x",
        "roll back": "z",
    }
    axes = hand_keys.turning_axes(camera)
    return {button: axes[key] for button, key in keys.items()}


def _first_turn(held: Placed, goal: Placed, buttons: Mapping[str, Floats]) -> str | None:
    """The first button on a shortest way from the one stance to the other."""
    queue: deque[tuple[Placed, str | None]] = deque([(held, None)])
    seen = {held.lie.stance}
    while queue:
        placed, first = queue.popleft()
        if placed.lie.stance == goal.lie.stance:
            return first
        for button, axis in buttons.items():
            turned = aiming.quarter_turned(placed, axis)
            if turned.lie.stance not in seen:
                seen.add(turned.lie.stance)
                queue.append((turned, first or button))
    return None


def _quarters_to(stance: Polycube, goal: Polycube) -> int | None:
    """The quarter turns after which a tile lies like `goal`, or None if it must be flipped."""
    for quarters in range(4):
        if stance == goal:
            return quarters
        stance = Polycube.of((y, -x, 0) for x, y, _ in stance.cells)
    return None


def for_a_card(hand: HandView, scene: Scene, card: CardOnScreen) -> Advice:
    hint, held = hand.hint, hand.aim and hand.aim.held

    def on(placed: Placed) -> Position:
        x, y, _z = placed.centres[0].tolist()
        return card.point(x, y)

    if hint is None or not (hint.add or hint.remove):
        return Advice(_("There is no hurry in this round."))
    if hint.add is None:
        if held is not None:
            return Advice(_("Put this piece back."), Gesture(str(held.name)))
        return Advice(_("This piece is in the way. Take it off."), Gesture(on(scene.pieces[hint.remove[0]])))
    slot = str(hint.add.name)
    if held is None or held.piece != hint.add.piece:
        return Advice(_("Take this piece."), Gesture(slot))
    turns = _quarters_to(held.lie.stance, hint.add.lie.stance)
    if not hand.easy and turns is None:
        return Advice(_("Flip it over."), Gesture("Flip"))
    if not hand.easy and turns:
        return Advice(_("Turn it until it looks like the blinking one."), Gesture("Turn"))
    return Advice(_("Click here to lay it. Cover every white square."), Gesture(on(hint.add), slot))
