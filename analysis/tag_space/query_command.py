"""`earmap tags query`: ask the space, and turn word queries into a ranking of songs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.tag_space.queries import find_words, nearest_tracks, nearest_words, tracks_for_words
from analysis.tag_space.space import RankOrFull, Tags, TagSpace, build_tag_space
from earmap_core.errors import EarmapError
from earmap_core.files import replacing_file
from earmap_core.settings.space import Weighting
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from earmap_core.tables import write_table
from earmap_core.tags import locate_audio, normalise_tag

Queries = str | Sequence[str]


@dataclass(frozen=True)
class TagAnswers:
    """Each mapping takes a query to its answer, best first.

    Attributes:
        tracks: As from `nearest_tracks`.
        words: As from `tracks_for_words`; with audio, only the tracks that have a file.
        near: As from `nearest_words`.
        ranking: The ranking that was written, if one was asked for.
    """

    tracks: Mapping[str, pd.DataFrame]
    words: Mapping[str, pd.DataFrame]
    near: Mapping[str, pd.DataFrame]
    ranking: Path | None
    notes: tuple[str, ...]


def query_tags(
    tags: Tags,
    *,
    tracks: Queries = (),
    words: Queries = (),
    near: Queries = (),
    top: int = 10,
    weighting: Weighting | None = None,
    rank: RankOrFull | None = None,
    ranking: AnyPath | None = None,
    audio: AnyPath | None = None,
    overwrite: bool = False,
    columns: Mapping[str, str] | None = None,
    study: StudyLike = None,
) -> TagAnswers:
    """Find the `top` tracks near `tracks`, tracks for `words`, and words `near` a word.

    Args:
        ranking: A .csv file to write for `build`, in which each of `words` is one stimulus.
        audio: The folder of songs. Not needed where the tags have a `path` column.
        overwrite: Whether `ranking` may replace a file that exists.
    """
    opened = open_study(study)
    tracks, words, near = map(_distinct, (tracks, words, near))
    if not (tracks or words or near):
        raise EarmapError("Ask something: --track ID, --words 'aggressive guitar' or --near WORD.")
    path = None if ranking is None else _ranking_path(ranking, words, overwrite, opened)
    space = build_tag_space(tags, weighting=weighting, rank=rank, columns=columns, study=opened)
    by_track = {name: nearest_tracks(space, name, top=top) for name in tracks}
    by_word = {word: nearest_words(space, word, top=top) for word in near}
    found = {text: tracks_for_words(space, text, top=None) for text in words}
    notes = _rank_notes(space, opened.settings.space.rank if rank is None else rank)
    if words and (path or audio is not None):
        files = _audio_files(space, audio)
        found = {text: _with_audio(answer, files, text) for text, answer in found.items()}
    if path:
        if path.exists() and path.samefile(space.tagged.corpus.source):
            raise EarmapError(f"{path} is the table of tags. Give the ranking another name.")
        _write_ranking(found, path, opened)
        notes += _ranking_notes(space, found, opened.settings.stimuli.songs_per_stimulus)
    by_words = {text: answer.head(top) for text, answer in found.items()}
    return TagAnswers(by_track, by_words, by_word, path, tuple(notes))


def _distinct(queries: Queries) -> list[str]:
    listed = [queries] if isinstance(queries, str) else queries
    return list(dict.fromkeys(str(query).strip() for query in listed))


def _ranking_path(ranking: AnyPath, words: Sequence[str], overwrite: bool, study: Study) -> Path:
    path = Path(ranking).expanduser().absolute()
    if not words:
        raise EarmapError("A ranking is made from word queries. Give --words for each stimulus.")
    if len({normalise_tag(text) for text in words}) < len(words):
        raise EarmapError("Two of the word queries differ only in case. Leave one out.")
    if path.suffix.lower() != ".csv" or path.is_dir():
        raise EarmapError(f"The ranking {path} should be a file whose name ends in .csv.")
    if (
        str(path.resolve()).casefold()
        == str(study.tags_folder.resolve() / "ranking.csv").casefold()
    ):
        raise EarmapError(f"{path} belongs to `earmap tags cluster`. Choose another name.")
    if path.exists() and not overwrite:
        raise EarmapError(f"{path} exists. Choose another name, or add --overwrite to replace it.")
    return path


def _audio_files(space: TagSpace, audio: AnyPath | None) -> dict[str, Path]:
    corpus = space.tagged.corpus
    located = zip(corpus.tracks["track_id"], locate_audio(corpus, audio), strict=True)
    if files := {track_id: file for track_id, file in located if file}:
        return files
    raise EarmapError(
        f"No audio was found for any track of {corpus.source}. Name the folder of songs with "
        "--audio: a track's file is its 'path', or has its id as its name."
    )


def _with_audio(answer: pd.DataFrame, files: Mapping[str, Path], text: str) -> pd.DataFrame:
    playable = answer.assign(path=answer["track_id"].map(files)).dropna(subset="path")
    if playable.empty:
        raise EarmapError(f"No track that fits '{text}' has audio. Try other words.")
    return playable.reset_index(drop=True)


def _write_ranking(found: Mapping[str, pd.DataFrame], path: Path, study: Study) -> None:
    def written(song: Path) -> str:
        # Songs inside the study move with it; the others stay where they are.
        moves = song.is_relative_to(study.folder) and path.is_relative_to(study.folder)
        near = moves or song.is_relative_to(path.parent)
        return Path(os.path.relpath(song, path.parent) if near else song).as_posix()

    # Spare songs stand in for those that turn out unreadable or silent.
    depth = 4 * study.settings.stimuli.songs_per_stimulus
    table = pd.concat(
        answer.head(depth).assign(cluster=text, rank=lambda rows: rows.index + 1)
        for text, answer in found.items()
    )
    table["path"] = [written(song) for song in table["path"]]
    columns = ["cluster", "rank", "path", "track_id", "artist", "title", "similarity", "matches"]
    with replacing_file(path) as staged:
        write_table(table[columns], staged)


def _rank_notes(space: TagSpace, wanted: RankOrFull) -> list[str]:
    if space.rank == wanted:
        return []
    return [f"The corpus has only {space.rank} dimensions, so all are used instead of {wanted}."]


def _ranking_notes(space: TagSpace, found: Mapping[str, pd.DataFrame], songs: int) -> list[str]:
    notes = []
    for text, answer in found.items():
        matches = answer["matches"].head(songs)
        if others := int((matches < len(find_words(space, text))).sum()):
            notes.append(
                f"{others} of the top {len(matches)} songs for '{text}' lack a word of the query "
                "and were chosen for lying near it in the space."
            )
    return notes
