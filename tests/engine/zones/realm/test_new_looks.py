from dataclasses import replace

from engine import ZoneType
from engine.zones.appearance import Drawing, Writing
from engine.zones.editing.annotate import with_drawing
from engine.zones.zone_map import survey
from tests.support import drawn_map


def test_names_stay_that_were_suggested_when_a_swamp_was_taken_for_water():
    drawn, names = drawn_map("1122", "1122", "1122", "1122"), {1: "Blackwater", 2: "Eel Quay"}
    settings = replace(drawn.settings, types=(ZoneType("Swamp", 1, 1, 8, 8), ZoneType("Urban", 1, 1, 8, 8)))
    stored = survey(settings, "old", drawn.grid, {1: "Swamp", 2: "Urban"})
    stored = replace(stored, writing=Writing(suggested_names=names))
    assert stored.zone_looks()[1] == "marsh"
    assert with_drawing(stored, Drawing("realm", surround="countryside")).names == names
