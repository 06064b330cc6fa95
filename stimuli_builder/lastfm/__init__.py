"""Fetching social tags from last.fm."""

from stimuli_builder.lastfm.fetching import FetchedTags, fetch_tags

__all__ = ["FetchedTags", "fetch_tags"]
