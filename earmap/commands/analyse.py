"""`earmap analyse`."""

import textwrap
from pathlib import Path
from typing import Any

import click

from earmap.commands.common import rating_file_options, say_notes, say_wrote, shown, study_option


@click.command(name="analyse")
@click.argument("ratings", nargs=-1, type=click.Path(exists=True, path_type=Path))
@study_option
@click.option(
    "--audio",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The rated sounds, each named after its stimulus.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the report goes. Default: the study's report/.",
)
@rating_file_options
@click.option("--simulated", is_flag=True, help="Analyse only simulated listeners and previews.")
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(["unfinished", "failed_screen", "excluded"]),
    help="Count participants with this status too. May be repeated.",
)
@click.option(
    "--exclude", multiple=True, metavar="NAME", help="Leave a participant out. May be repeated."
)
@click.option("--exclude-flagged", is_flag=True, help="Leave out everyone whom the checks flag.")
@click.option(
    "--by",
    metavar="COLUMN",
    help="Also analyse each group of this column; 'set' finds separate sets of stimuli.",
)
@click.option(
    "--level",
    type=click.Choice(["ratio", "interval", "ordinal"]),
    help="The level of scaling. Default: ratio, or the study's setting.",
)
@click.option(
    "--estimate",
    type=click.Choice(["auto", "mean", "model"]),
    help="The dissimilarities. Default: the mean, or the model for an incomplete design.",
)
@click.option("--seed", type=click.IntRange(min=0), help="Fixes every random choice.")
@click.option("--title", help="The heading of the report.")
def command(**options: Any) -> None:
    """Write the report: agreement, maps and acoustic correlates.

    RATINGS are files of ratings or matrices, or folders of them. Without any, the study's own
    ratings are analysed.
    """
    from experiment.study_report import analyse

    report = analyse(**options)
    for sentence in report.findings:
        click.echo(textwrap.fill(sentence, 98, subsequent_indent="  ", break_on_hyphens=False))
    say_notes(report.results["notes"])
    say_wrote(report.page, report.folder / "results.json")
    click.echo(f"      and {len(report.results['files']) - 2} tables and figures beside them")
    click.echo(f"Next: open {shown(report.page)} in a browser")
