import json
import subprocess
import sys
import zlib
from dataclasses import replace
from functools import reduce
from operator import getitem

import pytest

from engine import GroundplanError, generate_map, read_map, write_map
from engine.storage.drafts import map_digest
from engine.storage.stored_map import stored_header, stored_map, stored_plots
from engine.zones.appearance import Drawing, Marker, Place
from engine.zones.editing.town import with_town
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.formats.map_json import map_json_parts, parse_map
from engine.zones.formats.town_json import MAX_THINGS
from engine.zones.town_model import Town
from engine.zones.writing_rules import MAX_LENGTH_OF_ALL_NOTES, MAX_MARKERS, MAX_PLACES, check_amounts
from tests.engine.storage.towns import BARN, HIGH_STREET, SMALL_TOWN, TOWN_MAP, written
from tests.support import ROOT

TEXT = "".join(map_json_parts(TOWN_MAP, {}))


def changed(path, value):
    """The map that its file gives once one value in it is changed."""
    document = json.loads(TEXT)
    *way, last = (int(key) if key.isdigit() else key for key in path.split("."))
    reduce(getitem, way, document)[last] = value
    return parse_map(json.dumps(document), "map")[0]


def test_a_town_and_all_that_is_written_on_it_come_back_identical(tmp_path):
    write_map(TOWN_MAP, path := tmp_path / "a.groundplan")
    assert path.read_bytes().isascii()
    for again in (read_map(path), stored_map(stored_header(TOWN_MAP), stored_plots(TOWN_MAP))):
        assert again == TOWN_MAP
        assert again.town.last_id == SMALL_TOWN.last_id
        assert map_digest(again) == map_digest(TOWN_MAP)


@pytest.mark.slow
@pytest.mark.parametrize(
    "preset", sorted(BUILT_IN_PRESETS, key=lambda each: each.settings.size), ids=lambda each: each.name
)
def test_a_town_that_was_built_passes_every_check_and_comes_back_identical(preset):
    drawing = Drawing(**{"style": "town", "has_wall": True, "has_river": True} | preset.drawing)
    zone_map = with_town(replace(generate_map(preset.settings, "1"), drawing=drawing))
    again = parse_map("".join(map_json_parts(zone_map, {})), "map")[0]
    assert (again, map_digest(again)) == (zone_map, map_digest(zone_map))
    if preset.name == "River city":
        assert len(zlib.compress(stored_header(zone_map))) < 80_000


def test_a_town_opens_without_the_geometry_library(tmp_path):
    write_map(TOWN_MAP, path := tmp_path / "a.groundplan")
    code = "import sys, engine; print(len(engine.read_map(sys.argv[1]).town.buildings), 'shapely' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, path], cwd=ROOT, text=True).split() == ["3", "False"]


def test_the_digest_covers_the_town_and_all_that_is_written_on_it():
    marker = TOWN_MAP.writing.markers[0]
    others = [
        replace(TOWN_MAP, town=None),
        replace(TOWN_MAP, town=SMALL_TOWN.without([3])),
        replace(TOWN_MAP, town=replace(SMALL_TOWN, is_edited=False)),
        *(replace(TOWN_MAP, drawing=replace(TOWN_MAP.drawing, **{key: False})) for key in ("has_river", "in_feet")),
        written(hidden_names=frozenset()),
        written(street_names={HIGH_STREET: ""}),
        *(written(places={BARN: each}) for each in (Place("A"), Place("A", "inn"), Place("A", note="B"))),
        written(places={BARN: Place("A", is_secret=False)}),
        *(written(markers=(replace(marker, **each),)) for each in ({"note": ""}, {"use": ""}, {"wants_house": False})),
    ]
    assert len({map_digest(each) for each in (TOWN_MAP, *others)}) == len(others) + 1


def test_typing_does_not_hash_the_town_again(monkeypatch):
    before = map_digest(TOWN_MAP)
    monkeypatch.delattr(Town, "to_json")
    assert map_digest(written(places={BARN: Place("T")})) != before


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("town.streets.0.kind", " Road"),
        ("town.streets.0.width", "0.5"),
        ("town.streets.0.name", " High  Street "),
        ("town.blocks.0.look", "Old Town"),
        ("town.is_island", "False"),
        ("town.last_id", 0),
        ("places.0.name", "The Drowned  Piñata "),
        ("places.0.note", "A cult’s\r\ncellar"),
    ],
)
def test_a_town_that_was_typed_loosely_is_the_same(path, value):
    assert map_digest(changed(path, value)) == map_digest(TOWN_MAP)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("town", [], "The town must be an object"),
        ("town", None, "entry for building 8, which the town lacks"),
        ("town.bildings", [], "Did you mean “buildings”"),
        ("town.buildings", 3, "“buildings” must be a list"),
        ("town.gates", [0] * (MAX_THINGS + 1), "40,001 gates; the limit is 40,000"),
        *(("town.scale", each, "“scale” is") for each in (0, 1e9, float("nan"))),
        ("town.frame", [9, 9, 0, 0], "left, top, right and bottom"),
        ("town.land", [[]], "no coast"),
        ("town.land.0.0", [0, 0, 1, 1], "“land” must have 3 to"),
        ("town.river.widths", [1], "one number for each point"),
        ("town.streets.0.line", [1, 2, 3, 4, 5], "Street entry 1: “line” must have 2 to 50,000 points"),
        ("town.streets.0.line", [1, 2], "must have 2 to"),
        *(("town.streets.0.line.0", each, "only numbers from -3,000") for each in (1e300, float("nan"), float("inf"))),
        *((f"town.{key}", [1, 2] * 3, "are the same") for key in ("streets.0.line", "walls.0.line", "river.course")),
        ("town.streets.0.width", -1, "“width” is"),
        ("town.streets.0.kind", "rood", "Did you mean “road”"),
        ("town.streets.0.kind", "pier", "must have 2 points"),
        ("town.streets.0.name", "a\0b", "cannot be printed"),
        ("town.streets.0.id", 1, "Two things in the town have the ID 1"),
        ("town.streets.0.id", 0, "A street has no “id”"),
        ("town.blocks.0.look", "swamp", "The look “swamp” is unknown"),
        ("town.buildings.0.use", "spaceport", "Building entry 1: The use “spaceport” is unknown"),
        ("town.buildings.0.nmae", "Inn", "Did you mean “name”"),
        ("town.buildings.0.parts", [], "1 to 32 outlines"),
        ("town.buildings.0.parts.0", [0, 0, 2, 2, 1, 0, 0, 1], "crosses itself"),
        ("town.buildings.0.parts.0", [1] * 8, "no area"),
        ("town.buildings.0.door", [], "“door” must have 1 point"),
        ("places.0.building", HIGH_STREET, "which the town lacks"),
        ("places", [{"building": BARN}] * 2, "two entries for building"),
        ("places", [{"building": BARN}] * (MAX_PLACES + 1), "the limit is 2,000"),
        ("places.0.use", "spaceport", "Place 1: The use"),
        ("places.0.name", "x" * 61, "Shorten it to 60"),
        ("street_names.0.street", BARN, "which the town lacks"),
        *((f"{key}.0.note", "x" * MAX_LENGTH_OF_ALL_NOTES, "characters of notes") for key in ("places", "markers")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_damaged_town_is_refused_with_its_cause(path, value, words):
    with pytest.raises(GroundplanError, match=f"^map: .*{words}"):
        changed(path, value)


def test_places_that_become_markers_on_a_full_map_leave_it_writable_and_readable():
    full = written(markers=(Marker("Pin", (1, 1)),) * MAX_MARKERS + (Marker("Inn", (2, 2), use="inn"),) * MAX_PLACES)
    check_amounts(full.writing)
    assert parse_map("".join(map_json_parts(full, {})), "map")[0] == full
