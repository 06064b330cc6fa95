"""report.html, with its LaTeX tables and results.json: all that is put in words."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup

from analysis.quality import MIN_SHARED_PAIRS, MIN_TRIALS
from analysis.report import PAGE_FILE, RESULTS_FILE, SIMULATED_FILE, words
from analysis.report.contents import Contents
from analysis.report.findings import SIMULATED
from analysis.report.folder import files_in
from analysis.report.latex import latex_table
from analysis.report.paper_tables import PaperTable, paper_tables
from analysis.report.results import results_of
from analysis.report.sounds import Playable
from earmap_core.pages import write_page


def write_in_words(
    contents: Contents, figures: Mapping[str, Markup], sounds: Playable, folder: Path
) -> dict[str, Any]:
    """Call this last, since the results list the folder's files. Gives those results."""
    results = results_of(contents)
    tables = [paper_tables(section, contents) for section in contents.sections]
    _write_latex(contents, tables, folder)
    if contents.simulated:
        _write_text(folder / SIMULATED_FILE, SIMULATED + "\n")
    write_page(
        folder / PAGE_FILE,
        "analysis",
        "report.html",
        contents=contents,
        results=results,
        tables=tables,
        figures=figures,
        sounds=sounds,
        words=words,
        names=[list(section.analysis.observed.index) for section in contents.sections],
        simulated_notice=SIMULATED,
        min_trials=MIN_TRIALS,
        min_shared_pairs=MIN_SHARED_PAIRS,
    )
    results["files"] = sorted([RESULTS_FILE, *files_in(folder, folder)])
    _write_text(folder / RESULTS_FILE, json.dumps(results, indent=2, allow_nan=False) + "\n")
    return results


def _write_latex(contents: Contents, tables: list[dict[str, PaperTable]], folder: Path) -> None:
    for section, by_name in zip(contents.sections, tables, strict=True):
        lead = "Simulated listeners. " * contents.simulated
        lead += f"Group {section.group}. " if section.group else ""
        for name, table in by_name.items():
            path = folder / section.folder / "tables" / f"{name}.tex"
            _write_text(path, latex_table(table, lead=lead))


def _write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
