import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_TABLE_BYTES, MAX_TABLE_COLUMNS
from earmap_core.tables import read_table, write_table
from earmap_core.text import composed

NAMES = ["Señal", "Flûte à bec", "01", "NA", "G#4", "a, b; c", "€5", 'say "hi"']
VALUES = [0.5, 1.25, 3.0, 10.75, 0.125, 7.0, 2.5, 100.0]


def read(path, **options):
    table = read_table(path, ["track_id", "value"], **options)
    return list(table.text("track_id")), list(table.numbers("value"))


def saved(tmp_path, text):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode())
    return path


@given(
    delimiter=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.sampled_from([["track_id", "value"], [" Track ID", "VALUE "], ["TrackId", "Value"]]),
    titles=st.sampled_from([[], [["My study, 2024"]], [["Title", ""], [], ["By:", "the lab"]]]),
    empty_rows=st.sets(st.integers(0, len(NAMES))),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    count=st.integers(1, len(NAMES)),
)
def test_a_table_reads_the_same_however_it_was_saved(
    tmp_path_factory, delimiter, decimal, encoding, newline, header, titles, empty_rows, quoting,
    count,
):  # fmt: skip
    rows = [
        [name, str(value).replace(".", decimal)] for name, value in zip(NAMES, VALUES, strict=True)
    ]
    rows = rows[:count]
    for position in empty_rows:
        rows.insert(position, ["", ""][: position % 3])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=newline, quoting=quoting)
    writer.writerows([*titles, header, *rows])
    path = tmp_path_factory.mktemp("table") / "table.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert read(path) == (NAMES[:count], VALUES[:count])


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1), min_size=1)
)
def test_what_is_written_reads_back(tmp_path_factory, names):
    names = [composed(name).strip() or "x" for name in names]
    path = tmp_path_factory.mktemp("table") / "table.csv"
    write_table(pd.DataFrame({"track_id": names, "value": -0.5}), path)
    assert read(path) == (names, [-0.5] * len(names))


def test_a_workbook_reads_like_a_clean_file(tmp_path):
    table = pd.DataFrame({"Track ID": NAMES, "Value": VALUES})
    table.to_excel(tmp_path / "table.xlsx", index=False, startrow=2, startcol=1)
    assert read(tmp_path / "table.xlsx") == (NAMES, VALUES)


def test_a_workbook_with_two_filled_sheets_is_ambiguous(tmp_path):
    with pd.ExcelWriter(tmp_path / "table.xlsx") as book:
        for name in ("first", "second"):
            pd.DataFrame({"track_id": ["a"], "value": [1]}).to_excel(book, sheet_name=name)
    with pytest.raises(EarmapError, match="several sheets"):
        read(tmp_path / "table.xlsx")


def test_a_mapped_column_wins_over_one_with_our_name(tmp_path):
    path = saved(tmp_path, "track_id,value,My Score\na,1,2\n")
    assert read(path, columns={"value": "my score"}) == (["a"], [2])


def test_formulas_stay_text_and_read_back_unchanged(tmp_path):
    names = ["=1+1", "+a", "-b", "@c", "'=d", "-5", "Größe"]
    write_table(pd.DataFrame({"track_id": names, "value": 1}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    as_others_see_it = list(pd.read_csv(tmp_path / "table.csv")["track_id"])
    assert as_others_see_it == ["'=1+1", "'+a", "'-b", "'@c", "''=d", "-5", "Größe"]
    assert read(tmp_path / "table.csv")[0] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("track_id,score\na,1\n", "row 1: there is no column 'value'"),
        ("track_id,value,value\na,1,2\n", "two columns are called 'value'"),
        ("Title\n\ntrack_id,value\na,1\n\nb,high\n", "row 6: 'value' is 'high'"),
        ("track_id,value\na,1\n,2\n", "row 3: 'track_id' is empty"),
        ("track_id,value\na,1\nb,2,5\n", "row 3: this row has more cells"),
        ("track_id,value\na,inf\n", "not a number"),
        ('track_id,value\na,12\nb,"1,234"\n', "row 3: .* thousands separator"),
        ("track_id;value\na;0,5\nb;1.234\n", "row 3: .* thousands separator"),
        ('track_id,value\n"a,1\nb,2\n', "row 2: .*quote"),
        ('track_id,value\n"a,1\nb,2\nc",3\n', "row 2: .*quote"),
        ("\0\1\2", "not a text table"),
        ("x," * MAX_TABLE_COLUMNS + "\n", "at most 2,000"),
    ],
)
def test_a_bad_table_gets_its_place_and_cause(tmp_path, text, message):
    with pytest.raises(EarmapError, match=rf"table\.csv.*{message}"):
        read(saved(tmp_path, text))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "table.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(EarmapError, match="at most 500,000,000"):
        read(tmp_path / "table.csv")
