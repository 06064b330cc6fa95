import numpy as np
import pytest

from earmap_core.audio import open_audio
from earmap_core.settings.stimuli import StimulusSettings
from stimuli_builder.splicing.slicing import draw_slice
from tests.building.signals import ATTACKS, BACKGROUNDS, song_with_attacks, write_audio

SETTINGS = StimulusSettings()
RATES = {"wav": [8000, 22_050, 44_100, 96_000], "mp3": [16_000, 32_000, 44_100, 48_000]}


def slice_of(path, used=(), seed=0):
    with open_audio(path) as file:
        return draw_slice(file, used, SETTINGS, np.random.default_rng(seed))


@pytest.mark.parametrize("suffix", RATES)
@pytest.mark.parametrize("attack", ATTACKS)
def test_a_slice_starts_10_ms_before_the_attack_within_5_ms(tmp_path, attack, suffix):
    rng = np.random.default_rng(list(ATTACKS).index(attack))
    for background, rate in zip(BACKGROUNDS, rng.permutation(RATES[suffix]).tolist(), strict=True):
        samples, (attack_s,) = song_with_attacks(
            attack, background, rate, [rng.uniform(0.8, 1.2)], 2.2, rng
        )
        piece = slice_of(write_audio(tmp_path / f"song.{suffix}", samples, rate))
        assert piece.start_s == pytest.approx(attack_s - 0.01, abs=0.005), (background, rate)


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000])
def test_the_samples_are_those_of_the_stated_time(tmp_path, rate):
    samples, _ = song_with_attacks("click", "silence", rate, [1.0], 2, None)
    piece = slice_of(write_audio(tmp_path / "song.wav", samples, rate))
    assert piece.start_s + piece.samples.argmax() / 44_100 == pytest.approx(1.0, abs=3e-5)


@pytest.fixture
def bursts(tmp_path):
    """The middle half is 2 to 6 s. The two loudest bursts leave no room for a slice within it."""
    rng, samples = np.random.default_rng(0), np.zeros(8 * 16_000)
    for at_s, gain in {1.0: 1, 2.5: 0.3, 3.5: 0.7, 4.5: 0.5, 5.93: 1}.items():
        samples += gain * song_with_attacks("noise burst", "silence", 16_000, [at_s], 8, rng)[0]
    return write_audio(tmp_path / "song.wav", samples, 16_000)


def test_onsets_are_taken_strongest_first_where_there_is_room(bursts):
    used = []
    for expected_s in [3.5, 4.5, 2.5]:
        piece = slice_of(bursts, used)
        assert piece.onset_s == pytest.approx(expected_s, abs=0.002)
        used.append(piece.stretch)


def test_a_silent_excerpt_is_drawn_again(tmp_path):
    rng = np.random.default_rng(0)
    samples, _ = song_with_attacks("noise burst", "silence", 8000, [17, 18, 19, 20], 28, rng)
    song = write_audio(tmp_path / "song.wav", samples, 8000)
    # Half of all excerpts are silent, so with six draws one slice in 60 is given up.
    found = [piece for seed in range(20) if (piece := slice_of(song, seed=seed))]
    assert len(found) >= 18 and all(piece.onset_s > 16.99 for piece in found)
