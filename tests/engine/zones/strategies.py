from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from engine.zones.settings import FAIR, FOCUS, GRIDS, PLACES, SCATTERED, MapSettings, ZoneType
from engine.zones.zone_map import survey

# Those that take any number of zones.
FREE_LAYOUTS = (FOCUS, SCATTERED, FAIR)

seeds = st.text(max_size=8)
_plot_limits = st.one_of(st.integers(1, 40), st.integers(1, 700), st.just(999_999_999))


def drawn_oblong(*rows):
    """A map of Nature from rows such as "11.2"."""
    grid = np.array([[int(plot) for plot in row.replace(".", "0")] for row in rows], np.uint16)
    names = dict.fromkeys(np.unique(grid[grid != 0]).tolist(), "Nature")
    return survey(MapSettings(len(rows[0]), 100, height=len(rows)), "drawn", grid, names, edited=True)


@st.composite
def map_settings(draw, largest=24, *, layouts=(FOCUS, SCATTERED), grids=tuple(GRIDS), hexagons=False):
    """Valid settings, with the extremes drawn often."""
    sides = st.one_of(st.integers(1, 3), st.integers(1, largest))
    percent = draw(
        st.one_of(st.sampled_from([100, 0]), st.integers(0, 100), st.integers(0, 10_000).map(lambda n: n / 100))
    )
    blank = MapSettings(draw(sides), percent, height=draw(st.none() | sides), grid=draw(st.sampled_from(grids)))
    if hexagons:
        blank = replace(blank, hexagon=(draw(sides) + 1) // 2, grid=draw(st.sampled_from(["hex", "hex-flat"])))
    room = blank.area_cap
    types = []
    for number in range(draw(st.one_of(st.integers(1, 4), st.just(32)))):
        total = draw(st.one_of(st.just(0), _plot_limits, _plot_limits))
        least = draw(st.integers(0, min(room, total, 12)))
        room -= least
        types.append(
            ZoneType(f"Type {number}", least, least + draw(st.sampled_from([0, 1, 5, 300])), draw(_plot_limits), total)
        )
    return replace(blank, layout=draw(st.sampled_from(layouts)), types=tuple(types))


@st.composite
def steered_settings(draw, largest=24, *, layouts=FREE_LAYOUTS, places=True, hexagons=False):
    """Valid settings in which types may have places and pins."""
    settings = draw(map_settings(largest, layouts=layouts, hexagons=hexagons))
    width, height = settings.shape.width, settings.shape.height
    plots = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1)).map(settings.shape.nearest_plot)
    room = settings.area_cap - sum(zone_type.min_zones for zone_type in settings.types)
    steered, pinned = {}, set()
    # A type can start only beside one that came earlier here, so there is no ring.
    for zone_type in draw(st.permutations(settings.types)):
        most = min(zone_type.max_zones, zone_type.total_max_size, zone_type.min_zones + room, 3)
        pins = [pin for pin in draw(st.lists(plots, max_size=most, unique=True)) if pin not in pinned]
        pinned.update(pins)
        room -= max(0, len(pins) - zone_type.min_zones)
        besides = [f"beside:{name}" for name in steered] or PLACES
        place = draw(st.sampled_from(PLACES) | st.sampled_from(besides)) if places else "anywhere"
        steered[zone_type.name] = replace(zone_type, place=place, pins=pins)
    return replace(settings, types=tuple(steered[zone_type.name] for zone_type in settings.types))
