import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from earmap_core.settings.experiment import LANGUAGES, ExperimentSettings
from experiment.listener.texts import TEXTS
from experiment.listener.wording import CATALOGUES, markdown
from experiment.steps import step_kinds
from experiment.steps.questionnaire import Question

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("language", [each for each in LANGUAGES if each != "en"])
def test_every_text_is_translated_with_its_blanks(make_study, make_app, language):
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        translated = {each.id: each.string for each in read_po(file) if each.id}
    assert translated.keys() == set(TEXTS.values())
    for english, text in translated.items():
        assert text not in ("", english)
        assert set(re.findall(r"\{\w+\}", text)) == set(re.findall(r"\{\w+\}", english))
    page = (
        make_app(make_study(f'[experiment]\nlanguage = "{language}"')).test_client().get("/").text
    )
    assert f'<html lang="{language}">' in page
    assert translated[TEXTS["question"]] in page


def test_no_word_of_the_page_is_beyond_the_researchers_reach(make_study, make_app):
    own = {name for name in TEXTS if name not in ("question", "least_similar", "most_similar")}
    lines = [
        '[experiment]\nlanguage = "ja"\nconsent = "あ"\nquestion = "あ"',
        'scale_labels = ["あ", "あ"]\n[experiment.texts]',
        *(f'{name} = "あ"' for name in own),
    ]
    page = make_app(make_study("\n".join(lines))).test_client().get("/").text
    assert re.findall("[A-Za-z]+", re.sub(r"<[^>]*>", "", page)) == []


def test_markdown_may_be_indented_and_cannot_carry_html():
    html = markdown("    # Title\n\n    *Hi* <script>x</script> [link](javascript:x)\n    ")
    assert html.startswith("<h2>Title</h2>\n<p><em>Hi</em> &lt;script&gt;")
    assert "href" not in html


def test_the_manual_names_every_setting_and_step():
    manual = (ROOT / "docs" / "experiment.md").read_text(encoding="utf-8")
    kinds = step_kinds()
    sections = [ExperimentSettings, Question, *kinds.values()]
    names = {*kinds, *(name for section in sections for name in section.model_fields)}
    assert [name for name in sorted(names) if f"`{name}`" not in manual] == []
