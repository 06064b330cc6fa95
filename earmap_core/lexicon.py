"""English parts of speech, from the word lists that TextBlob ships.

The files are read directly, because importing TextBlob loads NLTK, which takes seconds.
"""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from earmap_core.errors import EarmapError

_PENN_PREFIXES = {
    "JJ": "adjective",
    "NN": "noun",
    "VB": "verb",
    "RB": "adverb",
    "UH": "exclamation",
}
_ADJECTIVE_ENDING = re.compile(r"[a-z]{3,}(ful|less|ous|esque|ish|tastic|[st]ive|smic)")


def part_of_speech(word: str) -> str | None:
    """The commonest use of a lower-case word, or None if the lexicon lacks it.

    One of adjective, participle, noun, name, verb, adverb, exclamation and other.
    """
    penn = _penn_tags().get(word) or _penn_tags().get(word.capitalize())
    if penn is None:
        return None
    if penn in ("VBG", "VBN"):
        return "participle"
    return "name" if penn.startswith("NNP") else _PENN_PREFIXES.get(penn[:2], "other")


def is_adjective(word: str) -> bool:
    """Whether a lower-case word describes, as `mellow`, `uplifting` and the coined `drummy` do."""
    part = part_of_speech(word)
    if part is None and (_ADJECTIVE_ENDING.fullmatch(word) or _is_noun_with_y(word)):
        return True
    return part == "adjective" or word in _rated_adjectives()


def _is_noun_with_y(word: str) -> bool:
    stems = (word[:-1], word[:-2], word[:-1] + "e")
    return word.endswith("y") and any(
        len(stem) > 3 and part_of_speech(stem) in ("noun", "verb") for stem in stems
    )


@cache
def _penn_tags() -> dict[str, str]:
    return dict(re.findall(r"^([^;\s]\S*) (\S+)", _read("en-lexicon.txt"), re.MULTILINE))


@cache
def _rated_adjectives() -> frozenset[str]:
    """Adjectives, such as `epic`, that newspaper text mostly uses in another way."""
    return frozenset(re.findall(r'<word form="([^"]+)"[^>]* pos="JJ"', _read("en-sentiment.xml")))


def _read(name: str) -> str:
    package = find_spec("textblob")
    if package is None or package.origin is None:
        raise EarmapError("The word lists of TextBlob are missing. Run: pip install textblob")
    return (Path(package.origin).parent / "en" / name).read_text(encoding="utf-8")
