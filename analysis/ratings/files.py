"""Reading ratings from other people's files, and from earmap's own export."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.ratings import Ratings, listener_means
from analysis.ratings.long_table import VALUE_COLUMNS, read_long_table
from analysis.ratings.matrices import looks_like_matrix, read_matrix
from analysis.ratings.scale import Scale
from analysis.ratings.selection import select_ratings
from earmap_core.errors import EarmapError
from earmap_core.files import sha256_of
from earmap_core.grids import Grid, read_grid
from earmap_core.limits import MAX_LISTENERS, MAX_RATED_STIMULI, check_limit
from earmap_core.study import AnyPath
from earmap_core.tables import header_key
from earmap_core.text import composed

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_PAIRS_TO_TELL = 20


def read_ratings(
    paths: AnyPath | Iterable[AnyPath],
    *,
    scale: str | None = None,
    value_range: tuple[float, float] | None = None,
    missing: str | float | Collection[str | float] | None = None,
    columns: Mapping[str, str] | None = None,
    stimuli: Sequence[str] | None = None,
    simulated: bool = False,
    include: Collection[str] = (),
) -> Ratings:
    """Read long tables or matrices of ratings, from files or folders of them.

    `scale` is "similarity" or "dissimilarity", where no column's name says so. Similarities need
    `value_range`, the ends of the scale. `missing` gives the codes that stand for no answer.
    `columns` maps our names (`participant`, `a`, `b`, `similarity`, ...) to the file's.
    `stimuli` names the rows of an unlabelled matrix. `simulated` and `include` choose who counts
    by a `status` column. A file without a participant column is one listener.
    """
    codes = [missing] if isinstance(missing, str | int | float) else missing or []
    declared = Scale(scale, value_range, [str(code).strip() for code in codes])
    files = _name_files(paths)
    parts = {}
    for name, path in files.items():
        grid, listener = read_grid(path), name.removesuffix(path.suffix)
        if columns or _has_long_header(grid) or not looks_like_matrix(grid):
            parts[path] = read_long_table(grid, declared, columns or {}, listener)
        else:
            parts[path] = read_matrix(grid, declared, listener, stimuli)
    _refuse_shared_names(parts)
    _refuse_copies(parts)
    _refuse_respellings(parts)
    ratings = select_ratings(
        pd.concat([part.frame for part in parts.values()], ignore_index=True),
        span=_common_span(parts),
        simulated=simulated,
        include=include,
    )
    source = next(iter(parts)) if len(parts) == 1 else "This set of files"
    check_limit(len(ratings.stimuli), MAX_RATED_STIMULI, of="stimuli", source=source)
    check_limit(len(ratings.listeners), MAX_LISTENERS, of="listeners", source=source)
    return replace(
        ratings,
        missing_count=sum(part.missing_count for part in parts.values()),
        practice_count=sum(part.practice_count for part in parts.values()),
        sources={name: sha256_of(path) for name, path in files.items()},
    )


def _name_files(paths: AnyPath | Iterable[AnyPath]) -> dict[str, Path]:
    """Each file once, under its name, with as much of its folder as tells it from the others."""
    files: dict[Path, Path] = {}
    for given in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        found = _tables_in(given) if given.is_dir() else [given]
        files.update({path.resolve(): path for path in found})
    if not files:
        raise EarmapError("Name at least one file of ratings.")
    depth = 1
    while len({full.parts[-depth:] for full in files}) < len(files):
        depth += 1
    return {composed("/".join(full.parts[-depth:])): path for full, path in files.items()}


def _tables_in(folder: Path) -> list[Path]:
    if (folder / "ratings.csv").is_file() and (folder / "participants.csv").is_file():
        return [folder / "ratings.csv"]  # an export, whose other tables are not ratings to count
    found = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith((".", "~$"))
    ]
    if not found:
        raise EarmapError(f"{folder} holds no rating files ({', '.join(_SUFFIXES)}).")
    return found


def _has_long_header(grid: Grid) -> bool:
    """Stimuli in a matrix may be called a and b, so those two alone do not make a long table."""
    rows = (set(map(header_key, row)) for row in grid.cells.head(50).to_numpy())
    return any(
        "participant" in row or ({"a", "b"} <= row and row & {*VALUE_COLUMNS}) for row in rows
    )


def _refuse_shared_names(parts: Mapping[Path, Ratings]) -> None:
    """P01 of one file may be another person than P01 of the next; pooling them would be wrong."""
    if len(parts) == 1:
        return
    rows = pd.concat([part.frame.assign(_file=str(path)) for path, part in parts.items()])
    pairs = np.sort(rows[["a", "b"]].to_numpy(dtype=object), axis=1)
    rows = rows[["participant", "_file"]].assign(a=pairs[:, 0], b=pairs[:, 1])
    # Every study's pseudonyms start at L001, and an export holds all of a listener's ratings.
    exports = all("a_sha256" in part.frame for part in parts.values())
    same = ["participant"] if exports else ["participant", "a", "b"]
    rows = rows.drop_duplicates([*same, "_file"])
    again = rows[rows.duplicated(same, keep=False)]
    if not again.empty:
        participant = again["participant"].iloc[0]
        first, second = again.loc[again["participant"] == participant, "_file"].unique()[:2]
        raise EarmapError(
            f"Participant '{participant}' rates{'' if exports else ' the same pairs'} in {first} "
            f"and in {second}. "
            "If these are two people, rename one; if one person, put the rows in one file."
        )


def _refuse_copies(parts: Mapping[Path, Ratings]) -> None:
    """One matrix saved twice would pass for two listeners who agree perfectly."""
    seen: dict[bytes, Path] = {}
    for path, part in parts.items() if len(parts) > 1 else []:
        means = listener_means(part).round(4)
        if len(means) >= _PAIRS_TO_TELL and means["dissimilarity"].nunique() > 2:
            first = seen.setdefault(means.to_numpy().tobytes(), path)
            if first != path:
                raise EarmapError(f"{first} and {path} hold the same ratings. Name only one.")


def _refuse_respellings(parts: Mapping[Path, Ratings]) -> None:
    """`a` and `A` may be two notes, but not if one of them is all but never rated."""
    names = pd.concat([part.frame[side] for part in parts.values() for side in "ab"])
    commonest: dict[str, tuple[str, int]] = {}
    for name, count in names.value_counts().items():
        usual, usual_count = commonest.setdefault(header_key(name), (name, count))
        if 4 * count < usual_count:
            path = next(path for path, part in parts.items() if name in part.stimuli)
            raise EarmapError(
                f"{path} has the stimulus '{name}' beside the far commoner '{usual}'. If they are "
                "one sound, spell it one way; if they are two, give them distinct names."
            )


def _common_span(parts: Mapping[Path, Ratings]) -> float | None:
    spans = {part.span: path for path, part in parts.items()}
    known = [path for span, path in spans.items() if span is not None]
    if len(known) > 1:
        raise EarmapError(
            f"{known[0]} and {known[1]} were rated on different scales. Analyse each on its own."
        )
    return next(iter(spans)) if len(spans) == 1 else None
