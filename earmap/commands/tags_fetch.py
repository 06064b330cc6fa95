"""`earmap tags fetch`"""

from pathlib import Path

import click

from earmap.commands.common import column_option, say_next, say_wrote, shown, study_option


@click.command(name="fetch")
@click.argument("tracks", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The table of tags to write. Default: tags/lastfm.csv in the study.",
)
@column_option
@study_option
def command(tracks: Path, out: Path | None, columns: dict[str, str], study: Path | None) -> None:
    """Fetch the tags of tracks from last.fm.

    TRACKS is a table with the columns artist and title, or a folder of audio files that name
    theirs. Put your API key in the environment variable LASTFM_API_KEY. If you stop the command,
    it goes on from there next time.
    """
    from stimuli_builder.lastfm import fetch_tags

    result = fetch_tags(tracks, out=out, study=study, columns=columns)
    click.echo(f"Tracks with tags: {result.tagged_count:,}.")
    for reason, missing in result.missing.groupby("reason")["track_id"]:
        more = ", ..." if len(missing) > 5 else ""
        click.echo(f"{len(missing):,} {reason}: {', '.join(missing[:5])}{more}")
    say_wrote(result.tags_file, result.missing_file)
    audio = ["--audio", str(tracks)] if tracks.is_dir() else []
    before = "run this again for the tracks with no answer" if result.unanswered_count else ""
    say_next(study, "tags", "cluster", shown(result.tags_file), *audio, before=before)
