"""The facts about a zone's position that its name should suit."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Indices, Mask, find_runs, land_bounds, plots_of
from engine.zones.looks import CASTLE, TEMPLE, WATER
from engine.zones.naming.name_set import Facts

BY_WATER, BY_SEA = "by water", "by sea"
# True of any zone but a small temple or castle, which is one building with its grounds, and shares its name with it.
DISTRICT = "district"

# A zone with fewer plots on the water has no room for a quay.
_SHORE_PLOTS = 2
# A zone with fewer plots has room for a chapel, but not for a minster.
_SPACIOUS_PLOTS = 10
_MOST_PLOTS_OF_A_BUILDING = 16


class Site(NamedTuple):
    look: str
    facts: Facts
    # A whole village or town, and not a quarter of one.
    is_settlement: bool = False


def is_sea(rim: Grid, waters: Collection[int]) -> bool:
    """Water zones that take an eighth of the map's rim between them are a sea."""
    return bool(8 * np.isin(rim, list(waters)).sum() >= len(rim))


def find_sites(shape: Shape, grid: Grid, looks: Mapping[int, str], *, has_sea: bool) -> dict[int, Site]:
    runs, land = find_runs(grid), land_bounds(grid)
    lengths = runs.end - runs.start

    def total(values: Indices) -> list[int]:
        sums = np.zeros(max(looks, default=0) + 1, np.int64)
        np.add.at(sums, runs.value, values)
        return [int(each) for each in sums]

    # Doubled, so that the middle of a plot is a whole number.
    plots, xs, ys = total(lengths), total(lengths * (runs.start + runs.end)), total(lengths * (2 * runs.row + 1))
    lakes = frozenset(zone_id for zone_id, look in looks.items() if look == WATER)
    by_lake = _on_shore(shape, grid, plots_of(grid, lakes)) if lakes else frozenset()
    by_sea = _on_shore(shape, grid, _open_sea(shape, grid)) if has_sea else frozenset()
    rim = shape.rim_of(grid)
    if seas := frozenset(lake for lake in lakes.intersection(rim.tolist()) if is_sea(rim, [lake])):
        by_sea |= seas | _on_shore(shape, grid, plots_of(grid, seas))
    zones_by_look, plots_by_look = Counter(looks.values()), Counter[str]()
    for zone_id, look in looks.items():
        plots_by_look[look] += plots[zone_id]

    def site(zone_id: int, look: str) -> Site:
        size = plots[zone_id]
        across = 3 * (xs[zone_id] - 2 * size * land.left) // (2 * size * (land.right - land.left))
        down = 3 * (ys[zone_id] - 2 * size * land.top) // (2 * size * (land.bottom - land.top))
        facts = {
            "north": down == 0,
            "south": down == 2,
            "west": across == 0,
            "east": across == 2,
            "central": across == down == 1,
            "outlying": not across == down == 1,
            "large": size * zones_by_look[look] > plots_by_look[look],
            "small": size * zones_by_look[look] < plots_by_look[look],
            "spacious": size >= _SPACIOUS_PLOTS,
            "cramped": size < _SPACIOUS_PLOTS,
            DISTRICT: look not in (TEMPLE, CASTLE) or size > _MOST_PLOTS_OF_A_BUILDING,
            "fresh": look != WATER or zone_id not in by_sea,
            BY_SEA: zone_id in by_sea,
            BY_WATER: zone_id in by_sea or zone_id in by_lake or look == WATER,
        }
        return Site(look, frozenset(fact for fact, is_true in facts.items() if is_true))

    return {zone_id: site(zone_id, look) for zone_id, look in looks.items()}


def _open_sea(shape: Shape, grid: Grid) -> Mask:
    """The empty plots, but for pinholes and cracks."""
    empty = shape.empty_plots(grid)
    sea: Mask = empty & shape.touching(empty & ~shape.touching(grid != 0))
    return sea


def _on_shore(shape: Shape, grid: Grid, water: Mask) -> frozenset[int]:
    counts = np.bincount(grid[shape.touching(water) & ~water], minlength=ID_RANGE)
    return frozenset(np.flatnonzero(counts >= _SHORE_PLOTS).tolist())
