"""The commands that have no peer, and their Python functions, whole process included."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import earmap
from benchmarks.features import write_excerpts
from benchmarks.harness import EARMAP, python, row, time_process


def both(work, words, call, study, before=None):
    command = time_process([*EARMAP, *words, "--study", study], before=before)
    script = python(f"import earmap; study = {str(study)!r}; earmap.{call}")
    row(work, command, time_process(script, runs=1, before=before))


def main(scratch):
    row("Work", "Command", "Python")
    row("`--help`", time_process([*EARMAP, "--help"], runs=21), "")
    study = scratch / "study"
    fresh = partial(shutil.rmtree, study, ignore_errors=True)
    both("`init`", ["init"], "init(study=study)", study, fresh)
    both("`demo`", ["demo", "--no-serve"], "make_demo(study=study)", study, fresh)
    for count in (190, 19):
        sounds = scratch / str(count)
        write_excerpts(sounds, count)
        call = f"build({str(sounds)!r}, ready=True, study=study)"
        both(f"`build --ready`, {count} sounds", ["build", "--ready", sounds], call, study, fresh)
    for listeners in (21, 210):
        size = f"19 stimuli, {listeners} listeners"
        call = f"simulate(study=study, listeners={listeners})"
        both(f"`simulate`, {size}", ["simulate", "--listeners", listeners], call, study)
        for name in ("export", "plan"):
            call = f"{name}(study=study, simulated=True)"
            both(f"`{name}`, {size}", [name, "--simulated"], call, study)
    fresh()
    earmap.build(scratch / "190", ready=True, study=study)
    (study / "study.toml").write_text("[experiment]\nminutes_per_listener = 20\n")
    earmap.simulate(study=study, listeners=210)
    work = "`analyse` with the model, 190 stimuli, 210 listeners"
    both(work, ["analyse", "--simulated"], "analyse(study=study, simulated=True)", study)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
