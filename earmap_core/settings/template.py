"""A commented `study.toml`, made from the settings themselves so that it cannot go stale."""

import json
import textwrap
from collections.abc import Iterator

from earmap_core.settings import Settings
from earmap_core.settings.section import Section

_OPENING = """\
## The settings of an earmap study. Each is shown with its default.
## To change one, remove the "# " before its name and edit the value.
"""


def sections() -> Iterator[tuple[str, Section]]:
    """Each table of `study.toml` with its defaults; the top level has no name."""
    defaults = Settings()
    yield "", defaults
    yield from ((name, value) for name, value in defaults if isinstance(value, Section))


def described(section: Section) -> Iterator[tuple[str, str, str]]:
    """Each setting's name, its default as TOML (empty if it is unset) and its description."""
    for name, value in section:
        if not isinstance(value, Section):
            # JSON and TOML spell these values alike.
            default = "" if value is None else json.dumps(value, ensure_ascii=False)
            yield name, default, type(section).model_fields[name].description or ""


def settings_template() -> str:
    parts = [_OPENING]
    for title, section in sections():
        if title:
            parts.append(f"\n[{title}]\n{_comment(section.__doc__ or '')}")
        for name, default, description in described(section):
            parts.append(f"{_comment(description)}# {name} = {default or '...'}\n")
    return "\n".join(parts)


def _comment(text: str) -> str:
    return textwrap.fill(text, 96, initial_indent="## ", subsequent_indent="## ") + "\n"
