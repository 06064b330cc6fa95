"""`earmap demo`."""

from pathlib import Path

import click

from earmap.commands.common import say_next, say_wrote, shown
from earmap.commands.serve import host_option, port_option, serve_and_announce


@click.command(name="demo")
@click.option("--no-serve", is_flag=True, help="Stop once the report is written.")
@host_option
@port_option
@click.option(
    "--study",
    default="earmap-demo",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The demo's folder. Default: ./earmap-demo.",
)
def command(no_serve: bool, host: str | None, port: int | None, study: Path) -> None:
    """Make a whole study on synthesised songs and simulated listeners, then serve it."""
    from earmap.demo.making import make_demo

    report = make_demo(study=study, on_step=click.echo)
    click.echo(report.findings[0])
    say_wrote(study / "tags" / "clusters.html", study / "stimuli" / "index.html", report.page)
    if no_serve:
        say_next(study, "serve", before=f"open {shown(report.page)}")
    else:
        click.echo("\nOpen those in a browser, or be a listener yourself:")
        serve_and_announce(study, host=host, port=port)
