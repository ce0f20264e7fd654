"""Each preset keeps the promise of its name."""

import json

import numpy as np
import pytest

from engine import MapSettings, generate_map
from engine.zones.formats.presets import BUILT_IN_PRESETS, load_presets
from engine.zones.grid.pieces import find_pieces
from engine.zones.growth.scores import compactness
from tests.engine.zones.geometry import is_connected, land_of
from tests.engine.zones.rules import check_rules

SETTINGS = {preset.name: preset.settings for preset in BUILT_IN_PRESETS}


def touches(zone_map, name, other):
    names = zone_map.type_names()
    return any(names[near] == other for own in names if names[own] == name for near in zone_map.neighbours[own])


def distance_from_middle(zone_map, name):
    """From the middle of all land to that of a type's, in plots."""
    return np.hypot(*np.argwhere(land_of(zone_map, name)).mean(axis=0) - np.argwhere(zone_map.grid).mean(axis=0))


def landmasses(zone_map):
    """Their shares of the land, the largest first."""
    is_land = zone_map.grid != 0
    pieces = find_pieces(zone_map.shape, is_land.astype(np.uint16), by_edges=False)
    return np.sort(np.unique(pieces[is_land], return_counts=True)[1])[::-1] / is_land.sum()


def village(zone_map):
    return {
        "houses by the shop": touches(zone_map, "Urban", "Commercial"),
        "shop in the middle": distance_from_middle(zone_map, "Commercial") < 6,
        "one landmass": landmasses(zone_map)[0] > 0.95,
    }


def city(zone_map):
    return {
        "dense": zone_map.used_plots > 0.7 * zone_map.shape.area,
        "built up": zone_map.type_totals()["Nature"] < 0.3 * zone_map.used_plots,
        "one landmass": landmasses(zone_map)[0] == 1,
    }


def harbour(zone_map):
    sea = land_of(zone_map, "Sea")
    return {
        "one large sea": is_connected(sea) and sea.mean() > 0.3,
        "sea along the south": sea[-1].mean() > 0.4 and not sea[:5].any(),
        "town on the shore": touches(zone_map, "Town", "Sea"),
        "docks on the shore": touches(zone_map, "Docks", "Sea"),
        "market in the middle": distance_from_middle(zone_map, "Market") < 9,
        "market in the town": touches(zone_map, "Market", "Old town"),
        "no dock cut off": all(
            {zone_map.type_names()[other] for other in zone_map.neighbours[zone.id]} & {"Town", "Old town", "Market"}
            for zone in zone_map.zones
            if zone.type == "Docks"
        ),
    }


def archipelago(zone_map):
    shares = landmasses(zone_map)
    return {"many islands": len(shares) >= 6, "no mainland": shares[0] < 0.5}


def edge_to_edge(zone_map):
    return {"full": zone_map.grid.all()}


def four_players(zone_map):
    return {
        "equal": [zone.plots for zone in zone_map.zones] == [144] * 4,
        "a colour each": len({zone_map.types_by_name()[zone.type].colour for zone in zone_map.zones}) == 4,
        "compact": compactness(zone_map) > 0.85,
    }


def six_players(zone_map):
    return {
        "equal": [zone.plots for zone in zone_map.zones] == [21] * 6,
        "named": list(zone_map.names.values()) == ["Red", "Blue", "Green", "Yellow", "Purple", "Orange"],
        "compact": compactness(zone_map) > 0.65,
    }


def realm(zone_map):
    return {
        "hexes": zone_map.settings.grid == "hex",
        "capital in the middle": distance_from_middle(zone_map, "Capital") < 6,
        "farms by the capital": touches(zone_map, "Farmland", "Capital"),
        "one landmass": landmasses(zone_map)[0] > 0.9,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "promises", "percent"),
    [
        ("Village battle mat", village, 97),
        ("Dense city", city, 100),
        ("Harbour town", harbour, 97),
        ("Archipelago", archipelago, 97),
        ("Edge to edge", edge_to_edge, 100),
        ("Four-player board", four_players, 100),
        ("Six-player board", six_players, 100),
        ("Hex realm", realm, 97),
    ],
)
def test_a_preset_keeps_its_promises_on_nearly_every_seed(name, promises, percent):
    results = [promises(generate_map(SETTINGS[name], str(seed))) for seed in range(100)]
    broken = [[promise for promise, holds in each.items() if not holds] for each in results]
    assert broken.count([]) >= percent, list(filter(None, broken))


@pytest.mark.parametrize("name", SETTINGS)
def test_each_preset_gives_a_sound_map(name):
    check_rules(generate_map(SETTINGS[name], "preset"))


def test_standard_is_the_defaults():
    assert SETTINGS["Standard"] == MapSettings()


def test_a_stored_preset_with_the_name_of_a_built_in_one_still_loads(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({"version": 1, "name": "Hex realm", "settings": {"size": 9}}))
    presets, problems = load_presets(tmp_path)
    assert [(preset.name, preset.settings) for preset in presets] == [("Hex realm", MapSettings(9))]
    assert problems == []
