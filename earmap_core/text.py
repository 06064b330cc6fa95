"""Text files as people save them."""

import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from earmap_core.errors import EarmapError, explain_os_error
from earmap_core.limits import MAX_TABLE_BYTES, check_limit

# An open guess would garble short Western text such as "Señal".
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, limit: int = MAX_TABLE_BYTES) -> bytes:
    try:
        check_limit(path.stat().st_size, limit, of="bytes", source=path)
        return path.read_bytes()
    except OSError as error:
        raise EarmapError(explain_os_error(error)) from error


def read_text(path: Path, limit: int = MAX_TABLE_BYTES) -> str:
    """Read UTF-8, UTF-16 or Windows-1252 text."""
    # With so small a sample nothing looks implausible, so the first encoding that fits the whole
    # file wins. Judged by its looks, UTF-8 "€5" would be taken for Windows-1252.
    match = from_bytes(
        read_bytes(path, limit),
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise EarmapError(f"{path} is not readable text. Save it as UTF-8.")
    return str(match)


def storable(text: str) -> str:
    """Without what no file can be written with, such as half an emoji or an undecodable byte."""
    return composed(text.encode(errors="replace").decode())


def composed(name: str) -> str:
    """Spell a name one way: accents composed, which macOS may store apart, and plain spaces."""
    return unicodedata.normalize("NFC", name).replace("\N{NO-BREAK SPACE}", " ")
