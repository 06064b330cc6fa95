"""How closely each feature follows MIRtoolbox 1.6.1 on the 21 reference sounds."""

import pandas as pd

import earmap
from benchmarks.harness import DATA


def main() -> None:
    folder = DATA / "reference" / "mirtoolbox"
    reference = pd.read_csv(folder / "features.csv", index_col="stimulus")
    # One at a time, since the reference analysed each at its own rate.
    ours = pd.concat(earmap.extract_features(folder / f"{name}.wav") for name in reference.index)
    for column in reference:
        difference = (ours[column] / reference[column] - 1).abs().median()
        rank = ours[column].corr(reference[column], method="spearman")
        print(f"| `{column}` | {difference:.1%} | {rank:.3f} |")


if __name__ == "__main__":
    main()
