import io
import wave

import numpy as np
import pytest

from sim.draw.models import sounds
from sim.draw.models.voices import RATE, UBONGO, Moment, spoken


@pytest.mark.parametrize("name", sounds.names())
def test_each_sound_is_short_audible_and_ends_without_a_click(name):
    with wave.open(io.BytesIO(sounds.wav(name))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    assert len(samples) < 3 * RATE
    assert 0.1 < np.abs(samples).max() < 0.5
    assert abs(samples[-1]) < 0.01


def test_a_voice_is_loudest_at_the_harmonic_in_its_first_formant():
    mouth = (900.0, 2000.0, 3000.0)
    spectrum = np.abs(np.fft.rfft(spoken([Moment(0, 1, 300, mouth), Moment(1, 1, 300, mouth)])))
    assert spectrum.argmax() == pytest.approx(900, abs=15)


def test_the_call_has_three_syllables():
    samples = spoken(UBONGO)
    loudness = samples[: len(samples) // 441 * 441].reshape(-1, 441).std(axis=1)  # of each 20 ms
    voiced = loudness > 0.5 * loudness.max()
    assert np.count_nonzero(voiced[1:] & ~voiced[:-1]) == 3
