import pytest

from tests.engine.storage.samples import LIBRARIES, sample


@pytest.fixture
def noun():
    return "map"


@pytest.fixture
def library(folders, noun):
    return LIBRARIES[noun](folders.data)


@pytest.fixture(scope="session")
def maps():
    return [sample("map", 24, str(seed)) for seed in range(30)]


@pytest.fixture(scope="session")
def setups():
    return [sample("set-up", 24, str(seed)) for seed in range(30)]


@pytest.fixture
def items(noun, maps, setups):
    """What the `library` holds."""
    return maps if noun == "map" else setups
