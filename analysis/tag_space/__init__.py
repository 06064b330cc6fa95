"""The semantic space of tags (Levy & Sandler 2007).

`space` takes the steps from tags to vectors: `words`, `tf_idf`, `lsa`. On it rest `retrieval`,
`queries`, `emotion_map` and `mood_plane`. The `*_command` modules read and write the files.
"""

from analysis.tag_space.clusters import cluster_distances

__all__ = ["cluster_distances"]
