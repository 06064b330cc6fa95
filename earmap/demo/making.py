"""The demo study: synthesised songs and invented tags go through every step of a real one."""

from collections.abc import Callable
from pathlib import Path

from earmap.building import build
from earmap.demo.songs import write_songs
from earmap.demo.tags import write_tags
from earmap_core.errors import EarmapError
from earmap_core.study import SETTINGS_FILE, AnyPath, find_study_folder, open_study
from experiment.simulation import simulate
from experiment.study_report import Report, analyse
from stimuli_builder.clustering import cluster_tags

_MARK = "DEMO.txt"
_ABOUT = """\
This is earmap's demo study. Its songs are synthesised, its tags are invented, and the report is of
simulated listeners. `earmap demo` makes them again, and keeps any ratings that you gave.
"""
_SETTINGS = 'title = "earmap demo"\n'


def make_demo(
    *, study: AnyPath = "earmap-demo", on_step: Callable[[str], object] = lambda _: None
) -> Report:
    """Make a whole study in a folder, and give the report of its simulated listeners.

    The folder must be new, empty or an earlier demo's. `on_step` is told of each step that ends.
    """
    folder = _claim(find_study_folder(study))
    opened = open_study(folder)
    seed, tags = opened.settings.seed, folder / "tags.csv"

    songs = write_songs(folder / "songs", seed)
    write_tags(songs, tags, seed)
    on_step(f"Synthesised {len(songs)} songs and invented their tags.")
    clusters = cluster_tags(tags, audio=folder / "songs", study=opened).clusters["cluster"]
    on_step(f"Found {clusters.nunique()} clusters: {'; '.join(clusters.unique())}.")
    built = build(study=opened)
    on_step(f"Spliced {len(built.manifest.stimuli)} stimuli from {len(built.slices)} slices.")
    simulation = simulate(study=opened)
    on_step(f"{simulation.listeners} simulated listeners gave {simulation.ratings} ratings.")
    return analyse(study=opened, simulated=True)


def _claim(folder: Path) -> Path:
    if not (folder / _MARK).is_file():
        if any(not entry.name.startswith(".") for entry in folder.glob("*")):
            raise EarmapError(
                f"{folder} holds another study or other files, and is left as it is. "
                "Give the demo a new folder with --study DIR."
            )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARK).write_text(_ABOUT, encoding="utf-8")
    if not (folder / SETTINGS_FILE).exists():
        (folder / SETTINGS_FILE).write_text(_SETTINGS, encoding="utf-8")
    return folder
