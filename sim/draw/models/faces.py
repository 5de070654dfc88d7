"""The animals' faces: the simulated players, the giraffe, and those that people choose for themselves."""

from typing import Literal, get_args

from PIL import Image

from sim.draw.models.artwork import Size, picture_of, symbol, symbols

Mood = Literal["watch", "wince", "cheer"]
MOODS: tuple[Mood, ...] = get_args(Mood)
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


def face_names() -> tuple[str, ...]:
    return symbols("faces")
