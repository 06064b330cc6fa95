"""The options of `analyse` and `plan` that say how to read a rating file."""

from collections.abc import Mapping


def any_given(options: Mapping[str, object]) -> bool:
    """An empty list is an option left out, but 0 is a value, as in `--missing 0`."""
    return any(value not in (None, (), [], {}) for value in options.values())
