"""From tags to clusters, ranked songs, slices, stimuli and pair files."""
