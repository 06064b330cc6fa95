"""`categories.csv`, in which the user corrects our proposals.

A row is an edit if its `category` differs from its `proposed`. Edited rows keep both for ever,
even in runs that lack the tag. All other rows are proposed afresh.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

import pandas as pd

from earmap_core.errors import name_some
from earmap_core.tables import read_table, write_table
from earmap_core.tags import normalise_tag
from stimuli_builder.clustering.word_lists import CATEGORIES

# Spreadsheets turn "007" into 7, "3/4" into a date, "true" into WAHR and other scripts into "?".
# Any tag but plain words is therefore written a second time, in a form that they leave alone.
_SAFE_TAG = re.compile(r"(?!true$|false$)[a-z][a-z &'-]*")
_PREFIX = "tag:"


@dataclass(frozen=True)
class Edit:
    category: str
    proposed: str


def read_edits(path: Path) -> dict[str, Edit]:
    """The user's edits by tag. In a file of their own, with no `proposed`, every row is one."""
    if not path.exists():
        return {}
    table = read_table(path, ["tag", "category"], optional=["proposed", "exact_tag"])
    rows = table.cells.reindex(columns=["tag", "category", "proposed", "exact_tag"], fill_value="")
    tags = _restored(list(map(normalise_tag, rows["tag"])), list(rows["exact_tag"]))
    edits: dict[str, Edit] = {}
    for row, tag, *cells in zip(rows.index, tags, rows["category"], rows["proposed"], strict=True):
        edit = Edit(*map(normalise_tag, cells))
        if edit.category in ("", edit.proposed):
            continue
        if edit.category not in CATEGORIES:
            choices = name_some(sorted(CATEGORIES), most=len(CATEGORIES))
            raise table.error(row, f"'{cells[0]}' is not a category. Use one of {choices}.")
        if not tag:
            raise table.error(row, "'tag' is empty. Fill it in or remove the row.")
        if edits.setdefault(tag, edit).category != edit.category:
            raise table.error(row, f"'{tag}' has another category in an earlier row. Keep one.")
    return edits


def write_categories(vocabulary: pd.DataFrame, edits: dict[str, Edit], path: Path) -> None:
    """Write the vocabulary (tag, category, proposed, tracks), then the edits of absent tags."""
    rows = {tag: cells for tag, *cells in vocabulary.itertuples(index=False)}
    for tag, edit in edits.items():
        rows[tag] = [edit.category, edit.proposed, rows[tag][-1] if tag in rows else ""]
    table = pd.DataFrame(
        [[tag, *cells, _exact(tag)] for tag, cells in rows.items()],
        columns=[*vocabulary.columns, "exact_tag"],
    )
    write_table(table, path)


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
