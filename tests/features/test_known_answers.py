import numpy as np
import pytest

import earmap

RATE = 44100


def seconds(length=2.0, rate=RATE):
    return np.arange(round(length * rate)) / rate


def tone(hz, harmonics=(1,), rate=RATE, length=2.0):
    t = seconds(length, rate)
    return 0.2 * sum(a * np.sin(2 * np.pi * hz * (k + 1) * t) for k, a in enumerate(harmonics))


def noise(length=2.0):
    return np.random.default_rng(0).normal(0, 0.1, round(length * RATE))


def features(samples, rate=RATE):
    return earmap.sound_features(samples, rate)


@pytest.mark.parametrize("rate", [16000, 44100, 96000])
@pytest.mark.parametrize("hz", [82.4, 110, 261.6, 440, 987.8, 1975])
@pytest.mark.parametrize("harmonics", [(1,), (1, 0.5, 0.33, 0.25), (0, 1, 1, 1), (0.4, 1, 0.4)])
def test_a_tones_pitch(hz, harmonics, rate):
    if not harmonics[0] and hz > 1000:
        hz /= 2  # the harmonics that imply a missing fundamental must lie under 5 kHz
    found = features(tone(hz, harmonics, rate, length=0.3), rate)
    assert found["pitch_mean"] == pytest.approx(hz, rel=0.01)


def test_noise_has_no_pitch_and_so_no_inharmonicity():
    found = features(noise())
    assert np.isnan([found["pitch_mean"], found["inharmonicity_mean"]]).all()
    assert found["centroid_mean"] == pytest.approx(RATE / 4, rel=0.01)
    assert found["flatness_mean"] == pytest.approx(0.8455, abs=0.01)  # of Rayleigh magnitudes


def test_a_sine():
    found = features(tone(880))
    assert found["rms_mean"] == pytest.approx(0.2 / np.sqrt(2), rel=0.001)
    assert found["zerocross_mean"] == pytest.approx(880, rel=0.015)
    assert found["chroma_centroid_mean"] == pytest.approx(81, abs=0.2)
    assert found["roughness_mean"] == 0
    assert np.isnan(found["fluctuation_peak_hz"])
    assert np.isnan(found["attack_time_sd"])


def test_a_tone_below_the_chromagram_has_no_chroma_centroid():
    assert np.isnan(features(tone(110))["chroma_centroid_mean"])


def test_a_stray_partial_is_inharmonic_and_a_near_one_rough():
    harmonic = tone(400, (1, 1, 1))
    assert features(harmonic + tone(1000) / 2)["inharmonicity_mean"] > (
        features(harmonic)["inharmonicity_mean"] + 0.05
    )
    near, far = (features(tone(1000) + tone(hz))["roughness_mean"] for hz in (1060, 1500))
    assert near > 100 * far


@pytest.mark.parametrize("carrier", [tone(440), tone(110, (1, 0.5, 0.3)), noise()])
@pytest.mark.parametrize("attack_s", [0.03, 0.1, 0.4])
def test_a_ramps_attack_time(carrier, attack_s):
    envelope = np.interp(seconds(), [0.2, 0.2 + attack_s, 1.5], [0, 1, 0])
    found = features(carrier * envelope)
    # The envelope's smoothing adds a few milliseconds to a short attack.
    assert found["attack_time_mean"] == pytest.approx(attack_s, rel=0.12, abs=0.006)


@pytest.mark.parametrize("carrier", [tone(440), noise()])
@pytest.mark.parametrize("depth", [0.3, 1])
@pytest.mark.parametrize("hz", [2, 4, 7.5])
def test_a_tremolos_rate_at_any_gain(carrier, depth, hz):
    tremolo = carrier * (1 + depth * np.sin(2 * np.pi * hz * seconds())) / 2
    loud, quiet = features(tremolo), features(tremolo / 100)
    assert loud["fluctuation_peak_hz"] == pytest.approx(hz, abs=0.15)
    for name in ("fluctuation_peak_hz", "fluctuation_peak_magnitude", "mfcc1_mean"):
        assert quiet[name] == pytest.approx(loud[name], rel=0.01, abs=0.01)


def test_silence_within_a_sound_does_not_count_as_zero():
    alone, padded = features(noise(1)), features(np.append(noise(1), np.zeros(3 * RATE)))
    for name in ("centroid_mean", "flatness_mean", "mfcc1_mean", "irregularity_mean"):
        assert padded[name] == pytest.approx(alone[name], rel=0.05, abs=0.02)


@pytest.mark.parametrize("samples", [np.zeros(RATE), noise(0.01), np.zeros(0)])
def test_a_silent_or_tiny_sound_has_no_features(samples):
    found = features(samples)
    assert len(found) == 52
    assert np.isnan(list(found.values())).all()


def test_a_sound_of_many_blocks_measures_like_a_part_of_it():
    part, whole = features(tone(441, (1, 0.5), length=1)), features(tone(441, (1, 0.5), length=14))
    for name in ("rms_mean", "pitch_mean", "centroid_mean", "irregularity_mean", "mfcc2_mean"):
        assert whole[name] == pytest.approx(part[name], rel=0.01)


@pytest.mark.parametrize("samples", [np.ones((2, RATE)), np.ones(RATE, "int16"), [np.nan] * RATE])
def test_samples_that_would_be_misread_are_refused(samples):
    with pytest.raises(earmap.EarmapError, match="Samples must be"):
        features(samples)
