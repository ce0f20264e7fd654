import pytest

from engine import GroundplanError, MapSettings, generate_map
from engine.text.codes import MAP_CODE, CodeWriter
from engine.zones.formats.map_code import map_code, read_map_code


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
