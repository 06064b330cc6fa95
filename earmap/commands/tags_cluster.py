"""`earmap tags cluster`"""

from pathlib import Path

import click

from earmap.commands.common import column_option, say_next, say_notes, say_wrote, study_option


@click.command(name="cluster")
@click.argument("tags", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--audio",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder of songs. Only songs that have audio are ranked.",
)
@click.option(
    "--clusters",
    type=int,
    metavar="N",
    help="Make this many clusters. Default: as many as the hybrid tree cut finds.",
)
@column_option
@study_option
def command(
    tags: Path,
    audio: Path | None,
    clusters: int | None,
    columns: dict[str, str],
    study: Path | None,
) -> None:
    """Cluster tags and rank songs for each cluster.

    TAGS is a table with the columns track_id and tag, or a folder of Million Song Dataset JSON
    files.
    """
    from stimuli_builder.clustering import cluster_tags

    result = cluster_tags(tags, audio=audio, study=study, clusters=clusters, columns=columns)
    for step in result.steps:
        click.echo(f"Removed {step.removed:,} tags {step.rule}; {step.left:,} left.")
    if result.edited_count:
        click.echo(f"Categories from your edits: {result.edited_count:,}.")
    groups = result.clusters.groupby("cluster", sort=False)["tag"]
    click.echo(f"{len(result.clusters):,} tags form {len(groups)} clusters:")
    for number, (name, members) in enumerate(groups, start=1):
        click.echo(f"{number:>4}  {name} ({len(members)} tags)")
    say_notes(result.notes)
    say_wrote(*result.files)
    if (result.ranking["path"] != "").all():
        say_next(study, "build", before="read clusters.html")
    else:
        options = [word for pair in columns.items() for word in ("--column", "=".join(pair))]
        options += ["--clusters", str(clusters)] if clusters else []
        before = "to build stimuli, put the songs in a folder DIR, each named after its track_id"
        say_next(study, "tags", "cluster", str(tags), "--audio", "DIR", *options, before=before)
