"""`earmap build`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from earmap.commands.common import column_option, say_next, say_notes, say_wrote, study_option

if TYPE_CHECKING:
    from stimuli_builder.build import BuildResult


@click.command(name="build")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option("--ready", is_flag=True, help="SOURCE is a folder of finished sounds: do not splice.")
@click.option(
    "--keep-levels", is_flag=True, default=None, help="With --ready, do not equalise loudness."
)
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Default: the study's seed.")
@click.option(
    "--pairs/--no-pairs", default=None, help="Write pair files. Default: for up to 40 stimuli."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Songs decoded at once. Default: one a core.",
)
@column_option
@study_option
def command(source: Path | None, study: Path | None, **options: Any) -> None:
    """Make stimuli and pair files from songs or finished sounds.

    SOURCE is a ranking table with the columns cluster, rank and path (default: the study's
    tags/ranking.csv), or a folder with one subfolder of songs per stimulus.
    """
    from earmap.building import build

    result = build(source, study=study, **options)
    if result.manifest.kind == "ready":
        _say_levels(result)
    _say_summary(result)
    say_notes(result.notes)
    say_wrote(result.folder, result.folder / "index.html")
    say_next(study, "serve", before="listen to the stimuli in index.html")


def _say_levels(result: "BuildResult") -> None:
    click.echo("Level (LUFS)  Gain (dB)  Sound")
    for each in result.manifest.stimuli:
        click.echo(f"{each.loudness_lufs - each.gain_db:12.1f}  {each.gain_db:+9.1f}  {each.name}")


def _say_summary(result: "BuildResult") -> None:
    stimuli = result.manifest.stimuli
    count, levels = len(stimuli), [each.loudness_lufs for each in stimuli]
    level = " to ".join(dict.fromkeys([f"{min(levels):.2f}", f"{max(levels):.2f}"]))
    pairs = f"{count * (count - 1):,} pair files"
    if not result.manifest.pair_files:
        pairs = "no pair files (the experiment needs none; --pairs writes them)"
    click.echo(
        f"Built {count} {'stimulus' if count == 1 else 'stimuli'} at {level} LUFS and {pairs}."
    )
    shared = result.shared_songs
    if sharing := (shared.shared_songs > 0).sum():
        most = shared.loc[shared.shared_songs.idxmax()]
        click.echo(
            f"{sharing:,} of the {len(shared):,} pairs share songs, though no stretch of one; "
            f"'{most.a}' and '{most.b}' share most, {most.shared_songs}. See shared_songs.csv."
        )
