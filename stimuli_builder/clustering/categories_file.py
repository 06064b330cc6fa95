"""`categories.csv`, in which the user corrects our proposals.

A row is an edit if its `category` differs from its `proposed`. Edited rows keep both for ever,
even in runs that lack the tag. All other rows are proposed afresh. Columns that the user adds stay.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

import pandas as pd

from earmap_core.tables import read_table, write_table
from earmap_core.tags import normalise_tag
from stimuli_builder.clustering.word_lists import CATEGORIES

# Spreadsheets turn "007" into 7, "3/4" into a date, "true" into WAHR and other scripts into "?".
# Any tag but plain words is therefore written a second time, in a form that they leave alone.
_SAFE_TAG = re.compile(r"(?!true$|false$)[a-z][a-z &'-]*")
_PREFIX = "tag:"
_COLUMNS = ["tag", "category", "proposed", "tracks", "exact_tag"]


@dataclass(frozen=True)
class Review:
    """The user's work in the file: cells to keep, by tag and column."""

    kept_cells: dict[str, dict[str, str]]
    listed_tags: frozenset[str]  # Empty unless the file is one that we wrote.

    @property
    def edits(self) -> dict[str, str]:
        return {tag: row["category"] for tag, row in self.kept_cells.items() if "category" in row}


def read_review(path: Path) -> Review:
    """In a file of the user's own, with no `proposed`, every row is an edit."""
    if not path.exists():
        return Review({}, frozenset())
    table = read_table(path, _COLUMNS[:2], optional=_COLUMNS[2:])
    own_columns = [name for name in table.cells if name not in _COLUMNS]
    rows = table.cells.reindex(columns=_COLUMNS + own_columns, fill_value="")
    tags = _restored(list(map(normalise_tag, rows["tag"])), list(rows["exact_tag"]))
    kept: dict[str, dict[str, str]] = {}
    names = list(rows)
    for tag, row, values in zip(tags, rows.index, rows.to_numpy(object), strict=True):
        cells = dict(zip(names, values, strict=True))
        own = {name: cells[name] for name in own_columns if cells[name]}
        category, proposed = normalise_tag(cells["category"]), normalise_tag(cells["proposed"])
        if category not in ("", proposed):
            if category not in CATEGORIES:
                choices = ", ".join(sorted(CATEGORIES))
                raise table.error(row, f"'{category}' is not a category. Use one of: {choices}.")
            if kept.get(tag, {}).get("category", category) != category:
                raise table.error(row, f"'{tag}' has another category in an earlier row. Keep one.")
            own |= {"category": category, "proposed": proposed}
        if own and not tag:
            raise table.error(row, "'tag' is empty. Fill it in or remove the row.")
        if own:
            kept.setdefault(tag, {}).update(own)
    return Review(kept, frozenset(tags if "proposed" in table.cells else []))


def write_categories(vocabulary: pd.DataFrame, review: Review, path: Path) -> None:
    """Write the vocabulary (tag, category, proposed, tracks), then reviewed tags that it lacks."""
    rows = vocabulary.set_index("tag").to_dict("index")
    for tag, cells in review.kept_cells.items():
        rows.setdefault(tag, {}).update(cells)
    records = [{"tag": tag, **cells, "exact_tag": _exact(tag)} for tag, cells in rows.items()]
    table = pd.DataFrame(records, dtype=object)
    write_table(table.reindex(columns=list(dict.fromkeys([*_COLUMNS, *table]))), path)


def _exact(tag: str) -> str:
    return "" if _SAFE_TAG.fullmatch(tag) else _PREFIX + quote(tag, safe="")


def _restored(shown: list[str], exact: list[str]) -> list[str]:
    """Trust `exact_tag`, except in a row that was copied and given another tag."""
    originals = [unquote(cell.removeprefix(_PREFIX)) for cell in exact]
    rows_with = Counter(originals)
    return [
        original if original and rows_with[original] == 1 else tag
        for tag, original in zip(shown, originals, strict=True)
    ]
