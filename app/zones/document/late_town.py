"""The document's way to `engine.zones.editing.town`, which is slow to import. A map with no town never loads it."""

from dataclasses import replace

from engine.progress import Progress, no_progress
from engine.seeds import new_seed
from engine.zones.appearance import TOWN, Drawing
from engine.zones.editing.annotate import suggested_afresh
from engine.zones.zone_map import ZoneMap


def with_town(zone_map: ZoneMap, progress: Progress = no_progress) -> ZoneMap:
    """A map in the Town style gets its town, if it has none yet."""
    if zone_map.town or zone_map.drawing.style != TOWN:
        return zone_map
    from engine.zones.editing import town

    return town.with_town(zone_map, progress)


def after_generating(old: ZoneMap | None, new: ZoneMap, progress: Progress) -> ZoneMap:
    """Locked zones bring their part of the old town into the new one."""
    if not (old and old.town and new.kept):
        return with_town(new, progress)
    from engine.zones.editing import town

    return town.after_generating(old, new, progress)


def after_edit(old: ZoneMap, new: ZoneMap, progress: Progress) -> ZoneMap:
    """The town follows the plots, the looks and the drawing."""
    if not old.town:
        return with_town(new, progress)
    from engine.zones.editing import town

    return town.after_edit(old, new, progress)


def needs_new_town(zone_map: ZoneMap, drawing: Drawing) -> bool:
    if not zone_map.town:
        return drawing.style == TOWN
    from engine.zones.editing import town

    return town.changes_the_town(zone_map, replace(zone_map, drawing=drawing))


def with_fresh_names(zone_map: ZoneMap, progress: Progress) -> ZoneMap:
    """From its name set as that is now, for the zones and for the town."""
    if not zone_map.town:
        return suggested_afresh(zone_map)
    from engine.zones.editing import town

    return town.with_town_renamed(suggested_afresh(zone_map), progress)


def rebuilt(zone_map: ZoneMap, progress: Progress) -> ZoneMap:
    from engine.zones.editing import town

    return town.rebuilt(zone_map, new_seed(), progress)
