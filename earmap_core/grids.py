"""The cells of a delimited text file or a workbook, before any header is looked for."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_TABLE_COLUMNS, MAX_WORKBOOK_BYTES, check_limit
from earmap_core.spreadsheet_text import unguard_formula
from earmap_core.text import composed, read_bytes, read_text

GAP_WORDS = frozenset({"", "na", "n/a", "#n/a", "nan", "none", "null"})

_STRAY_QUOTE = "a quote that opens here is not closed in this row. Close it or remove it."
_SAMPLE_CHARACTERS = 100_000
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_DECIMAL_COMMA_CELL = re.compile(r"(?<![^;\t\n]) *[+-]?\d+,\d+ *(?![^;\t\n])")
_SPACED_NUMBERS = re.compile(r"[\d\"] +[+-]?[\d.]+ *$", re.MULTILINE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Grid:
    """Trimmed text cells without the empty rows, indexed by their row number in the file."""

    path: Path
    cells: pd.DataFrame
    delimiter: str

    def error(self, row: object, problem: str) -> EarmapError:
        return EarmapError(f"{self.path}, row {row}: {problem}")

    def to_numbers(self, cells: pd.Series, what: str, *, allow_empty: bool = False) -> pd.Series:
        """Read cells that share one decimal mark as floats."""
        codes, distinct = pd.factorize(cells)
        texts = [text.replace("\N{MINUS SIGN}", "-") for text in distinct]

        def refuse(position: int, problem: str) -> EarmapError:
            row = cells.index[np.argmax(codes == position)]
            return self.error(row, f"{what} is '{distinct[position][:80]}', {problem}")

        values = np.full(len(texts), np.nan)
        for position, text in enumerate(texts):
            if _NUMBER.fullmatch(text) and np.isfinite(value := float(text.replace(",", "."))):
                values[position] = value
            elif not (allow_empty and text.casefold() in GAP_WORDS):
                raise refuse(position, "which is not a number.")
        if (doubtful := _ambiguous_number(texts, self.delimiter)) is not None:
            raise refuse(
                doubtful,
                "where the mark could be a decimal or a thousands separator. "
                "Save the numbers with one kind of decimal mark and no thousands separator.",
            )
        return pd.Series(values[codes], index=cells.index)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def read_grid(path: Path) -> Grid:
    """Read comma-, semicolon-, tab- or space-separated text, or an .xlsx workbook."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise EarmapError(f"{path} is in a format that earmap does not read. Save it as .xlsx.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        cells, delimiter = _read_workbook(path), ""
    else:
        cells, delimiter = _read_delimited(path)
    cells.index += 1
    filled = np.zeros(len(cells), dtype=bool)
    trimmed = {}
    for column in cells:
        codes, distinct = pd.factorize(cells[column])
        texts = np.array(
            [unguard_formula(composed(text).strip()) for text in distinct] + [""], dtype=object
        )
        trimmed[column] = pd.Series(texts[codes], index=cells.index, dtype=object)
        filled |= (texts != "")[codes]
    if not filled.any():
        raise EarmapError(f"{path} is empty.")
    # Separators at the ends of rows, or within quotes, make columns that are not there.
    while not (trimmed[next(reversed(trimmed))] != "").any():
        trimmed.popitem()
    return Grid(path, pd.DataFrame(trimmed)[filled], delimiter)


def _read_workbook(path: Path) -> pd.DataFrame:
    content = io.BytesIO(read_bytes(path, MAX_WORKBOOK_BYTES))
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(content).infolist())
        check_limit(unpacked, MAX_WORKBOOK_BYTES, of="bytes when unpacked", source=path)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            sheets = pd.read_excel(
                content, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
    except EarmapError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise EarmapError(f"{path} is not a readable workbook. Save it again as .xlsx.") from None
    filled = {name: sheet for name, sheet in sheets.items() if not sheet.empty}
    if len(filled) > 1:
        raise EarmapError(
            f"{path} has several sheets with data ({', '.join(filled)}). "
            "Save the one to read as a file of its own."
        )
    sheet = next(iter(filled.values()), pd.DataFrame())
    check_limit(sheet.shape[1], MAX_TABLE_COLUMNS, of="columns", source=path)
    return sheet.fillna("")


def _read_delimited(path: Path) -> tuple[pd.DataFrame, str]:
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise EarmapError(f"{path} is not a text table. Save it as CSV (UTF-8) or .xlsx.")
    text = re.sub(r'\A"?sep=."?(?=\n)', "", text)  # Excel's hint; the row still counts
    delimiter = _choose_delimiter(text[:_SAMPLE_CHARACTERS])
    if delimiter == " ":
        text = re.sub(r"[ \t]+", " ", text)
    width = max(line.count(delimiter) for line in text.split("\n")) + 1
    check_limit(width, MAX_TABLE_COLUMNS, of="columns", source=path)
    try:
        cells = pd.read_csv(
            # pandas takes the width from the first row, so give it one that is wide enough.
            io.BytesIO(f"{delimiter.join('x' * width)}\n{text}".encode()),
            sep=delimiter,
            dtype=object,
            index_col=False,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
            raise EarmapError(f"{path}, row {unclosed[1]}: {_STRAY_QUOTE}") from None
        raise EarmapError(f"{path} cannot be read as a table: {error}") from None
    if len(cells) < text.count("\n"):
        _refuse_swallowed_rows(path, cells, delimiter)
    return cells.set_axis(range(width), axis="columns"), delimiter


def _refuse_swallowed_rows(path: Path, cells: pd.DataFrame, delimiter: str) -> None:
    """Two stray quotes turn the rows between them into one cell, and would lose them unseen."""
    separators = int((cells.head(200) != "").sum(axis="columns").max()) - 1
    for column in cells:
        for row, cell in cells[column][cells[column].str.contains("\n", regex=False)].items():
            if cell.count(delimiter) >= max(separators, 1) * cell.count("\n"):
                raise EarmapError(f"{path}, row {row + 1}: {_STRAY_QUOTE}")


def _choose_delimiter(sample: str) -> str:
    """The delimiter that splits most rows into the same number of cells."""
    sample = _DECIMAL_COMMA_CELL.sub("0", sample)

    def evenness(delimiter: str) -> float:
        rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(filter(any, rows), 200))
        split = [count for width, count in widths.items() if width > 1]
        return (sum(split) + max(split, default=0)) / max(widths.total(), 1)

    # On a tie the comma loses, since it may be a decimal mark.
    best = max("\t;,", key=evenness)
    is_spaced = evenness(best) < 0.5 and _SPACED_NUMBERS.search(sample) and evenness(" ") > 0.5
    return " " if is_spaced else best


def _ambiguous_number(texts: list[str], delimiter: str) -> int | None:
    """Where a column shows no clear decimal mark, the first number that could be misread."""
    marked = {mark: [text for text in texts if mark in text] for mark in ".,"}
    clear = {mark for mark in ".," if not all(map(_MAYBE_THOUSANDS.fullmatch, marked[mark]))}
    # Files with semicolons come from places that write a decimal comma.
    decimal = clear or {"," if delimiter == ";" else "."}
    doubtful = [text for mark in ".," if mark not in decimal for text in marked[mark]]
    return texts.index(doubtful[0]) if doubtful else None
