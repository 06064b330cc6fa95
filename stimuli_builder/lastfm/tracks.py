"""The tracks to look up: from a table, or from what audio files say of themselves."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from earmap_core.audio import find_audio, find_file, sound_name
from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_TRACKS, check_limit
from earmap_core.progress import track
from earmap_core.tables import read_table
from earmap_core.text import composed, storable


@dataclass(frozen=True)
class Track:
    """`file` is where the audio is; `written_path` is kept for a file that was not found."""

    track_id: str
    artist: str
    title: str
    genre: str
    file: Path | None
    written_path: str = ""


def read_tracks(source: Path, columns: Mapping[str, str] | None) -> list[Track]:
    tracks = _from_folder(source) if source.is_dir() else _from_table(source, columns)
    if not tracks:
        raise EarmapError(f"{source} has no tracks. Name a table of them, or a folder of audio.")
    return tracks


def _from_table(path: Path, columns: Mapping[str, str] | None) -> list[Track]:
    required, optional = ["artist", "title"], ["track_id", "genre", "path"]
    table = read_table(path, required, optional=optional, columns=columns)
    rows = table.cells.reindex(columns=required + optional, fill_value="").drop_duplicates()
    check_limit(len(rows), MAX_TRACKS, of="tracks", source=path)
    tracks: dict[str, Track] = {}
    for row, artist, title, track_id, genre, written in rows.itertuples(name=None):
        track_id = track_id or written or f"{artist} - {title}"
        file = find_file(path.parent, written) if written else None
        first = tracks.setdefault(track_id, Track(track_id, artist, title, genre, file, written))
        if (first.artist, first.title) != (artist, title):
            raise table.error(row, f"'{track_id}' is another track in an earlier row. Rename one.")
    return list(tracks.values())


def _from_folder(folder: Path) -> list[Track]:
    files = find_audio(folder, recursive=True)
    check_limit(len(files), MAX_TRACKS, of="tracks", source=folder)
    namesakes = Counter(map(sound_name, files))
    tracks = []
    for file in track(files, "Reading titles"):
        name = sound_name(file)
        track_id = name if namesakes[name] == 1 else composed(file.relative_to(folder).as_posix())
        said = _embedded(file)
        artist = said.get("artist") or said.get("author") or said.get("album_artist", "")
        tracks.append(Track(track_id, artist, said.get("title", ""), said.get("genre", ""), file))
    return tracks


def _embedded(file: Path) -> dict[str, str]:
    """Ogg files keep their details with the stream, the others with the container."""
    import av

    from earmap_core.audio.ffmpeg import open_container

    try:
        with open_container(file) as opened:
            parts = [*(stream.metadata for stream in opened.streams.audio[:1]), opened.metadata]
            pairs = [pair for part in parts for pair in part.items()]
    except (av.FFmpegError, OSError):
        return {}
    return {name.lower(): storable(value.strip()) for name, value in pairs}
