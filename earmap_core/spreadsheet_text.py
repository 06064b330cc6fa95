"""Keeping users' text from running as a formula when a spreadsheet opens our CSV."""

import re
from typing import TypeVar

Cell = TypeVar("Cell")

# Text that already has apostrophes before the sign is guarded too, so that reading undoes writing.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def guard_formula(cell: Cell) -> Cell | str:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
