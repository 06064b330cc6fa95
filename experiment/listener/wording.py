"""The pages' texts in the study's language, with the researcher's replacements, and Markdown."""

import difflib
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from babel.support import NullTranslations, Translations
from flask import Flask, current_app
from flask_babel import Babel, Domain, get_locale
from markupsafe import Markup

from earmap_core.errors import EarmapError
from earmap_core.settings.experiment import LANGUAGES
from earmap_core.study import SETTINGS_FILE, Study
from experiment.listener.texts import TEXTS

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CATALOGUES = Path(__file__).parents[1] / "translations"


class _Catalogues(Domain):  # type: ignore[misc]
    """Reads the .po files themselves, so that there is no compiled copy to fall out of date."""

    def get_translations(self) -> NullTranslations:
        path = CATALOGUES / f"{get_locale()}.po"
        if not path.exists():
            return NullTranslations()
        from babel.messages.mofile import write_mo
        from babel.messages.pofile import read_po

        compiled = BytesIO()
        write_mo(compiled, read_po(BytesIO(path.read_bytes())))
        return Translations(BytesIO(compiled.getvalue()))


def init_app(app: Flask) -> None:
    study: Study = app.config["STUDY"]
    settings = study.settings.experiment
    _check_replacements(study)
    language = settings.language.split("-")[0]
    Babel(app, default_locale=language if language in LANGUAGES else "en", configure_jinja=False)
    translate = _Catalogues().get_translations().gettext
    translated = {name: translate(text) for name, text in TEXTS.items()}
    app.extensions["earmap_texts"] = translated | settings.texts
    app.add_template_filter(markdown)
    app.add_template_filter(inline_markdown)


def current_texts() -> dict[str, str]:
    texts: dict[str, str] = current_app.extensions["earmap_texts"]
    return texts


def _check_replacements(study: Study) -> None:
    for name, text in study.settings.experiment.texts.items():
        place = f"{study.folder / SETTINGS_FILE}: experiment.texts.{name}"
        # These give the ratings their meaning, so they are set where a change is noticed.
        if name in ("question", "least_similar", "most_similar"):
            raise EarmapError(f"{place} is set by experiment.question or experiment.scale_labels.")
        if name not in TEXTS:
            close = difflib.get_close_matches(name, TEXTS, n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise EarmapError(f"{place} is not a text of the listener's pages.{hint}")
        if not text.strip():
            raise EarmapError(f"{place} is empty. Give a text or remove the line.")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default")  # HTML in the source stays text


def markdown(source: str) -> Markup:
    """Render a block of text below the page's own heading. Indented TOML is not taken as code."""
    from inspect import cleandoc

    parser = _parser()
    tokens = parser.parse(cleandoc("\n" + source))
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
        for child in token.children or []:
            if child.type == "link_open":
                child.attrs.update(target="_blank", rel="noopener")
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def inline_markdown(source: str) -> Markup:
    return Markup(_parser().renderInline(source))
