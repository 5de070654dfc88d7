"""The animals' faces: the simulated players, the giraffe, and those that people choose for themselves."""

from typing import Literal, get_args

from PIL import Image

from sim.draw.models.artwork import Size, picture_of, symbol, symbols

Mood = Literal["watch", "wince", "cheer"]
MOODS: tuple[Mood, ...] = get_args(Mood)


def face(name: str, size: int | Size, mood: Mood = "watch") -> Image.Image:
    """RGBA."""
    return picture_of(face_svg(name, mood), size)


def face_svg(name: str, mood: Mood = "watch") -> str:
    svg = symbol("faces", name)
    if mood == "watch":
        return svg
    return svg.replace("</style>", f".calm {{ display: none }} .{mood} {{ display: inline }}</style>")


def face_names() -> tuple[str, ...]:
    return symbols("faces")
