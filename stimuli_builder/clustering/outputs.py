"""`earmap tags cluster`: the recipe between a corpus and the study's `tags/` folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from earmap_core.arrays import Booleans
from earmap_core.errors import EarmapError
from earmap_core.files import replacing_file, replacing_in, restore_interrupted
from earmap_core.limits import MAX_STIMULI
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from earmap_core.tables import write_table
from earmap_core.tags import TagCorpus, locate_audio, path_for_table, read_tags
from stimuli_builder.clustering.categories_file import read_review, write_categories
from stimuli_builder.clustering.filters import FilterStep
from stimuli_builder.clustering.notes import cluster_notes, corpus_notes, rerun_notes
from stimuli_builder.clustering.recipe import (
    Structure,
    TooFewTagsError,
    Vocabulary,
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
    review = read_review(folder / _CATEGORIES)
    corpus = tags if isinstance(tags, TagCorpus) else read_tags(tags, columns=columns)
    songs = locate_audio(corpus, audio)
    eligible = _eligible(corpus, songs, audio)
    vocabulary = find_vocabulary(corpus, review.edits, settings)
    try:
        wanted = study.settings.stimuli.songs_per_stimulus + settings.reserve_songs
        structure = find_structure(vocabulary, eligible, wanted, settings)
    except TooFewTagsError as error:
        if vocabulary.table.empty:
            raise
        with replacing_file(folder / _CATEGORIES) as staged:
            write_categories(vocabulary.table, review, staged)
        raise EarmapError(f"{error} Check the categories in {folder / _CATEGORIES}.") from None
    ranking = _ranking_table(structure.ranking, corpus, songs, study)
    notes = [*corpus_notes(corpus, vocabulary, eligible), *cluster_notes(structure, study.settings)]
    files = _write(corpus, vocabulary, structure, ranking, notes, study)
    return TagClustering(
        categories=vocabulary.table,
        clusters=structure.clusters,
        ranking=ranking,
        steps=vocabulary.steps,
        edited_count=int(vocabulary.table["tag"].isin(list(review.edits)).sum()),
        notes=[*notes, *rerun_notes(review, vocabulary, study)],
        files=files,
    )


def _write(
    corpus: TagCorpus,
    vocabulary: Vocabulary,
    structure: Structure,
    ranking: pd.DataFrame,
    notes: Sequence[str],
    study: Study,
) -> list[Path]:
    """All files change together, so that no ranking ever lies beside another run's clusters."""
    from stimuli_builder.clustering.page import write_clusters_page

    folder = study.tags_folder
    tables = {
        "clusters.csv": structure.clusters,
        "ranking.csv": ranking,
        "cluster_distances.csv": _distances_table(corpus, structure.clusters, study),
    }
    with replacing_in(folder) as staging:
        write_clusters_page(
            staging / _PAGE, corpus, vocabulary, structure, ranking, notes, study.settings
        )
        for name, table in tables.items():
            write_table(table, staging / name)
        # Read again, in case the user saved the file while we worked.
        write_categories(vocabulary.table, read_review(folder / _CATEGORIES), staging / _CATEGORIES)
    return [folder / name for name in (_CATEGORIES, *tables, _PAGE)]


def _eligible(corpus: TagCorpus, songs: Sequence[Path | None], audio: AnyPath | None) -> Booleans:
    if audio is not None and not any(songs):
        raise EarmapError(
            f"No file in {audio} belongs to a track of {corpus.source}. Name each file after its "
            f"track, such as {corpus.tracks['track_id'][0]}.mp3, or add a 'path' column."
        )
    return np.array([audio is None or song is not None for song in songs])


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
