"""The sandbox's layout: the toolbar, the tower's card, the experiments, and the help."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sim.draw.models.giraffe import SCARF_WIDTH
from sim.draw.models.look import INK
from sim.draw.still.captions import counted
from sim.viewer.building import scenery, tray
from sim.viewer.building.controls import GESTURES
from sim.viewer.gl.camera import HOME, SIDE, TOP
from sim.viewer.gl.events import Rect
from sim.viewer.sandbox.overlay import draw_legend, verdict_of
from sim.viewer.ui.dialog import Dialog
from sim.viewer.ui.widgets import BAD, FAINT, GOOD, HELP_HEIGHT, MUTED, WARN, Style, Ui
from sim.viewer.ui.window import Window

if TYPE_CHECKING:
    from sim.viewer.sandbox.screen import Sandbox

MOST_TILT = 45.0  # degrees
_GAP, _BAR, _CARD, _SIDE = 10, 48, 218, 236

_KEYS = (
    ("E", "easy mode"),
    ("G", "snap to the grid above the base"),
    ("C", "extra copies of the pieces"),
    ("O", "stability overlay"),
    ("J L", "tilt less or more, by 0.1°"),
    ("K", "shake"),
    ("P N M", "pause, next step, slow motion"),
    ("B", "choose a board"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("Ctrl+S", "save (Shift: save as)"),
    ("Ctrl+O", "open; or drop a file here"),
    ("Ctrl+P", "save a picture"),
    ("Ctrl+Q", "close"),
)


def free_part(ui: Ui) -> Rect:
    """Where no panel hides the table."""
    left, top = _CARD + 2 * _GAP, _BAR + 2 * _GAP
    return Rect(left, top, ui.rect.width - left - _SIDE - 2 * _GAP, tray.strip_of(ui).y - top)


def draw(ui: Ui, sandbox: "Sandbox") -> None:
    free = free_part(ui)
    _draw_tags(ui, sandbox, free)
    sandbox.controls.draw(ui, tray.strip_of(ui)._replace(width=free.right))
    _draw_toolbar(ui, sandbox, Rect(_GAP, _GAP, ui.rect.width - 2 * _GAP, _BAR))
    _draw_card(ui, sandbox, card := Rect(_GAP, free.y, _CARD, 180))
    below = Rect(_GAP, card.bottom + _GAP, _CARD, 136)
    if sandbox.show_stability:
        draw_legend(ui, below)
        below = below.moved(0, below.height + _GAP)
    if (note := sandbox.place.scene.note) and sandbox.place.scene == sandbox.files.saved:
        lines = ui.lines_of(note[:600], _CARD - 28, 13)[: int((free.bottom - below.y - 30) / 18.2)]
        ui.panel(below := below._replace(height=18.2 * len(lines) + 20))
        ui.paragraph(below.inset(14, 10), "\n".join(lines), 13, MUTED)
    side = Rect(free.right + _GAP, free.y, _SIDE, min(608, ui.rect.height - HELP_HEIGHT - _GAP - free.y))
    _draw_experiments(ui, sandbox, side)
    ui.help_bar([("F1", "all keys"), *sandbox.controls.hints()])


def _draw_toolbar(ui: Ui, sandbox: "Sandbox", bar: Rect) -> None:
    ui.panel(bar)
    files, scene = sandbox.files, sandbox.place.scene
    groups = (
        (
            ("Board…", sandbox.choose_board, True, "Another board or edition (B)"),
            ("Pieces…", files.ask_for_pieces, True, "Your own piece set"),
            ("Open…", files.ask_to_open, True, "A saved scene or an example (Ctrl+O)"),
        ),
        (
            ("Save", files.save, True, "Ctrl+S"),
            ("Save as…", files.ask_to_save, True, "Ctrl+Shift+S"),
            ("Picture", files.save_picture, True, "Save a picture of the table (Ctrl+P)"),
        ),
        (
            ("Undo", sandbox.undo, sandbox.history.can_undo(scene), "Ctrl+Z"),
            ("Redo", sandbox.redo, bool(sandbox.history.future), "Ctrl+Y"),
            ("Clear", sandbox.clear, bool(scene.pieces), "Put every piece back"),
        ),
    )
    button = Rect(bar.x + 7, bar.y + 7, 88, bar.height - 14)
    for group in groups:
        for text, action, enabled, tip in group:
            style: Style = "primary" if text == "Save" and sandbox.unsaved else "plain"
            ui.button(button, text, action, style, enabled=enabled, size=14, tip=tip)
            button = button.moved(92, 0)
        button = button.moved(16, 0)
    views = {HOME: "3-D", TOP: "Top", SIDE: "Side"}
    ui.choice(
        button._replace(x=bar.right - 316, width=204),
        views,
        sandbox.camera.angles,
        sandbox.camera.look,
        size=14,
    )
    ui.button(
        button._replace(x=bar.right - 95), "Help", partial(show_help, sandbox.window), size=14, tip="F1"
    )


def _draw_card(ui: Ui, sandbox: "Sandbox", card: Rect) -> None:
    ui.panel(card)
    place, row = sandbox.place, Rect(card.x + 14, card.y + 12, card.width - 28, 34)
    scene, judged = place.scene, place.judgement
    ui.label(row, counted(judged.height, "cube") if place.steady else "Moving…", 26, bold=True)
    size = f"{scene.centimetres(judged.height):.4g} cm high · " * place.steady
    ui.label(row := row.moved(0, 28), f"{size}{scene.edition.name.title()}", 14, MUTED)
    if scene.edition.open_top:
        fields = len(sandbox.giraffe.lines)
        ui.gems(row.x, row.y + 36, judged.gems * place.steady, min(30, row.width / fields / 1.1), fields)
    if judged.base_ok is None:
        base, colour = "No board", MUTED
    elif judged.base_ok:
        base, colour = "✓ Base correct", GOOD
    elif judged.outside:
        base, colour = f"✗ {counted(len(judged.outside), 'cube')} outside", BAD
    else:
        base, colour = f"{counted(len(judged.empty), 'square')} to fill", INK
    ui.label(row := row.moved(0, 70), base, 16, colour, bold=True)
    if sandbox.subject.pieces and place.steady:
        words, colour = verdict_of(sandbox.survey)
        ui.label(row.moved(0, 28), words, 16, colour, bold=True)


def _draw_tags(ui: Ui, sandbox: "Sandbox", free: Rect) -> None:
    """Words that stick to things on the table."""
    place, camera, judged = sandbox.place, sandbox.camera, sandbox.place.judgement
    if judged.height and place.steady and place.scene.edition.open_top:
        x, y = camera.project(np.add(scenery.foot_at(place), (SCARF_WIDTH, 0, judged.height)))
        words = f"{round(judged.height, 2):g}" + f" · {counted(judged.gems, 'gem')}" * bool(judged.gems)
        # Beyond the scarf, where it hides neither the tower nor the piece in the hand.
        ui.pill(x + 16 + ui.width_of(words, 13, True) / 2, y, words, size=13)
    if sandbox.overlay and place.hand and place.hand.ghost:
        x, y = min(camera.project(centre - camera.axes[0]) for centre in place.hand.shown.centres)
        words, colour = verdict_of(sandbox.overlay.found)
        ui.pill(x - 95, max(y, free.y + 20), f"Here: {words.lower()}", colour, 14)
    if sandbox.paused:
        falls = place.steady and (found := sandbox.survey) and found.verdict == "falls"
        waits = "it falls when you press P" if falls and not place.hand else "P goes on"
        ui.pill(free.middle[0], free.bottom - 26, f"Paused: {waits}", WARN, 14)


def _draw_experiments(ui: Ui, sandbox: "Sandbox", side: Rect) -> None:
    ui.panel(side)
    place, y = sandbox.place, side.y + 8

    def row(height: float, gap: float = 4) -> Rect:
        nonlocal y
        y += height + gap
        return Rect(side.x + 14, y - height - gap, side.width - 28, height)

    def heading(text: str, first: bool = False) -> None:
        if not first:
            ui.box(row(7, 4).inset(0, 3), FAINT)
        ui.label(row(22, 2), text, 12, MUTED, bold=True)

    heading("HAND", first=True)
    easy, snap = (lambda on: place.set_modes(easy=on)), (lambda on: place.set_modes(snap=on))
    ui.toggle(row(30), "Easy mode", place.easy, easy, tip="Only the placements that fit at the pointer (E)")
    ui.toggle(row(30), "Snap to grid", place.snap, snap, tip="Above the base too (G)")
    ui.toggle(
        row(30), "Extra copies", place.copies, partial(setattr, place, "copies"), tip="No piece runs out (C)"
    )
    heading("STABILITY")
    show = partial(setattr, sandbox, "show_stability")
    ui.toggle(row(30), "Overlay", sandbox.show_stability, show, tip="Masses, contacts and forces (O)")
    tilt, toward = place.live.tilt[0], sandbox.toward_deg
    ui.slider(row(46), "Friction", place.scene.friction, (0, 1.5, 0.05), sandbox.set_friction)
    ui.slider(row(46), "Tilt", tilt, (0, MOST_TILT, 0.25), sandbox.set_tilt, f"{tilt:g}°")
    way = f"{'weakest, ' * sandbox.follows_weakest}{toward:.0f}°"
    ui.slider(row(46), "Towards", toward, (0, 355, 5), sandbox.set_toward, way)
    strength = partial(setattr, sandbox, "shake_g")
    ui.slider(row(46, 8), "Shaking", sandbox.shake_g, (0.01, 0.6, 0.01), strength, f"{sandbox.shake_g:g} g")
    level, shake = row(36, 8).columns(2, 6)
    ui.button(level, "Level", sandbox.level, enabled=bool(tilt) or not sandbox.follows_weakest, tip="No tilt")
    ui.button(shake, "Shake", sandbox.shake, tip="For two seconds (K)")
    heading("TIME")
    pause, step = row(36, 8).columns(2, 6)
    ui.button(
        pause,
        "Go on" if sandbox.paused else "Pause",
        sandbox.pause,
        "primary" if sandbox.paused else "plain",
        tip="P",
    )
    ui.button(step, "Step", sandbox.step, enabled=not place.at_rest, tip="5 ms onward (N)")
    ui.toggle(
        row(30),
        "Slow motion",
        sandbox.slow,
        partial(setattr, sandbox, "slow"),
        tip="A tenth of true speed (M)",
    )


def show_help(window: Window) -> None:
    def body(ui: Ui, rect: Rect) -> None:
        left, right = rect._replace(width=560), Rect(rect.x + 580, rect.y, rect.width - 580, rect.height)
        for column, pairs, split in ((left, GESTURES, 200), (right, _KEYS, 140)):
            for row, (keys, meaning) in zip(column.rows(len(pairs), 0), pairs, strict=True):
                ui.label(row, keys, 15, bold=True)
                ui.label(row.moved(split, 0), meaning, 15)

    window.ask(Dialog("Keys and gestures", body=body, body_height=400, width=1060))
