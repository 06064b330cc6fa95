"""From social tags to clusters and ranked songs (Ferrer & Eerola 2010, section 2).

`recipe` calls the steps: `filters`, `lexical_layers`, `semantic_structure` and `ranking`.
`outputs` reads and writes the study's files around it.
"""

from stimuli_builder.clustering.outputs import TagClustering, cluster_tags

__all__ = ["TagClustering", "cluster_tags"]
