import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine import MapSettings, ZoneType, generate_map, read_map, write_map
from engine.zones.appearance import COUNTRYSIDE, Drawing
from engine.zones.editing.annotate import with_drawing
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.presets import BUILT_IN_PRESETS, load_presets
from engine.zones.looks import LOOKS, look_of
from engine.zones.settings import MAX_NAME_LENGTH, MAX_ZONES
from engine.zones.zone_map import survey

EVERY_LOOK = MapSettings(types=tuple(ZoneType(look, 3, 6, 80, 400) for look in LOOKS))
QUAYS = re.compile("Quay|Wharf|Dock|Staithe|Landing")


def on_land(zone_map):
    return replace(zone_map, drawing=Drawing(surround=COUNTRYSIDE))


def test_a_seed_always_gives_the_same_names():
    zone_map = generate_map(seed="riverbend")
    assert (zone_map.title, zone_map.names[1], zone_map.names[8]) == ("Cranehaven", "Hornbeam Shaw", "St Wilfrid’s")
    # The looks that version 2.0.0 had.
    looks = ("houses", "market", "woods", "fields", "water", "workshops", "rock", "plain")
    settings = MapSettings(types=tuple(ZoneType(look, 3, 6, 80, 400) for look in looks))
    maps = [generate_map(settings, str(seed)) for seed in range(40)]
    written = repr([(each.title, each.names) for each in maps])
    assert hashlib.sha256(written.encode()).hexdigest()[:16] == "97696f72cf145953"


def test_growing_a_map_names_nothing_yet():
    assert not {"names", "title", "sites"} & set(vars(generate_map()))


@pytest.mark.slow
@pytest.mark.parametrize("look", ["houses", "market", "castle", "temple"])
def test_the_most_zones_of_one_look_all_differ(look):
    zone_type = ZoneType(look, MAX_ZONES, MAX_ZONES, 1, MAX_ZONES)
    names = generate_map(MapSettings(100, 100, "scattered", (zone_type,)), "crowd").names.values()
    assert len({name.casefold() for name in names}) == MAX_ZONES
    assert max(map(len, names)) <= MAX_NAME_LENGTH


def test_names_are_short_and_varied():
    names = [name for seed in range(30) for name in generate_map(seed=str(seed)).names.values()]
    assert sum(map(len, names)) / len(names) < 15
    assert len(set(names)) > 0.75 * len(names)


@pytest.mark.parametrize(("plots", "words"), [(3, {"Chapel"}), (30, {"Precinct", "Minster", "Abbey"})])
def test_a_temple_zone_is_named_for_its_size(plots, words):
    settings = MapSettings(24, types=(ZoneType("Temple", 1, 1, plots, plots),))
    zone_map = generate_map(settings, "a")
    assert zone_map.zones[0].plots == plots
    last_words = {replace(zone_map, seed=str(seed)).names[1].split()[-1] for seed in range(60)}
    assert last_words & {"Chapel", "Precinct", "Minster", "Abbey"} == words


def test_a_quay_lies_on_the_sea_or_on_a_lake():
    settings = MapSettings(types=(ZoneType("Lake", 1, 1, 9, 9), ZoneType("Market", 3, 3, 99, 99)))
    rows = ["1122333444.....", "1122333444.....", "112233.444.....", "1122333444.....", "1122333444....."]
    grid = np.array([[int(plot) for plot in row.replace(".", "0")] for row in rows], np.uint16)
    types = {1: "Lake", 2: "Market", 3: "Market", 4: "Market"}
    coast = survey(replace(settings, size=15, height=5), "", grid, types)
    maps = [replace(coast, seed=str(seed)) for seed in range(60)]

    def with_quays(maps):
        return {key for each in maps for key, name in each.names.items() if QUAYS.search(name)}

    assert with_quays(maps) == {2, 4}
    assert with_quays(map(on_land, maps)) == {2}
    assert with_quays(with_drawing(each, Drawing(surround=COUNTRYSIDE)) for each in maps) == {2}


def test_losing_the_sea_renames_only_what_needs_it():
    zone_map = generate_map(MapSettings(types=(ZoneType("Market", 30, 30, 40, 1200),)), "coast")
    inland = with_drawing(zone_map, Drawing(surround=COUNTRYSIDE))
    changed = [name for key, name in zone_map.names.items() if name != inland.names[key]]
    assert any(map(QUAYS.search, changed))
    assert len(changed) < 15
    assert len(set(inland.names.values())) == 30
    assert not inland.is_handmade


@pytest.mark.parametrize("grid", ["square", "hex", "hex-flat"])
def test_the_points_of_the_compass_are_true(grid):
    seen = set()
    for seed in range(25):
        zone_map = generate_map(replace(EVERY_LOOK, grid=grid), str(seed))
        rows, columns = zone_map.grid.nonzero()
        for key, name in zone_map.names.items():
            own_rows, own_columns = (zone_map.grid == key).nonzero()
            down = own_rows.mean() - (rows.min() + rows.max()) / 2
            across = own_columns.mean() - (columns.min() + columns.max()) / 2
            for word, distance in {"North": -down, "South": down, "West": -across, "East": across}.items():
                if word in name:
                    seen.add(word)
                    assert distance > 0, name
    assert len(seen) == 4


GUESSES = {
    "houses": ["Urban", "Slums", "Residential", "Noble Quarter"],
    "old town": ["Old town", "inner city"],
    "castle": ["Castle", "Castle ward"],
    "temple": ["temple", "Temple district"],
    "market": ["Commercial", "Market district", "SHOPS"],
    "woods": ["Nature", "forest", "Dark Woods", "Parks"],
    "fields": ["farmland", "Fields", "Orchards"],
    "water": ["Water", "lake", "Forest lake"],
    "workshops": ["Industry", "docks", "Harbour", "Workshops"],
    "rock": ["cliffs", "Ruins", "Quarries"],
    "hills": ["Hills", "Highlands"],
    "mountains": ["mountains", "Mountain", "Snowy peaks"],
    "marsh": ["Marshes", "Swamp"],
    "desert": ["Desert", "Sand dunes"],
    "plain": ["Player 1", "Type 4", "Seat", "水", "Plains"],
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_look_is_guessed_from_the_name_unless_it_is_chosen(look):
    assert {name: look_of(ZoneType(name, 1, 1, 1, 1)) for name in GUESSES[look]} == dict.fromkeys(GUESSES[look], look)
    assert look_of(ZoneType("Forest", 1, 1, 1, 1, look=look)) == look


FOREIGN_GUESSES = {
    "houses": "Urbano, Barrio, Viviendas, Zona residencial, Wohngebiet, Häuser, Haeuser, Dörfer, Armenviertel",
    "old town": "Casco antiguo, Centro histórico, centro historico, Ciudad Vieja, Altstadt",
    "castle": "Castillo, Alcázar, alcazar, Burg, Ritterburg, Burgviertel",
    "temple": "Abadía, ABADIA, Barrio del templo, Kloster, Tempelbezirk, Kirchen",
    "market": "Mercado, Centro comercial, Barrio comercial, Marktplatz, Geschäftsviertel, Einkaufszentrum",
    "woods": "Bosques, Naturaleza, Jardín, Árboles, Bosque del lago, Wälder, Walder, Nadelwald, Stadtpark, Natur",
    "fields": "Campos, Viñedos, vinedos, Felder, Äcker, Ackerland, Weinberge",
    "water": "Río, rio, Ri\u0301o, Lago del bosque, Océano, Flüsse, FLUESSE, Seen, Waldsee",
    "workshops": "Fábricas, Talleres, Polígono, Hafenviertel, Industriegebiet, Gewerbegebiet, Werkstätten",
    "rock": "Canteras, Felsen, Steinbruch, Bergwerk",
    "hills": "Colinas, Hügelland",
    "mountains": "Montañas, montanas, Berge, Hochgebirge",
    "marsh": "Ciénaga, Pantanos, Sümpfe, Hochmoor",
    "desert": "Desierto, Wüste, Sandwueste",
    "plain": "Jugador 1, Spieler 2, Attackers, Unseen, Chain, Holland",
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_look_is_guessed_from_spanish_and_german_names_too(look):
    names = FOREIGN_GUESSES[look].split(", ")
    assert {name: look_of(ZoneType(name, 1, 1, 1, 1)) for name in names} == dict.fromkeys(names, look)


def test_what_version_2_stored_keeps_the_looks_that_it_had(tmp_path):
    path = Path(__file__).parents[2] / "fixtures" / "maps" / "foreign-types-2.0.0.groundplan"
    code = (
        "M0416-2340F-M31W0-00040-1W000-0401W-00004-03Y32-2DXSQ-2XB50-40GJ2-8E4CT-P2R9S-CMV3Y-222EN-S6E08-1144G-"
        "W8SSC-5GK0R-9P7W6-4CVVJ-CNSQ8-08114-4GW8V-56MVK-6DV1T-YSPE"
    )
    opened = read_map(path)
    write_map(opened, tmp_path / "again.groundplan")
    preset = {"version": 2, "name": "Old", "settings": json.loads(path.read_text(encoding="utf-8"))["settings"]}
    (tmp_path / "old.json").write_text(json.dumps(preset))
    others = read_map(tmp_path / "again.groundplan"), load_presets(tmp_path)[0][0]
    for settings in (opened.settings, read_map_code(code)[0], *(each.settings for each in others)):
        looks = {each.name: look_of(each) for each in settings.types[3:]}
        assert looks == {"Bosque": "plain", "Burg": "houses", "Forest": "woods"}
    assert not opened.edited
    assert generate_map(*read_map_code(code)).names == opened.names


def test_no_type_of_a_built_in_preset_is_plain():
    assert [
        zone_type.name
        for each in BUILT_IN_PRESETS
        for zone_type in each.settings.types
        if look_of(zone_type) == "plain"
    ] == []


def test_the_sea_of_a_harbour_town_is_never_called_a_pond():
    harbour = next(preset.settings for preset in BUILT_IN_PRESETS if preset.name == "Harbour town")
    maps = (generate_map(harbour, str(seed)) for seed in range(25))
    last_words = {each.names[zone.id].split()[-1] for each in maps for zone in each.zones if zone.type == "Sea"}
    assert last_words & {"Bay", "Cove", "Haven", "Sound"}
    assert not last_words & {"Mere", "Pond", "Pool", "Tarn", "Millpond"}
