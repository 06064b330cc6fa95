"""The map of tags (the paper's Figure 1) and the dendrogram."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list

from analysis.plotting import MUTED, PALETTE, new_figure, place_labels
from analysis.scaling import smacof
from earmap_core.arrays import Floats, Integers
from stimuli_builder.clustering.recipe import Structure

MAPPED_TAGS = 600

_LABEL_PT = 12
_TREE_PT = 480


def tag_map(structure: Structure, names: Sequence[str], seed: int) -> Figure:
    """A dot for each tag, and at each cluster's centre a circle whose area is its size."""
    shown = _mapped(structure.labels)
    distances = structure.distances[np.ix_(shown, shown)]
    points, labels = _coordinates(distances, seed), structure.labels[shown]
    colours = _cluster_colours(structure)
    numbers = range(1, len(names) + 1)
    centres = np.array([points[labels == number].mean(axis=0) for number in numbers])
    sizes = np.bincount(structure.labels)[1:]
    figure = new_figure(9, 7.5)
    axes = figure.add_subplot(xlabel="Dimension 1", ylabel="Dimension 2", xticks=[], yticks=[])
    own = [colours[label] for label in labels]
    axes.scatter(points[:, 0], points[:, 1], s=9, c=own, alpha=0.5, linewidths=0)
    x, y = centres.T
    areas = 1500 * sizes / sizes.max()
    axes.scatter(x, y, s=areas, c=colours[1:], edgecolors=colours[1:], alpha=0.22)
    axes.scatter(x, y, s=22, c=colours[1:], marker="+")
    axes.margins(0.08)
    axes.set_aspect("equal", adjustable="datalim")
    texts = [_label(number, name) for number, name in zip(numbers, names, strict=True)]
    for text in place_labels(axes, centres, texts, size_pt=8.5):
        text.set_bbox({"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.5})
    return figure


def dendrogram(structure: Structure, names: Sequence[str]) -> Figure:
    """The tree on its side. Each cluster is named beside its longest run of leaves."""
    order = leaves_list(structure.tree)
    runs = [list(run) for _, run in groupby(order, key=lambda tag: structure.labels[tag])]
    longest = {structure.labels[run[0]]: run for run in sorted(runs, key=len)}
    longest.pop(0, None)
    room_pt = np.full(len(order), min(_TREE_PT / len(order), _LABEL_PT))
    for run in longest.values():
        room_pt[run] = max(room_pt[run[0]], _LABEL_PT / len(run))
    places = np.empty(len(order))
    places[order] = np.cumsum(room_pt[order]) - room_pt[order] / 2
    colours = _cluster_colours(structure)
    links, link_labels = _links(structure.tree, places, structure.labels)
    figure = new_figure(9, room_pt.sum() / 72 + 0.6)
    axes = figure.add_subplot(xlabel="Ward distance", yticks=[], ylim=(room_pt.sum(), 0))
    axes.add_collection(
        LineCollection(links, colors=[colours[label] for label in link_labels], linewidths=0.6)
    )
    top = structure.tree[-1, 2] or 1
    axes.set_xlim(1.02 * top, -0.35 * top)
    axes.set_xticks([tick for tick in axes.get_xticks() if 0 <= tick <= top])
    axes.spines["left"].set_visible(False)
    axes.spines["bottom"].set_bounds(0, top)
    for label, run in longest.items():
        text = _label(label, names[label - 1])
        axes.text(-0.01 * top, places[run].mean(), text, va="center", fontsize=8.5, in_layout=False)
    return figure


def _label(number: int, name: str) -> str:
    return f"{number}. {name if len(name) <= 32 else name[:31] + '…'}"


def _mapped(labels: Integers) -> Integers:
    """The most used tags, and at least one of every cluster."""
    _, firsts = np.unique(labels, return_index=True)
    return np.union1d(np.arange(min(len(labels), MAPPED_TAGS)), firsts)


def _coordinates(distances: Floats, seed: int) -> Floats:
    if len(distances) < 3 or not distances.any():
        return np.column_stack([distances[0], np.zeros(len(distances))])
    return smacof(distances, starts=1, seed=seed).coordinates


def _cluster_colours(structure: Structure) -> list[str]:
    """A colour for each label, such that neighbours in the tree differ."""
    in_tree_order = dict.fromkeys(structure.labels[leaves_list(structure.tree)])
    colours = [MUTED] * (structure.labels.max() + 1)
    hues = PALETTE[:-1]  # The last is grey, which here means no cluster.
    for position, label in enumerate(filter(None, in_tree_order)):
        colours[label] = hues[position % len(hues)]
    return colours


def _links(tree: Floats, leaves: Floats, labels: Integers) -> tuple[list[Floats], list[int]]:
    """Each merge as a bracket, with the cluster that holds all below it, or 0."""
    nodes = [(0.0, place, int(label)) for place, label in zip(leaves, labels, strict=True)]
    brackets = []
    for left, right, height, _ in tree:
        (x1, y1, first), (x2, y2, second) = nodes[int(left)], nodes[int(right)]
        nodes.append((height, (y1 + y2) / 2, first if first == second else 0))
        brackets.append(np.array([(x1, y1), (height, y1), (height, y2), (x2, y2)]))
    return brackets, [label for _, _, label in nodes[len(leaves) :]]
