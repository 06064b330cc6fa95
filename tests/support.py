import os

import pytest


def missing(reason):
    """Skip a test that lacks something outside the project, except in CI, where all must run."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
