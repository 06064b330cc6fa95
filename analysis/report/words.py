"""Numbers and lists as a paper writes them."""

from collections.abc import Iterable

import pandas as pd

UNKNOWN = "–"


def number(value: float | None, digits: int = 2) -> str:
    if value is None or pd.isna(value):
        return UNKNOWN
    return f"{value:z.{digits}f}".replace("-", "−")


def probability(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else number(value, 3)


def p_is(value: float, letter: str = "p") -> str:
    return f"{letter} {'' if value < 0.001 else '= '}{probability(value)}"


def stars(p: float) -> str:
    return "*" * sum(p < level for level in (0.05, 0.01, 0.001))


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[str], most: int = 10) -> str:
    names = list(items)
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shortened(name: str, most: int) -> str:
    """Cut from the middle, since long names often differ only at one end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-(most // 2 - 1) :]}"
