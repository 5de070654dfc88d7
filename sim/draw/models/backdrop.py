"""The painted jungle behind the table.

Drawing `jungle.svg` takes longer than a first screen may, so its picture is shipped beside it.
After a change to the drawing, `python -m sim.draw.models.backdrop` makes the picture again.
"""

from functools import cache

from PIL import Image, ImageOps

from sim.draw.models.artwork import Size, drawing, picture_of
from sim.support.files import shipped

PAINTING_FILE = shipped("assets", "art", "jungle.jpg")
_PAINTING_SIZE = (1920, 1080)


@cache
def painting() -> Image.Image:
    with Image.open(PAINTING_FILE) as image:
        image.load()
    return image


def backdrop(size: Size) -> Image.Image:
    """The middle of the painting, cut to fill a picture of this size."""
    return ImageOps.fit(painting(), size, Image.Resampling.BILINEAR)


def freshly_painted(size: Size = _PAINTING_SIZE) -> Image.Image:
    return picture_of(drawing("jungle"), size).convert("RGB")


if __name__ == "__main__":
    freshly_painted().save(PAINTING_FILE, quality=86, optimize=True)
