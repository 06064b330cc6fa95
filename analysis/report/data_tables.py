"""The report's numbers in full, as CSV files and as one workbook."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from analysis.perceptual_map import PerceptualMap
from analysis.report import MAIN_TABLES, WORKBOOK_FILE
from analysis.report.contents import Contents, Section
from analysis.report.findings import SIMULATED
from earmap_core import __version__
from earmap_core.tables import write_table


def write_data_tables(contents: Contents, folder: Path) -> None:
    about = [contents.background.title, f"Made with earmap {__version__}"]
    about += [SIMULATED] * contents.simulated
    about += [f"Sheets G{each.number}: {contents.by} = {each.group}" for each in contents.groups]
    sheets = {"about": pd.DataFrame({"about": about})}
    for section in contents.sections:
        tables = dict(_section_tables(section))
        if section is contents.whole:
            tables.update(_study_tables(contents))
        for name, table in tables.items():
            path = folder / section.folder / ("" if name in MAIN_TABLES else "tables")
            path.mkdir(parents=True, exist_ok=True)
            write_table(table, path / f"{name}.csv")
            sheets[f"G{section.number} {name}" if section.number else name] = table
    _write_workbook(sheets, folder / WORKBOOK_FILE)


def _study_tables(contents: Contents) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "listeners", contents.listeners
    if left_out := contents.whole.analysis.ratings.left_out:
        yield "left_out", pd.DataFrame(left_out.items(), columns=["participant", "reason"])
    if not contents.comparisons.empty:
        yield "group_comparisons", contents.comparisons


def _section_tables(section: Section) -> Iterator[tuple[str, pd.DataFrame]]:
    analysis = section.analysis
    yield "dissimilarity", _square(analysis.dissimilarity)
    if analysis.map:
        yield from _map_tables(analysis.map)
    if analysis.estimate:
        yield "plain_mean", _square(analysis.observed)
        yield "standard_error", _square(analysis.estimate.standard_error)
    if analysis.coverage.share_rated < 1:
        yield "ratings_per_pair", _square(analysis.coverage.counts)
    if section.features is not None:
        yield "features", section.features.reset_index()
    if acoustics := section.acoustics:
        first = ["feature", "dimension", "r", "p", "q"]
        yield "correlations", acoustics.correlations[[*first, "ci_low", "ci_high", "n"]]
        yield "arrows", acoustics.arrows
        if regression := acoustics.regression:
            shares = regression.explained_variance.rename("explained_variance")
            yield "pca_variance", shares.reset_index()
            yield "pca_loadings", regression.loadings.reset_index()
            r2 = regression.r2.to_numpy()
            yield "regression", pd.DataFrame({"dimension": np.arange(len(r2)) + 1, "r2": r2})


def _map_tables(mapped: PerceptualMap) -> Iterator[tuple[str, pd.DataFrame]]:
    for count, fit in mapped.fits.items():
        yield f"coordinates_{count}d", fit.coordinate_table().reset_index()
    yield "scree", mapped.scree
    shares = {f"percent_{count}d": fit.stress_per_stimulus for count, fit in mapped.fits.items()}
    yield "stress_per_stimulus", pd.DataFrame(shares).reset_index()
    if mapped.regions:
        long_axis = np.linalg.eigh(mapped.regions.shapes)[1][:, :, -1]
        ellipses = mapped.fits[2].coordinate_table()
        ellipses[["semi_major", "semi_minor"]] = mapped.regions.semi_axes
        ellipses["angle_deg"] = np.degrees(np.arctan2(long_axis[:, 1], long_axis[:, 0])) % 180
        yield "regions_2d", ellipses.reset_index()
    if mapped.indscal:
        yield "indscal_coordinates", mapped.indscal.coordinate_table().reset_index()
        yield "indscal_weights", mapped.indscal.listener_table().reset_index()


def _square(matrix: pd.DataFrame) -> pd.DataFrame:
    return matrix.rename_axis("stimulus").reset_index(allow_duplicates=True)


def _write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    workbook = Workbook(write_only=True)
    for name, table in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "B2"
        sheet.column_dimensions["A"].width = 28
        rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        for row in [table.columns, *rows]:
            sheet.append([_text(sheet, cell) if isinstance(cell, str) else cell for cell in row])
    workbook.save(path)


def _text(sheet: object, words: str) -> object:
    """A cell that is text even if it looks like a formula."""
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", words))
    cell.data_type = "s"
    return cell
