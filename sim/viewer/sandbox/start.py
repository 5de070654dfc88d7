"""Open the sandbox from Python."""

import sys
from contextlib import suppress
from pathlib import Path

from sim.game.box import Box
from sim.game.decks import deck
from sim.game.home import home
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.support.errors import UbongoError
from sim.support.files import free_stem
from sim.support.language import speaking, system_language


def empty_scene(box: Box, edition: str | None = None) -> Scene:
    """The box's first board, or else our first, with the box's pieces and sizes."""
    own = box.puzzles_of(edition) if edition else box.puzzles
    first = own[0] if own else deck(edition or "junior")[0]
    return Scene.on(first.board, box.edition(first.edition))


def view(
    scene: Scene | str | Path | None = None,
    giraffe: Giraffe | None = None,
    *,
    name: str = "",
    box: Box | str | Path | None = None,
) -> Scene:
    """Open a window on a scene, or on an empty board. When it closes, give back what is on the table.

    `name` is the stem of the files that Save and Picture make in the current folder. `box` gives the
    giraffe, and the boards, pieces and sizes of new scenes.
    Raises NoWindow without a display or without OpenGL 3.3.
    """
    from sim.viewer.sandbox.opening import Opening
    from sim.viewer.sandbox.screen import Sandbox
    from sim.viewer.ui.window import Window

    own = Box.of(box)
    if isinstance(scene, str | Path):
        name = name or Path(scene).stem
        scene = Scene.load(scene)
    start = scene or empty_scene(own)
    start.require_possible()
    window = Window()
    sandbox: Sandbox | None = None

    def opened() -> Sandbox:
        nonlocal sandbox
        sandbox = Sandbox(window, start, giraffe, name or "tower", box=own)
        return sandbox

    try:
        with speaking(system_language()):
            window.run(Opening(window, opened))
    except BaseException:  # Ctrl+C in the terminal, a signal, or a fault
        if sandbox is not None and sandbox.unsaved:
            _rescue(sandbox.picture.scene)
        raise
    finally:
        window.close()
    return start if sandbox is None else sandbox.picture.scene


def _rescue(scene: Scene) -> None:
    with suppress(UbongoError):
        path = free_stem(home(), "unsaved", ".toml").with_suffix(".toml")
        scene.save(path)
        print(f"ubongo: the unsaved scene is kept in {path}", file=sys.stderr)
