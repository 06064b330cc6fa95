"""Step 3: a slice from just before the strongest onset that is still free."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from earmap_core.arrays import Floats
from earmap_core.audio import AudioFile, resample
from earmap_core.settings.stimuli import StimulusSettings
from stimuli_builder.splicing.excerpt import Excerpt, draw_excerpt, is_silent, middle_of
from stimuli_builder.splicing.onset import EARLIEST_S, LATEST_S, flux_peaks, refine_onset

Stretch = tuple[float, float]
"""From and to, in seconds of a song."""

# Slices do not even touch, so that rounded times in a table cannot seem to overlap.
_CLEARANCE_S = 0.001
_RESAMPLER_RUN_UP_S = 0.02
_ATTACK_S = 0.03


@dataclass(frozen=True)
class Slice:
    """Mono samples at the stimuli's rate. The times are those in the song."""

    samples: Floats
    onset_s: float
    start_s: float
    length_s: float

    @property
    def stretch(self) -> Stretch:
        return self.start_s, self.start_s + self.length_s


def is_free(stretch: Stretch, used: Sequence[Stretch]) -> bool:
    start, end = stretch[0] - _CLEARANCE_S, stretch[1] + _CLEARANCE_S
    return not any(start < other_end and other_start < end for other_start, other_end in used)


def draw_slice(
    file: AudioFile, used: Sequence[Stretch], settings: StimulusSettings, rng: np.random.Generator
) -> Slice | None:
    """A slice clear of the `used` stretches, or None if the excerpts are silent or used up."""
    info = file.info
    length = settings.frames(rng.uniform(settings.slice_min_ms, settings.slice_max_ms))
    middle = middle_of(info.frames, settings.song_margin)
    can_move = len(middle) > settings.excerpt_s * info.rate
    for _ in range(settings.excerpt_draws if can_move else 1):
        excerpt = draw_excerpt(file, middle, settings.excerpt_s, rng)
        if found := cut_slice(excerpt, length, used, settings):
            return found
    return None


def cut_slice(
    excerpt: Excerpt, length: int, used: Sequence[Stretch], settings: StimulusSettings
) -> Slice | None:
    """`length` frames, at the stimuli's rate, at the strongest onset that leaves room for them."""
    samples, rate = excerpt.samples, excerpt.rate
    length_s = length / settings.sample_rate
    lead_in, count = round(settings.lead_in_ms * rate / 1000), int(np.ceil(length_s * rate))
    early, late = round(EARLIEST_S * rate), round(LATEST_S * rate)

    def has_room(start: int, stop: int) -> bool:
        start, stop = start + excerpt.origin, stop + excerpt.origin
        inside = excerpt.frames.start <= start <= excerpt.frames.stop >= stop
        return inside and is_free((start / rate, stop / rate), used)

    for peak in flux_peaks(samples, rate).tolist():
        # Refining is the dear part, so first try what the slice would cover wherever it began.
        surely_from, surely_to = peak + late - lead_in, peak - early - lead_in + count
        if not has_room(surely_from, surely_to) or is_silent(samples[peak - early : peak + late]):
            continue
        onset = refine_onset(samples, rate, peak)
        start = onset - lead_in
        attack = samples[onset : min(onset + round(_ATTACK_S * rate), start + count)]
        if has_room(start, start + count) and not is_silent(attack):
            cut = _resampled(excerpt, start, length, settings.sample_rate)
            return Slice(
                cut, (excerpt.origin + onset) / rate, (excerpt.origin + start) / rate, length_s
            )
    return None


def _resampled(excerpt: Excerpt, start: int, length: int, to_rate: int) -> Floats:
    run_up = round(_RESAMPLER_RUN_UP_S * excerpt.rate)
    stop = start + round(length * excerpt.rate / to_rate) + run_up
    padded = resample(excerpt.samples[start - run_up : stop], excerpt.rate, to_rate)
    return padded[round(run_up * to_rate / excerpt.rate) :][:length].copy()
