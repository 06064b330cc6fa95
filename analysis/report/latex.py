"""Tables for a LaTeX manuscript. They need the booktabs package."""

import re
from collections.abc import Iterable

from analysis.report.paper_tables import PaperTable

_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the end of a row these two would be read as its options.
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
        "–": "--",
        "²": "$^2$",
        "“": "``",
        "”": "''",
    }
)


def latex_table(table: PaperTable, *, lead: str = "") -> str:
    """A `table` environment; `lead` goes before the caption."""
    columns = "".join("l" if name in table.text_columns else "r" for name in table.cells)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_escaped(lead + table.caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _row(table.cells.columns),
        r"\midrule",
        *map(_row, table.cells.to_numpy()),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_escaped, cells)) + r" \\"


def _escaped(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", text).translate(_ESCAPES)
