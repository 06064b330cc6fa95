"""Looking words up in the lists under `words/`, however they are spelt."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from babel import Locale

from earmap_core.lexicon import part_of_speech

# A word that stands in two lists gets the earlier one: musical uses first, as in the paper.
CATEGORIES = (
    *("genre", "artist", "instrument", "form", "company", "adjective"),
    *("locale", "personal", "temporal", "content", "expression", "verb", "noun", "unknown"),
)

_PLACE_NAME_LANGUAGES = ("en", "de", "es", "fr", "it", "pt", "nl", "sv", "fi", "pl", "ru")


def words_of(tag: str) -> list[str]:
    """The words without accents, punctuation or any spelling of `and`."""
    letters = unicodedata.normalize("NFKD", tag.casefold())
    plain = re.sub(r"[\u0300-\u036f'’`.]", "", letters)
    return [word for word in re.findall(r"[^\W_]+", plain) if word not in ("and", "n")]


def spelling_key(tag: str) -> str:
    """What `Hip-Hop`, `hip hop` and `hiphop` have in common."""
    return "".join(words_of(tag))


def listed_category(key: str) -> str | None:
    """The category of a listed word or phrase, or of its plural."""
    listed = _listed()
    if key in listed:
        return listed[key]
    return listed.get(key[:-1]) if len(key) > 3 and key.endswith("s") else None


def sounds_like_genre(word: str) -> bool:
    """Whether a word is a listed genre misspelt or respelt, as `danzhall` and `rocanrol` are."""
    sound = _by_sound(word)
    known = _genre_sounds(sound[0], len(sound))
    return bool(get_close_matches(sound, known, n=1, cutoff=0.86))


@cache
def _genre_sounds(initial: str, length: int) -> list[str]:
    """Only those that could be near, since comparing is slow."""
    return [one for one in _all_genre_sounds() if one[0] == initial and abs(len(one) - length) < 3]


@cache
def _all_genre_sounds() -> set[str]:
    genres = [key for key, category in _listed().items() if category == "genre"]
    return {_by_sound(key) for key in genres if len(key) > 4}


def _by_sound(key: str) -> str:
    for written, heard in (("ph", "f"), ("ce", "s"), ("[cq]", "k"), ("z", "s"), ("y", "i")):
        key = re.sub(written, heard, key)
    return re.sub(r"(.)\1+", r"\1", key)


@cache
def _listed() -> dict[str, str]:
    listed = dict.fromkeys(_place_keys(), "locale")
    for category in reversed(CATEGORIES):
        text = (files(__package__) / "words" / f"{category}.txt").read_text(encoding="utf-8")
        entries = re.split(r"[,\n]", re.sub(r"#.*", "", text))
        listed.update((key, category) for key in map(spelling_key, entries) if key)
    return listed


def _place_keys() -> list[str]:
    """Countries and major languages. A foreign name must not take a common English word."""
    keys = []
    for code in _PLACE_NAME_LANGUAGES:
        locale = Locale(code)
        languages = [name for short, name in locale.languages.items() if len(short) == 2]
        for key in map(spelling_key, [*locale.territories.values(), *languages]):
            if len(key) > 3 and (code == "en" or part_of_speech(key) in (None, "name")):
                keys.append(key)
    return keys
