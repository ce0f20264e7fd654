import json

import numpy as np
import pytest

from engine import (
    GroundplanError,
    MapSettings,
    TokenSettings,
    ZoneType,
    deal_tokens,
    generate_map,
    load_profile,
    read_map,
    write_map,
)
from engine.storage.library import MapLibrary
from engine.tokens.formats.reports import deal_json
from engine.zones.formats.map_code import map_code


@pytest.mark.parametrize("whole", [np.uint8, np.int32, np.int64])
@pytest.mark.parametrize(("percent", "plain"), [(np.int8(50), 50), (np.float32(12.3), 12.3), (np.float64(0.29), 0.29)])
def test_a_map_from_numpy_numbers_is_the_map_from_plain_ones(whole, percent, plain, tmp_path):
    limits = (2, 4, 200, 250)
    grown = generate_map(MapSettings(whole(40), percent, types=[ZoneType("Wood", *map(whole, limits))]), "1")
    expected = generate_map(MapSettings(40, plain, types=[ZoneType("Wood", *limits)]), "1")
    assert grown == expected
    assert map_code(grown) == map_code(expected)
    write_map(grown, tmp_path / "a.json")
    assert read_map(tmp_path / "a.json") == expected
    library = MapLibrary(tmp_path)
    assert library.load(library.save(grown))[0] == expected
    assert library.entries()[0].size == 40


@pytest.mark.parametrize(
    "settings", [MapSettings(np.float64(8.5)), MapSettings(np.True_), MapSettings(8, np.float32("nan"))]
)
def test_numpy_values_that_are_wrong_are_still_refused(settings):
    with pytest.raises(GroundplanError, match="Make it"):
        generate_map(settings)


@pytest.mark.parametrize("whole", [np.uint8, np.int64])
def test_a_deal_from_numpy_numbers_is_the_deal_from_plain_ones(whole):
    profile = load_profile("Fully Random")
    dealt = deal_tokens(TokenSettings(profile, whole(7), whole(9), difference=whole(255)), "1")
    expected = deal_tokens(TokenSettings(profile, 7, 9, difference=255), "1")
    assert json.dumps(deal_json(dealt)) == json.dumps(deal_json(expected))
