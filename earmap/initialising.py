"""Starting a study."""

from pathlib import Path

from earmap_core.errors import EarmapError
from earmap_core.files import replacing_file
from earmap_core.settings.template import settings_template
from earmap_core.study import SETTINGS_FILE, AnyPath, find_study_folder


def init(*, study: AnyPath | None = None) -> Path:
    """Write a commented `study.toml` that holds every default, and give its path."""
    path = find_study_folder(study) / SETTINGS_FILE
    if path.exists() and path.stat().st_size:
        raise EarmapError(f"{path} exists and is left as it is. Edit it, or give another --study.")
    with replacing_file(path) as staged:
        staged.write_text(settings_template(), encoding="utf-8")
    return path
