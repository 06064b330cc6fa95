from typing import get_args

import pytest

from earmap_core.settings.tags import Category
from stimuli_builder.clustering.lexical_layers import artist_key, categorise, propose_category
from stimuli_builder.clustering.word_lists import CATEGORIES

TABLE_1 = {
    "genre": "Rock, Alternative, Pop, Acid",
    "adjective": "Beautiful, Mellow, Awesome",
    "noun": "Love, Melancholy, Memories",
    "artist": "Coldplay, Radiohead, Queen",
    "locale": "British, American, Finnish",
    "personal": "Seen Live, Favourites, My Radio",
    "instrument": "Female vocalists, Piano, Guitar",
    "unknown": "aitch, prda, <3",
    "temporal": "80’s, 80's, 2000, Late Romantic",
    "form": "Ballad, Cover, Fusion",
    "company": "Motown, Guitar Hero, Disney",
    "verb": "Chillout, Relax, Wake up",
    "content": "Political, Great lyrics, Love song",
    "expression": "Wow, Yeah, lol",
}


@pytest.mark.parametrize("category", TABLE_1)
def test_the_examples_of_table_1(category):
    tags = TABLE_1[category].lower().split(", ")
    assert {tag: categorise(tag) for tag in tags} == dict.fromkeys(tags, category)


def test_the_settings_offer_the_same_categories():
    assert sorted(CATEGORIES) == sorted(get_args(Category)) == sorted(TABLE_1)


def test_genres_however_they_are_written():
    tags = (
        "hip-hop, hiphop, hip hops, r&b, r'n'b, drum'n'bass, rock & roll, dark wave, "
        "finnish iskelma, rock argentino, música clásica, русский рок, j-pop, kpop, suomirock, "
        "nintendocore, drumstep, witch house, psychodelic, raggae, electroswing, "
        "british invasion, african music, 80s metal, "
        "melodic metalcore, smooth jazz, not classical, numetal"
    )
    assert [tag for tag in tags.split(", ") if categorise(tag) != "genre"] == []


def test_descriptions_are_kept():
    """Most of these are from the paper's Table 2. The rest only look like genres."""
    tags = (
        "energetic, female vocal, sex, dreamy, chill out, haunting, sleep, sardonic, loved, "
        "composer, 00s, rock out, guitar virtuoso, sixties, guitar solo, feelgood, gute laune, "
        "autumnal, high school, tenor sax, 80er, voci maschili, affirming, lyricism, "
        "life song, vocalization, choral, a capella, voce femminile, tangy, coy, attitude, "
        "flirty, rousing, "
        "upbeat, heartbeat, fast beat, funky, jazzy, metallic, popular, soulful, no drums"
    )
    kept = ("adjective", "noun", "instrument", "temporal", "verb")
    assert [tag for tag in tags.split(", ") if categorise(tag) not in kept] == []


@pytest.mark.parametrize(
    ("tag", "its_artists", "category"),
    [
        ("quiet riot", ["Quiet Riot", "B", "C"], "artist"),
        ("zorblats", ["B"], "artist"),
        ("vantaggi", ["Eva Vantaggi"] * 3, "artist"),
        ("cake", ["Cake", "Cake", "B"], "artist"),
        ("love", ["Love", "B", "C"], "noun"),
        ("rainy day", ["B", "C"], "noun"),
        ("orchestra", ["Lake Orchestra"] * 3, "instrument"),
        ("<3", ["", ""], "unknown"),
    ],
)
def test_the_artists_of_the_corpus(tag, its_artists, category):
    artists = set(map(artist_key, [*its_artists, "The Zorblats", "Rainy Day"]))
    assert propose_category(tag, its_artists, artists) == category


@pytest.mark.parametrize(
    "tag", ["&", "n", "♥", "x" * 50_000, "the", "qqq", "- -", "\u0301"], ids=len
)
def test_any_text_gets_a_category(tag):
    assert categorise(tag) == "unknown"
