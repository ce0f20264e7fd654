"""Something to save in each table, for the tests that hold for both."""

import random

import pytest

from engine import MapSettings, generate_map
from engine.files.thumbnails import THUMBNAIL_BYTES
from engine.storage.library import MapLibrary
from engine.storage.setups import Setup, SetupLibrary

LIBRARIES = {"map": MapLibrary, "set-up": SetupLibrary}

# Gives the `library` and the `items` fixtures each table in turn.
for_both_tables = pytest.mark.parametrize("noun", LIBRARIES)


def sample(noun, size, seed):
    if noun == "map":
        return generate_map(MapSettings(size), seed)
    dice = random.Random(seed)
    record = {"seed": seed, "tokens": [[dice.randrange(4) for _ in range(size)]], "ticks": ["FL"]}
    return Setup(
        record, f"Seed {seed}", f"Night {seed}", dice.randbytes(3 * size**2), dice.randbytes(1) * THUMBNAIL_BYTES
    )
