from earmap.demo.songs import STYLES, write_songs
from earmap.demo.tags import write_tags
from earmap_core.files import sha256_of
from earmap_core.tables import read_table
from stimuli_builder.clustering import cluster_tags


def test_the_demos_tags_give_one_cluster_a_style(tmp_path):
    songs = write_songs(tmp_path / "songs", 5)
    assert len({sha256_of(song.path) for song in songs}) == len(songs)
    write_tags(songs, tmp_path / "tags.csv", 5)
    cluster_tags(tmp_path / "tags.csv", audio=tmp_path / "songs", study=tmp_path)
    ranking = read_table(tmp_path / "tags" / "ranking.csv", ["cluster", "rank", "track_id"])
    top = ranking.cells[ranking.numbers("rank") <= 25]
    styles = top.track_id.map({song.track_id: song.style for song in songs}).groupby(top.cluster)
    assert sorted(styles.unique().map(" ".join)) == sorted(STYLES)
