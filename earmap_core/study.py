"""A study is a folder: where it is, and where its parts are."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from earmap_core.errors import EarmapError
from earmap_core.settings import Settings
from earmap_core.settings.reading import read_settings

SETTINGS_FILE = "study.toml"
# Within export/ and report/, for results of simulated listeners once there are real ones.
SIMULATED_FOLDER = "simulated"

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings

    @property
    def tags_folder(self) -> Path:
        return self.folder / "tags"

    @property
    def stimuli_folder(self) -> Path:
        return self.folder / "stimuli"

    @property
    def database_file(self) -> Path:
        return self.folder / "responses.sqlite"

    @property
    def has_database(self) -> bool:
        """The file exists, or the settings name a database. Nothing is opened to tell."""
        return self.database_file.exists() or bool(self.settings.server.database_url)

    @property
    def export_folder(self) -> Path:
        return self.folder / "export"

    @property
    def report_folder(self) -> Path:
        return self.folder / "report"


StudyLike = Study | AnyPath | None


def find_study_folder(folder: AnyPath | None = None) -> Path:
    """The given folder, else the current one if it holds `study.toml`, else `./instance`."""
    if folder is None:
        folder = "." if Path(SETTINGS_FILE).exists() else "instance"
    found = Path(folder).expanduser().absolute()
    if found.is_file():
        raise EarmapError(f"{found} is a file. A study is a folder: name the folder.")
    return found


def why_no_study(folder: Path) -> str:
    """A message if there is no such folder, which is likelier a slip than a new study; else ""."""
    if folder.is_dir():
        return ""
    return f"There is no study at {folder}. Go to the study's folder, or check --study DIR."


def open_study(study: StudyLike = None) -> Study:
    """Read a study's settings. Nothing is written, and the folder need not exist yet."""
    if isinstance(study, Study):
        return study
    folder = find_study_folder(study)
    return Study(folder, read_settings(folder / SETTINGS_FILE))
