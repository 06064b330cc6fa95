"""Tags to clusters and ranked songs, as a researcher would script it.

It does less than earmap: it knows no genres, cuts the tree into 19 and makes no tag space.
Usage: cluster_script.py TAGS.csv OUT_FOLDER
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from scipy.sparse import csc_array
from scipy.spatial.distance import squareform
from sklearn.manifold import smacof
from textblob.en import tag as tag_parts_of_speech

uses = pd.read_csv(sys.argv[1], keep_default_na=False)
out = Path(sys.argv[2])
uses["tag"] = uses["tag"].str.strip().str.lower()
uses = uses.drop_duplicates(["track_id", "tag"])
by_track = uses.groupby("track_id")["count"]
uses["weight"] = by_track.transform("size") / by_track.rank(method="first", ascending=False)

popularity = uses["tag"].value_counts()
popularity = popularity[popularity > 1]
tags = [tag for tag in popularity.index[popularity >= popularity.mean()] if len(tag.split()) < 3]
parts = pd.Series({tag: tag_parts_of_speech(tag, tokenize=False)[-1][1] for tag in tags})
parts.to_csv(out / "categories.csv")
artists = set(uses["artist"].str.lower())
kept = [tag for tag in tags if parts[tag][:2] in ("JJ", "NN", "VB") and tag not in artists]

rows, tracks = pd.factorize(uses["track_id"])
columns = pd.Index(kept).get_indexer(uses["tag"])
used = columns >= 0
weights = csc_array((uses["weight"][used], (rows[used], columns[used])), (len(tracks), len(kept)))
present = (weights > 0).astype(float)
a = (present.T @ present).toarray()
b = present.sum(axis=0)[:, None] - a
d = len(tracks) - a - b - b.T
similarity = a * d / np.sqrt((a + b) * (a + b.T) * (d + b) * (d + b.T))
distances = np.sqrt(np.clip(1 - similarity, 0, None))
tree = linkage(squareform(distances, checks=False), "ward")
clusters = pd.Series(fcluster(tree, 19, "maxclust"), kept, name="cluster")
clusters.to_csv(out / "clusters.csv")

ranking = {}
for cluster, members in clusters.groupby(clusters).indices.items():
    own = weights[:, members]
    ranking[cluster] = pd.Series(own @ own.mean(axis=0), tracks).nlargest(25)
pd.concat(ranking).to_csv(out / "ranking.csv")

# As in earmap, the map shows the 600 most used tags.
points, _ = smacof(distances[:600, :600], n_init=1, random_state=0)
_, (left, right) = plt.subplots(1, 2)
left.scatter(*points.T, c=clusters.iloc[:600])
dendrogram(tree, ax=right, no_labels=True)
plt.savefig(out / "clusters.svg")
