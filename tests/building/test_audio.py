import os
import unicodedata

import av
import numpy as np
import pytest
import soundfile

from earmap_core import audio
from earmap_core.errors import EarmapError
from tests.building.signals import write_audio

# Rate, channels and frames, as FFmpeg decodes them from start to end.
FORMATS = {
    "22050hz.flac": (22_050, 2, 109_266),
    "alac.m4a": (44_100, 2, 384_973),
    "hound_waveformatextensible-24bit-192kHz-mono.wav": (192_000, 1, 4),
    "hound_waveformatextensible-ieeefloat-44100Hz-mono.wav": (44_100, 1, 4),
    "mutagen_example.opus": (48_000, 1, 545_026),
    "pydub_format_test.m4a": (44_100, 1, 425_984),
    "pydub_test1.mp3": (32_000, 2, 320_303),
    "surround_5_1.flac": (44_100, 6, 357_223),
    "tinytag_aiff_with_image.aiff": (8000, 1, 17_408),
    "tinytag_image-text-encoding.mp3": (22_050, 1, 23_616),
    "tinytag_mpeg4_with_image.m4a": (8000, 1, 11_264),
    "tinytag_test-tagged.aiff": (44_100, 2, 44_100),
    "tinytag_vbr44stereo.mp3": (44_100, 2, 398_664),
    "tinytag_vbr_xing_header.mp3": (44_100, 1, 172_740),
    "vbr_cover.mp3": (44_100, 2, 384_973),
}


def glide(seconds, rate=48_000):
    t = np.arange(seconds * rate) / rate
    return 0.4 * np.sin(2 * np.pi * (200 * t + 30 * t**2))


def encode(path, samples, codec, rate=48_000, **options):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples.astype("f")[None], "fltp", "mono")
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def assert_parts_equal_the_whole(path):
    whole = audio.read_audio(path).samples
    with audio.open_audio(path) as file:
        assert file.info.frames == len(whole)
        for start in np.random.default_rng(0).integers(len(whole), size=10).tolist():
            np.testing.assert_allclose(file.read(start, 5000), whole[start:][:5000], atol=0.004)
    return whole


@pytest.mark.parametrize("name", FORMATS)
def test_real_files_read_the_same_whole_and_in_parts(data, name, capfd):
    path = data / "formats" / name
    info, (rate, channels, frames) = audio.audio_info(path), FORMATS[name]
    assert (info.rate, info.channels) == (rate, channels)
    # Versions of FFmpeg differ on how much of AAC's last frame is padding.
    assert info.frames == pytest.approx(frames, abs=1023 * name.endswith(".m4a"))
    assert assert_parts_equal_the_whole(path).dtype == np.float32
    assert capfd.readouterr().err == ""


def test_tonal_vbr_mp3_is_right_after_a_seek_and_prints_nothing(tmp_path, capfd):
    assert_parts_equal_the_whole(write_audio(tmp_path / "a.mp3", glide(6), 48_000))
    os.write(2, b"still open")
    assert capfd.readouterr().err == "still open"


@pytest.mark.parametrize("codec", ["aac", "alac"])
def test_m4a_keeps_its_timing(tmp_path, codec):
    path = encode(tmp_path / "a.m4a", glide(3), codec)
    part = audio.read_audio(path, start_s=1.5, duration_s=0.5).samples[:, 0]
    assert np.std(part - glide(3)[72_000:96_000]) < 0.02


def test_vbr_mp3_without_a_length_header_is_read_to_its_end(tmp_path):
    loud_then_tonal = np.concatenate([np.random.default_rng(0).normal(0, 0.2, 48_000), glide(5)])
    whole = write_audio(tmp_path / "a.mp3", loud_then_tonal, 48_000).read_bytes()
    (tmp_path / "bare.mp3").write_bytes(whole[whole.index(b"\xff\xfb", 200) :])
    samples = assert_parts_equal_the_whole(tmp_path / "bare.mp3")
    assert len(samples) / 48_000 == pytest.approx(6, abs=0.1)


@pytest.mark.parametrize("suffix", ["wav", "aiff", "flac", "ogg", "mp3"])
def test_a_truncated_file_gives_what_is_there(tmp_path, suffix, capfd):
    noise = np.random.default_rng(0).normal(0, 0.1, 8 * 22_050)
    path = write_audio(tmp_path / f"a.{suffix}", noise, 22_050)
    whole = audio.read_audio(path).samples
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    left = assert_parts_equal_the_whole(path)
    assert 2.5 < len(left) / 22_050 < 4.2
    np.testing.assert_allclose(left[:-1200], whole[: len(left) - 1200], atol=1e-3)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", ["wav", "mp3", "m4a", "flac", "ogg"])
@pytest.mark.parametrize(
    "content", [b"", b"not a sound\n" * 50, b"ID3\4\0\0\0\0\0\0", b"\xff" * 900]
)
def test_a_file_that_is_not_audio_is_named(tmp_path, suffix, content, capfd):
    path = tmp_path / f"broken.{suffix}"
    path.write_bytes(content)
    with pytest.raises(EarmapError, match=r"broken\..* cannot be read"):
        audio.read_audio(path)
    assert capfd.readouterr().err == ""


def test_content_counts_rather_than_the_extension(tmp_path):
    path = write_audio(tmp_path / "a.flac", glide(1), 48_000).rename(tmp_path / "a.MP3")
    np.testing.assert_allclose(audio.read_audio(path).samples[:, 0], glide(1), atol=1e-4)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_samples_that_are_not_numbers_are_refused(tmp_path, bad):
    soundfile.write(tmp_path / "a.wav", [0, bad, 0], 8000, "FLOAT")
    with pytest.raises(EarmapError, match="not numbers"):
        audio.read_audio(tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("shape", "rate", "message"),
    [
        ((11_000, 1), 1, "seconds of sound"),
        ((9, 65), 8000, "channels"),
        ((9, 1), 10**6, "a second"),
    ],
)
def test_files_past_a_limit_are_refused_unread(tmp_path, shape, rate, message):
    soundfile.write(tmp_path / "a.wav", np.zeros(shape), rate)
    with pytest.raises(EarmapError, match=f"{message}; earmap takes at most"):
        audio.audio_info(tmp_path / "a.wav")


def test_stray_files_are_passed_over(tmp_path):
    names = ["B.WAV", "a #1.2.Mp3", "._a.mp3", ".DS_Store", "Thumbs.db", "cover.jpg"]
    for name in [*names, "more/c.flac", "__MACOSX/d.wav", "folder.wav/e.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in audio.find_audio(tmp_path)] == names[:2]
    assert [*map(audio.sound_name, audio.find_audio(tmp_path, True))] == ["B", "a #1.2", "c"]


@pytest.mark.parametrize(
    "written",
    [
        "Flûte/Señal 音.wav",
        "Flûte\\Señal 音.wav",
        ".\\flûte\\señal 音.WAV",
        "C:\\Users\\lab\\Flûte\\Señal 音.wav",
        "/Volumes/disk/Flûte/Señal 音.wav",
    ],
)
def test_paths_from_other_systems_are_found(tmp_path, written):
    path = tmp_path / unicodedata.normalize("NFD", "Flûte/Señal 音.wav")
    path.parent.mkdir()
    path.touch()
    assert audio.find_file(tmp_path, written).samefile(path)


@pytest.mark.parametrize("written", ["", ".", "other.wav", "C:\\Album\\01.wav", "x" * 5000, "a\0b"])
def test_no_other_file_stands_in_for_a_missing_one(tmp_path, written):
    (tmp_path / "01.wav").touch()
    assert audio.find_file(tmp_path, written) is None


def test_mono_is_the_mean_unless_channels_cancel():
    left, right = np.random.default_rng(0).normal(size=(2, 5000))
    np.testing.assert_allclose(audio.to_mono(np.c_[left, right]), (left + right) / 2)
    np.testing.assert_allclose(audio.to_mono(np.c_[left, 0 * left]), left / 2)
    np.testing.assert_allclose(audio.to_mono(np.c_[left, -0.8 * left]), 0.9 * left)


@pytest.mark.parametrize("bits", [16, 24])
def test_wav_bytes_hold_only_the_samples(tmp_path, bits):
    samples = np.array([[0.5, -1], [1, 0.123456], [0, 2**-15]], np.float32)
    content = audio.wav_bytes(samples, 22_050, bits=bits)
    (tmp_path / "a.wav").write_bytes(content)
    read, rate = soundfile.read(tmp_path / "a.wav")
    assert (rate, len(content)) == (22_050, 44 + samples.size * bits // 8)
    np.testing.assert_allclose(read, samples, atol=2.0 ** (1 - bits))
