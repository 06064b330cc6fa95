"""`earmap plan`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from earmap.commands.common import rating_file_options, say_next, say_notes, study_option

if TYPE_CHECKING:
    from experiment.study_plan import Plan

_LONG_SESSION_MINUTES = 60


@click.command(name="plan")
@click.argument("pilot", nargs=-1, type=click.Path(exists=True, path_type=Path))
@study_option
@click.option("--stimuli", type=int, help="How many sounds. Default: the built or pilot ones.")
@click.option("--minutes", type=float, help="Minutes for each listener. Default: the study's.")
@click.option("--trials", type=int, help="Pairs for each listener, instead of --minutes.")
@click.option("--reliability", default=0.9, show_default=True, help="The reliability wanted.")
@click.option(
    "--listeners",
    multiple=True,
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="Show the reliability of this many listeners. May be repeated.",
)
@click.option("--agreement", type=float, help="One listener's reliability, if there is no pilot.")
@click.option("--sound-s", type=float, help="Seconds that a sound lasts. Default: the study's.")
@rating_file_options
@click.option("--simulated", is_flag=True, help="Take simulated listeners as the pilot.")
def command(listeners: tuple[int, ...], **options: Any) -> None:
    """Say how many listeners and minutes a study needs.

    PILOT are files of ratings, which show how well listeners agree. Without any, the study's own
    ratings are used, or else the paper's agreement is assumed.
    """
    from experiment.study_plan import plan

    result = plan(**options)
    forecast = result.forecast
    share = "all" if result.complete else f"{forecast.pairs_each:,} of the"
    click.echo(
        f"{forecast.stimuli} stimuli of {result.sound_s:.3g} s on average. "
        f"Each listener rates {share} {forecast.pairs:,} pairs, "
        f"in about {max(result.minutes_each, 1):,.0f} min."
    )
    click.echo(_basis(result, stated=options["agreement"] is not None))
    click.echo(f"\n{_answer(result)}\n")
    _say_table(result, listeners)
    say_notes(result.notes)
    if result.minutes_each > _LONG_SESSION_MINUTES:
        say_notes(["That is too long for one sitting. Try --minutes 20."])
    setting = ""
    if not result.complete and (options["minutes"] or options["trials"]):
        setting = (
            f"set trials_per_listener = {forecast.pairs_each} under [experiment] in study.toml"
        )
    say_next(options["study"], "serve" if result.built else "build", before=setting)


def _basis(result: "Plan", *, stated: bool) -> str:
    start = f"One listener's reliability is {result.forecast.agreement:.2f}"
    if pilot := result.pilot:
        low, high = pilot.agreement_ci
        who = f"{pilot.listeners} {'simulated' if pilot.simulated else 'pilot'} listeners"
        return f"{start} (95% interval {low:.2f} to {high:.2f}), measured on {who}."
    return f"{start}, assumed {'as you stated' if stated else 'from Ferrer & Eerola (2010)'}."


def _answer(result: "Plan") -> str:
    goal = f"For a reliability of {result.wanted:g}"
    if result.listeners is None:
        return f"{goal}, no study could have enough listeners. Allow more minutes, or want less."
    hours = result.listeners * result.minutes_each / 60
    answer = f"{goal}: {result.listeners:,} listeners, {hours:,.1f} hours of listening in all."
    if result.listeners_range:
        fewest, most = map(_count, result.listeners_range)
        answer += f"\nThe pilot's interval allows {fewest} to {most} listeners."
    if not result.complete:
        answer += (
            "\nThat is for the model's estimate, if a few dimensions explain nine tenths of the\n"
            "dissimilarities. Plain means, whose reliability the report gives, need "
            f"{_count(result.listeners_for_mean)} listeners."
        )
    return answer


def _count(listeners: int | None) -> str:
    return f"{listeners:,}" if listeners else "too many"


def _say_table(result: "Plan", asked: tuple[int, ...]) -> None:
    needed, forecast = result.listeners or 1000, result.forecast
    around = {max(round(needed * factor), 2) for factor in (0.25, 0.5, 0.75, 1, 1.5, 2)}
    click.echo("Listeners  Ratings a pair  Reliability: plain mean  model")
    for count in sorted(asked or around):
        click.echo(
            f"{count:9,}  {forecast.ratings_per_pair(count):14.1f}  "
            f"{forecast.of_mean(count):23.3f}  {forecast.of_model(count):5.2f}"
        )
    click.echo()
