"""Open the sandbox from Python."""

import sys
from contextlib import suppress
from pathlib import Path

from sim.game.decks import deck
from sim.game.home import home
from sim.parts.errors import UbongoError
from sim.parts.files import free_stem
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene


def view(scene: Scene | str | Path | None = None, giraffe: Giraffe | None = None, *, name: str = "") -> Scene:
    """Open a window on a scene, or on an empty board. When it closes, give back what is on the table.

    `name` is the stem of the files that Save and Picture make in the current folder.
    Raises NoWindow without a display or without OpenGL 3.3.
    """
    from sim.viewer.sandbox.screen import Sandbox
    from sim.viewer.ui.window import Window

    if isinstance(scene, str | Path):
        name = name or Path(scene).stem
        scene = Scene.load(scene)
    scene = scene or Scene.on(deck("junior")[0].board)
    scene.require_possible()
    window = Window()
    try:
        sandbox = Sandbox(window, scene, giraffe, name or "tower")
        try:
            window.run(sandbox)
        except BaseException:  # Ctrl+C in the terminal, a signal, or a fault
            if sandbox.unsaved:
                _rescue(sandbox.place.scene)
            raise
    finally:
        window.close()
    return sandbox.place.scene


def _rescue(scene: Scene) -> None:
    with suppress(UbongoError):
        scene.save(path := free_stem(home(), "unsaved", ".toml").with_suffix(".toml"))
        print(f"ubongo: the unsaved scene is kept in {path}", file=sys.stderr)
