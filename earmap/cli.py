"""The `earmap` command: finds the subcommand and turns a user's mistake into one message."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from earmap_core import __version__
from earmap_core.errors import EarmapError, explain_os_error
from earmap_core.garbage import collect_garbage_rarely
from earmap_core.progress import showing_progress


class Commands(click.Group):
    """A group whose commands are the `command` of a module in `earmap.commands`."""

    def __init__(self, *args: Any, modules: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.modules, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "analyse" if cmd_name == "analyze" else cmd_name
        if name not in self.modules:
            return self.commands.get(name)
        command: click.Command = import_module(f"earmap.commands.{self.modules[name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_progress():
                return super().invoke(ctx)
        except EarmapError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(explain_os_error(error)) from error
        except KeyboardInterrupt:
            click.echo("\nStopped. Earlier results are as they were.", err=True)
            ctx.exit(130)


_STEPS = ["demo", "init", "build", "plan", "serve", "simulate", "export", "analyse", "features"]
_TAG_STEPS = ["fetch", "cluster", "space", "query", "moods"]


@click.group(
    cls=Commands,
    modules={name: name for name in _STEPS},
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="earmap")
def cli() -> None:
    """Listening experiments on similarity: from songs to a perceptual map."""


@cli.group(cls=Commands, modules={name: f"tags_{name}" for name in _TAG_STEPS})
def tags() -> None:
    """Fetch, cluster and explore social tags."""


def main() -> None:
    # A name in another script must not stop a command whose output has a narrow encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_garbage_rarely()
    cli(prog_name="earmap")
