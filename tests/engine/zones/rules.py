"""What must hold of every grown map, read off its grid with the independent geometry."""

import numpy as np

from tests.engine.zones.geometry import is_connected, map_plots, neighbours, plots_of


def check_rules(zone_map):
    settings, grid = zone_map.settings, zone_map.grid
    is_fair = settings.layout in ("fair", "symmetric")
    used, on_map = int((grid != 0).sum()), map_plots(settings)
    height, width = grid.shape
    assert (width, height) == (settings.shape.width, settings.shape.height)
    assert plots_of(grid) <= on_map
    empty = on_map - plots_of(grid)
    if settings.layout == "symmetric" and width % 2 and height % 2:
        empty.remove((height // 2, width // 2))
    assert used * 10_000 <= len(on_map) * round(settings.max_occupied * 100)
    assert [zone.id for zone in zone_map.zones] == np.unique(grid[grid != 0]).tolist()
    for zone_type in settings.types:
        zones = [zone for zone in zone_map.zones if zone.type == zone_type.name]
        total = sum(zone.plots for zone in zones)
        assert zone_type.min_zones <= len(zones) <= zone_type.max_zones
        assert total <= zone_type.total_max_size
        if is_fair and (sizes := [zone.plots for zone in zones if not zone.locked]):
            assert max(sizes) - min(sizes) <= 1
        on_pins = [grid[row, column] for column, row in zone_type.pins if grid[row, column] not in zone_map.kept]
        assert len(set(on_pins)) == len(on_pins)
        assert set(on_pins) <= {zone.id for zone in zones}
        for zone in zones:
            own = grid == zone.id
            assert zone.plots == own.sum() <= zone_type.zone_max_size
            assert is_connected(own, settings.grid, by_edges=is_fair)
            around = (near for plot in plots_of(own) for near in neighbours(plot, settings.grid, by_edges=is_fair))
            reasons = {
                "evened": is_fair and not zone.locked and zone.stopped == "evened",
                "zone_size": zone.plots == zone_type.zone_max_size,
                "boxed_in": empty.isdisjoint(around),
                "type_total": total == zone_type.total_max_size,
                "map_area": used == settings.area_cap,
                "locked": zone.locked,
            }
            assert zone.stopped == next((reason for reason, holds in reasons.items() if holds), "could still grow")
