"""index.html, on which the researcher auditions a set."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pandas as pd

from earmap_core.arrays import Floats
from earmap_core.pages import write_page
from earmap_core.stimulus_set import StimulusSet
from stimuli_builder.building.sounds import Sound
from stimuli_builder.splicing.loudness import amplified

_COLUMNS = 400
_LARGEST_MATRIX = 40


def write_index(
    path: Path,
    manifest: StimulusSet,
    sounds: Sequence[Sound],
    *,
    slices: pd.DataFrame,
    shared: pd.DataFrame,
    notes: Sequence[str],
    title: str,
) -> None:
    top_db = max(stimulus.true_peak_dbtp or 0 for stimulus in manifest.stimuli)
    sharing: dict[str, dict[str, int]] = {sound.name: {} for sound in sounds}
    for pair in shared[shared.shared_songs > 0].itertuples():
        sharing[pair.a][pair.b] = sharing[pair.b][pair.a] = pair.shared_songs
    slices_of = {name: rows.to_dict("records") for name, rows in slices.groupby("stimulus")}
    cards = [
        {
            "stimulus": stimulus,
            "url": quote(stimulus.file),
            "duration_s": stimulus.frames / manifest.sample_rate,
            "outline": _outline(amplified(sound.samples, stimulus.gain_db - top_db)),
            "slices": slices_of.get(sound.name, []),
            "closest": sorted(sharing[sound.name].items(), key=lambda each: -each[1]),
        }
        for sound, stimulus in zip(sounds, manifest.stimuli, strict=True)
    ]
    write_page(
        path,
        "stimuli_builder",
        "index.html",
        title=title,
        manifest=manifest,
        cards=cards,
        notes=notes,
        sharing=sharing,
        shared=shared.shared_songs.tolist(),
        show_matrix=len(sounds) <= _LARGEST_MATRIX,
    )


def _outline(samples: Floats) -> str:
    """The points of a polygon around the waveform, in a box 400 wide, from -100 to 100 high."""
    starts = np.linspace(0, len(samples), _COLUMNS, endpoint=False).astype(int)
    upper = np.maximum.reduceat(samples, starts).max(axis=1)
    lower = np.minimum.reduceat(samples, starts).min(axis=1)
    heights = np.rint(-100 * np.concatenate([upper, lower[::-1]])).astype(int).tolist()
    columns = [*range(_COLUMNS), *reversed(range(_COLUMNS))]
    return " ".join(f"{x},{y}" for x, y in zip(columns, heights, strict=True))
