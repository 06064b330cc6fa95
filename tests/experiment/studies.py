"""Small built studies, made without the builder so that they cost next to nothing."""

import wave

import numpy as np

from earmap_core import __version__
from earmap_core.files import sha256_of
from earmap_core.stimulus_set import MANIFEST_FILE, Stimulus, StimulusSet
from earmap_core.study import open_study

RATE = 44_100


def write_study(folder, toml="", stimuli=4, *, server="", sound_s=0.08, gap_s=0.02):
    """`stimuli` is a count or the names; `server` holds the lines of the [server] table."""
    names = [f"tone{n + 1}" for n in range(stimuli)] if isinstance(stimuli, int) else stimuli
    write_stimuli(folder / "stimuli", names, sound_s=sound_s, gap_s=gap_s)
    (folder / "study.toml").write_text(f"{toml}\n[server]\n{server}\n", encoding="utf-8")
    return open_study(folder)


def write_stimuli(folder, names, *, sound_s=0.08, gap_s=0.02, lowest_hz=220):
    """Tones that rise over four octaves from the first name to the last."""
    folder.mkdir(parents=True, exist_ok=True)
    time_s = np.arange(round(sound_s * RATE)) / RATE
    stimuli = []
    for number, name in enumerate(names):
        pitch_hz = lowest_hz * 16 ** (number / len(names))
        samples = 0.2 * np.sin(2 * np.pi * pitch_hz * time_s) * np.hanning(len(time_s))
        path = folder / f"{number}.wav"
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples * 32_767).astype("<i2").tobytes())
        facts = {"sha256": sha256_of(path), "frames": len(samples)}
        stimuli.append(Stimulus(name=name, file=path.name, loudness_lufs=-23, gain_db=0, **facts))
    manifest = StimulusSet(
        earmap_version=__version__,
        kind="ready",
        seed=0,
        settings={},
        sample_rate=RATE,
        channels=1,
        gap_frames=round(gap_s * RATE),
        stimuli=stimuli,
    )
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(), encoding="utf-8")
    return manifest
