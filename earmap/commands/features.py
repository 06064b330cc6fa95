"""`earmap features`"""

from pathlib import Path

import click

from earmap.commands.common import say_next, say_notes, say_wrote, study_option
from earmap_core.errors import name_some


@click.command(name="features")
@click.argument("audio", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The CSV to write.",
)
@study_option
def command(audio: tuple[Path, ...], out: Path, study: Path | None) -> None:
    """Measure the acoustic features of audio files or folders."""
    from analysis.features import extract_features
    from earmap_core.files import replacing_file
    from earmap_core.study import open_study
    from earmap_core.tables import write_table

    if out.suffix.lower() not in (".csv", ".txt", ""):
        raise click.ClickException(f"{out} would be a CSV table. Give --out a name ending in .csv.")
    features = extract_features(audio, settings=open_study(study).settings.features)
    unmeasured = features.index[features.isna().all(axis="columns")]
    if len(unmeasured) == len(features):
        raise click.ClickException(f"{name_some(unmeasured)}: silent, or shorter than one frame.")
    with replacing_file(out) as staged:
        write_table(features.reset_index(), staged)
    click.echo(f"Measured {len(features)} sounds at {features.attrs['sample_rate']} Hz.")
    say_notes(
        f"'{name}' is silent or shorter than one frame; its row is empty." for name in unmeasured
    )
    say_wrote(out)
    say_next(study, "analyse", "RATINGS", "--audio", "FOLDER")
