"""`earmap serve`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from earmap.commands.common import say_next, study_option

if TYPE_CHECKING:
    from experiment.server import Serving


host_option = click.option(
    "--host", help="0.0.0.0 lets other computers in. Default: this computer only."
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65_535), metavar="N", help="Default: 8000."
)


@click.command(name="serve")
@host_option
@port_option
@click.option(
    "--workers", type=click.IntRange(1, 64), metavar="N", help="Processes, with PostgreSQL."
)
@study_option
def command(host: str | None, port: int | None, workers: int | None, study: Path | None) -> None:
    """Run the experiment for listeners, with its dashboard."""
    serve_and_announce(study, host=host, port=port, workers=workers)


def serve_and_announce(
    study: Path | None,
    *,
    host: str | None = None,
    port: int | None = None,
    workers: int | None = None,
) -> None:
    from experiment.server import serve

    serve(study=study, host=host, port=port, workers=workers, on_ready=_announce)
    click.echo("\nStopped. Every rating that was received is saved.")
    say_next(study, "analyse")


def _announce(serving: "Serving") -> None:
    lines = [
        f"Listeners:        {serving.url}",
        *(f"Other computers:  {url}" for url in serving.network_urls),
        f"Dashboard:        {serving.url}/admin",
        f"Dashboard secret: {serving.secret}",
        "Press Ctrl-C to stop.",
    ]
    click.echo("\n".join(lines))
