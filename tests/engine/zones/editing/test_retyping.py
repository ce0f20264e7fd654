from dataclasses import replace

import pytest

from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.zones.editing.retyping import restyled, restylings, with_type

NATURE, URBAN, COMMERCIAL = MapSettings().types
WATER = ZoneType("Water", 1, 2, 9, 9)


@pytest.mark.parametrize(
    ("types", "changes"),
    [
        ((replace(NATURE, name="Red"), URBAN, COMMERCIAL), {"Nature": "Red"}),
        ((replace(URBAN, colour="#000000"), COMMERCIAL), {"Urban": "Urban"}),
        ((URBAN, COMMERCIAL, replace(NATURE, max_zones=3), WATER), {}),
        ((COMMERCIAL,), {}),
    ],
)
def test_a_type_stands_for_its_namesake_or_for_the_one_in_its_place(types, changes):
    assert {old: new.name for old, new in restylings(MapSettings(), MapSettings(types=types)).items()} == changes


def test_a_restyled_map_is_the_one_that_the_form_grows_but_for_its_names():
    form = MapSettings(types=(replace(NATURE, name="Red"), replace(URBAN, colour="#000000"), COMMERCIAL))
    new = restyled(generate_map(seed="a"), form)
    assert new == replace(generate_map(form, "a"), writing=new.writing)


def test_a_type_is_added_only_if_the_map_stays_valid():
    assert with_type(generate_map(seed="a"), WATER).settings.types == (NATURE, URBAN, COMMERCIAL, WATER)
    full = generate_map(MapSettings(types=tuple(replace(WATER, name=str(number)) for number in range(32))))
    with pytest.raises(GroundplanError, match="no room for the type “Water”"):
        with_type(full, WATER)


@pytest.mark.parametrize("start", [{"place": "beside:Docks"}, {"pins": [(200, 200)]}], ids=["no host", "far pin"])
def test_a_type_whose_start_does_not_suit_the_map_is_added_without_it(start):
    assert with_type(generate_map(seed="a"), replace(WATER, **start)).settings.types[-1] == WATER


def test_a_type_keeps_a_start_that_suits_the_map():
    steered = replace(WATER, place="beside:Urban", pins=[(3, 3)])
    assert with_type(generate_map(seed="a"), steered).settings.types[-1] == steered
