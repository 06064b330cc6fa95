"""The dashboard's secret. It has a file of its own, so study.toml and the data can be shared."""

import secrets
from pathlib import Path

from earmap_core.errors import EarmapError
from earmap_core.files import locked, replacing_file
from earmap_core.study import Study
from earmap_core.text import read_text

_SHORTEST = 16
# Easy to read aloud and to type: no l, 1, o or 0. Twenty of these are 100 bits.
_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"


def secret_file(study: Study) -> Path:
    return study.folder / "dashboard-secret.txt"


def dashboard_secret(study: Study) -> str:
    """Read the study's secret, making one if there is none."""
    path = secret_file(study)
    if not path.exists():
        # Servers that start together must end up with the same secret.
        with locked(study.folder):
            if not path.exists():
                _create(path)
    secret = read_text(path, limit=1_000).strip()
    if len(secret) < _SHORTEST:
        raise EarmapError(
            f"The secret in {path} has fewer than {_SHORTEST} characters. "
            "Write a longer one, or delete the file to get a new one."
        )
    return secret


def _create(path: Path) -> None:
    groups = ["".join(secrets.choice(_LETTERS) for _ in range(5)) for _ in range(4)]
    with replacing_file(path) as staged:
        staged.touch(mode=0o600)
        staged.write_text("-".join(groups) + "\n", encoding="ascii")
