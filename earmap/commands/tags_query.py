from pathlib import Path
from typing import Any

import click

from earmap.commands.common import (
    column_option,
    say_next,
    say_notes,
    say_wrote,
    shown,
    study_option,
)


@click.command(name="query")
@click.argument("tags", type=click.Path(path_type=Path))
@click.option(
    "--track",
    "tracks",
    multiple=True,
    metavar="TRACK",
    help="List the tracks nearest to this id, title or 'artist - title'.",
)
@click.option("--words", multiple=True, metavar="WORDS", help="List the tracks for these words.")
@click.option("--near", multiple=True, metavar="WORD", help="List the words nearest to this one.")
@click.option("--top", type=click.IntRange(min=1), default=10, metavar="N", help="List N of each.")
@click.option(
    "--weighting",
    type=click.Choice(["counts", "plain", "adjectives"]),
    help="How words are counted. Default: the setting space.weighting.",
)
@click.option(
    "--rank", metavar="N|full", help="The number of dimensions. Default: the setting space.rank."
)
@click.option(
    "--ranking",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a ranking for `earmap build`, with one stimulus for each --words.",
)
@click.option(
    "--audio",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder of songs. --words then finds only tracks that have audio.",
)
@click.option("--overwrite", is_flag=True, help="Let --ranking replace a file that exists.")
@column_option
@study_option
def command(tags: Path, rank: str | None, **options: Any) -> None:
    """Find tracks and words in the semantic space.

    --track, --words and --near may each be repeated.
    """
    from analysis.tag_space.query_command import query_tags

    options["rank"] = int(rank) if rank and rank.isdecimal() and len(rank) < 10 else rank
    result = query_tags(tags, **options)
    for heading, answers in [
        ("Tracks near", result.tracks),
        ("Tracks for", result.words),
        ("Words near", result.near),
    ]:
        for query, answer in answers.items():
            _show(f"{heading} '{query}':", answer.to_dict("records"))
    say_notes(result.notes)
    if result.ranking:
        say_wrote(result.ranking)
        say_next(options["study"], "build", shown(result.ranking))
    elif result.words:
        click.echo("Next: to make these words stimuli, add --ranking FILE.csv --audio DIR.")


def _show(heading: str, rows: list[dict[str, Any]]) -> None:
    click.echo(heading if rows else f"{heading} none.")
    for place, row in enumerate(rows, start=1):
        if "word" in row:
            text = f"{row['word']} ({row['tracks']:,} tracks)"
        else:
            text = f"{row['track_id']}  {' - '.join(filter(None, [row['artist'], row['title']]))}"
        if "matches" in row:
            text += f"  (has {row['matches']} of the words)"
        printable = "".join(letter if letter.isprintable() else " " for letter in text)
        click.echo(f"{place:4}  {row['similarity']:6.3f}  {printable}")
    click.echo()
