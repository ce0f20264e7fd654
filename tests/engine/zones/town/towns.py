from dataclasses import replace

from engine import MapSettings, ZoneType, generate_map
from engine.zones.appearance import Drawing
from engine.zones.build_scene import build_scene
from engine.zones.settings import scaled_to

EVERY_LOOK = (
    ZoneType("Water", 1, 2, 150, 200),
    ZoneType("Fields", 1, 2, 120, 200),
    ZoneType("Houses", 3, 4, 90, 300),
    ZoneType("Market", 1, 2, 60, 120),
    ZoneType("Workshops", 1, 1, 50, 50),
    ZoneType("Rock", 1, 1, 60, 60),
    ZoneType("Woods", 1, 2, 120, 200),
)
# For tests that name spots on the map, which a change to the presets should not move.
WALLED_TOWN = MapSettings(
    42,
    100,
    "scattered",
    (
        ZoneType("Market", 1, 1, 30, 30, place="centre"),
        ZoneType("Old town", 4, 4, 95, 380, place="beside:Market"),
        ZoneType("Castle", 1, 1, 34, 34, place="beside:Old town"),
        ZoneType("Temple", 1, 1, 12, 12, place="beside:Market"),
        ZoneType("Houses", 5, 5, 50, 250, place="beside:Old town"),
        ZoneType("Fields", 5, 5, 100, 450, place="beside:Houses"),
        ZoneType("Woods", 4, 4, 80, 300, place="edge"),
    ),
)
ODD_ONES = {
    "defaults": MapSettings(),
    "every look": MapSettings(44, types=EVERY_LOOK),
    "hexes": MapSettings(44, types=EVERY_LOOK, grid="hex"),
    "flat hexes": MapSettings(40, height=30, grid="hex-flat"),
    "8 by 8": scaled_to(MapSettings(), 8),
    "one plot": MapSettings(1, 100, types=(ZoneType("Houses", 1, 1, 1, 1),)),
    "one zone": MapSettings(32, types=(ZoneType("Houses", 1, 1, 300, 300),)),
    "nothing built": MapSettings(32, types=(ZoneType("Woods", 2, 2, 200, 400),)),
    "no zone": MapSettings(32, types=(ZoneType("Woods", 0, 0, 1, 0),)),
    "full": MapSettings(
        32, 100, "scattered", tuple(replace(zone_type, total_max_size=999) for zone_type in EVERY_LOOK)
    ),
    "scattered": MapSettings(layout="scattered"),
    "among farms": MapSettings(
        32,
        100,
        height=36,
        grid="hex",
        types=(
            ZoneType("Capital", 1, 1, 12, 12, place="centre"),
            ZoneType("Farmland", 4, 5, 40, 160, place="beside:Capital"),
            ZoneType("Forest", 6, 8, 70, 380, place="beside:Farmland"),
            ZoneType("Lake", 1, 2, 30, 45, place="beside:Farmland"),
            ZoneType("Mountains", 4, 5, 50, 190, place="edge"),
        ),
    ),
    "32 types": MapSettings(
        48, types=tuple(ZoneType(f"{EVERY_LOOK[n % 7].name} {n}", 1, 2, 30, 50) for n in range(32))
    ),
}


def measure(text, is_italic, is_sans=False):
    return 0.5 * len(text)


def drawn(settings=ODD_ONES["defaults"], seed="riverbend", **drawing):
    return replace(generate_map(settings, seed), drawing=Drawing(**{"style": "town"} | drawing))


def scene_of(zone_map, framing=None):
    return build_scene(zone_map, measure, framing)
