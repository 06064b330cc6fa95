"""A small corpus whose clusters are known."""

import numpy as np
import pandas as pd

GROUPS = {
    "mellow": ["mellow", "calm", "soft", "quiet", "gentle", "piano"],
    "angry": ["angry", "loud", "harsh", "heavy", "fierce", "drums"],
    "happy": ["happy", "cheerful", "sunny", "bouncy", "summer", "trumpet"],
    "sad": ["sad", "dark", "gloomy", "lonely", "bleak", "cello"],
}


def planted_table(tracks_per_group=12):
    rng = np.random.default_rng(3)
    rows = []
    for group, tags in GROUPS.items():
        for number in range(tracks_per_group):
            own = [tags[0], *rng.choice(tags[1:], 4, replace=False), "rock", "007"]
            rows += [
                (f"{group}{number}", f"Band {number}", tag, rng.integers(1, 100)) for tag in own
            ]
    return pd.DataFrame(rows, columns=["track_id", "artist", "tag", "count"])


def read_csv(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)
