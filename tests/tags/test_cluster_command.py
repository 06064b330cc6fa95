import errno
import itertools
import re

import pandas as pd
import pytest

from earmap_core.errors import EarmapError
from earmap_core.stimulus_set import read_stimulus_set
from stimuli_builder.clustering import cluster_tags, outputs, recipe
from tests.tags.corpora import GROUPS, planted_table, read_csv


@pytest.fixture
def tags(tmp_path):
    planted_table().to_csv(tmp_path / "tags.csv", index=False)
    return tmp_path / "tags.csv"


@pytest.fixture(scope="module")
def lastfm(data, tmp_path_factory):
    return cluster_tags(data / "tags" / "lastfm-msd.csv", study=tmp_path_factory.mktemp("lastfm"))


def members(clusters):
    return sorted(sorted(tags) for _, tags in clusters.groupby("cluster")["tag"])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name[0] != "."}


def test_planted_groups_without_audio_and_then_an_edit(run, tags, tmp_path):
    output = run("tags", "cluster", tags, "--study", tmp_path)
    assert "Removed 0 tags used once" in output
    assert "--audio DIR" in output
    folder = tmp_path / "tags"
    clusters, ranking = read_csv(folder / "clusters.csv"), read_csv(folder / "ranking.csv")
    assert members(clusters) == sorted(map(sorted, GROUPS.values()))
    assert len(ranking) == 48
    assert all(
        name.split(",")[0] in GROUPS[song.rstrip("0123456789")]
        for name, song in ranking[["cluster", "track_id"]].values
    )
    names = list(clusters["cluster"].unique())
    assert list(read_csv(folder / "cluster_distances.csv")) == ["cluster", *names]

    categories = read_csv(folder / "categories.csv")
    categories.loc[categories["tag"] == "piano", "category"] = "genre"
    categories[categories["tag"] != "calm"].to_csv(folder / "categories.csv", sep=";", index=False)
    output = run("tags", "cluster", tags, "--study", tmp_path, "--clusters", 2)
    assert "lacked 'calm'" in output
    clusters = read_csv(folder / "clusters.csv")
    assert set(clusters["tag"]) == set(itertools.chain(*GROUPS.values())) - {"piano"}
    assert set(read_csv(folder / "ranking.csv")["cluster"]) == set(clusters["cluster"])
    assert clusters["cluster"].nunique() == 2


def test_only_songs_with_audio_are_ranked_and_the_study_can_move(tags, tmp_path):
    songs = tmp_path / "old" / "songs"
    songs.mkdir(parents=True)
    with pytest.raises(EarmapError, match=r"such as mellow0\.mp3"):
        cluster_tags(tags, audio=songs, study=songs.parent)
    for name in ("sad1", "sad2", "happy3"):
        (songs / f"{name}.wav").touch()
    result = cluster_tags(tags, audio=songs, study=songs.parent)
    assert sorted(result.ranking["track_id"]) == ["happy3", "sad1", "sad2"]
    assert any("no song with audio" in note for note in result.notes)
    moved = songs.parent.rename(tmp_path / "new") / "tags"
    assert all((moved / path).exists() for path in read_csv(moved / "ranking.csv")["path"])


def test_a_failed_rerun_leaves_all_earlier_files(tags, tmp_path, monkeypatch):
    cluster_tags(tags, study=tmp_path)
    before = contents(tmp_path / "tags")

    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(outputs, "write_categories", fill_disk)
    with pytest.raises(EarmapError, match="disk is full"):
        cluster_tags(tags, study=tmp_path, clusters=2)
    assert contents(tmp_path / "tags") == before


def test_too_few_tags_still_gives_categories_to_edit(run, tags, tmp_path):
    (tmp_path / "study.toml").write_text('[tags]\ncategories = ["genre"]\n')
    assert "25 in categories that" in run("tags", "cluster", tags, "--study", tmp_path, ok=False)
    assert list(contents(tmp_path / "tags")) == ["categories.csv"]


def test_nothing_passes_the_filters(tmp_path):
    (tmp_path / "tags.csv").write_text("track_id,tag\n1,soft\n2,loud\n")
    with pytest.raises(EarmapError, match="2 used once"):
        cluster_tags(tmp_path / "tags.csv", study=tmp_path)


@pytest.mark.parametrize("limit", ["MAX_FILTERED_TAGS", "MAX_CLUSTERED_TAGS"])
def test_limits(tags, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(recipe, limit, 10)
    with pytest.raises(EarmapError, match="at most 10"):
        cluster_tags(tags, study=tmp_path)


def test_users_text_stays_text(tmp_path, page):
    odd = {"mellow": "<b>$x_$</b>", "angry": "=1+1", "sad": "悲しい"}
    table = planted_table().replace({"tag": odd}).assign(artist="<script>throw 1</script>")
    table.to_csv(tmp_path / "tags.csv", index=False)
    (tmp_path / "study.toml").write_text(
        '[tags]\ncategories = ["adjective", "unknown"]\nclusters = 4'
    )
    result = cluster_tags(tmp_path / "tags.csv", study=tmp_path)
    assert "'=1+1" in set(read_csv(tmp_path / "tags" / "clusters.csv")["tag"])
    page.goto(result.files[-1].as_uri())
    for part in ("#clusters", "#map", "#tree"):
        assert all(tag in page.text_content(part) for tag in odd.values())
    assert page.locator("b, script").count() == 0


def test_real_clusters_are_moods_voices_instruments_and_decades(lastfm):
    assert [step.removed for step in lastfm.steps] == [22_928, 8_955, 207]
    cluster_of = dict(lastfm.clusters[["tag", "cluster"]].values)
    groups = [
        ["mellow", "chill", "relaxing", "calm"],
        ["angry", "aggressive", "loud"],
        ["female vocalists", "female vocals", "female"],
        ["guitar", "guitar virtuoso"],
        ["60s", "sixties", "1960s"],
        ["70s", "seventies"],
    ]
    found = [{cluster_of[tag] for tag in group} for group in groups]
    assert [len(names) for names in found] == [1] * len(groups)
    assert len(set.union(*found)) == len(groups)


def test_the_genres_that_the_corpus_names_are_genres(lastfm, data):
    genres = read_csv(data / "tags" / "lastfm-msd.csv")["genre"].str.lower()
    categories = lastfm.categories[lastfm.categories["tag"].isin(genres)]["category"]
    assert len(categories) >= 12
    assert (categories == "genre").mean() >= 10 / 12
    assert not {"noun", "adjective"} & set(categories)


def test_ranked_songs_are_the_most_strongly_tagged(lastfm, data):
    uses = pd.read_csv(data / "tags" / "lastfm-msd.csv", keep_default_na=False)
    counts = uses.groupby("track_id")["count"]
    uses["weight"] = counts.transform("size") / counts.rank(method="first", ascending=False)
    uses = uses.assign(tag=uses["tag"].str.lower().str.strip()).merge(lastfm.clusters, on="tag")
    strength = uses.groupby(["cluster", "track_id"])["weight"].sum()
    assert lastfm.ranking["rank"].max() == 50
    for name, songs in lastfm.ranking.query("rank <= 25").groupby("cluster")["track_id"]:
        assert set(songs) <= set(strength[name].index)
        assert strength[name][songs].mean() > 0.6 * strength[name].nlargest(25).mean()


def test_the_page_stands_alone_and_its_labels_do_not_overlap(lastfm, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(lastfm.files[-1].as_uri())
    assert len(requests) == 1
    count = lastfm.clusters["cluster"].nunique()
    assert page.locator("#clusters tbody tr").count() == count
    assert page.locator("#categories tbody tr").count() == 14
    assert f"{count * (count - 1) // 2} pairs" in page.inner_text("#listening")
    for figure in ("#map", "#tree"):
        labels = page.locator(f"{figure} text", has_text=re.compile(r"^\d+\. "))
        boxes = labels.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
        assert len(boxes) == count
        for one, other in itertools.combinations(boxes, 2):
            across = min(one["right"], other["right"]) - max(one["left"], other["left"])
            down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
            assert min(across, down) < 1


def test_real_tags_and_songs_become_stimuli(run, data, tmp_path):
    music = data / "music"
    output = run(
        "tags", "cluster", music / "tags.csv", "--audio", music / "audio", "--study", tmp_path
    )
    assert "earmap build" in output
    run("build", "--study", tmp_path)
    names = {stimulus.name for stimulus in read_stimulus_set(tmp_path / "stimuli").stimuli}
    assert names == set(read_csv(tmp_path / "tags" / "clusters.csv")["cluster"])
    assert len(names) >= 8
