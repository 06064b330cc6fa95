"""Section 2.3: proposing one of Table 1's 14 categories for a tag."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache

from earmap_core.lexicon import is_adjective, part_of_speech
from stimuli_builder.clustering.word_lists import (
    listed_category,
    sounds_like_genre,
    spelling_key,
    words_of,
)

_PERIOD = re.compile(
    r"(1[5-9]|20)\d\d(s|er|ies|talet?|luku)?|\d0(s|er|ers|ies|is|talet?|luku)|\d\dthcentury"
    r"|(anos|anni|annees|lata|jaren)\d0s?|[5-90]0"
)
_GENRE_AFFIX = re.compile(
    r".+(core|step|wave|hop|troni[ck]a?|billy|gaze|punk|metal|rock|pop|folk|jazz|funk|rap|beat)"
    r"|(electro|elektro|psy|prog|indie|afro|euro|techno|punk|metal|folk|jazz)[a-z]{3,}"
)
# These end a genre's name ("dark wave", "new school") but are plain nouns alone.
_GENRE_HEADS = {"core", "step", "wave", "hop", "revival", "invasion", "scene", "kei", "fusion"}
# These add nothing: "happy music" is as much an adjective as "happy".
_FILLERS = {
    *("music", "musik", "musica", "musique", "muzyka", "musiikki", "song", "songs", "tune"),
    *("tunes", "sound", "sounds", "the", "a", "no", "not", "very", "so", "too"),
}
# Of a phrase's words, the first of these categories that any has is the phrase's own.
_DECIDING = (
    *("genre", "artist", "instrument", "form", "company"),
    *("content", "personal", "locale", "temporal", "expression", "unknown"),
)
_PARTICLES = {"up", "out", "down", "on", "off", "along", "away", "back", "in", "it"}


def propose_category(tag: str, its_artists: Sequence[str], all_artists: Container[str]) -> str:
    """A tag's category, given the artist of each track that carries it.

    `all_artists` holds the `artist_key` of every artist in the corpus.
    """
    category = categorise(tag)
    key = artist_key(tag)
    listed = listed_category(spelling_key(tag))
    if not key or listed == "genre":
        return category
    tracks_by = Counter(its_artists)
    own = sum(count for name, count in tracks_by.items() if artist_key(name) == key)
    if listed or part_of_speech(tag) not in (None, "name"):
        # A band called Love must not take the word from everybody else.
        return "artist" if own > len(its_artists) / 2 else category
    if own or (category == "unknown" and key in all_artists):
        return "artist"
    # A surname alone is part of the name on most of its tracks.
    named = sum(count for name, count in tracks_by.items() if key in artist_key(name))
    return "artist" if category == "unknown" and named > len(its_artists) / 2 else category


@lru_cache(maxsize=100_000)
def artist_key(name: str) -> str:
    return spelling_key(name.casefold().removeprefix("the "))


def categorise(tag: str) -> str:
    """The category that a tag's wording alone suggests."""
    words = words_of(tag)
    key = "".join(words)
    if listed := listed_category(key):
        return listed
    if _PERIOD.fullmatch(key):
        return "temporal"
    if len(words) == 1:
        return _word_category(key)
    category = _phrase_category(words)
    return "adjective" if category in ("noun", "verb") and is_adjective(tag) else category


def _phrase_category(words: Sequence[str]) -> str:
    telling = [word for word in words if word not in _FILLERS]
    if not telling:
        return "unknown"
    categories = [_word_category(word) for word in telling]
    is_music_of_a_place = categories == ["locale"] and words[-1] in _FILLERS
    if words[-1] in _GENRE_HEADS or is_music_of_a_place:
        return "genre"
    if "unknown" in categories:
        # "guitar karlsruhe" is somebody's own label, and should not be clustered as a sound.
        categories = [each for each in categories if each not in ("instrument", "temporal")]
    for category in _DECIDING:
        if category in categories and not (category == "unknown" and words[-1] in _PARTICLES):
            return category
    if words[-1] in _PARTICLES:
        return "adjective" if part_of_speech(words[0]) == "participle" else "verb"
    if len(telling) > 1 and categories[-1] == "verb":
        return "noun"  # As in "curtain call".
    return categories[-1]


def _word_category(word: str) -> str:
    if listed := listed_category(word):
        return listed
    if _PERIOD.fullmatch(word):
        return "temporal"
    part = part_of_speech(word) if len(word) > 2 and word.isalpha() else "other"
    if part != "other" and is_adjective(word):
        return "adjective"
    if part in (None, "name"):
        return _coined_category(word) or "unknown"
    layers = {"participle": "adjective", "adverb": "adjective", "exclamation": "expression"}
    return str(part) if part in ("noun", "verb") else layers.get(str(part), "unknown")


def _coined_category(word: str) -> str | None:
    """For a word that is in no dictionary: a new genre, two words joined, or a misspelt genre."""
    if _GENRE_AFFIX.fullmatch(word):
        return "genre"
    for cut in range(2, min(len(word), 40) - 1):
        halves = [word[:cut], word[cut:]]
        if all(map(_is_sure_word, halves)) and any(map(listed_category, halves)):
            return _phrase_category(halves)
    if word.endswith("ing") and any(map(part_of_speech, (word[:-3], word[:-3] + "e"))):
        return "adjective"
    if word.endswith("ness") or (word.endswith("s") and part_of_speech(word[:-1]) == "noun"):
        return "noun"
    return "genre" if sounds_like_genre(word) else None


def _is_sure_word(word: str) -> bool:
    """Short words turn up inside any name by chance."""
    if len(word) < 4:
        return word in (
            "nu",
            "neo",
            "alt",
            "my",
            "uk",
            "pop",
            "rap",
            "ska",
            "dub",
            "emo",
            "rb",
            "rnb",
        )
    return bool(listed_category(word)) or part_of_speech(word) not in (None, "name")
