"""The one reader of social tags: a long table, or Million Song Dataset JSON files."""

import json
import math
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from earmap_core.arrays import Floats, Integers
from earmap_core.errors import EarmapError, name_some
from earmap_core.limits import MAX_TRACKS, MAX_VOCABULARY, check_limit
from earmap_core.progress import track
from earmap_core.study import AnyPath
from earmap_core.tables import Table, read_table
from earmap_core.text import composed, read_text, storable

TRACK_DETAILS = ("artist", "title", "genre", "path")

_MAX_TRACK_FILE_BYTES = 10_000_000


@dataclass(frozen=True)
class TagCorpus:
    """Tracks and the tags that they carry.

    Attributes:
        tracks: A row for each tagged track: track_id, artist, title, genre, path ("" if absent).
        tags: The distinct tags, in lower case, in order of first appearance.
        uses: A row for each tag on a track: `track` and `tag` (positions in the above), `rank`
            (from 1: by count, ties in row order) and `count`. Sorted by track, then rank.
        source: The file or folder that was read.
        popularity: A value for each tag, if the table has that column.
        has_counts: Whether counts were given. If not, each row counts 1.
        untagged_count: Tracks that were listed with no tag, and are not in `tracks`.
        merged_count: Rows that repeated a tag on a track. Their counts were added up.
    """

    tracks: pd.DataFrame
    tags: tuple[str, ...]
    uses: pd.DataFrame
    source: Path
    popularity: Floats | None = None
    has_counts: bool = True
    untagged_count: int = 0
    merged_count: int = 0


def normalise_tag(tag: str) -> str:
    """Tags are compared without regard to case or surrounding space."""
    return composed(tag.strip().casefold())


def read_tags(path: AnyPath, *, columns: Mapping[str, str] | None = None) -> TagCorpus:
    """Read a table of tags, or a folder of Million Song Dataset JSON files at any depth.

    The table has `track_id` and `tag`, and may have `count`, `popularity`, `artist`, `title`,
    `genre` and `path`. `columns` maps these names to the file's own.
    """
    source = Path(path).expanduser().absolute()
    is_json = source.is_dir() or source.suffix.lower() == ".json"
    return _corpus_of(_json_rows(source) if is_json else _table_rows(source, columns), source)


def locate_audio(corpus: TagCorpus, folder: AnyPath | None) -> list[Path | None]:
    """Each track's audio file: its `path`, else the file under `folder` that has its id as stem.

    A relative `path` starts at `folder` or at the table. With no folder, only `path` is used.
    """
    from earmap_core.audio import find_audio, find_file, sound_name

    bases = [corpus.source.parent]
    by_stem = defaultdict(list)
    if folder is not None:
        bases.insert(0, Path(folder).expanduser().absolute())
        for file in find_audio(bases[0], recursive=True):
            by_stem[sound_name(file)].append(file)

    def locate(track_id: str, written: str) -> Path | None:
        for base in bases if written else []:
            if found := find_file(base, written):
                return found
        named = by_stem.get(track_id, [])
        if len({file.parent for file in named}) > 1:
            raise EarmapError(
                f"Track '{track_id}' could be any of {name_some(named)}. "
                f"Say which in a 'path' column of {corpus.source}."
            )
        return named[0] if named else None

    return list(map(locate, corpus.tracks["track_id"], corpus.tracks["path"]))


def path_for_table(file: Path | None, table_folder: Path, study_folder: Path) -> str:
    """Relative if the file moves with the study and the table, else absolute; "" for no file."""
    if file is None:
        return ""
    file, table_folder = file.parent.resolve() / file.name, table_folder.resolve()
    if all(path.is_relative_to(study_folder.resolve()) for path in (file, table_folder)):
        return Path(os.path.relpath(file, table_folder)).as_posix()
    return str(file)


def _table_rows(path: Path, columns: Mapping[str, str] | None) -> pd.DataFrame:
    numeric = ("count", "popularity")
    table = read_table(
        path, ["track_id", "tag"], optional=[*numeric, *TRACK_DETAILS], columns=columns
    )
    table.text("track_id")
    rows = table.cells.filter(["track_id", "tag", *TRACK_DETAILS])
    filled = [name for name in numeric if name in table.cells and any(table.cells[name])]
    return rows.assign(**{name: _amounts(table, name) for name in filled})


def _amounts(table: Table, column: str) -> pd.Series:
    amounts = table.numbers(column, allow_empty=True)
    doubtful = table.cells.loc[~(amounts >= 0)]
    for row, cell in doubtful.loc[doubtful["tag"] != "", column].items():
        raise table.error(row, f"'{column}' is '{cell}', but should be a number, 0 or more.")
    return amounts


def _json_rows(source: Path) -> pd.DataFrame:
    files = [source]
    if source.is_dir():
        found = source.rglob("*.[jJ][sS][oO][nN]")
        files = sorted((file for file in found if file.name[0] != "."), key=Path.as_posix)
    if not files:
        raise EarmapError(f"{source} has no .json files. Name a table of tags, or such a folder.")
    check_limit(len(files), MAX_TRACKS, of="tracks", source=source)
    rows = []
    file_of: dict[str, Path] = {}
    for file in track(files, "Reading tags"):
        rows += _track_rows(file)
        if (first := file_of.setdefault(rows[-1][0], file)) != file:
            raise EarmapError(f"{first} and {file} hold the same track. Remove one.")
    return pd.DataFrame(rows, columns=["track_id", "artist", "title", "tag", "count"])


def _track_rows(file: Path) -> list[tuple[str, str, str, str, float]]:
    text = read_text(file, _MAX_TRACK_FILE_BYTES)
    try:
        record = json.loads(text)
        pairs = [tag_and_count(pair) for pair in record["tags"] or []]
        track_id = _json_text(record.get("track_id") or file.stem)
        artist, title = (_json_text(record.get(name) or "") for name in ("artist", "title"))
    except json.JSONDecodeError as error:
        raise EarmapError(
            f"{file}, line {error.lineno}: this is not valid JSON ({error.msg}). "
            "Copy the file again, or take it out of the folder."
        ) from None
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise EarmapError(
            f"{file} is not a Million Song Dataset track, whose 'tags' are pairs of a tag and a "
            'count of 0 or more, such as [["mellow", "100"]]. Mend it or take it out of the folder.'
        ) from None
    return [(track_id, artist, title, tag, count) for tag, count in pairs or [("", 0.0)]]


def tag_and_count(pair: object) -> tuple[str, float]:
    """Read a pair from JSON, where either may be a string or a number."""
    match pair:
        case [tag, str() | int() | float() as count] if 0 <= float(count) < math.inf:
            return _json_text(tag), float(count)
    raise ValueError(pair)


def _json_text(value: object) -> str:
    if not isinstance(value, str | int):
        raise TypeError(value)
    return storable(str(value).strip())


def _corpus_of(listed: pd.DataFrame, source: Path) -> TagCorpus:
    has_tag = listed["tag"].to_numpy(object) != ""
    rows = listed if has_tag.all() else listed[has_tag]
    if rows.empty:
        raise EarmapError(f"{source} has no tags.")
    track_of_row, track_ids = pd.factorize(rows["track_id"])
    check_limit(len(track_ids), MAX_TRACKS, of="tracks", source=source)
    spelling_of_row, spellings = pd.factorize(rows["tag"])
    tag_of_spelling, tags = pd.factorize(np.array(list(map(normalise_tag, spellings)), object))
    check_limit(len(tags), MAX_VOCABULARY, of="distinct tags", source=source)
    tag_of_row = tag_of_spelling[spelling_of_row]
    counts = rows["count"].to_numpy(float) if "count" in rows else np.ones(len(rows))
    uses = _ranked_uses(track_of_row, tag_of_row, counts)
    details = {name: _first_filled(rows, name, track_of_row) for name in TRACK_DETAILS}
    return TagCorpus(
        tracks=pd.DataFrame({"track_id": list(track_ids), **details}),
        tags=tuple(tags),
        uses=uses,
        source=source,
        popularity=(
            rows["popularity"].groupby(tag_of_row).max().to_numpy()
            if "popularity" in rows
            else None
        ),
        has_counts="count" in rows,
        untagged_count=len(set(listed.loc[~has_tag, "track_id"]).difference(track_ids)),
        merged_count=len(rows) - len(uses),
    )


def _ranked_uses(tracks: Integers, tags: Integers, counts: Floats) -> pd.DataFrame:
    tag_count = int(tags.max()) + 1
    pairs, first_row, pair_of_row = np.unique(
        tracks.astype(np.int64) * tag_count + tags, return_index=True, return_inverse=True
    )
    totals = np.bincount(pair_of_row, counts)
    order = np.lexsort((first_row, -totals, pairs // tag_count))
    tracks, tags = np.divmod(pairs[order], tag_count)
    ranks = np.arange(len(tracks)) - np.searchsorted(tracks, tracks) + 1
    return pd.DataFrame({"track": tracks, "tag": tags, "rank": ranks, "count": totals[order]})


def _first_filled(rows: pd.DataFrame, column: str, track_of_row: Integers) -> list[str]:
    """A track's details may stand on any one of its rows."""
    values = np.full(track_of_row.max() + 1, "", dtype=object)
    if column in rows:
        cells = rows[column].to_numpy(object)
        filled = np.flatnonzero(cells != "")
        tracks, first = np.unique(track_of_row[filled], return_index=True)
        values[tracks] = cells[filled[first]]
    return list(values)
