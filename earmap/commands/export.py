"""`earmap export`."""

from pathlib import Path

import click

from earmap.commands.common import say_next, say_notes, say_wrote, study_option


@click.command(name="export")
@click.option("--simulated", is_flag=True, help="Export simulated listeners and previews instead.")
@study_option
def command(simulated: bool, study: Path | None) -> None:
    """Write the responses as CSV files."""
    from experiment.export import export

    result = export(study=study, simulated=simulated)
    counts = ", ".join(f"{n:,} {status.replace('_', ' ')}" for status, n in result.statuses.items())
    click.echo(f"Ratings: {result.ratings:,}. Listeners: {counts}.")
    say_notes(result.notes)
    say_wrote(*result.files)
    say_next(study, "analyse", *(["--simulated"] if simulated else []))
