"""The sandbox's layout: the toolbar, the tower's card, the experiments, and the help."""

from functools import partial

import numpy as np

from sim.draw.models.giraffe import SCARF_WIDTH
from sim.draw.models.look import INK
from sim.support.language import _, current_language, decimal, ngettext
from sim.tower.verdict.judge import Judgement
from sim.viewer.building import scenery, tray
from sim.viewer.building.gestures import gestures, hints_for
from sim.viewer.gl.camera import SIDE, TOP
from sim.viewer.gl.events import Rect
from sim.viewer.sandbox.boards import edition_names
from sim.viewer.sandbox.files import Files
from sim.viewer.sandbox.overlay import draw_legend, verdict_of
from sim.viewer.sandbox.workbench import MOST_TILT, TILT_STEP, Workbench
from sim.viewer.ui.dialog import Dialog
from sim.viewer.ui.widgets import BAD, GOOD, MUTED, WARN, Action, Ui, style_of
from sim.viewer.ui.window import Window

_GAP, _BAR, _CARD, _SIDE = 8, 76, 218, 240
_TOOL = 84  # units across a button of the toolbar
_NOTE_LINE = 18.2


def free_part(ui: Ui) -> Rect:
    """Where no panel hides the table."""
    left, top = _CARD + 2 * _GAP, _BAR + 2 * _GAP
    return Rect(left, top, ui.rect.width - left - _SIDE - 2 * _GAP, tray.strip_of(ui).y - top)


def draw(ui: Ui, bench: Workbench, files: Files, go_back: Action | None) -> None:
    free = free_part(ui)
    draw_tags(ui, bench, free)
    bench.controls.plans_at = free.x, free.y
    bench.controls.draw(ui)
    _draw_toolbar(ui, bench, files, go_back, Rect(_GAP, _GAP, ui.rect.width - 2 * _GAP, _BAR))
    card = Rect(_GAP, free.y, _CARD, 180)
    _draw_card(ui, bench, card)
    below = Rect(_GAP, card.bottom + _GAP, _CARD, 136)
    if bench.show_stability:
        legend = draw_legend(ui, below, bench.all_marks, partial(setattr, bench, "all_marks"))
        below = below._replace(y=legend.bottom + _GAP)
    scene = bench.picture.scene
    if scene.note and scene == files.saved:
        _draw_note(ui, scene.note, below._replace(height=free.bottom - below.y - _GAP))
    _draw_experiments(ui, bench, Rect(free.right + _GAP, free.y, _SIDE, 456))
    ui.help_bar([("F1", _("all keys")), ("F11", _("full screen")), *hints_for(bench.picture)])


def _draw_note(ui: Ui, note: str, room: Rect) -> None:
    lines = ui.lines_of(note[:600], room.width - 28, 13)[: int((room.height - 20) / _NOTE_LINE)]
    card = room._replace(height=_NOTE_LINE * len(lines) + 20)
    ui.panel(card)
    ui.paragraph(card.inset(14, 10), "\n".join(lines), 13, MUTED)


def _switch(ui: Ui, rect: Rect, text: str, icon: str, on: bool, action: Action, tip: str = "") -> None:
    """A button that stays lit while it is on."""
    ui.button(rect, text, action, style_of(on), icon=icon, size=13, tip=tip)


def _draw_toolbar(ui: Ui, bench: Workbench, files: Files, go_back: Action | None, bar: Rect) -> None:
    ui.panel(bar)
    camera, history, scene = bench.camera, bench.history, bench.picture.scene
    enabled = files.unsaved, history.can_undo(scene), bool(history.future), bool(scene.pieces)
    view = camera.angles if camera.angles in (camera.home, TOP, SIDE) else None
    state = bench, bar, enabled, view, current_language()
    ui.reuse("toolbar", state, partial(_fill_toolbar, ui, bench, files, go_back, bar))


def _fill_toolbar(ui: Ui, bench: Workbench, files: Files, go_back: Action | None, bar: Rect) -> None:
    camera, history, scene = bench.camera, bench.history, bench.picture.scene
    can_undo, can_redo, can_clear = history.can_undo(scene), bool(history.future), bool(scene.pieces)
    groups: list[list[tuple[str, str, Action, bool, str]]] = [
        [(_("Back"), "back", go_back, True, "")] if go_back else [],
        [
            (_("Board"), "board", partial(bench.key, "b"), True, _("Another board or edition (B)")),
            (_("Pieces"), "piece", files.ask_for_pieces, True, _("Your own piece set")),
            (_("Open"), "saved", files.ask_to_open, True, _("A saved scene or an example (Ctrl+O)")),
        ],
        [
            (_("Save"), "save", files.save, True, _("Ctrl+S")),
            (_("Save as"), "new", files.ask_to_save, True, _("Ctrl+Shift+S")),
            (_("Picture"), "camera", files.save_picture, True, _("Save a picture of the table (Ctrl+P)")),
        ],
        [
            (_("Undo"), "undo", bench.undo, can_undo, _("Ctrl+Z")),
            (_("Redo"), "redo", bench.redo, can_redo, _("Ctrl+Y")),
            (_("Clear"), "trash", bench.clear, can_clear, _("Put every piece back")),
        ],
    ]
    button = Rect(bar.x + 6, bar.y + 6, _TOOL, bar.height - 12)
    for group in filter(None, groups):
        for text, icon, action, enabled, tip in group:
            style = style_of(icon == "save" and files.unsaved)
            ui.button(button, text, action, style, icon=icon, enabled=enabled, size=13, tip=tip)
            button = button.moved(_TOOL + 3, 0)
        button = button.moved(10, 0)
    right = Rect(bar.right - 6 - 4 * 76, button.y, 4 * 76, button.height).columns(4, 3)
    views = (("3-D", "look-around", camera.home), (_("Top"), "top-view", TOP), (_("Side"), "side-view", SIDE))
    for rect, (text, icon, angles) in zip(right, views, strict=False):
        _switch(ui, rect, text, icon, camera.angles == angles, partial(camera.look, angles))
    ui.button(right[-1], _("Help"), partial(show_help, bench.window), icon="help", size=13, tip="F1")


def _cubes(height: float) -> str:
    return ngettext("{number} cube", "{number} cubes", round(height, 2)).format(number=decimal(height))


def _base_words(judged: Judgement) -> tuple[str, str]:
    outside, empty = len(judged.outside), len(judged.empty)
    if judged.base_ok is None:
        return _("No board"), MUTED
    if judged.base_ok:
        return "✓ " + _("Base correct"), GOOD
    if outside:
        words = ngettext("{number} cube outside", "{number} cubes outside", outside)
        return "✗ " + words.format(number=outside), BAD
    return ngettext("{number} square to fill", "{number} squares to fill", empty).format(number=empty), INK


def _draw_card(ui: Ui, bench: Workbench, card: Rect) -> None:
    ui.panel(card)
    picture, row = bench.picture, Rect(card.x + 14, card.y + 12, card.width - 28, 34)
    scene, judged, steady = picture.scene, picture.judgement, picture.board.steady
    ui.label(row, _cubes(judged.height) if steady else _("Moving…"), 26, bold=True)
    details = [edition_names().get(scene.edition.name, scene.edition.name)]
    if steady:
        details.insert(0, _("{number} cm high").format(number=decimal(scene.centimetres(judged.height))))
    ui.label(row.moved(0, 28), " · ".join(details), 14, MUTED)
    if scene.edition.open_top:
        fields = len(bench.giraffe.lines)
        ui.gems(row.x, row.y + 64, judged.gems if steady else 0, min(30, row.width / fields / 1.1), fields)
    lines = [_base_words(judged)]
    if bench.subject.pieces and steady:
        lines.append(verdict_of(bench.survey))
    for n, (words, colour) in enumerate(lines):
        ui.label(row.moved(0, 98 + 28 * n), words, 16, colour, bold=True)


def draw_tags(ui: Ui, bench: Workbench, free: Rect) -> None:
    """Words that stick to things on the table."""
    picture, camera, judged = bench.picture, bench.camera, bench.picture.judgement
    if judged.height and picture.board.steady and picture.scene.edition.open_top:
        x, y = camera.project(np.add(scenery.foot_at(picture), (SCARF_WIDTH, 0, judged.height)))
        words = decimal(judged.height)
        if judged.gems:
            words += " · " + ngettext("{number} gem", "{number} gems", judged.gems).format(number=judged.gems)
        # Beyond the scarf, where it hides neither the tower nor the piece in the hand.
        ui.pill(x + 16 + ui.width_of(words, 13, True) / 2, y, words, size=13)
    if bench.overlay and picture.aim and picture.aim.ghost and picture.held_shown:
        x, y = min(camera.project(centre - camera.axes[0]) for centre in picture.held_shown.centres)
        words, colour = verdict_of(bench.overlay.found)
        ui.pill(x - 95, max(y, free.y + 20), _("Here: {verdict}").format(verdict=words), colour, 14)
    if bench.paused:
        falls = picture.board.steady and bench.survey and bench.survey.verdict == "falls" and not picture.aim
        words = _("Paused: it falls when you press P") if falls else _("Paused: P goes on")
        ui.pill(free.middle[0], free.bottom - 26, words, WARN, 14, icon="pause")


def _draw_experiments(ui: Ui, bench: Workbench, side: Rect) -> None:
    ui.panel(side)
    picture, turn = bench.picture, bench.turn
    modes = bench.hand.holding.easy, bench.hand.holding.snap, turn.copies, bench.show_stability
    table = picture.scene.friction, turn.tilted, bench.toward_deg, bench.follows_weakest, bench.shake_g
    state = bench, side, modes, table, bench.paused, bench.slow, picture.board.at_rest, current_language()
    ui.reuse("experiments", state, partial(_fill_experiments, ui, bench, side.inset(10, 8)))


def _fill_experiments(ui: Ui, bench: Workbench, inner: Rect) -> None:
    picture, turn, y = bench.picture, bench.turn, inner.y

    def row(height: float) -> Rect:
        nonlocal y
        y += height + 4
        return Rect(inner.x, y - height - 4, inner.width, height)

    def key(name: str) -> Action:
        return partial(bench.key, name)

    easy, snap = row(64).columns(2, 4)
    tip = _("Only the placements that fit at the pointer (E)")
    _switch(ui, easy, _("Easy mode"), "easy", bench.hand.holding.easy, key("e"), tip)
    _switch(
        ui, snap, _("Snap to grid"), "snap", bench.hand.holding.snap, key("g"), _("Above the base too (G)")
    )
    copies, overlay = row(64).columns(2, 4)
    _switch(ui, copies, _("Extra copies"), "copy", turn.copies, key("c"), _("No piece runs out (C)"))
    tip = _("Masses, contacts and forces (O)")
    _switch(ui, overlay, _("Overlay"), "forces", bench.show_stability, key("o"), tip)

    tilt, toward, friction = turn.tilted[0], bench.toward_deg, picture.scene.friction
    way = (_("weakest, {degrees}°") if bench.follows_weakest else "{degrees}°").format(degrees=round(toward))
    shaking, set_shaking = bench.shake_g, partial(setattr, bench, "shake_g")
    sliders = (
        ("drag", _("Friction"), friction, (0, 1.5, 0.05), bench.set_friction, decimal(friction)),
        ("tilt-table", _("Tilt"), tilt, (0, MOST_TILT, TILT_STEP), bench.set_tilt, f"{decimal(tilt)}°"),
        ("look-around", _("Towards"), toward, (0, 355, 5), bench.set_toward, way),
        ("shake", _("Shaking"), shaking, (0.01, 0.6, 0.01), set_shaking, f"{decimal(shaking)} g"),
    )
    for icon, text, value, span, change, shown in sliders:
        rect = row(42)
        ui.icon(Rect(rect.x, rect.y + 4, 34, 34), icon)
        rect = Rect(rect.x + 38, rect.y, rect.width - 38, rect.height)
        ui.slider(rect, text, value, span, change, shown, fine_at_first=change == bench.set_tilt)

    level, shake = row(52).columns(2, 4)
    tilted = bool(tilt) or not bench.follows_weakest
    ui.button(level, _("No tilt"), bench.level, icon="junior", enabled=tilted, size=13)
    ui.button(shake, _("Shake"), bench.shake, icon="shake", size=13, tip=_("For two seconds (K)"))
    pause, step, slow = row(64).columns(3, 4)
    text, icon = (_("Go on"), "play") if bench.paused else (_("Pause"), "pause")
    _switch(ui, pause, text, icon, bench.paused, bench.pause, "P")
    tip = _("5 ms onward (N)")
    ui.button(step, _("Step"), bench.step, icon="step", enabled=not picture.board.at_rest, size=13, tip=tip)
    _switch(ui, slow, _("Slowly"), "slow", bench.slow, key("m"), _("A tenth of true speed (M)"))


def _keys() -> list[tuple[str, str]]:
    return [
        ("E", _("easy mode")),
        ("G", _("snap to the grid above the base")),
        ("C", _("extra copies of the pieces")),
        ("O", _("stability overlay")),
        ("J L", _("tilt the table less or more")),
        ("K", _("shake the table")),
        ("P N M", _("pause, next step, slow motion")),
        ("B", _("choose a board")),
        (_("Ctrl+Z"), _("undo")),
        (_("Ctrl+Y"), _("redo")),
        (_("Ctrl+S"), _("save (Shift: save as)")),
        (_("Ctrl+O"), _("open; or drop a file here")),
        (_("Ctrl+P"), _("save a picture")),
        ("F11", _("full screen")),
        (_("Ctrl+Q"), _("close the window")),
    ]


def show_help(window: Window, laboratory: bool = True) -> None:
    def body(ui: Ui, rect: Rect) -> None:
        left, right = rect._replace(width=700), Rect(rect.x + 720, rect.y, rect.width - 720, rect.height)
        for column, pairs, split in ((left, gestures(), 270), (right, _keys() if laboratory else [], 90)):
            for row, (keys, meaning) in zip(column.rows(len(gestures()), 0), pairs, strict=False):
                ui.label(row._replace(width=split - 8), keys, 15, bold=True)
                words = Rect(row.x + split, row.y, row.width - split, row.height)
                ui.label(words, meaning, 15)

    title, width = _("Keys and gestures"), 1180 if laboratory else 760
    window.ask(Dialog(title, body=body, body_height=440, width=width, icon="keyboard", closing_keys=("f1",)))
