"""`earmap tags moods`: the emotion map and the mood plane, as tables, a figure and moods.html."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import pandas as pd

from analysis.plotting import save_figure
from analysis.tag_space.emotion_map import emotion_map
from analysis.tag_space.figures import mood_figure
from analysis.tag_space.mood_page import write_mood_page
from analysis.tag_space.mood_plane import MoodPlane, mood_plane
from analysis.tag_space.mood_words import choose_moods, common_words, single_words
from analysis.tag_space.space import Tags, read_words
from analysis.tag_space.words import TaggedWords, needed_tracks
from earmap_core.errors import EarmapError, name_some
from earmap_core.files import replacing_in
from earmap_core.limits import check_limit
from earmap_core.settings.space import MAX_LISTED_WORDS, MoodWeighting, SpaceSettings
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from earmap_core.tables import write_table
from earmap_core.tags import locate_audio

Words = str | Sequence[str]


@dataclass(frozen=True)
class Moods:
    """What `map_moods` found and wrote.

    Attributes:
        emotion_map: word, tracks, and the word's cell of the map: row and column, from 1.
        plane: The mood words and tracks in one plane, with each word's average precision.
        min_tracks: The number of tracks that a word had to be on.
        files: The page first.
    """

    emotion_map: pd.DataFrame
    plane: MoodPlane
    min_tracks: int
    notes: tuple[str, ...]
    files: tuple[Path, ...] = ()


def map_moods(
    tags: Tags,
    *,
    audio: AnyPath | None = None,
    moods: Words | None = None,
    emotions: Words | None = None,
    min_tracks: int | None = None,
    weighting: MoodWeighting | None = None,
    columns: Mapping[str, str] | None = None,
    study: StudyLike = None,
) -> Moods:
    """Map the emotion words, and write the browse-by-mood page into the study's tags/.

    Args:
        tags: A table of tags, or what `read_tags` returned.
        audio: The folder of songs, for the page to play.
        moods: The words of the plane, as a list or with commas between them.
        emotions: The words of the self-organising map, likewise.
        min_tracks: The tracks that every word must be on, whatever the size of the corpus.
        weighting: "auto", "presence", "plain" or "counts": how a track's mood words count.
    """
    opened = open_study(study)
    settings = _with_choices(opened.settings.space, moods, emotions, weighting)
    if min_tracks is not None and min_tracks < 1:
        raise EarmapError(f"min_tracks is {min_tracks}, but should be 1 or more.")
    listed = frozenset(single_words([*settings.mood_words, *settings.emotion_words]))
    tagged = read_words(tags, settings, columns, keep=listed)
    songs = locate_audio(tagged.corpus, audio)
    result = _map(tagged, settings, min_tracks, opened.settings.seed)
    songs = [songs[position] for position in result.plane.tracks.index]
    if (audio is not None or any(songs)) and not all(songs):
        silent = f"No audio was found for {songs.count(None):,} of the {len(songs):,} tracks."
        result = replace(result, notes=(*result.notes, silent))
    return replace(result, files=_write(result, tagged, songs, opened))


def _with_choices(
    settings: SpaceSettings, moods: Words | None, emotions: Words | None, weighting: str | None
) -> SpaceSettings:
    if weighting not in (None, *get_args(MoodWeighting)):
        choices = name_some(get_args(MoodWeighting))
        raise EarmapError(f"The weighting '{weighting}' is none of {choices}.")
    update: dict[str, object] = {"mood_weighting": weighting or settings.mood_weighting}
    for name, given in (("mood_words", moods), ("emotion_words", emotions)):
        words = single_words(getattr(settings, name) if given is None else given)
        check_limit(len(words), MAX_LISTED_WORDS, of="words", source=f"The list of {name}")
        update[name] = words
    return settings.model_copy(update=update)


def _map(tagged: TaggedWords, settings: SpaceSettings, min_tracks: int | None, seed: int) -> Moods:
    counts, usual, notes = tagged.track_counts, SpaceSettings(), []
    needed = min_tracks or needed_tracks(tagged, settings.min_tracks, settings)
    if min_tracks is None and needed < settings.min_tracks:
        notes.append(
            f"The corpus has only {len(tagged.corpus.tracks):,} tracks, so a word must be on "
            f"{needed} of them instead of {settings.min_tracks}."
        )
    # The user's own mood words are taken as they are; the paper's were chosen by the threshold.
    is_papers = settings.mood_words == usual.mood_words
    moods, mood_notes = choose_moods(
        settings.mood_words, counts, needed if is_papers else min_tracks or 1, may_replace=is_papers
    )
    if len(moods) < 2:
        raise EarmapError(
            f"A plane needs at least two mood words, and {tagged.corpus.source} has enough tracks "
            f"for {len(moods)}. Name words of its tags with --moods, such as --moods calm,tense. "
            f"Its commonest words are {name_some(counts.nlargest(20).index, 20)}."
        )
    plane = mood_plane(tagged, moods, settings.mood_weighting)
    emotions = settings.emotion_words
    if emotions == usual.emotion_words:
        emotions = [*emotions, *moods]
    cells = emotion_map(tagged, common_words(emotions, counts, needed), settings, seed)
    notes += [*mood_notes, *plane.notes]
    if cells.empty:
        notes.append(
            f"There is no emotion map: it needs three emotion words on {needed} tracks or more. "
            "Name others with --emotions, or lower --min-tracks."
        )
    return Moods(cells, plane, needed, tuple(notes))


def _write(
    result: Moods, tagged: TaggedWords, songs: Sequence[Path | None], study: Study
) -> tuple[Path, ...]:
    tables = {
        "mood_words.csv": result.plane.words,
        "mood_tracks.csv": result.plane.tracks,
        "emotion_map.csv": result.emotion_map,
    }
    with replacing_in(study.tags_folder) as folder:
        write_mood_page(folder / "moods.html", result, tagged.corpus, songs, study)
        for name, table in tables.items():
            write_table(table.round(6), folder / name)
        figures = [path.name for path in save_figure(mood_figure(result.plane), folder / "moods")]
    return tuple(study.tags_folder / name for name in ["moods.html", *tables, *figures])
