from dataclasses import replace

import pytest

from engine import GroundplanError, MapSettings, ZoneType, generate_map
from engine.text.codes import MAP_CODE, CodeWriter
from engine.zones.appearance import Writing
from engine.zones.formats.map_code import left_out_of_code, map_code, read_map_code
from engine.zones.looks import LOOKS
from tests.engine.storage.towns import TOWN_MAP


def test_a_code_forgives_its_spelling_but_no_wrong_letter():
    code = map_code(generate_map(seed="123456789"))
    assert len(code) <= 20
    assert read_map_code(f" {code.lower().replace('-', ' ').replace('0', 'O')}\n") == (MapSettings(), "123456789")
    for place, right in enumerate(code):
        for wrong in ("", *set("0123456789ABCDEFGHJKMNPQRSTVWXYZ") - {right}) if right != "-" else ():
            with pytest.raises(GroundplanError, match="mistyped"):
                read_map_code(code[:place] + wrong + code[place + 1 :])


def test_a_code_that_claims_a_huge_grid_is_refused():
    writer = CodeWriter(MAP_CODE, 1)
    writer.text("seed")
    for number in (10**9, 16_000, 0):
        writer.number(number)
    with pytest.raises(GroundplanError, match="Map size is 1000000000"):
        read_map_code(writer.finish())


def test_every_look_takes_one_byte_of_a_code():
    codes = {}
    for look in LOOKS:
        settings = MapSettings(8, types=(ZoneType("A", 1, 1, 9, 9, "#5cb868", look=look),))
        codes[look] = map_code(generate_map(settings, "1"))
        assert read_map_code(codes[look]) == (settings, "1")
    assert len(set(map(len, codes.values()))) == 1


@pytest.mark.parametrize("has_place", [False, True])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_code_comes_with_a_warning_of_the_places_and_town_edits_that_it_leaves_out(has_place, is_edited):
    writing = Writing(places=TOWN_MAP.writing.places if has_place else {})
    warning = left_out_of_code(replace(TOWN_MAP, writing=writing, town=replace(TOWN_MAP.town, is_edited=is_edited)))
    assert ("places" in warning, "changes to the town" in warning) == (has_place, is_edited)
    assert bool(warning) == (has_place or is_edited)
