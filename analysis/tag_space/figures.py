"""The paper's Figures 1 and 2."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.plotting import INK, PALETTE, new_figure, place_labels
from analysis.tag_space.mood_plane import MoodPlane


def retrieval_figure(retrieval: pd.DataFrame, labels: pd.DataFrame) -> Figure:
    """Mean AP against rank, a panel for each kind of label."""
    figure = new_figure(3.9 * len(labels) + 0.6, 3.5)
    for panel, (kind, rows) in enumerate(retrieval.groupby("label", sort=False), start=1):
        axes = figure.add_subplot(1, len(labels), panel)
        _draw_retrieval(axes, rows)
        axes.axhline(labels.loc[kind, "baseline"], color=INK, lw=1.1, ls=":", label="baseline")
        axes.set_title(f"By {kind}", fontsize=10)
        axes.set_ylim(0, min(1.03, 1.12 * rows["mean_ap"].max()))
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=4, frameon=False, fontsize=8)
    return figure


def _draw_retrieval(axes: Axes, rows: pd.DataFrame) -> None:
    ranks = sorted(set(rows["rank"]) - {"full"})
    places = {rank: np.log(rank) for rank in ranks}
    span = max(np.log(ranks[-1] / ranks[0]), 1) if ranks else 1
    places["full"] = max(places.values(), default=0) + 0.2 * span
    by_weighting = rows.groupby("weighting", sort=False)
    for (weighting, line), colour, marker in zip(by_weighting, PALETTE, "os^", strict=False):
        x, y = line["rank"].map(places).to_numpy(), line["mean_ap"].to_numpy()
        axes.plot(x[:-1], y[:-1], color=colour, marker=marker, ms=4, lw=1.3, label=weighting)
        axes.plot(x[-2:], y[-2:], color=colour, marker=marker, ms=4, lw=0.8, ls="--")
    ticks = ["full"]
    for rank in reversed(ranks):
        if places[ticks[-1]] - places[rank] > 0.075 * span:
            ticks.append(rank)
    axes.set_xticks([places[tick] for tick in ticks], list(map(str, ticks)))
    axes.set_xlabel("Rank (logarithmic)", fontsize=9)
    axes.set_ylabel("Mean average precision", fontsize=9)
    axes.grid(axis="y")


def mood_figure(plane: MoodPlane) -> Figure:
    """Mood words and tracks in one plane. A larger dot holds more tracks."""
    figure = new_figure(6, 5)
    axes = figure.add_subplot()
    places = plane.tracks.value_counts(["dim1", "dim2"]).reset_index()
    axes.scatter(
        places["dim1"],
        places["dim2"],
        s=8 * np.sqrt(places["count"]),
        color=PALETTE[0],
        alpha=0.4,
        linewidths=0,
        rasterized=len(places) > 3000,
    )
    words = plane.words[["dim1", "dim2"]].to_numpy()
    axes.scatter(words[:, 0], words[:, 1], s=22, marker="D", color=PALETTE[1], linewidths=0)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_xlabel(f"Dimension 1 ({plane.inertia_shares[0]:.0%} of inertia)", fontsize=9)
    axes.set_ylabel(f"Dimension 2 ({plane.inertia_shares[1]:.0%} of inertia)", fontsize=9)
    place_labels(axes, words, list(plane.words["word"]), size_pt=10, colours=[INK] * len(words))
    return figure
