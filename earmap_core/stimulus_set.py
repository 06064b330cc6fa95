"""The built stimuli of a study, as `stimuli/manifest.json` describes them."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from earmap_core.errors import EarmapError
from earmap_core.files import restore_interrupted
from earmap_core.study import why_no_study

MANIFEST_FILE = "manifest.json"


class Stimulus(BaseModel):
    """One sound that listeners hear: a PCM WAV file in the stimuli folder.

    Loudness and true peak are those of the file, after `gain_db`. Only a finished sound has a
    `source`.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    file: str
    sha256: str
    frames: int
    loudness_lufs: float
    gain_db: float
    true_peak_dbtp: float | None = None
    source: str | None = None
    source_sha256: str | None = None


class StimulusSet(BaseModel):
    """All stimuli share one sample rate and channel count."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    earmap_version: str
    kind: Literal["spliced", "ready"]
    seed: int
    settings: dict[str, Any]
    sample_rate: int
    channels: int
    bit_depth: int = 16
    gap_frames: int
    pair_files: bool = False
    ranking_sha256: str | None = None
    stimuli: list[Stimulus]


def read_stimulus_set(folder: Path) -> StimulusSet:
    restore_interrupted(folder)
    path = folder / MANIFEST_FILE
    if not path.exists():
        lack = why_no_study(folder.parent) or f"There are no stimuli in {folder}."
        raise EarmapError(f"{lack} For a new study, run `earmap build` first.")
    try:
        return StimulusSet.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise EarmapError(
            f"{path} is damaged or comes from a newer earmap ({error.errors()[0]['msg']}). "
            "Restore it, upgrade earmap, or build again."
        ) from None
