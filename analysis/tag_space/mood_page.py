"""moods.html: the data that its script draws, and links to songs that survive a move."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pandas as pd

from earmap_core.pages import write_page
from earmap_core.study import Study
from earmap_core.tags import TagCorpus

if TYPE_CHECKING:
    from analysis.tag_space.moods_command import Moods


def write_mood_page(
    path: Path, moods: "Moods", corpus: TagCorpus, songs: Sequence[Path | None], study: Study
) -> None:
    """`songs` has a file, or None, for each track of the plane."""
    folders = {song.parent: None for song in songs if song}
    folder_numbers = {folder: number for number, folder in enumerate(folders)}
    tracks = moods.plane.tracks.round(5)[["track_id", "artist", "title", "dim1", "dim2", "moods"]]
    browser = {
        "words": moods.plane.words.round(5)[["word", "dim1", "dim2"]].to_numpy().tolist(),
        "tracks": tracks.to_numpy().tolist(),
        "songs": [song and [folder_numbers[song.parent], _quoted(song.name)] for song in songs],
        "folders": [_addresses(folder, study) for folder in folders],
    }
    write_page(
        path,
        "analysis",
        "moods.html",
        title=study.settings.title,
        moods=moods,
        corpus=corpus,
        grid=_grid(moods.emotion_map),
        browser=browser,
    )


def _addresses(folder: Path, study: Study) -> list[str]:
    """Where the page looks for songs: as if they had moved with it, and where they were."""
    folder, home = Path(os.path.normpath(folder)), Path(os.path.normpath(study.folder))
    addresses = []
    if folder.drive == home.drive:
        addresses.append(
            f"./{_quoted(Path(os.path.relpath(folder, study.tags_folder)).as_posix())}/"
        )
    if not folder.is_relative_to(home):
        addresses.append(f"{folder.as_uri()}/")
    return addresses


def _quoted(path: str) -> str:
    return quote(os.fsencode(path))


def _grid(cells: pd.DataFrame) -> list[list[list[str]]]:
    """The words of each cell of the emotion map, commonest first."""
    side = max([*cells["row"], *cells["column"]], default=0)
    grid: list[list[list[str]]] = [[[] for _ in range(side)] for _ in range(side)]
    for cell in cells.sort_values("tracks", ascending=False, kind="stable").itertuples():
        grid[cell.row - 1][cell.column - 1].append(cell.word)
    return grid
