import pytest

from engine import MapSettings, generate_map
from engine.storage.library import MapLibrary


@pytest.fixture
def library(folders):
    return MapLibrary(folders.data)


@pytest.fixture(scope="session")
def maps():
    return [generate_map(MapSettings(24), str(seed)) for seed in range(30)]
