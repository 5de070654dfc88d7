"""A scene as a picture, and its settling as an animation. Neither needs a display or OpenGL."""

from pathlib import Path

from PIL import Image

from sim.draw.still.camera import Size
from sim.draw.still.endings import require_ending
from sim.draw.still.framing import Framing
from sim.parts.files import writing
from sim.parts.giraffe import Giraffe
from sim.parts.progress import Progress
from sim.parts.scene import Scene
from sim.tower.verdict.judge import judge

ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif")
_PICTURE_PIXELS, _FILM_PIXELS = 1_200_000, 300_000
_FPS = 60.0  # frames to a simulated second for a 20 mm cube
_FRAME_MS, _FIRST_MS, _LAST_MS = 50, 900, 2500
_EVERY_FRAME, _MOST_FRAMES = 60, 80  # the fall is over early, and later frames are thinned out


def picture(
    scene: Scene, size: Size | None = None, giraffe: Giraffe | None = None, *, captions: bool = True
) -> Image.Image:
    """The scene as the judge sees it. `size` is (width, height) in pixels; by default it suits the scene."""
    stage = Framing([scene], size or _PICTURE_PIXELS, giraffe or Giraffe.standard(), captions)
    return stage.measured(scene, judge(scene, giraffe))


def render(
    scene: Scene, path: str | Path, giraffe: Giraffe | None = None, *, progress: Progress | None = None
) -> None:
    """Save a picture, or for a `.gif`, the settling in slow motion."""
    ending = require_ending(path, ENDINGS)
    with writing(path) as draft:
        if ending == ".gif":
            _save_film(scene, draft, giraffe or Giraffe.standard(), progress or (lambda done, total: None))
        else:
            picture(scene, giraffe=giraffe).save(draft, quality=92)


def _save_film(scene: Scene, path: Path, giraffe: Giraffe, progress: Progress) -> None:
    from sim.tower.dynamics.settle import film, moved_pieces

    fps = _FPS * (20 / scene.cube_mm) ** 0.5
    scenes = list(film(scene, fps))
    stood = not moved_pieces(scene, scenes[-1])
    late = range(_EVERY_FRAME, len(scenes) - 1, 1 + len(scenes) // (_MOST_FRAMES - _EVERY_FRAME))
    moments = [0] if stood else [*range(min(_EVERY_FRAME, len(scenes) - 1)), *late]
    stage = Framing(scenes, _FILM_PIXELS, giraffe)
    frames = []
    for n in moments:
        frames.append(stage.unmeasured(scenes[n], "Letting go", f"{n / fps:.2f} s, in slow motion"))
        progress(len(frames), len(moments) + 1)
    frames.append(stage.measured(scenes[-1], judge(scenes[-1], giraffe)))
    # One palette and no dither, so that what stands still does not flicker and is stored once.
    both = Image.new("RGB", (frames[0].width, 2 * frames[0].height))
    both.paste(frames[0], (0, 0))
    both.paste(frames[-1], (0, frames[0].height))
    palette = both.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_FIRST_MS, *[_FRAME_MS] * (len(frames) - 2), _LAST_MS]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
