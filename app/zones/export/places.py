"""Says where on a map something lies."""

from engine.zones.grid.shape import Point
from engine.zones.zone_map import ZoneMap


def zone_at(zone_map: ZoneMap, spot: Point) -> int:
    """Its ID, or 0 for an empty plot and off the map."""
    column, row = plot = zone_map.shape.plot_at(spot)
    return int(zone_map.grid[row, column]) if zone_map.shape.contains(plot) else 0
