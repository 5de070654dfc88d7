import numpy as np
import pytest

from sim.draw.models.backdrop import backdrop, freshly_painted
from sim.draw.models.faces import MOODS, face, face_names
from sim.draw.models.icons import FINGERTIP, LANGUAGE_ICONS, icon, icon_names, title
from sim.game.players import PLAYER_FACES
from sim.support.language import LANGUAGES


def cover(image):
    return np.asarray(image)[..., 3] / 255


def test_every_icon_is_drawn_and_differs_from_the_others():
    pictures = {name: icon(name, 32) for name in icon_names()}
    assert [name for name, image in pictures.items() if not 0.1 < cover(image).mean() < 0.9] == []
    assert len({image.tobytes() for image in pictures.values()}) == len(pictures)
    assert {LANGUAGE_ICONS[code] for code in LANGUAGES} <= pictures.keys()


@pytest.mark.parametrize("size", [(1, 1), (90, 30), (31, 77)])
def test_a_picture_has_exactly_the_size_that_was_asked_for(size):
    assert icon("gem", size).size == face("owl", size).size == title(size).size == backdrop(size).size == size


def test_a_wide_place_does_not_stretch_an_icon():
    rows, columns = np.nonzero(cover(icon("help", (200, 64))) > 0.5)
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=1)
    assert columns.mean() == pytest.approx(99.5, abs=1)


def test_the_guide_points_with_its_fingertip():
    rows, columns = np.nonzero(cover(icon("guide", 200)) > 0.5)
    assert (columns[rows == rows.min()].mean() / 200, rows.min() / 200) == pytest.approx(FINGERTIP, abs=0.03)


def test_a_misspelt_icon_is_named():
    with pytest.raises(KeyError, match="hourglass"):
        icon("hourglas", 32)


def test_every_face_shows_every_mood():
    assert set(PLAYER_FACES) < set(face_names())
    pictures = [face(name, 48, mood).tobytes() for name in face_names() for mood in MOODS]
    assert len(set(pictures)) == len(pictures)


def test_the_shipped_painting_is_that_of_the_drawing():
    size = (480, 270)
    difference = np.asarray(backdrop(size), float) - np.asarray(freshly_painted(size), float)
    patches = difference.reshape(27, 10, 48, 10, 3).mean(axis=(1, 3))
    assert np.abs(patches).max() < 10, "run python -m sim.draw.models.backdrop"
