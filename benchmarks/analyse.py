"""`earmap analyse`, the whole report and the whole process, beside a short script.

Paper size is 19 stimuli and 21 listeners. Ten times the ratings is 60 stimuli, or 210 listeners.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.features import write_excerpts
from benchmarks.harness import EARMAP, python, report, time_process
from benchmarks.simulated_ratings import answers, as_ratings, city_block


def main() -> None:
    for stimuli, listeners in ((19, 21), (60, 21), (19, 210)):
        with tempfile.TemporaryDirectory() as scratch:
            file, sounds, out = (Path(scratch, name) for name in ("ratings.csv", "sounds", "out"))
            write_excerpts(sounds, stimuli)
            rng = np.random.default_rng(stimuli)
            as_ratings(answers(city_block(stimuli, rng), listeners, rng)).frame.to_csv(file)
            script = [sys.executable, "-m", "benchmarks.peers.analysis_script", file, sounds]
            peer = time_process([*script, Path(scratch, "peer")])
            size = f"{stimuli} stimuli, {listeners} listeners"
            command = [*EARMAP, "analyse", file, "--audio", sounds, "--out", out]
            report(f"`earmap analyse`, {size}", time_process(command), peer)
            call = f"analyse({str(file)!r}, audio={str(sounds)!r}, out={str(out)!r})"
            ours = time_process(python(f"import earmap; earmap.{call}"), runs=1)
            report(f"`earmap.analyse`, {size}", ours, peer)


if __name__ == "__main__":
    main()
