"""`earmap simulate`."""

from pathlib import Path

import click

from earmap.commands.common import say_next, say_notes, say_wrote, study_option


@click.command(name="simulate")
@click.option("--listeners", type=int, default=20, show_default=True, help="How many to simulate.")
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Default: the study's.")
@study_option
def command(listeners: int, seed: int | None, study: Path | None) -> None:
    """Pilot the study with simulated listeners, who are never mixed with real ones."""
    from experiment.simulation import simulate

    result = simulate(study=study, listeners=listeners, seed=seed)
    click.echo(f"{result.listeners:,} simulated listeners gave {result.ratings:,} ratings.")
    if result.replaced:
        say_notes([f"They replace the {result.replaced:,} earlier simulated listeners."])
    say_wrote(Path(result.database))
    say_next(study, "analyse", "--simulated")
