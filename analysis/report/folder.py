"""Replacing an earlier report: all of its files go, and the user's own stay."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from analysis.report import PAGE_FILE, REPORT_ENTRIES, RESULTS_FILE
from earmap_core.errors import EarmapError, name_some
from earmap_core.files import replacing_in, restore_interrupted


def refuse_to_overwrite(folder: Path, inputs: Iterable[Path]) -> None:
    """Stop before a report would replace its own input, or files that no report wrote."""
    restore_interrupted(folder)
    taken = [name for name in REPORT_ENTRIES if (folder / name).is_file()]
    ours = {(folder / name).resolve() for name in [*taken, *_earlier_files(folder)]}
    for path in inputs:
        if path.resolve() in ours or path.resolve() == folder.resolve():
            raise EarmapError(
                f"A report in {folder} would overwrite or be mixed with the ratings in {path}. "
                "Choose another folder with --out."
            )
    if taken and not {PAGE_FILE, RESULTS_FILE} & {*taken}:
        raise EarmapError(
            f"{folder} holds {name_some(taken)} but no earlier report, and a report would "
            "overwrite them. Move them, or choose another folder with --out."
        )


@contextmanager
def replacing_report(folder: Path) -> Iterator[Path]:
    """Yield an empty folder for the new report, which lists its `files` in its results."""
    earlier = _earlier_files(folder)
    stale = {name.split("/")[0] for name in earlier} & {*REPORT_ENTRIES}
    with replacing_in(folder, stale=stale) as staging:
        yield staging
        # Our subfolders are replaced whole, so whatever else they hold has to come along.
        for entry in stale | {entry.name for entry in staging.iterdir()}:
            for name in {*files_in(folder / entry, folder)} - earlier:
                if not (staging / name).exists():
                    (staging / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(folder / name, staging / name, follow_symlinks=False)


def files_in(folder: Path, base: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return sorted(path.relative_to(base).as_posix() for path in found)


def _earlier_files(folder: Path) -> set[str]:
    try:
        return set(map(str, json.loads((folder / RESULTS_FILE).read_bytes())["files"]))
    except (OSError, ValueError, LookupError, TypeError):
        return set()
