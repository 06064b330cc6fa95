import numpy as np
import pandas as pd
import pytest
import soundfile

import earmap
from tests.features.test_known_answers import noise, tone

LIKE_MIRTOOLBOX = [
    *("rms", "zerocross", "brightness110", "brightness1500", "centroid", "spread", "skewness"),
    *("kurtosis", "spectral_entropy", "flux", "flatness", "roughness", "irregularity"),
    *("chroma_centroid", *(f"mfcc{number}" for number in range(1, 8))),
]


def test_features_agree_with_mirtoolbox(data):
    folder = data / "reference" / "mirtoolbox"
    reference = pd.read_csv(folder / "features.csv", index_col="stimulus")
    # One at a time, since the reference analysed each at its own rate.
    ours = pd.concat(earmap.extract_features(folder / f"{name}.wav") for name in reference.index)
    assert list(ours) == list(reference)
    for column in [f"{name}_mean" for name in LIKE_MIRTOOLBOX] + ["collapsed_entropy"]:
        assert (ours[column] / reference[column] - 1).abs().median() < 0.02, column
        assert ours[column].corr(reference[column], method="spearman") > 0.98, column


def test_a_set_is_analysed_at_its_lowest_rate(tmp_path):
    soundfile.write(tmp_path / "high.wav", noise(), 44100)
    soundfile.write(tmp_path / "low.wav", noise(), 22050)
    features = earmap.extract_features(tmp_path)
    assert features.attrs["sample_rate"] == 22050
    assert features["centroid_mean"].to_numpy() == pytest.approx(22050 / 4, rel=0.06)


def test_the_command_leaves_a_silent_sounds_row_empty_and_says_so(tmp_path, run):
    soundfile.write(tmp_path / "01.G#4.WAV", tone(415.3), 44100)
    soundfile.write(tmp_path / "hush.wav", np.zeros(44100), 44100)
    assert "'hush' is silent" in run("features", tmp_path, "--out", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv", index_col="stimulus")
    assert table.loc["01.G#4", "pitch_mean"] == pytest.approx(415.3, rel=0.005)
    assert table.loc["hush"].isna().all()


def test_two_sounds_of_one_name_are_refused(tmp_path):
    for name in ("a.wav", "a.flac"):
        soundfile.write(tmp_path / name, tone(440), 44100)
    with pytest.raises(earmap.EarmapError, match="share one name"):
        earmap.extract_features(tmp_path)
