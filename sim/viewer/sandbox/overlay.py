"""The stability overlay: centres of mass, contact patches, forces, and the weakest joint."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from sim.draw.models.look import INK
from sim.draw.models.model import Item, Model, Surface
from sim.draw.models.shapes import fan
from sim.parts.scene import Scene
from sim.support.language import _, decimal
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.gl.stage import Tinted
from sim.viewer.sandbox.survey import Survey
from sim.viewer.ui.widgets import BAD, GOOD, MUTED, WARN, WHITE, Ui

_PATCH, _FORCE, _WEAK = "#00a3b8", "#5a2ea6", "#ff6a00"
_LEAST_FORCE = 1e-3  # of the greatest; a smaller one is the solver's noise
_MOST_MARKS = 80  # of each kind; more would only be a blur
_ROW = 23  # units, of the legend


def verdict_of(found: Survey | None) -> tuple[str, str]:
    """Words and a colour."""
    if found is None or found.verdict == "unknown":
        return _("Checking…") if found is None else _("Too hard to judge"), MUTED
    if found.tilt_deg is None:
        return _("Falls"), BAD
    if found.verdict == "marginal":
        return _("Only just balances"), WARN
    words = _("{degrees}° to spare").format(degrees=decimal(found.tilt_deg, 1))
    return words, GOOD if found.tilt_deg >= 1 else WARN


class Overlay:
    """The marks for one survey of one scene. Unless it is `full`, the weakest joint and its arrow alone."""

    def __init__(self, scene: Scene, found: Survey, full: bool) -> None:
        self.scene, self.found, self.full = scene, found, full
        contacts = [contact for contact in found.contacts if full or contact == found.weakest]
        self._contacts = sorted(contacts, key=lambda contact: contact != found.weakest)[:_MOST_MARKS]
        wash = "#ffffff70"
        self.tints = dict.fromkeys(found.pieces, wash)
        self.tints |= dict.fromkeys(found.going, "#f0148c90" if found.verdict == "falls" else wash)
        patches = [
            fan(np.add(contact.points, (0, 0, 0.02))[::side], _WEAK if contact == found.weakest else _PATCH)
            for contact in self._contacts
            if len(contact.points) > 2
            for side in (1, -1)
        ]
        model = Model(object(), Surface.joined(patches)) if patches else None
        self.items: list[Item] = (
            [Tinted("mark", "contacts", model, shows_through=True, opacity=0.45)] if model else []
        )

    def draw(self, ui: Ui, camera: Camera) -> None:
        def marks() -> None:
            self._draw_contacts(ui, camera)
            if self.full:
                self._draw_forces(ui, camera)
                for n in self.found.pieces[-_MOST_MARKS:]:
                    _mass(ui, camera.project(self.scene.pieces[n].position), 12)
            self._draw_what_goes(ui, camera)
            self._name_weakest(ui, camera)

        ui.reuse("overlay", (self, camera.matrix.tobytes()), marks)

    def _draw_contacts(self, ui: Ui, camera: Camera) -> None:
        for contact in reversed(self._contacts):
            weak, corners = contact == self.found.weakest, [camera.project(point) for point in contact.points]
            for start, end in pairwise([*corners, corners[0]]):
                ui.line(start, end, _WEAK if weak else _PATCH, 4 if weak else 2)

    def _name_weakest(self, ui: Ui, camera: Camera) -> None:
        weakest = self.found.weakest
        if weakest is None:
            return
        text = _("slides here") if self.found.gives == "slide" else _("tips here")
        for contact, force in self.found.forces:
            if contact == weakest and self.full:
                text += f" · {decimal(float(f'{math.hypot(*force):.2g}'), 9)} N"
        x, y = min(camera.project(point) for point in weakest.points)
        ui.pill(x - 22 - ui.width_of(text, 12, True) / 2, y + 20, text, _WEAK, 12)

    def _draw_forces(self, ui: Ui, camera: Camera) -> None:
        forces = sorted(self.found.forces, key=lambda force: -math.hypot(*force.newtons))[:_MOST_MARKS]
        for contact, force in forces:
            newtons, most = math.hypot(*force), math.hypot(*forces[0].newtons)
            if newtons > _LEAST_FORCE * most:
                middle = np.mean(contact.points, axis=0)
                tip = camera.project(middle + np.multiply(force, (0.3 + 1.3 * newtons / most) / newtons))
                ui.arrow([camera.project(middle), tip], _FORCE, 2.5)

    def _draw_what_goes(self, ui: Ui, camera: Camera) -> None:
        going = self.found.going
        if not going:
            return
        x, y, z = self.found.centre_of(self.scene, going)
        floor = self.found.weakest.points[0][2] if self.found.weakest else None
        floor = min(self.scene.pieces[n].bottom for n in going) if floor is None else floor
        above, below = camera.project((x, y, z)), camera.project((x, y, floor))
        if self.full:
            ui.line(above, below, INK, 2)
            ui.disc(*below, 4, INK)
            _mass(ui, above, 22)
        if self.found.toward_deg is not None:
            angle = math.radians(self.found.toward_deg)
            ui.arrow(
                [below, camera.project((x + 2 * math.cos(angle), y + 2 * math.sin(angle), floor))], _WEAK
            )


def draw_legend(ui: Ui, corner: Rect, full: bool, switch: Callable[[bool], object]) -> Rect:
    """From the top left of `corner`, with the switch for all marks. Returns where it is."""

    def patch(colour: str) -> Callable[[float, float], object]:
        return lambda x, y: ui.box(Rect(x - 9, y - 6, 18, 12), colour, 2, outline=2.5)

    marks = [
        (_("Weakest joint"), patch(_WEAK)),
        (_("The way that it goes"), lambda x, y: ui.arrow([(x - 8, y), (x + 8, y)], _WEAK, 2.5)),
    ]
    if full:
        marks += [
            (_("Centre of mass"), lambda x, y: _mass(ui, (x, y), 12)),
            (_("… of what goes first"), lambda x, y: _mass(ui, (x, y), 20)),
            (_("Contact patch"), patch(_PATCH)),
            (_("Contact force"), lambda x, y: ui.arrow([(x, y + 7), (x, y - 7)], _FORCE, 2.5)),
        ]
    card = corner._replace(height=_ROW * len(marks) + 52)
    ui.panel(card)
    row = Rect(card.x + 14, card.y + 8, card.width - 28, 32)
    ui.toggle(row, _("All marks"), full, switch)
    for n, (text, mark) in enumerate(marks):
        line = Rect(row.x, row.bottom + 2 + n * _ROW, row.width, _ROW)
        ui.label(line.moved(30, 0), text, 13)
        mark(line.x + 10, line.middle[1])
    return card


def _mass(ui: Ui, at: tuple[float, float], size: float) -> None:
    ui.picture(Rect(at[0] - size / 2, at[1] - size / 2, size, size), "centre of mass", _quartered)


def _quartered(size: Size) -> Image.Image:
    image = Image.new("RGBA", (4 * size[0], 4 * size[1]))
    pen, whole = ImageDraw.Draw(image), (0, 0, image.width - 1, image.height - 1)
    pen.ellipse(whole, WHITE, INK, image.width // 10)
    for start in (0, 180):
        pen.pieslice(whole, start, start + 90, INK)
    return image.reduce(4)
