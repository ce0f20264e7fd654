from engine import generate_map
from engine.zones.settings import MapSettings
from engine.zones.summary import explain_map


def test_only_the_zones_at_their_limit_are_said_to_be_as_large_as_they_may_be():
    zone_map = generate_map(MapSettings(), "674211600")
    limits = {name: each.zone_max_size for name, each in zone_map.types_by_name().items()}
    full = [zone for zone in zone_map.zones if zone.plots == limits[zone.type]]
    assert 0 < sum(zone.type == "Urban" for zone in full) < sum(zone.type == "Urban" for zone in zone_map.zones)
    [said] = [each for each in explain_map(zone_map) if "as large as" in each]
    assert said.startswith(f"{len(full)} zone")
