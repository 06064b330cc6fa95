"""The one exception that earmap raises for a user's mistake, and the wording around it."""

import errno
from collections.abc import Iterable


class EarmapError(ValueError):
    """Something that the user can mend. The message gives the file, the place and the remedy."""


def name_some(names: Iterable[object], most: int = 5) -> str:
    """List the first few names for a message: `'a', 'b' and 3 more`."""
    quoted = [f"'{str(name)[:80]}'" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def explain_os_error(error: OSError) -> str:
    """Say what the operating system refused and what to do about it."""
    place = error.filename or "the file"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full, so {place} could not be written. Free some space and try again."
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return (
            f"No permission to use {place}. If it is open in Excel or another program, close it; "
            "if its folder is read-only, choose another folder."
        )
    return f"Could not use {place}: {error.strerror or error}."
