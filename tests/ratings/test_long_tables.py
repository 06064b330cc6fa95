import numpy as np
import pytest

import earmap
from analysis.ratings import listener_matrices, mean_matrix, pair_table
from analysis.ratings.selection import without_listeners
from tests.report.panels import panel, saved

SIMILARITIES = "participant,a,b,similarity\n"


@pytest.fixture
def read(tmp_path):
    def read(*texts, **options):
        for number, text in enumerate(texts, 1):
            (tmp_path / f"L{number}.csv").write_text(text)
        return earmap.read_ratings(tmp_path, **options)

    return read


def test_repeats_and_orders_are_averaged_within_a_listener_first(read):
    rows = "P1,01,NA,9\nP1,NA,01,7\nP1,01,NA,5\nP2,NA,01,1\nP2,01,01,9\nP2,01,G#4,9\n"
    ratings = read(SIMILARITIES + rows, value_range=(1, 9))
    assert ratings.span == 8
    assert mean_matrix(ratings).loc["01"].to_dict() == {"01": 0, "G#4": 0, "NA": 5}
    assert np.isnan(mean_matrix(ratings).loc["NA", "G#4"])
    assert pair_table(ratings).loc[("01", "NA")].to_dict() == {"P1": 2, "P2": 8}
    assert listener_matrices(ratings)[2][:, 2, 0].tolist() == [2, 8]


def test_gaps_and_practice_trials_are_counted_and_left_out(read):
    rows = "P,x,y,-1,0\nP,x,z,,0\nP,y,z,3,0\nP,x,y,2,TRUE\nP,y,x,skip,0\n"
    header = "participant,a,b,similarity,practice\n"
    ratings = read(header + rows, value_range=(1, 7), missing=[-1, "skip"])
    assert (ratings.missing_count, ratings.practice_count) == (3, 1)
    assert ratings.frame["dissimilarity"].tolist() == [4]


@pytest.mark.parametrize("options", [{}, {"value_range": (1, 9)}, {"scale": "dissimilarity"}])
def test_an_export_reads_back_with_or_without_options(read, options):
    ratings = read(
        "participant,a,b,similarity,dissimilarity,scale_points\nP,x,y,9,0,9\n", **options
    )
    assert (ratings.frame["dissimilarity"].tolist(), ratings.span) == ([0], 8)


def test_a_file_without_participants_is_one_listener(read):
    ratings = read("a,b,rating\nx,y,1\n", "a,b,rating\nx,y,3\n", scale="dissimilarity")
    assert pair_table(ratings).iloc[0].to_dict() == {"L1": 1, "L2": 3}


@pytest.mark.parametrize(
    ("options", "counted"),
    [({}, ["P1"]), ({"include": ["unfinished"]}, ["P1", "P2"]), ({"simulated": True}, ["S1"])],
)
def test_who_counts(read, options, counted):
    statuses = {"P1": "finished", "P2": "Unfinished", "P3": "excluded", "S1": "simulated"}
    rows = "".join(f"{name},x,y,1,{status}\n" for name, status in statuses.items())
    ratings = read("participant,a,b,dissimilarity,status\n" + rows, **options)
    assert ratings.listeners == counted
    assert sorted(ratings.left_out) == sorted(set(statuses) - set(counted))


def test_a_status_column_about_something_else_leaves_everyone_in(read):
    ratings = read("participant,a,b,dissimilarity,status\nP1,x,y,1,student\nP2,x,y,1,staff\n")
    assert without_listeners(ratings, {"P1": "asleep"}).left_out == {"P1": "asleep"}
    with pytest.raises(earmap.EarmapError, match="no participant 'P3'"):
        without_listeners(ratings, {"P3": "asleep"})


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([SIMILARITIES + "P,x,y,2\nP,x,z,6.5\n"], {}, "from 2 to 6.5.*--range"),
        ([SIMILARITIES + "P,x,y,2\nP,x,z,99\n"], {"value_range": (1, 9)}, "row 3.*--missing 99"),
        ([SIMILARITIES + "P,x,y,2\n"], {"scale": "dissimilarity"}, "--scale says"),
        ([SIMILARITIES + "P,x,y,2\n"], {"value_range": (9, 1)}, "smaller number first"),
        ([SIMILARITIES + "P,x,,2\n"], {"value_range": (1, 9)}, "row 2: 'b' is empty"),
        ([SIMILARITIES + "P,x,y,2\n"] * 2, {"value_range": (1, 9)}, "two people"),
        ([SIMILARITIES], {}, "no ratings"),
        (["participant,a,b,dissimilarity\nP,x,y,-1\n"], {}, "row 2.*negative"),
        (["participant,a,b,rating\nP,x,y,1\n"], {}, "which way"),
        (["participant,a,b,score\nP,x,y,1\n"], {}, "--column similarity=NAME"),
        (["who,a,b,dissimilarity\nP,x,y,1\nQ,x,y,2\n"], {}, "--column participant=NAME"),
        (["who,a,b,dissimilarity\nP,x,y,1\nQ,y,x,2\n"], {}, "--column participant=NAME"),
        (["participant,a,b,dissimilarity,status\nP,x,y,1,simulated\n"], {}, "--simulated"),
        (["participant,a,b,dissimilarity,status\nP,x,y,1,ok\nQ,x,y,1,meh\n"], {}, "'meh'"),
    ],
)
def test_what_is_unclear_is_refused_with_a_remedy(read, texts, options, message):
    with pytest.raises(earmap.EarmapError, match=message):
        read(*texts, **options)


def test_psychopy_logs(data):
    ratings = earmap.read_ratings(
        data / "ratings" / "imitations-psychopy",
        columns={"participant": "name", "a": "sound_x", "b": "sound_y"},
        value_range=(1, 7),
        missing=-1,
    )
    assert ratings.listeners == ["R1", "R2", "R3", "R4", "R5"]
    assert (len(ratings.frame), ratings.missing_count) == (1522, 52)


@pytest.mark.parametrize(
    ("second", "cause"),
    [("L001,x,z,3,1,3", "'L001' rates in"), ("L002,z,x,3,3,9", "'x' were different sounds")],
)
def test_two_studies_exports_are_not_pooled_by_accident(tmp_path, second, cause):
    for name, row in [("one.csv", "L001,x,y,3,1,2"), ("two.csv", second)]:
        (tmp_path / name).write_text(f"participant,a,b,dissimilarity,a_sha256,b_sha256\n{row}\n")
    with pytest.raises(earmap.EarmapError, match=cause):
        earmap.read_ratings(tmp_path)


def test_slips_that_would_pass_for_results_are_refused(tmp_path):
    clean = panel(["Red", "Blue", *"cdefg"], 4)
    coded = clean.assign(dissimilarity=clean.dissimilarity.mask(clean.index == 5, 999))
    with pytest.raises(earmap.EarmapError, match=r"row 7: the rating is 999.*--missing 999"):
        earmap.read_ratings(saved(coded, tmp_path))
    assert earmap.read_ratings(tmp_path / "ratings.csv", missing=999).missing_count == 1
    assert len(earmap.read_ratings(tmp_path / "ratings.csv", value_range=(0, 999)).frame) == 84

    respelt = clean.assign(a=clean.a.mask(clean.index == (clean.a == "Red").idxmax(), "red"))
    with pytest.raises(earmap.EarmapError, match="'red' beside the far commoner 'Red'"):
        earmap.read_ratings(saved(respelt, tmp_path))
    notes = earmap.read_ratings(saved(clean.replace({"Red": "C"}), tmp_path))
    assert {"c", "C"} < set(notes.stimuli)

    one = clean.query("participant == 'P1'").drop(columns="participant")
    with pytest.raises(earmap.EarmapError, match="hold the same ratings"):
        earmap.read_ratings([saved(one, tmp_path, name) for name in ("one.csv", "copy.csv")])
