"""Rewrites settings.md from the code: `python docs/make_settings_page.py`."""

from pathlib import Path

from earmap_core.settings.template import described, sections

PAGE = Path(__file__).with_name("settings.md")

_OPENING = """\
# Settings

A study's settings are in its `study.toml`; `earmap init` writes one that lists them all. Every
setting has a default, the paper's where it gives one, so an empty or missing file is a valid study.
An unknown or ill-typed setting is an error that names it. [The experiment](experiment.md) gives the
settings of each protocol step.

```toml
title = "Timbre study"

[experiment]
practice_trials = 5
```
"""


def settings_page() -> str:
    lines = [_OPENING]
    for title, section in sections():
        lines += [f"## `[{title}]`" if title else "## Top level", "", str(section.__doc__), ""]
        lines += ["| Setting | Default | Meaning |", "|---|---|---|"]
        for name, default, description in described(section):
            lines.append(f"| `{name}` | {f'`{default}`' if default else 'unset'} | {description} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(settings_page(), encoding="utf-8")
