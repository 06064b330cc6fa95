"""File names for stimuli that are safe, and distinct, on Windows, macOS and Linux."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, count, permutations
from pathlib import PurePath

# Two of these make a pair's name, which with its folder should stay under Windows's 260.
_MOST_BYTES = 64
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I)


def stimulus_files(names: Sequence[str]) -> list[str]:
    """`<name>.wav` for each name, changed only where it must be."""
    stems: dict[str, str] = {}
    taken = set()
    for name in sorted(names, key=lambda name: (_safe(name) != name, name)):
        safe = _safe(name)
        choices = chain([safe], (f"{safe}-{number}" for number in count(2)))
        stems[name] = next(stem for stem in choices if folded(stem) not in taken)
        taken.add(folded(stems[name]))
    return [f"{stems[name]}.wav" for name in names]


def pair_files(files: Sequence[str]) -> dict[str, tuple[int, int]]:
    """`<a>__<b>.wav` for both orders of every pair, with the two stimuli's indices."""
    stems = [PurePath(file).stem for file in files]
    return {f"{stems[a]}__{stems[b]}.wav": (a, b) for a, b in permutations(range(len(stems)), 2)}


def folded(name: str) -> str:
    """Equal for names that some file system takes as the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())


def _safe(name: str) -> str:
    stem = "".join("_" if each in '<>:"/\\|?*' or not each.isprintable() else each for each in name)
    # With no `__` within a stem and no `_` at its ends, a pair's name can be read only one way.
    stem = re.sub("_+", "_", stem).strip("_. ")
    stem = stem.encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("_. ") or "sound"
    reserved = _RESERVED.match(stem)
    return f"{reserved[0]}-sound{stem[reserved.end() :]}" if reserved else stem
