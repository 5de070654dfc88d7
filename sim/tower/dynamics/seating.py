"""Closing the hairline gaps and overlaps that a scene may have between its level faces.

A file may have a piece up to TOUCH above or inside what it lies on, and that counts as lying on it.
In a tall stack those hairs add up, and Bullet would show them as a fall.
"""

from collections import defaultdict

from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, Contact, contacts_of

_FLUSH = 1e-6  # cubes; a piece that is off by less is left exactly as it is


def seated(scene: Scene) -> Scene:
    """Each level piece moved up or down onto the highest face that carries it."""
    under: dict[int, list[Contact]] = defaultdict(list)
    for contact in contacts_of(scene):
        under[contact.upper].append(contact)
    shifts = {TABLE: 0.0}
    for upper in sorted(under, key=lambda n: max(contact.points[0][2] for contact in under[n])):
        needed = [
            shifts[contact.lower] - _gap(scene, contact)
            for contact in under[upper]
            if contact.lower in shifts
        ]
        shifts[upper] = max(needed, default=0.0)
    if all(abs(shift) < _FLUSH for shift in shifts.values()):
        return scene
    pieces = list(scene.pieces)
    for n, shift in shifts.items():
        if abs(shift) >= _FLUSH:
            pieces[n] = pieces[n].moved(dz=shift)
    return scene.with_pieces(pieces)


def _gap(scene: Scene, contact: Contact) -> float:
    """Cubes between two level faces. All faces of a level piece are whole cubes from its bottom."""
    if not contact.level:
        return 0.0
    below = 0.0 if contact.lower == TABLE else scene.pieces[contact.lower].bottom
    apart = scene.pieces[contact.upper].bottom - below
    return apart - round(apart)
