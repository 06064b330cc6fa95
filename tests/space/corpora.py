"""Small tables of tags for the tests."""

import numpy as np
import pandas as pd


def write_tags(path, tags_by_track, /, **details):
    """`tags_by_track` maps an id to a list of tags, or to a dict of tags and counts."""
    rows = [
        {"track_id": track, "tag": tag}
        | ({"count": tags[tag]} if isinstance(tags, dict) else {})
        | {name: values[number] for name, values in details.items()}
        for number, (track, tags) in enumerate(tags_by_track.items())
        for tag in tags
    ]
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def random_tags(genres, *, words=60, per_track=8, seed=0):
    """A track for each whole number in `genres`, with counted tags that lean to its genre."""
    rng = np.random.default_rng(seed)

    def tags(genre):
        drawn = (genre * 11 + rng.geometric(6 / words, per_track)) % words
        return {f"word{word}": int(rng.integers(100)) for word in drawn}

    return {f"t{number}": tags(genre) for number, genre in enumerate(genres)}
