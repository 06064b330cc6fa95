"""A set at its final levels: the bytes that listeners hear, and their manifest."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

from earmap_core import __version__
from earmap_core.audio import pcm_bytes, text_name, write_pcm
from earmap_core.files import sha256_of
from earmap_core.settings.stimuli import StimulusSettings
from earmap_core.stimulus_set import Stimulus, StimulusSet
from stimuli_builder.building.file_names import stimulus_files
from stimuli_builder.building.sounds import Sound, Sounds
from stimuli_builder.splicing.loudness import Level, amplified, keep_levels, level_set

# Below this, the noise of rounding to 16 bits is less than 50 dB under the sound.
_QUIET_LUFS = -50


@dataclass(frozen=True)
class LevelledSet:
    manifest: StimulusSet
    pcm: list[bytes]
    notes: list[str]


def level_sounds(
    made: Sounds, settings: StimulusSettings, *, seed: int, pairs: bool
) -> LevelledSet:
    sounds, rate = made.sounds, settings.sample_rate
    ready, channels = sounds[0].source is not None, sounds[0].samples.shape[1]
    levels, notes = _choose_levels(sounds, settings, keep=ready and settings.keep_levels)
    bits = 24 if min(level.loudness_lufs for level in levels) < _QUIET_LUFS else settings.bit_depth
    files = stimulus_files([sound.name for sound in sounds])
    pcm, stimuli = [], []
    for sound, level, file in zip(sounds, levels, files, strict=True):
        pcm.append(pcm_bytes(amplified(sound.samples, level.gain_db), bits))
        wav = io.BytesIO()
        write_pcm(wav, pcm[-1], rate=rate, channels=channels, bits=bits)
        stimuli.append(_describe(sound, level, file, hashlib.sha256(wav.getbuffer()).hexdigest()))
    manifest = StimulusSet(
        earmap_version=__version__,
        kind="ready" if ready else "spliced",
        seed=seed,
        settings=settings.model_dump(),
        sample_rate=rate,
        channels=channels,
        bit_depth=bits,
        gap_frames=settings.frames(settings.gap_ms),
        pair_files=pairs,
        ranking_sha256=_hash(made.ranking),
        stimuli=stimuli,
    )
    return LevelledSet(manifest, pcm, notes)


def _choose_levels(
    sounds: list[Sound], settings: StimulusSettings, *, keep: bool
) -> tuple[list[Level], list[str]]:
    samples, rate = [sound.samples for sound in sounds], settings.sample_rate
    if keep:
        levels = keep_levels(samples, rate, settings.max_peak_dbtp)
        lowered_db = -levels[0].gain_db
    else:
        levels = level_set(samples, rate, settings.loudness_lufs, settings.max_peak_dbtp)
        lowered_db = settings.loudness_lufs - levels[0].loudness_lufs
    if lowered_db < 0.1:  # Within the tolerance, and the meter's allowance alone comes near it.
        return levels, []
    highest = max(zip(sounds, levels, strict=True), key=lambda each: each[1].true_peak_dbtp)[0]
    return levels, [
        f"The whole set was lowered by {lowered_db:.1f} dB, so that the peak of "
        f"'{highest.name}' stays under {settings.max_peak_dbtp:g} dBTP."
    ]


def _describe(sound: Sound, level: Level, file: str, sha256: str) -> Stimulus:
    return Stimulus(
        name=sound.name,
        file=file,
        sha256=sha256,
        frames=len(sound.samples),
        loudness_lufs=round(level.loudness_lufs, 3),
        gain_db=round(level.gain_db, 3),
        true_peak_dbtp=round(level.true_peak_dbtp, 3),
        source=text_name(sound.source.name) if sound.source else None,
        source_sha256=_hash(sound.source),
    )


def _hash(path: Path | None) -> str | None:
    return sha256_of(path) if path else None
