"""The optional steps of a protocol. A module here with a `STEP` is a kind of step."""

import pkgutil
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy import select

from earmap_core.errors import EarmapError, name_some
from earmap_core.settings.experiment import ExperimentSettings
from experiment.models import StepResult, db
from experiment.steps.base import Attempt, Step

__all__ = ["Attempt", "Step", "answers_by_participant", "read_steps", "step_kinds"]


def step_kinds() -> dict[str, type[Step]]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    modules = {name: import_module(f"{__name__}.{name}") for name in names}
    return {name: module.STEP for name, module in modules.items() if hasattr(module, "STEP")}


def read_steps(settings: ExperimentSettings, source: Path) -> tuple[list[Step], list[Step]]:
    """The steps before and after the trials, checked. Unnamed ones are `kind`, `kind_2`, ..."""
    seen: Counter[str] = Counter()
    steps = []
    for part, tables in [("before", settings.before), ("after", settings.after)]:
        for number, table in enumerate(tables, start=1):
            kind = str(table.get("kind", ""))
            seen[kind] += 1
            name = kind if seen[kind] == 1 else f"{kind}_{seen[kind]}"
            steps.append(
                _read_step({"name": name} | table, f"{source}: experiment.{part}.{number}")
            )
    _refuse_doubles([step.name for step in steps], source)
    _refuse_doubles([name for step in steps for name in step.columns()], source)
    return steps[: len(settings.before)], steps[len(settings.before) :]


def _read_step(table: dict[str, Any], place: str) -> Step:
    kinds = step_kinds()
    kind = kinds.get(str(table.get("kind")))
    if kind is None:
        found = f" (found {table['kind']!r:.80})" if "kind" in table else ""
        raise EarmapError(f"{place}.kind must be one of {', '.join(kinds)}{found}.")
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        problem = error.errors()[0]
        parts = [str(part + 1 if isinstance(part, int) else part) for part in problem["loc"]]
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "This is not a setting here"
        raise EarmapError(f"{'.'.join([place, *parts])}: {message}.") from None


def _refuse_doubles(names: list[str], source: Path) -> None:
    counts = Counter(name.lower() for name in names)
    if doubles := [name for name, count in counts.items() if count > 1]:
        raise EarmapError(
            f"{source}: the name {name_some(doubles)} is given to two steps or two questions. "
            "Give each a name of its own."
        )


def answers_by_participant() -> dict[int, dict[str, Any]]:
    """Each participant's answers to all steps, by column. A later attempt replaces an earlier."""
    query = select(StepResult.participant_id, StepResult.answers).filter_by(conflict=False)
    merged: dict[int, dict[str, Any]] = {}
    for participant_id, answers in db.session.execute(query.order_by(StepResult.id)):
        merged.setdefault(participant_id, {}).update(answers)
    return merged
