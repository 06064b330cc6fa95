"""`earmap tags space`, `query` and `moods` beside a scikit-learn script.

Name the sizes to run: `paper` (5,722 tracks, 1,196 with labels), `ten` (ten times both),
`labelled` (the paper's tracks, all with labels) or `ten-labelled`. Retrieval compares every pair
of labelled tracks, so the last takes a hundred times as long as `labelled`. `--alone` skips the
script, which needs several minutes for all but `paper`.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import EARMAP, report, time_process
from benchmarks.tag_corpus import write_corpus

SIZES = {"paper": (1, False), "ten": (10, False), "labelled": (1, True), "ten-labelled": (10, True)}
JOBS = {"evaluate": ["space"], "query": ["query", "--words", "dreamy"], "moods": ["moods"]}
PEER = [sys.executable, "-m", "benchmarks.peers.tag_space_sklearn"]


def compare(size: str, folder: Path, *, with_peer: bool) -> None:
    times, label_all = SIZES[size]
    tags = folder / f"{size}.csv"
    write_corpus(tags, times, label_all=label_all)
    # Only the evaluation looks at labels.
    for job in ["evaluate"] if label_all else JOBS:
        runs = 1 if times > 1 or job == "evaluate" else 3
        ours = time_process([*EARMAP, "tags", *JOBS[job], tags, "--study", folder], runs=runs)
        peer = time_process([*PEER, job, tags], runs=runs) if with_peer else None
        report(f"`earmap tags {JOBS[job][0]}`, {size}", ours, peer)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for size in [word for word in sys.argv[1:] if word != "--alone"] or ["paper", "ten"]:
            compare(size, Path(scratch), with_peer="--alone" not in sys.argv)
