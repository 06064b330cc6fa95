import csv
from itertools import pairwise

import soundfile

from earmap_core.files import sha256_of


def write_ranking(path, songs):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["cluster", "rank", "path"])
        for name, ranked in songs.items():
            rows.writerows((name, *each) for each in enumerate(ranked, 1))
    return path


def write_settings(study, **stimuli):
    study.mkdir(exist_ok=True)
    lines = ["[stimuli]", *(f"{key} = {str(value).lower()}" for key, value in stimuli.items())]
    (study / "study.toml").write_text("\n".join(lines), encoding="utf-8")
    return study


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".earmap-lock"]
    return {path.relative_to(folder).as_posix(): sha256_of(path) for path in files}


def sounds_of(result):
    return {s.name: soundfile.read(result.folder / s.file)[0] for s in result.manifest.stimuli}


def assert_no_stretch_twice(slices, song="source"):
    for _, rows in slices.groupby(song):
        for first, second in pairwise(rows.sort_values("start_s").itertuples()):
            assert first.start_s + first.length_s <= second.start_s
