from pathlib import Path

import click

from earmap.commands.common import column_option, say_next, say_notes, say_wrote, study_option


@click.command(name="space")
@click.argument("tags", type=click.Path(path_type=Path))
@column_option
@study_option
def command(tags: Path, columns: dict[str, str], study: Path | None) -> None:
    """Build the semantic space and measure retrieval in it.

    TAGS has the columns track_id and tag, and may have count, genre and artist.
    """
    from analysis.tag_space.space_command import evaluate_tag_space

    result = evaluate_tag_space(tags, columns=columns, study=study)
    tagged = result.space.tagged
    click.echo(f"{len(tagged.corpus.tracks):,} tracks, {len(tagged.words):,} words.")
    for best in result.best.itertuples():
        click.echo(
            f"Best by {best.label}: mean AP {best.mean_ap:.3f} "
            f"(weighting {best.weighting}, rank {best.rank})."
        )
    say_notes(result.notes)
    say_wrote(*result.files)
    mapped = [word for ours, theirs in columns.items() for word in ("--column", f"{ours}={theirs}")]
    say_next(study, "tags", "moods", str(tags), *mapped, before="open space.html")
