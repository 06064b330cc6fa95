"""`earmap init`"""

from pathlib import Path

import click

from earmap.commands.common import say_next, say_wrote, study_option


@click.command(name="init")
@study_option
def command(study: Path | None) -> None:
    """Start a study: write a commented study.toml."""
    from earmap.initialising import init

    say_wrote(init(study=study))
    say_next(study, "build", "SONGS", before="edit the settings if you wish")
