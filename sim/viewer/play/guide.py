"""The guided rounds, and where in the window the guiding hand points for the room's lesson."""

from collections import deque
from collections.abc import Callable, Mapping

from sim.game.decks import deck
from sim.game.kinds import new_game
from sim.game.rules import Game
from sim.game.setup import Seat, Setup
from sim.match import aiming
from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.rotation import Point
from sim.room import words
from sim.room.view import HandView, Playing
from sim.viewer.building import hand_keys
from sim.viewer.gl.camera import Camera
from sim.viewer.play.choices import Lesson
from sim.viewer.play.flat import CardOnScreen
from sim.viewer.play.pointing import Gesture, Position

_EASY_BOARDS = {"junior": 2, "adult": 0}  # by their place in the first level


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


def _gesture(
    hand: HandView,
    own: Playing,
    on: Callable[[Placed], Position],
    turning: Callable[[Placed, Placed], str],
) -> Gesture | None:
    """`on` finds a piece in the window, and `turning` the button that brings one nearer to another."""
    lesson = words.lesson(hand, own)
    slot = None if lesson.slot is None else str(hand.tray[lesson.slot].piece.name)
    if lesson.button == "done":
        return Gesture("Done")
    if lesson.button == "turn" and hand.aim and hand.hint and hand.hint.add:
        return Gesture(turning(hand.aim.held, hand.hint.add))
    if lesson.at is not None:
        return Gesture(on(lesson.at), slot)
    return None if slot is None else Gesture(slot)


def for_a_tower(hand: HandView, own: Playing, camera: Camera, offset: Point) -> Gesture | None:
    def on(placed: Placed) -> Position:
        """The cube of a piece that is nearest to the eye, since nothing of its own hides that one."""
        return camera.project(max(placed.centres + offset, key=lambda centre: float(centre @ camera.axes[2])))

    def turning(held: Placed, goal: Placed) -> str:
        axes = hand_keys.turning_axes(camera)
        buttons = {"spin": axes["right"], "tip": axes["down"], "roll": axes["x"]}
        return _first_turn(held.levelled(), goal, buttons) or "spin"

    return _gesture(hand, own, on, turning)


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


def _can_turn_to(stance: Polycube, goal: Polycube) -> bool:
    """Whether a tile comes to lie like `goal` without being flipped."""
    for _ in range(4):
        if stance == goal:
            return True
        stance = Polycube.of((y, -x, 0) for x, y, _ in stance.cells)
    return False


def for_a_card(hand: HandView, own: Playing, card: CardOnScreen) -> Gesture | None:
    def turning(held: Placed, goal: Placed) -> str:
        return "Turn" if _can_turn_to(held.lie.stance, goal.lie.stance) else "Flip"

    return _gesture(hand, own, lambda placed: card.point(*placed.centres[0].tolist()[:2]), turning)
