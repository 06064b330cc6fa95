from pathlib import Path
from typing import Any

import click

from earmap.commands.common import column_option, say_notes, say_wrote, shown, study_option


@click.command(name="moods")
@click.argument("tags", type=click.Path(path_type=Path))
@click.option(
    "--audio",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder of songs, for the page to play.",
)
@click.option("--moods", metavar="WORD,WORD,...", help="The words of the plane.")
@click.option("--emotions", metavar="WORD,WORD,...", help="The words of the self-organising map.")
@click.option(
    "--min-tracks",
    type=click.IntRange(min=1),
    metavar="N",
    help="Map only words that are on N tracks or more. Default: 50, fewer in a small corpus.",
)
@click.option(
    "--weighting",
    type=click.Choice(["auto", "presence", "plain", "counts"]),
    help="Place a track by which mood words it has, by the tags that hold them, or by counts.",
)
@column_option
@study_option
def command(tags: Path, **options: Any) -> None:
    """Map emotion words and write the browse-by-mood page.

    TAGS has the columns track_id and tag, and may have count, artist, title and path.
    """
    from analysis.tag_space.moods_command import map_moods

    result = map_moods(tags, **options)
    words = result.plane.words["word"]
    click.echo(f"{len(result.plane.tracks):,} tracks lie among the moods {', '.join(words)}.")
    say_notes(result.notes)
    say_wrote(*result.files)
    click.echo(f"Next: open {shown(result.files[0])} in a browser.")
