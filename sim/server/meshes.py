"""The meshes that pages fetch. A name is random, so only a page that was told of a mesh can ask for it."""

import gzip
import secrets
from collections import OrderedDict
from functools import lru_cache

import numpy as np

from sim.draw.models import emblems
from sim.draw.models.model import Model

_MOST_MODELS = 1000  # far more than a round shows
_NAME_BYTES = 9
_CORNER = np.dtype([("place", "<f4", 3), ("normal", "i1", 4), ("colour", "u1", 4), ("emblem", "<u2", 2)])


class Meshes:
    def __init__(self) -> None:
        self._names: OrderedDict[Model, str] = OrderedDict()
        self._models: dict[str, Model] = {}

    def name_of(self, model: Model) -> str:
        name = self._names.get(model)
        if name is None:
            name = self._names[model] = secrets.token_urlsafe(_NAME_BYTES)
            self._models[name] = model
            if len(self._names) > _MOST_MODELS:
                del self._models[self._names.popitem(last=False)[1]]
        return name

    def called(self, name: str) -> Model | None:
        return self._models.get(name)


@lru_cache(maxsize=128)
def packed(model: Model) -> bytes:
    """Three corners for each triangle, in 24 bytes each, and gzipped."""
    surface = model.surface
    corners = np.zeros(surface.corners.shape[:2], _CORNER)
    corners["place"] = surface.corners
    corners["normal"][..., :3] = np.round(surface.normals * 127)
    corners["colour"][..., :3] = np.round(surface.colours[:, None] * 255)
    corners["emblem"] = np.round(emblems.places_on(model) * 65535)
    return gzip.compress(corners.tobytes(), compresslevel=4)
