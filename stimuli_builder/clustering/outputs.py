"""`earmap tags cluster`: the recipe between a corpus and the study's `tags/` folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from earmap_core.errors import EarmapError, name_some
from earmap_core.files import replacing_in, restore_interrupted
from earmap_core.limits import MAX_STIMULI
from earmap_core.stimulus_set import MANIFEST_FILE
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from earmap_core.tables import write_table
from earmap_core.tags import TagCorpus, locate_audio, path_for_table, read_tags
from stimuli_builder.clustering.categories_file import read_edits, write_categories
from stimuli_builder.clustering.filters import FilterStep
from stimuli_builder.clustering.recipe import (
    Structure,
    TooFewTagsError,
    find_structure,
    find_vocabulary,
)

_CATEGORIES = "categories.csv"
_PAGE = "clusters.html"


@dataclass(frozen=True)
class TagClustering:
    """What `cluster_tags` found and wrote.

    Attributes:
        categories: The tags that passed the filters: tag, category, proposed, tracks.
        clusters: tag, cluster, tracks, profile. Largest cluster first, most central tag first.
        ranking: cluster, rank, path, track_id, artist, title, score.
        steps: What each filter removed.
        edited_count: How many tags of this run have a category of the user's own.
        notes: What the user should know before going on.
        files: The files that were written.
    """

    categories: pd.DataFrame
    clusters: pd.DataFrame
    ranking: pd.DataFrame
    steps: list[FilterStep]
    edited_count: int
    notes: list[str]
    files: list[Path]


def cluster_tags(
    tags: AnyPath | TagCorpus,
    *,
    audio: AnyPath | None = None,
    study: StudyLike = None,
    clusters: int | None = None,
    columns: Mapping[str, str] | None = None,
) -> TagClustering:
    """Filter, categorise and cluster tags, rank songs for each cluster, and write `tags/`.

    Args:
        tags: A table or folder as `read_tags` takes it, or the corpus that it gave.
        audio: The folder of songs. If it is given, only songs that have audio are ranked.
        study: The study, whose `[tags]` settings and edited `categories.csv` are used.
        clusters: A number of clusters, in place of the setting or the hybrid tree cut.
        columns: Maps our names for columns to the table's own.
    """
    study = _with_clusters(open_study(study), clusters)
    settings, folder = study.settings.tags, study.tags_folder
    restore_interrupted(folder)
    edits = read_edits(folder / _CATEGORIES)
    corpus = tags if isinstance(tags, TagCorpus) else read_tags(tags, columns=columns)
    songs = locate_audio(corpus, audio)
    eligible = np.array([audio is None or song is not None for song in songs])
    if not eligible.any():
        raise EarmapError(
            f"No file in {audio} belongs to a track of {corpus.source}. Name each file after its "
            f"track, such as {corpus.tracks['track_id'][0]}.mp3, or add a 'path' column."
        )
    vocabulary = find_vocabulary(corpus, {tag: edits[tag].category for tag in edits}, settings)
    try:
        wanted = study.settings.stimuli.songs_per_stimulus + settings.reserve_songs
        structure = find_structure(vocabulary, eligible, wanted, settings)
    except TooFewTagsError as error:
        with replacing_in(folder) as staging:
            write_categories(vocabulary.table, edits, staging / _CATEGORIES)
        raise EarmapError(f"{error} Check the categories in {folder / _CATEGORIES}.") from None
    ranking = _ranking_table(structure.ranking, corpus, songs, study)
    notes = [*_corpus_notes(corpus, int((~eligible).sum())), *_cluster_notes(structure, study)]
    tables = {
        "clusters.csv": structure.clusters,
        "ranking.csv": ranking,
        "cluster_distances.csv": _distances_table(corpus, structure.clusters, study),
    }
    result = TagClustering(
        vocabulary.table,
        structure.clusters,
        ranking,
        vocabulary.steps,
        int(vocabulary.table["tag"].isin(list(edits)).sum()),
        [*notes, *_folder_notes(study)],
        [folder / name for name in (_CATEGORIES, *tables, _PAGE)],
    )
    from stimuli_builder.clustering.page import write_clusters_page

    with replacing_in(folder) as staging:
        write_clusters_page(
            staging / _PAGE, corpus, vocabulary, structure, ranking, notes, study.settings
        )
        for name, table in tables.items():
            write_table(table, staging / name)
        # Read again, in case the user saved the file while we worked.
        write_categories(vocabulary.table, read_edits(folder / _CATEGORIES), staging / _CATEGORIES)
    return result


def _with_clusters(study: Study, clusters: int | None) -> Study:
    if clusters is None:
        return study
    if clusters not in range(2, MAX_STIMULI + 1):
        raise EarmapError(f"The number of clusters should be 2 to {MAX_STIMULI}, not {clusters}.")
    tags = study.settings.tags.model_copy(update={"clusters": int(clusters)})
    return Study(study.folder, study.settings.model_copy(update={"tags": tags}))


def _ranking_table(
    ranking: pd.DataFrame, corpus: TagCorpus, songs: Sequence[Path | None], study: Study
) -> pd.DataFrame:
    paths = [
        path_for_table(songs[track], study.tags_folder, study.folder) for track in ranking["track"]
    ]
    details = corpus.tracks.loc[ranking["track"], ["track_id", "artist", "title"]]
    table = ranking[["cluster", "rank"]].assign(path=paths).join(details.reset_index(drop=True))
    return table.assign(score=ranking["score"])


def _distances_table(corpus: TagCorpus, clusters: pd.DataFrame, study: Study) -> pd.DataFrame:
    from analysis.tag_space import cluster_distances

    members = {name: list(tags) for name, tags in clusters.groupby("cluster", sort=False)["tag"]}
    distances = cluster_distances(corpus, members, study.settings.space)
    return distances.reset_index(allow_duplicates=True)


def _corpus_notes(corpus: TagCorpus, silent_count: int) -> Iterator[str]:
    if corpus.untagged_count:
        yield f"Tracks with no tag, left out: {corpus.untagged_count:,}."
    if corpus.merged_count:
        yield f"Rows that repeat a tag on a track, added to its count: {corpus.merged_count:,}."
    if silent_count:
        yield f"Tracks with no audio, used for the clusters but not ranked: {silent_count:,}."


def _cluster_notes(structure: Structure, study: Study) -> Iterator[str]:
    settings, needed = study.settings.tags, study.settings.stimuli.songs_per_stimulus
    sizes = structure.clusters.groupby("cluster", sort=False).size()
    songs = structure.ranking["cluster"].value_counts().reindex(sizes.index, fill_value=0)
    if loose := [structure.tags[tag] for tag in np.flatnonzero(structure.labels == 0)]:
        yield f"These tags are in no cluster: {name_some(loose)}."
    if small := list(sizes.index[sizes < settings.min_cluster_size]):
        yield f"These clusters have under {settings.min_cluster_size} tags: {name_some(small)}."
    if empty := list(songs.index[songs == 0]):
        yield f"These clusters have no song with audio, so no stimulus: {name_some(empty)}."
    if short := list(songs.index[songs.between(1, needed - 1)]):
        yield f"These clusters have under {needed} songs: {name_some(short)}."
    if (songs > 0).sum() < 4:
        yield "So few clusters are too few for a map. Ask for more with --clusters N."
    if settings.ranking == "printed":
        yield "Equation 5 as printed favours songs that lack a cluster's tags."


def _folder_notes(study: Study) -> Iterator[str]:
    if (study.tags_folder / "categories.xlsx").exists():
        yield f"categories.xlsx is not read. Save your edits as {_CATEGORIES}."
    if (study.stimuli_folder / MANIFEST_FILE).exists():
        yield "The stimuli that were built earlier stay as they are until you build again."
