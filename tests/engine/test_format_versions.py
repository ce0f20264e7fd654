"""The program can change, and gain versions, while version 1 of each format stays what release 1.0.0 wrote."""

import json
import sys
from dataclasses import field, fields, make_dataclass, replace

import pytest

from engine import GroundplanError, MapSettings, TokenSettings, deal_tokens, generate_map, load_profile, read_map
from engine.text.codes import MAP_CODE, TOKEN_CODE, CodeWriter
from engine.tokens.formats import setup_code
from engine.tokens.games.board_csv import usa_game
from engine.zones.formats import map_code, map_json, presets
from engine.zones.settings import DEFAULT_TYPES, TYPE_LIMITS
from tests.support import FIXTURES

VERSION_1 = FIXTURES / "version-1"
CODES = json.loads((VERSION_1 / "codes.json").read_text())
GROWN = read_map(VERSION_1 / "grown.groundplan")
MAP_FILE = "".join(map_json.map_json_parts(GROWN, {}))
DEFAULT = generate_map(MapSettings(), "123456789")
DEALT = deal_tokens(TokenSettings(load_profile("Balanced Random"), limits={"TX"}), "1")
DEALT_CODE = "T041G-1MG2N-2Y1P2-GA000-JKKHV-KC"
PRESET = VERSION_1 / "presets" / "Riverside.json"


def widened(value, **changes):
    """As it will be when its class has gained a field."""
    wider = make_dataclass("Wider", [("later", str, field(default="new"))], bases=(type(value),), frozen=True)
    return wider(**{each.name: getattr(value, each.name) for each in fields(value) if each.init} | changes)


def widened_map(zone_map):
    settings = widened(zone_map.settings, types=tuple(map(widened, zone_map.settings.types)))
    return replace(zone_map, settings=settings, zones=tuple(map(widened, zone_map.zones)))


def change_everywhere(monkeypatch, name, value):
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith("engine.") and hasattr(module, name):
            monkeypatch.setattr(module, name, value)


def check_written_as_released(grown, default, folder):
    assert "".join(map_json.map_json_parts(grown, {})) == MAP_FILE
    assert (
        json.loads(MAP_FILE)["fingerprint"] == json.loads((VERSION_1 / "grown.groundplan").read_text())["fingerprint"]
    )
    assert map_code.map_code(grown) == CODES["map"]
    assert map_code.map_code(default) == CODES["default map"]
    presets.save_preset(folder, "Riverside", grown.settings)
    assert (folder / PRESET.name).read_text(encoding="utf-8") == PRESET.read_text(encoding="utf-8")


def check_version_1_opens():
    assert read_map(VERSION_1 / "grown.groundplan") == GROWN
    assert map_code.read_map_code(CODES["map"]) == (GROWN.settings, "fixture")
    assert map_code.read_map_code(CODES["default map"]) == (DEFAULT.settings, DEFAULT.seed)
    assert presets.load_presets(PRESET.parent)[0][0].settings == GROWN.settings
    assert setup_code.read_setup_code(DEALT_CODE, [DEALT.settings.profile], usa_game()) == (DEALT.settings, "1")


def test_new_fields_change_no_file_code_or_fingerprint(tmp_path):
    check_written_as_released(widened_map(GROWN), widened_map(DEFAULT), tmp_path)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TYPE_LIMITS", dict(reversed(TYPE_LIMITS.items()))),
        ("DEFAULT_TYPES", (replace(DEFAULT_TYPES[0], max_zones=9), DEFAULT_TYPES[2])),
    ],
    ids=["limits reordered", "other default types"],
)
def test_other_live_settings_change_no_file_code_or_fingerprint(monkeypatch, tmp_path, name, value):
    change_everywhere(monkeypatch, name, value)
    check_written_as_released(GROWN, DEFAULT, tmp_path)
    check_version_1_opens()


def test_new_fields_change_no_setup_code():
    old = DEALT.settings
    board = widened(old.game, regions=tuple(map(widened, old.game.regions)))
    settings = widened(old, game=board, profile=widened(old.profile))
    assert setup_code.setup_code(replace(DEALT, settings=settings)) == DEALT_CODE


def test_board_0_stays_the_usa_of_version_1(monkeypatch):
    first, *others = usa_game().regions
    revised = replace(usa_game(), regions=(replace(first, spaces=3), *others))
    on_revised = deal_tokens(replace(DEALT.settings, game=revised), "1")
    change_everywhere(monkeypatch, "usa_board", lambda: revised)
    profiles = [DEALT.settings.profile]
    assert setup_code.read_setup_code(DEALT_CODE, profiles, revised) == (DEALT.settings, "1")
    assert setup_code.setup_code(DEALT) == DEALT_CODE
    assert setup_code.read_setup_code(setup_code.setup_code(on_revised), profiles, revised)[0].game == revised


def open_version_9(name, folder):
    """The seed, or a preset's name, that comes out of something that only a version 9 could read."""
    if name == "map code":
        return map_code.read_map_code(CodeWriter(MAP_CODE, 9).finish())[1]
    if name == "set-up code":
        return setup_code.read_setup_code(CodeWriter(TOKEN_CODE, 9).finish(), [], usa_game())[1]
    if name == "map file":
        return map_json.parse_map('{"format": "groundplan-map", "version": 9, "hexes": []}', "map")[1]
    (folder / "new.json").write_text('{"version": 9, "hexes": []}')
    found, problems = presets.load_presets(folder)
    if problems:
        raise GroundplanError(problems[0])
    return found[0].name


LATER_READERS = {
    "map code": (map_code, lambda reader: (MapSettings(), "later")),
    "set-up code": (setup_code, lambda reader, profiles, board: (DEALT.settings, "later")),
    "map file": (map_json, map_json.MapReader(lambda document: (GROWN, "later"), lambda header, grid: GROWN)),
    "preset": (presets, lambda document: ("later", MapSettings())),
}


@pytest.mark.parametrize("name", LATER_READERS)
def test_a_new_version_of_one_format_leaves_the_rest_as_they_were(monkeypatch, tmp_path, name):
    module, reader = LATER_READERS[name]
    monkeypatch.setitem(module.READERS, 9, reader)
    assert open_version_9(name, tmp_path) == "later"
    for other in LATER_READERS.keys() - {name}:
        with pytest.raises(GroundplanError, match="made by a newer Groundplan"):
            open_version_9(other, tmp_path)
    check_version_1_opens()
    check_written_as_released(GROWN, DEFAULT, tmp_path)
