import pytest

from tests.building.signals import write_song


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    """Six different songs of 12 s."""
    folder = tmp_path_factory.mktemp("pool")
    return [write_song(folder / f"song{seed}.wav", seed) for seed in range(6)]
