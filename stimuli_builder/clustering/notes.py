"""What the user should know about a clustering before building stimuli from it."""

from collections.abc import Iterator

import numpy as np

from earmap_core.arrays import Booleans
from earmap_core.errors import name_some
from earmap_core.limits import MAX_STIMULI
from earmap_core.settings import Settings
from earmap_core.stimulus_set import MANIFEST_FILE
from earmap_core.study import Study
from earmap_core.tags import TagCorpus
from stimuli_builder.clustering.categories_file import Review
from stimuli_builder.clustering.recipe import Structure, Vocabulary


def corpus_notes(corpus: TagCorpus, vocabulary: Vocabulary, eligible: Booleans) -> Iterator[str]:
    if corpus.untagged_count:
        yield f"Tracks with no tag, left out: {corpus.untagged_count:,}."
    if corpus.merged_count:
        yield f"Rows that repeat a tag on a track, added to its count: {corpus.merged_count:,}."
    if silent_count := int((~eligible).sum()):
        yield f"Tracks with no audio, used for the clusters but not ranked: {silent_count:,}."
    if (unknown := (vocabulary.table["category"] == "unknown").mean()) > 1 / 3:
        yield (
            f"{unknown:.0%} of the tags have the category 'unknown', since the lexicon is English. "
            "Give them categories in categories.csv."
        )


def cluster_notes(structure: Structure, settings: Settings) -> Iterator[str]:
    least, needed = settings.tags.min_cluster_size, settings.stimuli.songs_per_stimulus
    sizes = structure.clusters.groupby("cluster", sort=False).size()
    songs = structure.ranking["cluster"].value_counts().reindex(sizes.index, fill_value=0)
    if loose := [structure.tags[tag] for tag in np.flatnonzero(structure.labels == 0)]:
        yield f"These tags are in no cluster: {name_some(loose)}."
    if small := list(sizes.index[sizes < least]):
        yield f"These clusters have under {least} tags: {name_some(small)}."
    if empty := list(songs.index[songs == 0]):
        yield f"These clusters have no song with audio, so no stimulus: {name_some(empty)}."
    if short := list(songs.index[songs.between(1, needed - 1)]):
        yield f"These clusters have under {needed} songs: {name_some(short)}."
    if not 4 <= (songs > 0).sum() <= MAX_STIMULI:
        yield f"A 3-D map needs 4 to {MAX_STIMULI} stimuli. Choose a number with --clusters N."
    if settings.tags.ranking == "printed":
        yield "Equation 5 as printed favours songs that lack a cluster's tags."


def rerun_notes(review: Review, vocabulary: Vocabulary, study: Study) -> Iterator[str]:
    added = [tag for tag in vocabulary.table["tag"] if tag not in review.listed_tags]
    if added and review.listed_tags:
        yield (
            f"categories.csv lacked {name_some(added)}, now added. "
            "To leave a tag out, give it the category 'unknown' and keep its row."
        )
    if (study.tags_folder / "categories.xlsx").exists():
        yield "categories.xlsx is not read. Save your edits as categories.csv."
    if (study.stimuli_folder / MANIFEST_FILE).exists():
        yield "The stimuli that were built earlier stay as they are until you build again."
