"""Which songs each stimulus is made from: a ranking table, or one subfolder a stimulus."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from earmap_core.audio import AUDIO_SUFFIXES, find_audio, find_file, is_stray, text_name
from earmap_core.errors import EarmapError, name_some
from earmap_core.limits import MAX_RANKED_SONGS, MAX_STIMULI, check_limit
from earmap_core.tables import read_table


@dataclass(frozen=True)
class Songs:
    """Each stimulus's songs, best first. One file has one path, however it was written."""

    ranked: dict[str, list[Path]]
    notes: list[str]


def read_songs(source: Path, wanted: int, columns: Mapping[str, str] | None = None) -> Songs:
    """`wanted` is how many songs a stimulus takes; the rest are reserves."""
    if source.suffix.lower() in AUDIO_SUFFIXES and source.is_file():
        raise EarmapError(f"{source} is one sound. Name a ranking table or a folder.")
    listed = (
        _from_folder(source, wanted) if source.is_dir() else _from_ranking(source, wanted, columns)
    )
    resolve = cache(Path.resolve)
    ranked, notes = {}, list(listed.notes)
    for name, songs in listed.ranked.items():
        ranked[name] = list(dict.fromkeys(map(resolve, songs)))
        if len(ranked[name]) < len(songs):
            notes.append(f"'{name}' lists a song more than once; it counts once, at its best rank.")
    return Songs(ranked, notes)


def _from_ranking(path: Path, wanted: int, columns: Mapping[str, str] | None) -> Songs:
    table = read_table(path, ["cluster", "rank", "path"], columns=columns)
    check_limit(len(table.cells), MAX_RANKED_SONGS, of="rows", source=path)
    clusters, written = table.text("cluster"), table.cells["path"]
    check_limit(clusters.nunique(), MAX_STIMULI, of="clusters", source=path)
    if not written.any():
        raise EarmapError(
            f"{path} names no audio files. Fill in its 'path' column, "
            "or run `earmap tags cluster` again with --audio."
        )
    find = cache(partial(find_file, path.parent))
    ranked: dict[str, list[Path]] = {name: [] for name in clusters}
    lost: dict[str, str] = {}
    for row in table.numbers("rank").sort_values(kind="stable").index:
        songs = ranked[clusters[row]]
        if song := find(written[row]):
            songs.append(song)
        elif len(songs) < wanted:
            lost.setdefault(written[row], f"{path}, row {row}: there is no file '{written[row]}'.")
    for name, songs in ranked.items():
        if not songs:
            row = (clusters == name).idxmax()
            raise table.error(
                row,
                f"no song of '{name}' was found, such as '{written[row]}'. "
                "A path is absolute, or relative to the table's folder.",
            )
    return Songs(
        ranked, [f"{note} The next song in rank, if any, took its place." for note in lost.values()]
    )


def _from_folder(folder: Path, wanted: int) -> Songs:
    subfolders = [entry for entry in folder.iterdir() if entry.is_dir() and not is_stray(entry)]
    found: dict[str, list[Path]] = {}
    for subfolder in sorted(subfolders, key=lambda entry: (text_name(entry.name), entry.name)):
        found.setdefault(text_name(subfolder.name), []).extend(
            find_audio(subfolder, recursive=True)
        )
    ranked = {name: songs for name, songs in found.items() if songs}
    if not ranked:
        raise EarmapError(
            f"{folder} has no subfolders of songs. Make one for each stimulus, "
            "or use --ready if it holds finished sounds."
        )
    check_limit(len(ranked), MAX_STIMULI, of="subfolders of songs", source=folder)
    check_limit(sum(map(len, ranked.values())), MAX_RANKED_SONGS, of="songs", source=folder)
    remarks = {
        "Subfolders with no audio were passed over": [name for name in found if name not in ranked],
        "Songs outside the subfolders were passed over": [song.name for song in find_audio(folder)],
        f"Only the first {wanted} songs by name are used, and the rest are reserves, in": [
            name for name, songs in ranked.items() if len(songs) > wanted
        ],
    }
    return Songs(
        ranked, [f"{what}: {name_some(names)}." for what, names in remarks.items() if names]
    )
