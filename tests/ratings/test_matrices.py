import numpy as np
import pytest

import earmap
from analysis.ratings import mean_matrix

MATRIX = np.array([[0, 1.5, 2, 7], [1.5, 0, 4, 5], [2, 4, 0, 0], [7, 5, 0, 0]])
HALVES = {
    "square": lambda row, column, value: value,
    "square, empty diagonal": lambda row, column, value: value if row != column else "",
    "upper over zeros": lambda row, column, value: value if column > row else "0",
    "lower under zeros": lambda row, column, value: value if column < row else "0",
    "upper over NA": lambda row, column, value: value if column > row else "NA",
    "upper": lambda row, column, value: value if column >= row else "",
    "lower": lambda row, column, value: value if column <= row else "",
    "lower, dashes": lambda row, column, value: value if column < row else "-" * (row == column),
    "strictly upper": lambda row, column, value: value if column > row else "",
    "strictly lower": lambda row, column, value: value if column < row else "",
}


@pytest.fixture
def read(tmp_path):
    def read(text, scale="dissimilarity", **options):
        (tmp_path / "matrix.txt").write_text(text)
        return earmap.read_ratings(tmp_path / "matrix.txt", scale=scale, **options)

    return read


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("labels", [None, ["a", "b", "c", "d"], ["01", "02", "03", "04"]])
@pytest.mark.parametrize("corner", ["", "stimulus"])
@pytest.mark.parametrize(("delimiter", "decimal", "title"), [(",", ".", ""), (";", ",", "Means\n")])
def test_every_layout_gives_the_same_matrix(read, half, labels, corner, delimiter, decimal, title):
    rows = [
        [
            HALVES[half](row, column, f"{value:g}".replace(".", decimal))
            for column, value in enumerate(values)
        ]
        for row, values in enumerate(MATRIX)
    ]
    if labels:
        rows = [
            [corner, *labels],
            *([label, *row] for label, row in zip(labels, rows, strict=True)),
        ]
    ratings = read(title + "".join(delimiter.join(row) + "\n" for row in rows))
    assert ratings.stimuli == (labels or ["1", "2", "3", "4"])
    assert mean_matrix(ratings).to_numpy().tolist() == MATRIX.tolist()
    assert len(ratings.frame) == 6


@pytest.mark.parametrize(
    "text",
    [
        "1.5\n2 4\n7 5 0\n",
        "  0\n  1.5   0\n  2   4   0\n  7   5   0   0\n",
        "1,5\n2;4\n7;5;0\n",
        "1.5\t2\t7\n4\t5\n0\n",
        "0,1.5,2,7\n0,4,5\n0,0\n0\n",
        "w,x,y,z\n0,1.5,2,7\n1.5,0,4,5\n2,4,0,0\n7,5,0,0\n",
        "w,0,1.5,2,7\nx,1.5,0,4,5\ny,2,4,0,0\nz,7,5,0,0\n",
        '"w" "x" "y" "z"\n"w" 0 1.5 2 7\n"x" 1.5 0 4 5\n"y" 2 4 0 0\n"z" 7 5 0 0\n',
        ",w,x,y\nx,1.5\ny,2,4\nz,7,5,0\n",
        ",x,y,z\nw,1.5,2,7\nx,,4,5\ny,,,0\n",
        ",Z,Y,X,W\nw,7,2,1.5,0\nx,5,4,0,1.5\ny,0,0,4,2\nz,0,0,5,7\n",
    ],
)
def test_ragged_trimmed_and_half_labelled_forms(read, text):
    assert mean_matrix(read(text)).to_numpy().tolist() == MATRIX.tolist()


def test_both_halves_are_averaged_and_gaps_are_counted(read):
    ratings = read(
        ",x,y,z\nx,9,8,-1\ny,6,9,1\nz,-1,1,9\n", "similarity", value_range=(1, 9), missing=-1
    )
    assert mean_matrix(ratings).loc["y"].tolist() == [2, 0, 8]
    assert ratings.missing_count == 1


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("0,1,2\n1,0,3\n2,3,0\n", {"scale": None}, "--scale"),
        ("9,1,2\n1,9,3\n2,3,9\n", {}, "as similarities do"),
        ("0,1,2\n1,0,3\n2,3,0\n", {"stimuli": ["x", "y"]}, "3 stimuli, but there are 2 sounds"),
        ("0,1,2\n1,0,30\n2,30,0\n", {"value_range": (0, 9)}, "row 2: the rating is 30"),
        ("0,1,2,4\n1,0,3,4\n2,3,0,4\n", {}, "neither square nor a triangle"),
        (",x,y,z\nx,0,1,2\nw,1,0,3\nz,2,3,0\n", {}, "'w', 'y' must label both"),
        (",x,x,z\nx,0,1,2\nx,1,0,3\nz,2,3,0\n", {}, "'x' twice"),
        (",2,4,6,9\n2,,1,1,1\n4,1,,1,1\n6,1,1,,1\n9,1,1,1,\n", {}, "labels or values"),
        ("0\n3,0\n4,5,0.1\n6,7,8,0\n", {}, "may or may not have its diagonal"),
    ],
)
def test_an_unclear_matrix_is_refused(read, text, options, message):
    with pytest.raises(earmap.EarmapError, match=message):
        read(text, **options)


def test_greys_triangle_equals_the_labelled_matrix(data):
    folder = data / "timbre" / "Grey1977"
    labelled = earmap.read_ratings(folder / "dissimilarity.csv", scale="dissimilarity")
    bare = earmap.read_ratings(
        folder / "upper_triangle.txt", scale="dissimilarity", stimuli=labelled.stimuli
    )
    assert np.allclose(mean_matrix(bare), mean_matrix(labelled))
