"""`earmap tags cluster` at the size of Ferrer & Eerola's corpus and at ten times its tracks."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import DATA, EARMAP, ROOT, python, report, time_process

PAPER_TRACKS, PAPER_USES = 5_825, 362_732


def write_corpus(path: Path, times: int) -> str:
    """Real tag lists are shorter than the paper's, so each made-up track joins several.

    Tags that were used once are renamed, or drawing them again would shrink the long tail.
    """
    rng = np.random.default_rng(2010)
    real = pd.read_csv(DATA / "tags" / "lastfm-msd.csv", dtype=str, keep_default_na=False)
    real["rare"] = real.groupby("tag")["tag"].transform("size") == 1
    lists = list(real.groupby("track_id").indices.values())
    drawn = [lists[each] for each in rng.integers(len(lists), size=4 * PAPER_TRACKS * times)]
    table = real.iloc[np.concatenate(drawn)].reset_index(drop=True)
    owners = np.arange(len(drawn)) % (PAPER_TRACKS * times)
    table["track_id"] = np.repeat(owners, list(map(len, drawn)))
    endings = pd.Series(rng.integers(3 * times, size=len(table))).astype(str)
    table["tag"] = table["tag"].where(~table["rare"], table["tag"] + endings)
    table = table.drop_duplicates(["track_id", "tag"]).head(PAPER_USES * times)
    details = ["artist", "title", "genre"]
    table[details] = table.groupby("track_id")[details].transform("first")
    table.drop(columns="rare").sort_values("track_id", kind="stable").to_csv(path, index=False)
    tracks, tags = table["track_id"].nunique(), table["tag"].nunique()
    return f"{tracks:,} tracks, {len(table):,} uses of {tags:,} tags"


def main() -> None:
    for times, runs in ((1, 3), (10, 1)):
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "tags.csv")
            size = write_corpus(corpus, times)
            script = ROOT / "benchmarks" / "peers" / "cluster_script.py"
            peer = time_process([sys.executable, script, corpus, folder], runs=runs)
            command = [*EARMAP, "tags", "cluster", corpus, "--study", folder]
            report(f"`earmap tags cluster`, {size}", time_process(command, runs=runs), peer)
            call = python(f"import earmap; earmap.cluster_tags({str(corpus)!r}, study={folder!r})")
            report(f"`earmap.cluster_tags`, {size}", time_process(call, runs=runs), peer)


if __name__ == "__main__":
    main()
