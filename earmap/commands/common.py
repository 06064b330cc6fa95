"""Options and closing lines that the commands share."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

import click


def _to_mapping(_context: click.Context, _option: object, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"'{pair}' should look like OURS=THEIRS, such as tag=Label.")
    return dict(pair.split("=", 1) for pair in pairs)


study_option = click.option(
    "--study",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The study's folder. Default: this folder if it holds study.toml, else ./instance.",
)
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="OURS=THEIRS",
    callback=_to_mapping,
    help="Use a column that has another name in your file. May be repeated.",
)


def rating_file_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how to read other people's rating files."""
    scale = click.option(
        "--scale",
        type=click.Choice(["similarity", "dissimilarity"]),
        help="What a high rating means, if no column's name says so.",
    )
    value_range = click.option(
        "--range",
        "value_range",
        type=(float, float),
        metavar="MIN MAX",
        help="The ends of the scale that listeners saw. Similarities need it.",
    )
    missing = click.option(
        "--missing", multiple=True, metavar="CODE", help="A value that means no answer."
    )
    return scale(value_range(missing(column_option(command))))


def shown(path: Path) -> str:
    """A path as short as it can be said from the current folder."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}")


def say_wrote(*paths: Path) -> None:
    click.echo("Wrote " + "\n      ".join(map(shown, paths)))


def say_next(study: Path | None, *words: str, before: str = "") -> None:
    """Print the command to run next, ready to paste, with the `--study` that the user gave."""
    command = ["earmap", *words, *(["--study", str(study)] if study else [])]
    line = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    click.echo(f"Next: {before}{', then run ' if before else ''}{line}")
