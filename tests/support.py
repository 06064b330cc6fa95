import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def missing(reason):
    """Skip a test that lacks something outside the project, except in CI, where all must run."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def code_blocks(page, language):
    """The fenced blocks of one language in a page of the manual."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
