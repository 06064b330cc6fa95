"""Edits in categories.csv survive whatever a spreadsheet and later runs do."""

import pandas as pd
import pytest

from earmap_core.errors import EarmapError
from stimuli_builder.clustering.categories_file import read_review, write_categories
from tests.tags.corpora import read_csv


@pytest.fixture
def path(tmp_path):
    return tmp_path / "categories.csv"


def rerun(path, proposals):
    review = read_review(path)
    rows = [(tag, review.edits.get(tag, each), each, 5) for tag, each in proposals.items()]
    vocabulary = pd.DataFrame(rows, columns=["tag", "category", "proposed", "tracks"])
    write_categories(vocabulary, review, path)
    return dict(read_csv(path)[["tag", "category"]].to_numpy())


def test_an_edit_outlasts_absence_and_changing_proposals_while_others_refresh(path):
    rerun(path, {"cake": "noun", "soft": "noun", "gone": "noun"})
    path.write_text(path.read_text().replace("cake,noun", "cake, Artist"))
    assert rerun(path, {"soft": "adjective"}) == {"soft": "adjective", "cake": "artist"}
    assert rerun(path, {"cake": "artist"}) == {"cake": "artist"}
    assert rerun(path, {"cake": "noun"}) == {"cake": "artist"}


def test_tags_that_a_spreadsheet_mangled(path):
    mangled = {"007": "7", "3/4": "04-Mar", "true": "WAHR", "тихо": "????", "-soft": "#NAME?"}
    proposals = dict.fromkeys([*mangled, "7", "flûte"], "unknown")
    rerun(path, proposals)
    sheet = read_csv(path).assign(tag=[*mangled.values(), "7", "flûte"])
    sheet.loc[sheet.index != 5, "category"] = "noun"
    sheet[::-1].to_csv(path, sep=";", encoding="cp1252", index=False, lineterminator="\r\n")
    rerun(path, {"other": "verb"})
    assert read_review(path).edits == dict.fromkeys([*mangled, "flûte"], "noun")


def test_a_copied_row_goes_by_its_new_tag(path):
    rerun(path, {"80s": "temporal"})
    path.write_text(path.read_text() + "90s,genre,temporal,5,tag:80s\n")
    assert read_review(path).edits == {"90s": "genre"}


def test_a_file_of_the_users_own_with_remarks(path):
    path.write_text("Tag,Category,Why\nSoft,noun,\ncalm,,ask about this\n")
    for _ in range(2):
        categories = rerun(path, {"soft": "adjective", "calm": "adjective"})
        assert categories == {"soft": "noun", "calm": "adjective"}
        assert list(read_csv(path)["why"]) == ["", "ask about this"]


@pytest.mark.parametrize("row", ["soft,mood", "calm,verb", ",noun"])
def test_a_bad_edit_is_named(path, row):
    path.write_text(f"tag,category\ncalm,noun\n{row}\n")
    with pytest.raises(EarmapError, match=r"categories\.csv, row 3"):
        read_review(path)
