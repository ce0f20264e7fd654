"""What a release gave or stored must hold for good. Never change a fixture to make these pass."""

import hashlib
import json
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import engine
from engine import MapSettings, TokenSettings, ZoneType, deal_tokens, generate_map, load_board, load_profile, read_map
from engine.seeds import Stream, stream_key, stream_words
from engine.storage.library import MapLibrary
from engine.tokens.formats.setup_code import read_setup_code
from engine.tokens.profiles.profile import Weights
from engine.zones.editing.locks import kept_land
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.presets import load_presets
from engine.zones.growth.generate import generate_around
from engine.zones.settings import scaled_to
from tests.support import FIRST_STARTERS, FIXTURES, usa_weights

VERSION_1 = FIXTURES / "version-1"


def map_print(settings, locked=frozenset()):
    zone_map = generate_map(settings, "golden ñ")
    if locked:
        zone_map = generate_around(kept_land(zone_map, locked), settings, "again")[0]
    return hashlib.sha256(json.dumps(zone_map.grid.tolist()).encode()).hexdigest()[:20]


def deal_print(settings):
    boards = [deal_tokens(settings, f"golden {number}").tokens for number in range(20)]
    return hashlib.sha256(json.dumps(boards).encode()).hexdigest()[:20]


def results():
    coastal = load_profile("Coastal Elites")
    deals = {name: TokenSettings(load_profile(name)) for name in FIRST_STARTERS} | {
        "limited": TokenSettings(load_profile("Balanced Random"), 12, 12, {"CA", "TX"}),
        "combined": TokenSettings(replace(coastal, balance="combined"), 25, 20, difference=2),
        "crowded": TokenSettings(coastal, 40, 40),
    }
    return {
        "default map": partial(map_print, MapSettings()),
        "scattered": partial(map_print, MapSettings(layout="scattered")),
        "size 256": partial(map_print, scaled_to(MapSettings(), 256)),
        "full": partial(map_print, MapSettings(40, 100, types=(ZoneType("Land", 50, 90, 999, 9999),))),
        "around locks": partial(map_print, MapSettings(), frozenset([1, 7])),
    } | {name: partial(deal_print, settings) for name, settings in deals.items()}


@pytest.mark.slow
@pytest.mark.parametrize("name", results())
def test_golden_seeds(name):
    assert results()[name]() == json.loads((VERSION_1 / "golden.json").read_text())[name]


def test_the_stream_is_splitmix64_one_at_a_time_or_all_at_once():
    assert stream_words(np.zeros(1, np.uint64), 0, 2).ravel().tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]
    stream = Stream("seed", "purpose")
    words = [stream.word() for _ in range(9)]
    assert stream_words(np.array([stream_key("seed", "purpose")], np.uint64), 4, 5).ravel().tolist() == words[4:]


def test_all_that_version_1_stored_opens_whole(folders):
    shutil.copytree(VERSION_1, folders.data)
    grown, edited = read_map(VERSION_1 / "grown.groundplan"), read_map(VERSION_1 / "edited.groundplan")
    assert grown == generate_map(grown.settings, "fixture")
    assert (edited.edited, edited.locked, edited.kept, edited.settings.types[3].name) == (True, {2}, {2}, "Río")
    assert edited.grid.tolist() == json.loads((VERSION_1 / "edited.groundplan").read_text())["grid"]
    library = MapLibrary(folders.data)
    assert [(entry.name, library.load(entry.id)[0]) for entry in library.entries()] == [
        ("Edited ñ", edited),
        ("Grown", grown),
    ]
    assert library.save(grown) == 4
    assert [(preset.name, preset.settings) for preset in load_presets(folders.presets)[0]] == [
        ("Riverside", grown.settings)
    ]
    assert usa_weights(load_profile("Gulf")) == (Weights.of(0.5, {"FL": 3, "AL": 3}), Weights.of(1, {"TX": 0}))
    assert usa_weights(load_profile("City")) == (Weights.of(1, {"NY": 3}), Weights.of(2, {"NY": 0.2}))
    codes = json.loads((VERSION_1 / "codes.json").read_text())
    assert read_map_code(codes["map"]) == (grown.settings, "fixture")
    assert read_map_code(codes["default map"]) == (MapSettings(), "123456789")
    request = read_setup_code(codes["tokens"], [load_profile("Gulf")], load_board(VERSION_1 / "board.csv"))
    assert list(deal_tokens(*request).tokens) == codes["dealt"]


def test_the_public_names_stay():
    released = "GroundplanError MapSettings TokenSettings ZoneType __version__ deal_tokens generate_map load_board"
    assert {*released.split(), "load_profile", "read_map", "token_odds", "write_map", "TokenRange"} <= set(
        engine.__all__
    )
