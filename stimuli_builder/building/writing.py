"""Step 8, and the stimuli folder: the new set replaces the old one and nothing else."""

import filecmp
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from earmap_core.audio import write_pcm
from earmap_core.errors import EarmapError, name_some
from earmap_core.files import replacing_in, sha256_of
from earmap_core.limits import MAX_PAIR_FILE_BYTES
from earmap_core.progress import track
from earmap_core.stimulus_set import MANIFEST_FILE, StimulusSet, read_stimulus_set
from stimuli_builder.building.file_names import folded, pair_files

PAIRS_FOLDER = "pairs"
SLICES_FILE, SHARED_SONGS_FILE, INDEX_FILE = "slices.csv", "shared_songs.csv", "index.html"
_RECORDS = [MANIFEST_FILE, SLICES_FILE, SHARED_SONGS_FILE, INDEX_FILE]


def write_audio(folder: Path, manifest: StimulusSet, pcm: Sequence[bytes]) -> None:
    """The stimuli and, if the manifest says so, each pair as A, silence, B."""

    def write(path: Path, content: bytes) -> None:
        with path.open("wb") as file:
            write_pcm(
                file,
                content,
                rate=manifest.sample_rate,
                channels=manifest.channels,
                bits=manifest.bit_depth,
            )

    files = [stimulus.file for stimulus in manifest.stimuli]
    for file, content in zip(files, pcm, strict=True):
        write(folder / file, content)
    if manifest.pair_files:
        gap = bytes(manifest.gap_frames * manifest.channels * manifest.bit_depth // 8)
        size = (len(pcm) - 1) * (2 * sum(map(len, pcm)) + len(pcm) * len(gap))
        if size > MAX_PAIR_FILE_BYTES:
            raise EarmapError(
                f"The pair files would take {size / 1e9:,.0f} GB; earmap writes at most "
                f"{MAX_PAIR_FILE_BYTES / 1e9:,.0f}. The experiment needs none: use --no-pairs."
            )
        (folder / PAIRS_FOLDER).mkdir()
        for file, (a, b) in track(pair_files(files).items(), "Writing pairs"):
            write(folder / PAIRS_FOLDER / file, b"".join([pcm[a], gap, pcm[b]]))


@contextmanager
def replacing_set(folder: Path, inputs: Sequence[Path]) -> Iterator[Path]:
    """Yield an empty folder for the new set. The user's own files are kept, as are `inputs`."""
    stale: list[str] = []
    with replacing_in(folder, stale=stale) as staging:
        ours = _previous_files(folder)
        _refuse_own_inputs(folder, ours, inputs)
        yield staging
        _refuse_overwriting(folder, staging, ours)
        _carry_over_pairs(folder, staging, ours)
        stale += [PAIRS_FOLDER] if (folder / PAIRS_FOLDER).is_dir() else []
        stale += [name for name, sha256 in ours.items() if not _was_edited(folder / name, sha256)]


def _previous_files(folder: Path) -> dict[str, str | None]:
    """What the last build wrote, relative to the folder, with the hashes that are known."""
    ours: dict[str, str | None] = dict.fromkeys(_RECORDS)
    try:
        previous = read_stimulus_set(folder)
    except EarmapError:
        return ours
    ours |= {stimulus.file: stimulus.sha256 for stimulus in previous.stimuli}
    if previous.pair_files:
        pairs = pair_files([stimulus.file for stimulus in previous.stimuli])
        ours |= dict.fromkeys(f"{PAIRS_FOLDER}/{file}" for file in pairs)
    return ours


def _was_edited(path: Path, sha256: str | None) -> bool:
    return sha256 is not None and path.is_file() and sha256_of(path) != sha256


def _refuse_own_inputs(folder: Path, ours: dict[str, str | None], inputs: Sequence[Path]) -> None:
    home, names = folder.resolve(), set(map(folded, ours))
    for path in map(Path.resolve, dict.fromkeys(inputs)):
        if path.is_relative_to(home) and folded(path.relative_to(home).as_posix()) in names:
            raise EarmapError(
                f"{path} belongs to the set that this build would replace. "
                f"Copy your sources to a folder outside {folder} and build from there."
            )


def _refuse_overwriting(folder: Path, staging: Path, ours: dict[str, str | None]) -> None:
    names = set(map(folded, ours))
    in_the_way = []
    for fresh in sorted(staging.rglob("*")):
        name = fresh.relative_to(staging).as_posix()
        present = folder / name
        if folded(name) in names or not present.exists() or (fresh.is_dir() and present.is_dir()):
            continue
        if not filecmp.cmp(fresh, present, shallow=False):
            in_the_way.append(name)
    if in_the_way:
        raise EarmapError(
            f"The build would overwrite {name_some(in_the_way)} in {folder}, which no earlier "
            "build is known to have written. Move them to another folder and build again."
        )


def _carry_over_pairs(folder: Path, staging: Path, ours: dict[str, str | None]) -> None:
    """The pairs folder is replaced as a whole, so the user's files in it are copied across."""
    names = set(map(folded, ours))
    for entry in (folder / PAIRS_FOLDER).glob("*"):
        if folded(f"{PAIRS_FOLDER}/{entry.name}") not in names:
            target = staging / PAIRS_FOLDER / entry.name
            target.parent.mkdir(exist_ok=True)
            (shutil.copytree if entry.is_dir() else shutil.copy2)(entry, target)
