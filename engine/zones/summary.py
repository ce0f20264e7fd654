"""A map in words: how full it is, what stopped it, and which limits its edits pass."""

from collections import Counter

from engine.text.numbers import plain_number
from engine.text.phrases import counted, listed
from engine.zones.zone_map import BOXED_IN, EDITED, EVENED, LOCKED, MAP_AREA, TYPE_TOTAL, ZONE_SIZE, ZoneMap

STOP_LABELS = {
    ZONE_SIZE: "Zone max size",
    BOXED_IN: "Boxed in",
    TYPE_TOTAL: "Total max size",
    MAP_AREA: "Max occupied area",
    EVENED: "Evened out",
    LOCKED: "Kept by a lock",
    EDITED: "Room to grow",
}


def describe_map(zone_map: ZoneMap) -> str:
    used, plots = zone_map.used_plots, zone_map.shape.area
    zones = counted(len(zone_map.zones), "zone")
    fullness = f"{_percent(used, plots)} full: {used:,} of {counted(plots, 'plot')}, in {zones}."
    stops = [] if zone_map.edited else _stops(zone_map)
    return f"{fullness} Stopped by {'; '.join(stops)}." if stops else fullness


def describe_briefly(zone_map: ZoneMap) -> str:
    share = _percent(zone_map.used_plots, zone_map.shape.area).lower()
    return f"The map is {share} full, with {counted(len(zone_map.zones), 'zone')}."


def explain_map(zone_map: ZoneMap) -> list[str]:
    """Sentences for someone who has yet to learn the limits: why the zones stopped, and what would let them go on."""
    said = [f"Zones cover {zone_map.used_plots:,} of its {counted(zone_map.shape.area, 'plot')}."]
    if zone_map.edited:
        passed = passed_limits(zone_map)
        return [*said, f"Edits may pass the limits, and now {listed(passed, most=4)}."] if passed else said
    if zone_map.used_plots == zone_map.shape.area:
        return [*said, "For larger zones, make the map larger."]
    zones = Counter(zone.stopped for zone in zone_map.zones)
    if types := _types_stopped_by(zone_map, TYPE_TOTAL):
        said.append(f"{types} can have no more plots. For more, raise {STOP_LABELS[TYPE_TOTAL]} in the form.")
    if types := _types_stopped_by(zone_map, ZONE_SIZE):
        are_full = "is as large as it may be" if zones[ZONE_SIZE] == 1 else "are as large as they may be"
        mend = f"For larger ones, raise {STOP_LABELS[ZONE_SIZE]}."
        said.append(f"{counted(zones[ZONE_SIZE], 'zone')} of {types} {are_full}. {mend}")
    if zones[MAP_AREA] and (most := zone_map.settings.max_occupied) < 100:
        said.append(f"Zones may cover only {plain_number(most)}% of the map. For more, raise {STOP_LABELS[MAP_AREA]}.")
    others = {BOXED_IN: "ran out of room", EVENED: "stopped to keep the shares even", LOCKED: "stayed as locked"}
    return said + [f"{counted(zones[reason], 'zone')} {words}." for reason, words in others.items() if zones[reason]]


def _types_stopped_by(zone_map: ZoneMap, reason: str) -> str:
    names = dict.fromkeys(zone.type for zone in zone_map.zones if zone.stopped == reason)
    return listed(names, most=4) if names else ""


def _percent(used: int, plots: int) -> str:
    """Only an empty map is 0%, and only a full one 100%."""
    share = 100 * used / plots
    if 0 < share < 1:
        return "Under 1%"
    if 99 < share < 100:
        return "Over 99%"
    return f"{share:.0f}%"


def _stops(zone_map: ZoneMap) -> list[str]:
    stops = []
    for reason in (TYPE_TOTAL, ZONE_SIZE):
        if types := _types_stopped_by(zone_map, reason):
            stops.append(f"{STOP_LABELS[reason]} ({types})")
    zones = Counter(zone.stopped for zone in zone_map.zones)
    if zones[MAP_AREA]:
        stops.append(f"{STOP_LABELS[MAP_AREA]} ({plain_number(zone_map.settings.max_occupied)}%)")
    if zones[BOXED_IN]:
        stops.append(f"lack of room ({counted(zones[BOXED_IN], 'zone')} boxed in)")
    if zones[EVENED]:
        stops.append(f"evening out ({counted(zones[EVENED], 'zone')})")
    if zones[LOCKED]:
        stops.append(f"locks ({counted(zones[LOCKED], 'zone')})")
    return stops


def passed_limits(zone_map: ZoneMap) -> list[str]:
    """Only edits can pass a limit."""
    passed = []
    totals = zone_map.type_totals()
    for name, zone_type in zone_map.types_by_name().items():
        zones = [zone for zone in zone_map.zones if zone.type == name]
        if too_large := [zone.id for zone in zones if zone.plots > zone_type.zone_max_size]:
            subject = f"zone {too_large[0]} is" if len(too_large) == 1 else f"zones {listed(too_large, most=4)} are"
            passed.append(f"{name} {subject} above Zone max size ({zone_type.zone_max_size:,})")
        if totals[name] > zone_type.total_max_size:
            passed.append(f"{name} has {totals[name]:,} plots, above Total max size ({zone_type.total_max_size:,})")
        if len(zones) > zone_type.max_zones:
            passed.append(f"{name} has {counted(len(zones), 'zone')}, above Max zones ({zone_type.max_zones:,})")
        if len(zones) < zone_type.min_zones:
            passed.append(f"{name} has {counted(len(zones), 'zone')}, below Min zones ({zone_type.min_zones:,})")
    if zone_map.used_plots > (cap := zone_map.settings.area_cap):
        passed.append(f"the map has {zone_map.used_plots:,} plots, above Max occupied area ({cap:,} plots)")
    return passed
