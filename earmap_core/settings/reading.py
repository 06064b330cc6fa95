"""Reading `study.toml`, with errors that name the setting."""

import difflib
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_SETTINGS_BYTES
from earmap_core.settings import Settings
from earmap_core.text import read_text


def read_settings(path: Path) -> Settings:
    """Read the settings; a missing or empty file gives the defaults."""
    if not path.exists():
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(read_text(path, MAX_SETTINGS_BYTES)))
    except tomllib.TOMLDecodeError as error:
        raise EarmapError(
            f"{path} is not valid TOML: {error}. "
            'Text needs straight quotes, as in title = "Timbre"; '
            "true and false are in lower case; a setting or a [section] stands only once."
        ) from None
    except ValidationError as error:
        problems = "\n".join(f"  {_explain(problem)}" for problem in error.errors())
        raise EarmapError(f"{path} has settings that earmap cannot use:\n{problems}") from None


def _explain(problem: Any) -> str:
    name = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a setting.{_suggest(name)}"
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] in ("string_pattern_mismatch", "dict_type"):
        message = (_description(problem["loc"]) or message).rstrip(".")
    found = "" if isinstance(problem["input"], dict) else f" (found {problem['input']!r:.80})"
    return f"{name}: {message}{found}."


def _description(place: tuple[str | int, ...]) -> str | None:
    """A setting's own help says more than a pattern does."""
    section = getattr(Settings(), str(place[0]))
    return type(section).model_fields[place[1]].description if len(place) > 1 else None


def _suggest(name: str) -> str:
    defaults = Settings().model_dump()
    known = list(defaults)
    for section, values in defaults.items():
        if isinstance(values, dict):
            known += [f"{section}.{key}" for key in values]
    misplaced = [other for other in known if other.split(".")[-1] == name.split(".")[-1]]
    close = misplaced or difflib.get_close_matches(name, known, n=1, cutoff=0.75)
    return f" Did you mean {close[0]}?" if close else ""
