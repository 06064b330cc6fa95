"""What the helper process does for the dashboard. Only it imports this module."""

import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.planning.stability import map_stability
from analysis.quality import listener_quality
from analysis.reliability import quick_reliability
from earmap_core.errors import EarmapError
from earmap_core.grids import read_grid
from earmap_core.study import Study
from earmap_core.tables import header_key, table_from, write_table
from experiment import backups, erasure
from experiment.admin.findings import Findings
from experiment.export import export_tables, study_ratings


def findings(study: Study, simulated: bool) -> Findings:
    ratings = study_ratings(study, simulated=simulated)
    quality = listener_quality(ratings, study.settings.analysis)
    reliability, stability = quick_reliability(ratings), map_stability(ratings)
    return Findings(
        listeners=len(ratings.listeners),
        method=reliability.method if reliability else "",
        reliability=reliability.value if reliability else None,
        interval=reliability.ci if reliability else None,
        map_agreement=stability.map_agreement if stability else None,
        more_listeners=stability.more_listeners if stability else None,
        advice=stability.sentence if stability else "",
        flags=dict(quality.loc[quality["flagged"], ["participant", "reasons"]].to_numpy()),
    )


def download(study: Study, simulated: bool, name: str) -> bytes:
    """One table of the export as it is now, or all of them if `name` is a zip file's."""
    archive = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zip:
        for table_name, table in export_tables(study, simulated=simulated).items():
            path = Path(folder, table_name)
            if name == table_name:
                write_table(table, path)
                return path.read_bytes()
            if name.endswith(".zip"):
                write_table(table, path)
                zip.write(path, table_name)
    return archive.getvalue()


def report(study: Study, simulated: bool) -> Path:
    from experiment.study_report import analyse

    return analyse(study=study, simulated=simulated).page


def back_up(study: Study) -> Path:
    return backups.back_up(study=study)


def erase(study: Study, pseudonym: str) -> tuple[int, int]:
    """The numbers of backups cleared and of files removed."""
    done = erasure.erase(pseudonym, study=study)
    return len(done.backups), len(done.removed)


def read_codes(name: str, content: bytes) -> list[str]:
    """The `code` column of an uploaded table, or its only column."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "codes.xlsx" if name.lower().endswith(".xlsx") else "codes.csv")
        path.write_bytes(content)
        try:
            grid = read_grid(path)
            filled = grid.cells.loc[:, (grid.cells != "").any()]
            if filled.shape[1] == 1 and "code" not in map(header_key, filled.iloc[:50, 0]):
                return list(filled.iloc[:, 0])
            return list(table_from(grid, ["code"]).text("code"))
        except EarmapError as error:
            message = str(error).replace(str(path), name).partition(", or name it with --")[0]
            raise EarmapError(message.removesuffix(".") + ".") from None
