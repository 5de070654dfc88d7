"""A scene as a picture, and its settling as an animation. Neither needs a display or OpenGL."""

import io
import os
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from sim.draw.still.camera import Angles, Size, angles_from, size_from
from sim.draw.still.endings import require_ending
from sim.draw.still.framing import Framing
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.files import writing
from sim.support.progress import Progress
from sim.tower.verdict.judge import judge

_FORMATS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp", ".gif": "gif"}
ENDINGS = tuple(_FORMATS)
_PICTURE_PIXELS, _FILM_PIXELS = 1_200_000, 300_000
_FPS = 60.0  # frames to a simulated second for a 20 mm cube
_FRAME_MS, _FIRST_MS, _LAST_MS = 50, 900, 2500
_EVERY_FRAME, _MOST_FRAMES = 60, 80  # the fall is over early, and later frames are thinned out


def picture(
    scene: Scene,
    size: Size | None = None,
    giraffe: Giraffe | None = None,
    *,
    camera: Angles | None = None,
    show_giraffe: bool = True,
    captions: bool = True,
    jungle: bool = False,
) -> Image.Image:
    """The scene as the judge sees it. `size` is (width, height) in pixels; by default it suits the scene."""
    figure = (giraffe or Giraffe.standard()) if show_giraffe else None
    framing = Framing([scene], size or _PICTURE_PIXELS, figure, captions, angles=camera, jungle=jungle)
    return framing.measured(scene, judge(scene, giraffe))


def render(
    scene: Scene,
    path: str | Path | BinaryIO,
    giraffe: Giraffe | None = None,
    *,
    size: int | Size | str | None = None,
    camera: Angles | str | None = None,
    show_giraffe: bool = True,
    captions: bool = True,
    jungle: bool = True,
    format: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Save a picture, or for a `.gif`, the settling in slow motion. `snapshot` gives arrays instead.

    `path` may be a file that is open for bytes. It gets the `format` that is given, or else that of its name,
    or else PNG. `size` is the side of a square, or (width, height), in pixels. `camera` is the degrees to the
    right of the front and above the table. Both suit the scene unless they are given.

    >>> import io, sim
    >>> file = io.BytesIO()
    >>> sim.render(sim.Scene.load("overhang-holds"), file, size=128, captions=False)
    >>> file.getvalue()[1:4]
    b'PNG'
    """
    ending = _ending_of(path, format)
    pixels = None if size is None else size_from(size)
    angles = angles_from(camera)

    def save(file: Path | BinaryIO) -> None:
        if ending == ".gif":
            _save_film(scene, file, pixels, giraffe, angles, show_giraffe, captions, progress)
            return
        image = picture(
            scene, pixels, giraffe, camera=angles, show_giraffe=show_giraffe, captions=captions, jungle=jungle
        )
        image.save(file, _FORMATS[ending], quality=92)

    if isinstance(path, str | os.PathLike):
        with writing(path) as draft:
            save(draft)
    else:
        save(path)


def _ending_of(path: object, format: str | None) -> str:
    is_path = isinstance(path, str | os.PathLike)
    if not is_path and not _takes_bytes(path):
        raise InputError('a picture goes to a path or to a file that is open for bytes. Open it with "wb".')
    name = str(path if is_path else getattr(path, "name", ""))
    if format is None:
        return require_ending(name, ENDINGS) if is_path or Path(name).suffix.lower() in ENDINGS else ".png"
    ending = "." + str(format).lower().lstrip(".")
    if ending not in ENDINGS:
        raise InputError(f"a picture's format is png, jpg, webp or gif, not {str(format)[:20]!r}. Change it.")
    if is_path and _FORMATS[require_ending(name, ENDINGS)] != _FORMATS[ending]:
        raise InputError(f"{name}: the name does not end as the format {format} does. Change one of them.")
    return ending


def _takes_bytes(file: object) -> bool:
    if isinstance(file, io.IOBase):
        return not isinstance(file, io.TextIOBase) and not file.closed and file.writable()
    return hasattr(file, "write")


def _save_film(
    scene: Scene,
    file: Path | BinaryIO,
    size: Size | None,
    giraffe: Giraffe | None,
    angles: Angles | None,
    show_giraffe: bool,
    captions: bool,
    progress: Progress | None,
) -> None:
    from sim.tower.dynamics.release import moved_pieces
    from sim.tower.dynamics.settle import film

    fps = _FPS * (20 / scene.cube_mm) ** 0.5
    scenes = list(film(scene, fps))
    stood = not moved_pieces(scene, scenes[-1])
    late = range(_EVERY_FRAME, len(scenes) - 1, 1 + len(scenes) // (_MOST_FRAMES - _EVERY_FRAME))
    moments = [0] if stood else [*range(min(_EVERY_FRAME, len(scenes) - 1)), *late]
    figure = (giraffe or Giraffe.standard()) if show_giraffe else None
    framing = Framing(scenes, size or _FILM_PIXELS, figure, captions, angles=angles)
    frames = []
    for n in moments:
        frames.append(framing.unmeasured(scenes[n], "Letting go", f"{n / fps:.2f} s, in slow motion"))
        if progress is not None:
            progress(len(frames), len(moments) + 1)
    frames.append(framing.measured(scenes[-1], judge(scenes[-1], giraffe)))
    # One palette and no dither, so that what stands still does not flicker and is stored once.
    both = Image.new("RGB", (frames[0].width, 2 * frames[0].height))
    both.paste(frames[0], (0, 0))
    both.paste(frames[-1], (0, frames[0].height))
    palette = both.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_FIRST_MS, *[_FRAME_MS] * (len(frames) - 2), _LAST_MS]
    first.save(file, "gif", save_all=True, append_images=rest, duration=durations, loop=0)
