"""Audio files among whatever else a folder holds, however their names were typed."""

import os
from pathlib import Path

from earmap_core.errors import EarmapError, explain_os_error
from earmap_core.text import composed

AUDIO_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "aac aif aifc aiff au caf flac m4a mp3 oga ogg opus wav wave".split()  # noqa: SIM905
)
_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def text_name(file_name: str) -> str:
    """A name from the file system as text that can be stored, with accents composed."""
    return composed(os.fsencode(file_name).decode("utf-8", "backslashreplace"))


def sound_name(path: Path) -> str:
    """The file's name without its extension."""
    return text_name(path.stem)


def is_stray(path: Path) -> bool:
    """Whether this is hidden or the operating system's own, such as macOS's `._song.wav`."""
    return path.name.startswith(".") or path.name in _SYSTEM_FOLDERS


def find_audio(folder: Path, recursive: bool = False) -> list[Path]:
    """The audio files in a folder, in the same order on every system."""
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: composed(entry.name))
    except OSError as error:
        raise EarmapError(explain_os_error(error)) from error
    found = []
    for entry in entries:
        if is_stray(entry):
            continue
        if entry.suffix.lower() in AUDIO_SUFFIXES and entry.is_file():
            found.append(entry)
        elif recursive and entry.is_dir() and not _leads_back(entry):
            found += find_audio(entry, recursive)
    return found


def find_file(base_folder: Path, written_path: str) -> Path | None:
    """The file that a table names, absolute or relative to `base_folder`; None if there is none.

    The table may come from another system: separators, the spelling of accents and letter case
    need not match. An absolute path from another computer is looked for below `base_folder`.
    """
    try:
        if (base_folder / written_path).is_file():
            return base_folder / written_path
        written = Path(written_path.replace("\\", "/"))
        if found := _follow(base_folder, written.parts):
            return found
        if written.anchor or written_path[1:2] == ":":
            # A bare file name such as 01.mp3 proves too little once its folder is dropped.
            parts = written.parts[1:]
            tails = [parts[start:] for start in range(max(len(parts) - 1, 1))]
            if len(parts) > 1 and _loosely(parts[-2]) == _loosely(base_folder.absolute().name):
                tails.append(parts[-1:])
            return next(filter(None, (_follow(base_folder, tail) for tail in tails)), None)
    except (OSError, ValueError):
        pass  # Too long or otherwise impossible as a path.
    return None


def _follow(place: Path, parts: tuple[str, ...]) -> Path | None:
    for part in parts:
        if (place / part).exists():
            place /= part
            continue
        names = [entry.name for entry in place.iterdir()] if place.is_dir() else []
        alike = [name for name in names if composed(name) == composed(part)] or [
            name for name in names if _loosely(name) == _loosely(part)
        ]
        if len(alike) != 1:
            return None
        place /= alike[0]
    return place if place.is_file() else None


def _loosely(name: str) -> str:
    return composed(name).casefold()


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(folder.samefile(above) for above in folder.parents)
