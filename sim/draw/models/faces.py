"""The animals' faces: the simulated players, the giraffe, and those that people choose for themselves."""

from typing import TYPE_CHECKING, Literal, get_args

from PIL import Image

from sim.draw.models.artwork import Size, picture_of, symbol, symbols

if TYPE_CHECKING:
    from sim.game.setup import Seat

Mood = Literal["watch", "wince", "cheer"]
MOODS: tuple[Mood, ...] = get_args(Mood)
PLAYER_FACES = ("lion", "elephant", "frog", "parrot", "hippo", "tiger", "panda", "crocodile")
_ANIMALS = {
    "child": "monkey",
    "slow": "monkey",
    "careful": "zebra",
    "steady": "zebra",
    "eager": "cheetah",
    "quick": "cheetah",
    "expert": "owl",
}
_GAZE = 3.0  # how far the giraffe's pupils can move, in hundredths of the face


def face(
    name: str, size: int | Size, mood: Mood = "watch", gaze: tuple[float, float] = (0, 0)
) -> Image.Image:
    """RGBA. `gaze` is where the giraffe looks: right and down, each from -1 to 1."""
    return picture_of(face_svg(name, mood, gaze), size)


def face_svg(name: str, mood: Mood = "watch", gaze: tuple[float, float] = (0, 0)) -> str:
    right, down = (_GAZE * share for share in gaze)
    svg = symbol("faces", name).replace('class="gaze"', f'transform="translate({right} {down})"')
    if mood == "watch":
        return svg
    return svg.replace("</style>", f".calm {{ display: none }} .{mood} {{ display: inline }}</style>")


def face_of(seat: "Seat", number: int) -> str:
    """The face that a seat has chosen, or else its simulated player's animal, or else one by its number."""
    if seat.face in face_names():
        return str(seat.face)
    animal = _ANIMALS.get((seat.bot or "").partition(":")[0])
    return animal or PLAYER_FACES[number % len(PLAYER_FACES)]


def face_names() -> tuple[str, ...]:
    return symbols("faces")
