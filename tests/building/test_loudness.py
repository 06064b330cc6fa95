import av
import numpy as np
import pyloudnorm
import pytest

from stimuli_builder.splicing.loudness import amplified, level_set, loudness_lufs, true_peak_dbtp
from tests.building.signals import oversampled_peak_db, standard_lufs

RATE = 44_100


def tone(seconds, hz=997, phase=0):
    return np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE + phase)


def decaying_noise(seconds, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.1, round(seconds * RATE))
    return noise * np.exp(-2 * np.arange(len(noise)) / RATE)


def strict_lufs(sound):
    return loudness_lufs(sound, RATE, strict=True)


def ffmpeg_reading(samples):
    """Loudness and true peak from FFmpeg's ebur128 filter, taken before it is flushed."""
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=RATE, format="dbl", layout="mono"),
        graph.add("ebur128", "metadata=1:peak=true"),
        graph.add("abuffersink"),
    ).configure()
    frame = av.AudioFrame.from_ndarray(samples[None], "dbl", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    graph.push(frame)
    values = [graph.pull().metadata for _ in range(len(samples) * 10 // RATE)][-1]
    return float(values["lavfi.r128.I"]), 20 * np.log10(float(values["lavfi.r128.true_peak"]))


@pytest.mark.parametrize("seconds", [0.15, 0.25, 0.399, 0.4, 0.46, 1.75])
@pytest.mark.parametrize("level_db", [0, -23, -75])
def test_the_standards_tone_reads_right_however_short_or_quiet(seconds, level_db):
    sound = amplified(tone(seconds), level_db)
    assert strict_lufs(sound) == pytest.approx(level_db - 3.01, abs=0.02)
    assert strict_lufs(np.c_[sound, sound]) == pytest.approx(level_db, abs=0.02)


@pytest.mark.parametrize("seconds", [0.2, 0.47, 0.7, 1.75, 4])
def test_loudness_agrees_with_the_standards_printed_filters(seconds):
    sound = decaying_noise(seconds).cumsum() / 100 + tone(seconds, 3000) / 50
    assert strict_lufs(sound) == pytest.approx(standard_lufs(sound, RATE), abs=0.03)


def test_loudness_and_true_peak_agree_with_ffmpeg():
    sound = np.convolve(decaying_noise(1.75), np.ones(3), "same")
    sound[5000:5400] += np.hanning(400) * tone(1, RATE / 4, np.pi / 4)[:400] * 3
    lufs, peak_db = ffmpeg_reading(sound)
    assert strict_lufs(sound) == pytest.approx(lufs, abs=0.03)
    # FFmpeg oversamples only four times, and so may miss the top of a peak.
    assert 0 <= true_peak_dbtp(sound) - peak_db < 0.2
    assert true_peak_dbtp(sound) == pytest.approx(oversampled_peak_db(sound), abs=0.03)


def test_a_sound_that_begins_after_the_last_whole_block_is_still_measured():
    assert np.isfinite(strict_lufs(np.concatenate([np.zeros(18_000), tone(0.05)])))


@pytest.mark.parametrize(("fraction", "degrees"), [(4, 0), (4, 45), (6, 60), (8, 67.5), (2.5, 18)])
def test_a_peak_between_samples_is_found(fraction, degrees):
    sound = 0.5 * tone(0.1, RATE / fraction, np.radians(degrees)) * np.hanning(4410)
    assert true_peak_dbtp(np.c_[sound / 4, sound]) == pytest.approx(-6.02, abs=0.03)


def test_a_set_is_lowered_together_for_one_high_peak():
    spiky = decaying_noise(1.75) / 30
    spiky[30_000:30_002] = 0.9
    sounds = [spiky, tone(1.75), decaying_noise(1.75, 1)]
    levels = level_set(sounds, RATE, -23, -1)
    levelled = [
        amplified(sound, level.gain_db) for sound, level in zip(sounds, levels, strict=True)
    ]
    readings = list(map(pyloudnorm.Meter(RATE).integrated_loudness, levelled))
    assert max(readings) < -25 and np.ptp(readings) < 0.1
    assert [level.loudness_lufs for level in levels] == pytest.approx(readings, abs=0.001)
    assert -1.15 < oversampled_peak_db(levelled[0]) <= -1
