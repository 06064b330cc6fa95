"""The semantic space as a researcher would script it: `evaluate`, `query` or `moods`, and TAGS.

Retrieval is vectorised and chunked, which is far quicker than `average_precision_score` for each
query. TruncatedSVD keeps its default, randomised solver, which is approximate.
"""

import sys

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from earmap_core.lexicon import is_adjective
from earmap_core.settings.space import SpaceSettings

job, path = sys.argv[1:3]
settings = SpaceSettings()
rows = pd.read_csv(path, keep_default_na=False)
track_of_row, _ = pd.factorize(rows["track_id"])
tracks = rows.drop_duplicates("track_id").reset_index(drop=True)
vectoriser = CountVectorizer(stop_words="english")
in_rows = vectoriser.fit_transform(rows["tag"])
words = vectoriser.get_feature_names_out()


def weights(weighting):
    amounts = rows["count"] + 1.0 if weighting == "counts" else np.ones(len(rows))
    counts = sparse.csr_matrix((amounts, (track_of_row, rows.index))) @ in_rows
    matrix = sparse.csr_matrix(counts.multiply(np.log(len(tracks) / counts.getnnz(axis=0))))
    return matrix[:, list(map(is_adjective, words))] if weighting == "adjectives" else matrix


def retrieve(vectors, labels, artists):
    vectors, scores = normalize(vectors), []
    for queries in np.array_split(np.arange(len(labels)), len(labels) // 500 + 1):
        cosines = vectors[queries] @ vectors.T
        cosines = cosines.toarray() if sparse.issparse(cosines) else cosines
        cosines[np.arange(len(queries)), queries] = -np.inf
        hits = labels[np.argsort(-cosines)[:, :-1]] == labels[queries, None]
        precision = hits.cumsum(axis=1) / np.arange(1, len(labels))
        cosines[artists[queries, None] == artists] = -np.inf
        across = labels[cosines.argmax(axis=1)] == labels[queries]
        scores.append([(precision * hits).sum(axis=1) / hits.sum(axis=1), hits[:, 0], across])
    ap, nearest, across = np.hstack(scores)
    return pd.Series(ap).groupby(labels).mean().mean(), nearest.mean(), across.mean()


def evaluate():
    import matplotlib.pyplot as plt

    results = []
    for weighting in ["counts", "plain", "adjectives"]:
        matrix = weights(weighting)
        reduced = TruncatedSVD(300, random_state=0).fit_transform(matrix)
        for label in ["genre", "artist"]:
            pool = tracks[(tracks[label] != "") & tracks[label].duplicated(keep=False)]
            codes = [pd.factorize(pool[name])[0] for name in (label, "artist")]
            for rank in [*settings.evaluated_ranks, "full"]:
                vectors = matrix[pool.index] if rank == "full" else reduced[pool.index, :rank]
                results.append((label, weighting, str(rank), *retrieve(vectors, *codes)))
    table = pd.DataFrame(results, columns=["label", "weighting", "rank", "ap", "nn", "across"])
    print(table.to_csv())
    for _, line in table.groupby(["label", "weighting"]):
        plt.plot(line["rank"], line["ap"])
    plt.savefig(f"{path}.png", dpi=300)


def query():
    svd = TruncatedSVD(settings.rank, random_state=0)
    vectors = normalize(svd.fit_transform(weights("counts")))
    word = svd.components_[:, vectoriser.vocabulary_["dreamy"]] * svd.singular_values_
    print(tracks.iloc[np.argsort(-vectors @ word)[:10]])


def moods():
    import matplotlib.pyplot as plt
    from minisom import MiniSom

    matrix = weights("counts")
    svd = TruncatedSVD(settings.word_rank, random_state=0).fit(matrix)
    emotions = normalize(svd.components_.T[np.isin(words, settings.emotion_words)])
    som = MiniSom(7, 7, settings.word_rank, sigma=2, random_seed=0)
    som.train(emotions, 5000, random_order=True)
    print([som.winner(vector) for vector in emotions])
    table = matrix[:, np.isin(words, settings.mood_words)].toarray() > 0
    shares = table[table.any(axis=1)] / table.sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    left, values, _ = np.linalg.svd((shares - expected) / np.sqrt(expected), full_matrices=False)
    plt.scatter(*(left * values / np.sqrt(shares.sum(axis=1))[:, None]).T[:2])
    plt.savefig(f"{path}.png", dpi=300)


{"evaluate": evaluate, "query": query, "moods": moods}[job]()
