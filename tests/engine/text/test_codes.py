import json
import textwrap
import zlib

import pytest

from engine import GroundplanError, MapSettings, TokenSettings, deal_tokens, generate_map, load_profile
from engine.text.codes import MAX_CODE_LENGTH, code_kind, find_code
from engine.tokens.formats.reports import deal_json, deal_text
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.zones.formats.map_code import map_code, read_map_code

SETTINGS = TokenSettings(load_profile("Fully Random"))
DEALT = deal_tokens(SETTINGS, " friday ")
CODE = setup_code(DEALT)
MAP_CODE = map_code(generate_map(MapSettings(8), "123456789"))
AROUND = [
    "Set-up code: {}",
    "[19:04] Tom: use {} tomorrow, 10 mobile homes, table T05",
    "> **`{}`**\r\n> see you",
    "_{}_.",
    "代码{}です",
    "{0} - again, that is {0}",
    "M04 M05 M06 " * 50 + "{}",
    "to more today " * 700 + "{}" + " 1 2" * 2500,
]


def read(text):
    return read_setup_code(text, [SETTINGS.profile], SETTINGS.game)


@pytest.mark.parametrize("around", AROUND, ids=range(len(AROUND)))
@pytest.mark.parametrize("spelling", [CODE, CODE.replace("-", ""), CODE.lower().replace("-", " ").replace("0", "o")])
def test_a_code_is_found_inside_text(around, spelling):
    assert read(around.format(spelling)) == (SETTINGS, " friday ")
    assert code_kind(around.format(spelling)) == "T"


def test_a_code_is_found_wherever_its_line_was_wrapped():
    for width in range(1, 60):
        lines = textwrap.wrap(f"Code:{MAP_CODE},thanks", width, break_on_hyphens=False)
        assert read_map_code("\n> ".join(lines)) == (MapSettings(8), "123456789")


@pytest.mark.parametrize("seed", ["1", MAP_CODE, CODE.lower(), "é" * 1000], ids=["short", "map code", "code", "long"])
def test_our_own_exports_are_read_whatever_their_seed(seed):
    dealt = deal_tokens(SETTINGS, seed)
    assert read(deal_text(dealt)) == (SETTINGS, seed)
    assert read(json.dumps(deal_json(dealt))) == (SETTINGS, seed)


def test_two_different_codes_are_both_named():
    with pytest.raises(GroundplanError, match=f"2 different codes: “{CODE}” and “{MAP_CODE}”"):
        read(f"{CODE} {MAP_CODE}")


def test_any_wrong_or_missing_letter_inside_text_is_called_mistyped():
    for place, right in enumerate(CODE):
        for wrong in {"", "7", "X", "U"} - {right} if right != "-" else ():
            with pytest.raises(GroundplanError, match="mistyped"):
                read(f"Set-up code: {CODE[:place]}{wrong}{CODE[place + 1 :]} have fun")


@pytest.mark.parametrize("text", ["", "  ", "Seed: 123456789", "Tomorrow, 10 mobile homes at 19:30", "東京"])
def test_text_with_no_code_says_so(text):
    assert code_kind(text) == ""
    with pytest.raises(GroundplanError, match="no code in this text"):
        read(text)


def test_the_work_on_text_full_of_false_starts_is_linear(monkeypatch):
    summed, crc32 = [], zlib.crc32
    monkeypatch.setattr(zlib, "crc32", lambda data, *crc: summed.append(len(data)) or crc32(data, *crc))
    with pytest.raises(GroundplanError, match="mistyped"):
        find_code(("T04AB-" * MAX_CODE_LENGTH)[:MAX_CODE_LENGTH])
    assert sum(summed) < 30 * MAX_CODE_LENGTH


def test_text_past_the_limit_is_refused():
    with pytest.raises(GroundplanError, match="at most 20,000"):
        read(CODE + " " * MAX_CODE_LENGTH)
