"""`earmap tags fetch`: from a list of tracks to a table of their tags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from earmap_core.errors import EarmapError
from earmap_core.files import replacing_file
from earmap_core.progress import track as with_progress
from earmap_core.study import AnyPath, StudyLike, open_study
from earmap_core.tables import write_table
from earmap_core.tags import path_for_table
from stimuli_builder.lastfm.cache import Answers, open_cache
from stimuli_builder.lastfm.client import NoAnswerError, connect
from stimuli_builder.lastfm.tracks import Track, read_tracks

_DETAILS = ["track_id", "artist", "title", "genre", "path"]
_NO_ANSWER = "with no answer"
_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class FetchedTags:
    """`missing` lists the tracks that got no tags: track_id, artist, title, genre, path, reason."""

    tags_file: Path
    missing_file: Path
    tagged_count: int
    missing: pd.DataFrame

    @property
    def unanswered_count(self) -> int:
        """The tracks that another run will ask for again."""
        return int((self.missing["reason"] == _NO_ANSWER).sum())


def fetch_tags(
    tracks: AnyPath,
    *,
    out: AnyPath | None = None,
    study: StudyLike = None,
    columns: Mapping[str, str] | None = None,
) -> FetchedTags:
    """Fetch each track's top tags from last.fm, with the key in `LASTFM_API_KEY`.

    Answers are kept in the study, so a stopped run goes on where it was.

    Args:
        tracks: A table with `artist` and `title`, and optionally `track_id`, `genre` and `path`;
            or a folder of audio files with embedded artists and titles.
        out: The table to write; by default `tags/lastfm.csv`. The tracks without tags go beside it.
        study: The study that holds the answers.
        columns: Maps our names for columns to the table's own.
    """
    study, source = open_study(study), Path(tracks).expanduser().absolute()
    tags_file = Path(out or study.tags_folder / "lastfm.csv").expanduser().absolute()
    missing_file = tags_file.with_stem(f"{tags_file.stem}_missing")
    if tags_file.suffix.lower() != ".csv":
        raise EarmapError(f"The tags are written as CSV, so {tags_file} should end in .csv.")
    listed = read_tracks(source, columns)
    if any(file.exists() and file.samefile(source) for file in (tags_file, missing_file)):
        raise EarmapError(f"{source} would be overwritten. Name another file with --out.")
    with open_cache(study.tags_folder / "lastfm_cache.sqlite") as answers:
        _ask_for(listed, answers)
    rows, missing_rows = [], []
    for track in listed:
        path = path_for_table(track.file, tags_file.parent, study.folder) or track.written_path
        details = (track.track_id, track.artist, track.title, track.genre, path)
        tags = answers.known.get(_name(track)) or []
        rows += [(*details, tag, f"{count:.15g}") for tag, count in tags]
        missing_rows += [] if tags else [(*details, _why_missing(track, answers))]
    missing = pd.DataFrame(missing_rows, columns=[*_DETAILS, "reason"])
    with replacing_file(missing_file) as staged:
        write_table(missing, staged)
    if not rows:
        raise EarmapError(f"No track of {source} got any tags. {missing_file} gives the reasons.")
    with replacing_file(tags_file) as staged:
        write_table(pd.DataFrame(rows, columns=[*_DETAILS, "tag", "count"]), staged)
    return FetchedTags(tags_file, missing_file, len(listed) - len(missing), missing)


def _name(track: Track) -> tuple[str, str]:
    return track.artist, track.title


def _ask_for(tracks: Sequence[Track], answers: Answers) -> None:
    """One track that keeps failing is passed over. Several in a row mean that last.fm is away."""
    names = dict.fromkeys(map(_name, tracks))
    wanted = [name for name in names if all(name) and name not in answers.known]
    failures = 0
    with connect() as lastfm:
        for name in with_progress(wanted, "Asking last.fm"):
            try:
                answers.save(name, lastfm.top_tags(*name))
                failures = 0
            except NoAnswerError as failure:
                failures += 1
                if failures == _FAILURES_IN_A_ROW:
                    raise EarmapError(
                        f"last.fm does not answer: {failure}. Check the connection and run the "
                        "command again later. It will go on from here."
                    ) from None


def _why_missing(track: Track, answers: Answers) -> str:
    if not all(_name(track)):
        return "with no artist or title"
    if _name(track) not in answers.known:
        return _NO_ANSWER
    return "not found" if answers.known[_name(track)] is None else "with no tags"
