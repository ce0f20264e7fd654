import csv
import json
from dataclasses import replace

import pytest

from engine import GroundplanError, MapSettings, generate_map
from engine.storage.drafts import map_digest
from engine.zones.appearance import Drawing, Marker, Writing
from engine.zones.editing import annotate
from engine.zones.editing.brushes import (
    change_type,
    fill_from,
    fill_pinholes,
    paint_plots,
    unused_zone_id,
)
from engine.zones.editing.retyping import restyle_type, restyled
from engine.zones.editing.whole_zones import delete_zones, merge_zones, tidy_corners
from engine.zones.formats.map_code import left_out_of_code, map_code, read_map_code
from engine.zones.formats.map_csv import write_zones_csv
from engine.zones.formats.map_json import map_header, map_json_parts, parse_map
from engine.zones.formats.presets import load_presets, save_preset
from engine.zones.writing_rules import MAX_MARKERS
from tests.support import AWKWARD_NAMES, drawn_map

MAP = generate_map(seed="riverbend")
INK = Drawing("town", "ink", "countryside", True, extras=frozenset(["legend"]))
HANDWORK = {
    "name": lambda old: annotate.rename_zone(old, 2, "Rat Alley"),
    "another name": lambda old: annotate.reroll_name(old, 3, "again"),
    "note": lambda old: annotate.set_note(old, 2, "=1+1\nA “ghost”, 水"),
    "title": lambda old: annotate.set_title(old, "Grimwater"),
    "label": lambda old: annotate.move_label(old, 2, (0.0, 1 / 3)),
    "marker": lambda old: annotate.add_marker(old, "The Drowned Rat", (1.234, 20)),
}
WRITTEN = annotate.with_drawing(MAP, INK)
for write in HANDWORK.values():
    WRITTEN = write(WRITTEN)
WITH_LOOKS = MapSettings(types=tuple(replace(zone_type, look="rock") for zone_type in MAP.settings.types))


def as_json(zone_map):
    return json.loads("".join(map_json_parts(zone_map, {})))


def read(document):
    return parse_map(json.dumps(document), "map")[0]


@pytest.mark.parametrize("write", HANDWORK.values(), ids=HANDWORK)
def test_writing_is_handwork_but_no_edit(write):
    written = write(MAP)
    assert written != MAP
    assert map_digest(written) != map_digest(MAP)
    assert written.is_handmade
    assert not written.edited
    assert map_header(written)["fingerprint"] == map_header(MAP)["fingerprint"]
    assert map_code(written) == map_code(MAP)
    assert "leaves out" in left_out_of_code(written)
    assert read(as_json(written)) == written
    assert map_digest(read(as_json(written))) == map_digest(written)


def test_a_drawing_is_part_of_the_map_but_no_handwork():
    drawn = read(as_json(annotate.with_drawing(MAP, INK)))
    assert drawn.drawing == INK
    assert map_digest(drawn) != map_digest(MAP)
    assert not drawn.is_handmade
    assert left_out_of_code(drawn) == ""


EDITS = {
    "paint": lambda old: paint_plots(old, [(x, 32) for x in range(64)], 1),
    "fill": lambda old: fill_from(old, (0, 0), 1),
    "type": lambda old: change_type(old, [1, 2, 3], "Commercial"),
    "merge": lambda old: merge_zones(old, frozenset([4, 5])),
    "delete": lambda old: delete_zones(old, frozenset([1])),
    "tidy": tidy_corners,
    "pinholes": fill_pinholes,
    "rename a type": lambda old: restyle_type(old, "Nature", "Lake", "#000000"),
    "look": lambda old: restyled(old, WITH_LOOKS),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
@pytest.mark.parametrize("old", [MAP, WRITTEN], ids=["plain", "written"])
def test_names_stay_with_their_zones(old, edit):
    new = edit(old)
    assert new != old
    assert new.names.items() <= old.names.items()
    assert (new.title, new.drawing, new.writing) == (old.title, old.drawing, old.writing)
    assert read(as_json(new)) == new


def test_a_new_zone_inherits_nothing_with_its_id():
    gone = delete_zones(WRITTEN, frozenset([2, 4]))
    for zone_id in (2, 4):
        assert unused_zone_id(gone) == zone_id
        earlier, gone = gone, paint_plots(gone, [(zone_id, 0)], zone_id, "Nature")
        assert earlier.names.items() < gone.names.items()
        assert gone.names[zone_id] not in WRITTEN.names.values()
    assert (gone.writing.notes, gone.writing.label_spots) == ({}, {})


def test_renaming_changes_one_name_and_an_empty_name_brings_back_a_suggestion():
    renamed = annotate.rename_zone(MAP, 1, "  Rat\u00a0 Alley ")
    assert renamed.names == MAP.names | {1: "Rat Alley"}
    assert not annotate.rename_zone(renamed, 1, "").is_handmade
    assert annotate.rename_zone(renamed, 2, MAP.names[1]).names == MAP.names | {1: "Rat Alley", 2: MAP.names[1]}
    assert annotate.set_title(annotate.reroll_title(MAP, "again"), "") == MAP


@pytest.mark.parametrize(
    ("names", "notes", "name", "note"),
    [
        ({2: "Mill"}, {2: "Rats"}, "Mill", "Rats"),
        ({1: "Wood", 2: "Mill"}, {}, "Wood", "Mill"),
        ({1: "Wood", 2: "Mill", 3: "Inn"}, {1: "Elk", 2: "Rats"}, "Wood", "Elk\n\nMill: Rats\n\nInn"),
        ({2: "Mill"}, {1: "Elk"}, "Mill", "One: Elk"),
        ({}, {1: "a" * 2000, 3: "b" * 2000}, "One", f"{'a' * 2000}\n\nThree: {'b' * 2000}"),
    ],
    ids=["name and note", "two names", "three zones", "note of the larger", "long notes"],
)
def test_merged_zones_keep_all_that_was_written_on_them(names, notes, name, note):
    writing = Writing(names=names, notes=notes, suggested_names={1: "One", 2: "Two", 3: "Three"})
    old = replace(drawn_map("111", "223", "..."), writing=writing)
    merged = merge_zones(old, frozenset([1, 2, 3]))
    assert (merged.names, merged.writing.notes) == ({1: name}, {1: note})
    assert annotate.lost_writing(old, merged) == []
    assert read(as_json(merged)) == merged


def test_writing_is_lost_with_its_zone_even_if_another_has_the_same():
    old = annotate.set_note(annotate.set_note(annotate.rename_zone(MAP, 3, "Inn"), 1, "Gold"), 2, "Gold")
    assert annotate.lost_writing(old, delete_zones(old, frozenset([1, 3, 4]))) == [1, 3]


def test_a_dragged_label_stays_through_a_reroll_while_it_lies_on_its_zone():
    old = replace(drawn_map("12", "12"), writing=Writing(label_spots={1: (0.5, 0.5), 2: (1.5, 1.5)}))
    new = annotate.after_reroll(old, drawn_map("12", "11"), frozenset([1, 2]))
    assert new.writing.label_spots == {1: (0.5, 0.5)}


def test_a_public_marker_stays_public_when_it_is_moved_or_renamed():
    public = annotate.change_marker(WRITTEN, 0, is_secret=False)
    assert map_digest(public) != map_digest(WRITTEN)
    assert annotate.change_marker(public, 0, "Inn", spot=(2, 2)).writing.markers == (Marker("Inn", (2, 2), False),)


def test_markers_change_and_stay_on_the_map():
    moved = annotate.change_marker(WRITTEN, 0, spot=(-5, 900))
    assert annotate.change_marker(moved, 0, "Inn").writing.markers == (Marker("Inn", (0, 64)),)
    assert annotate.remove_marker(moved, 0).writing.markers == ()


FULL = replace(MAP, writing=replace(MAP.writing, markers=(Marker("Inn", (1, 1)),) * MAX_MARKERS))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda: annotate.rename_zone(MAP, 1, MAP.names[2].upper()), "Zone 2 is already named"),
        (lambda: annotate.rename_zone(MAP, 1, "x" * 61), "Shorten it to 60"),
        (lambda: annotate.rename_zone(MAP, 99, "x"), "no longer on the map"),
        (lambda: annotate.set_title(MAP, "a\0b"), "cannot be printed"),
        (lambda: annotate.set_note(MAP, 1, "x" * 500_001), "Shorten it to 500,000"),
        (lambda: annotate.add_marker(MAP, " ", (1, 1)), "needs a label"),
        (lambda: annotate.add_marker(FULL, "Inn", (1, 1)), "at most 500 markers"),
        (lambda: annotate.remove_marker(MAP, 0), "no longer on the map"),
    ],
)
def test_what_cannot_be_written_is_refused(change, words):
    with pytest.raises(GroundplanError, match=words):
        change()


@pytest.mark.parametrize(
    ("of_map", "of_zone", "words"),
    [
        ({}, {"name": MAP.names[2]}, "Zones 1 and 2 are both named"),
        ({}, {"note": ["a"]}, "Zone entry 1: “note” must be text"),
        ({}, {"label_spot": [1]}, "list of 2 numbers"),
        ({}, {"label_spot": [1, float("nan")]}, "two ordinary numbers"),
        ({"markers": [{"label": "Inn"}]}, {}, "Marker 1 lacks the key “spot”"),
        ({"drawing": {"style": "twon"}}, {}, "style “twon” is unknown"),
    ],
)
def test_bad_writing_in_a_file_is_refused(of_map, of_zone, words):
    document = as_json(MAP) | of_map
    document["zones"][0] |= of_zone
    with pytest.raises(GroundplanError, match=words):
        read(document)


def test_a_name_changed_in_a_file_stays_and_a_missing_one_is_suggested():
    document = as_json(MAP)
    document["zones"][0]["name"] = "Mine"
    del document["zones"][1]["name"], document["drawing"], document["title"]
    assert read(document).names[1] == "Mine"
    assert read(document).names[2]
    assert not read(document).edited


@pytest.mark.parametrize("text", AWKWARD_NAMES)
def test_any_text_comes_back_from_a_file(text):
    written = annotate.set_note(annotate.rename_zone(annotate.set_title(MAP, text), 1, text), 1, text)
    assert read(as_json(written)).names[1] == text
    assert read(as_json(written)) == written


def test_the_zones_table_keeps_text_as_text(tmp_path):
    write_zones_csv(annotate.rename_zone(WRITTEN, 2, "@home"), tmp_path / "zones.csv")
    with (tmp_path / "zones.csv").open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[1]
    assert (row["name"], row["note"]) == ("'@home", "'=1+1\nA “ghost”, 水")


def test_looks_are_kept_everywhere_and_do_not_change_growth(tmp_path):
    zone_map = generate_map(WITH_LOOKS, MAP.seed)
    assert map_header(zone_map)["fingerprint"] == map_header(MAP)["fingerprint"]
    assert read(as_json(zone_map)).settings == WITH_LOOKS
    assert read_map_code(map_code(zone_map)) == (WITH_LOOKS, MAP.seed)
    save_preset(tmp_path, "Rocks", WITH_LOOKS)
    assert load_presets(tmp_path)[0][0].settings == WITH_LOOKS


def test_an_unknown_look_is_refused():
    with pytest.raises(GroundplanError, match="Did you mean “woods”"):
        generate_map(MapSettings(types=(replace(MAP.settings.types[0], look="wood"),)))
