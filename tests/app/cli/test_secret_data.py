import pytest

from engine import MapSettings, generate_map, write_map
from engine.zones.editing.annotate import add_marker, set_note
from engine.zones.settings import scaled_to


@pytest.mark.parametrize("suffix", [".json", ".geojson", ".zones.csv", ".csv"])
def test_data_that_holds_a_secret_is_said_to_be_for_the_game_master(run, tmp_path, suffix):
    bare = generate_map(scaled_to(MapSettings(), 8), "ford")
    for zone_map in (bare, add_marker(bare, "Cult", (4, 4)), set_note(bare, bare.zones[0].id, "Cult")):
        write_map(zone_map, tmp_path / "m.groundplan")
        notes = run(f"map --from m.groundplan -o out{suffix}")[2]
        assert ("for the game master" in notes) == ("Cult" in (tmp_path / f"out{suffix}").read_text())
