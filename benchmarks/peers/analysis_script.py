"""What a researcher would write: pingouin, scikit-learn, some 30 librosa features and one plot."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pingouin
from sklearn.manifold import smacof

from benchmarks.peers.librosa_features import measure

ratings_file, sounds, out = map(Path, sys.argv[1:])
ratings = pd.read_csv(ratings_file)
table = ratings.pivot_table(index=["a", "b"], columns="participant", values="dissimilarity")
print(pingouin.cronbach_alpha(table))

names = sorted({*ratings["a"], *ratings["b"]})
upper = table.mean(axis=1).unstack().reindex(index=names, columns=names).fillna(0).to_numpy()
maps = {n: smacof(upper + upper.T, n_components=n, n_init=4, random_state=0)[0] for n in (2, 3)}

features = pd.DataFrame([measure(sounds / f"{name}.wav") for name in names])
out.mkdir(exist_ok=True)
pd.DataFrame(np.corrcoef(features.T, maps[3].T)[:-3, -3:]).to_csv(out / "correlations.csv")

plt.scatter(*maps[2].T)
for name, point in zip(names, maps[2], strict=True):
    plt.annotate(name, point)
plt.savefig(out / "map.png")
