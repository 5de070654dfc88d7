"""The pictures on buttons and questions, so that a player need not read."""

from PIL import Image

from sim.draw.models.artwork import Size, drawing, picture_of, symbol, symbols

FINGERTIP = (0.367, 0.06)  # where the hand of the "guide" icon points, in shares of its width and height
LANGUAGE_ICONS = {"en": "english", "de": "german"}


def icon(name: str, size: int | Size) -> Image.Image:
    """RGBA, with an outline that stands out on light and on dark buttons."""
    return picture_of(symbol("icons", name), size)


def icon_names() -> tuple[str, ...]:
    return symbols("icons")


def title(size: Size) -> Image.Image:
    """The word "Ubongo!" among leaves, for the start screen and for the call. Its shape is about 3 : 1."""
    return picture_of(drawing("title"), size)
