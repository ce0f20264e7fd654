"""A finished map."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.text.names import name_key
from engine.zones.appearance import Drawing, Place, Writing
from engine.zones.grid.shape import Shape
from engine.zones.grid.turns import centre_plot
from engine.zones.grid.zone_ids import ID_RANGE, WALL, Grid, plot_counts
from engine.zones.looks import HOUSES, look_of, settlement_named
from engine.zones.naming.name_set import NameSet
from engine.zones.naming.sets import names_for
from engine.zones.naming.sites import Site, find_sites
from engine.zones.naming.suggest import suggest_names, suggest_title
from engine.zones.settings import BOARD_LAYOUTS, SYMMETRIC, MapSettings, ZoneType
from engine.zones.town_model import Town

# Why a zone stopped growing: the values of `Zone.stopped`.
ZONE_SIZE = "zone_size"
BOXED_IN = "boxed_in"
TYPE_TOTAL = "type_total"
MAP_AREA = "map_area"
# Only in the fair and symmetric layouts: the zone gave plots back or left them, to be no larger than its rivals.
EVENED = "evened"
# Only for zones of hand-made maps, to which none of the reasons above applies.
LOCKED = "locked"
EDITED = "edited"

# A zone of a type such as "Town" with more plots than this is named as a quarter.
_LARGEST_SETTLEMENT = 12


@dataclass(frozen=True)
class Zone:
    id: int
    type: str
    plots: int
    stopped: str
    # The user wants it in the next map too.
    locked: bool = False


@dataclass(frozen=True, eq=False)
class ZoneMap:
    settings: MapSettings
    seed: str
    zones: tuple[Zone, ...]
    grid: Grid = field(repr=False)
    edited: bool = False
    # The zones that were locked in the map before this one, and so were copied from it instead of grown.
    # Unlocking one does not take it out of these: the seed alone still could not bring it back.
    kept: frozenset[int] = frozenset()
    drawing: Drawing = field(default_factory=Drawing, repr=False)
    writing: Writing = field(default_factory=Writing, repr=False)
    # None until the map is first shown, saved or exported as a Town. From then on it follows each edit.
    town: Town | None = field(default=None, repr=False)

    def __eq__(self, other: object) -> bool:
        # The writing comes second, since comparing it may mean suggesting names, which is slow.
        return (
            isinstance(other, ZoneMap)
            and self._zones_and_grid() == other._zones_and_grid()
            and self._writing_and_drawing() == other._writing_and_drawing()
        )

    def __hash__(self) -> int:
        return hash((self.settings, self.seed))

    def _zones_and_grid(self) -> tuple[object, ...]:
        return self.settings, self.seed, self.zones, self.edited, self.kept, self.grid.tobytes(), self.town

    def _writing_and_drawing(self) -> tuple[object, ...]:
        return self.drawing, self.writing, self.names, self.title

    @property
    def shape(self) -> Shape:
        return self.settings.shape

    @property
    def used_plots(self) -> int:
        return sum(zone.plots for zone in self.zones)

    @property
    def locked(self) -> frozenset[int]:
        return frozenset(zone.id for zone in self.zones if zone.locked)

    @property
    def evened(self) -> frozenset[int]:
        return frozenset(zone.id for zone in self.zones if zone.stopped == EVENED)

    @property
    def name_set(self) -> NameSet:
        """A user's own is read from its file each time."""
        return names_for(self.drawing)

    @cached_property
    def names(self) -> dict[int, str]:
        """For each zone's ID."""
        names = {**self.writing.suggested_names, **self.writing.names}
        if self.settings.layout == SYMMETRIC:
            names = self._players_names(set(map(name_key, names.values()))) | names
        if unnamed := {zone.id: self.sites[zone.id] for zone in self.zones if zone.id not in names}:
            names |= suggest_names(self.name_set, self.seed, unnamed, names.values())
        return {zone.id: names[zone.id] for zone in self.zones}

    def _players_names(self, taken: set[str]) -> dict[int, str]:
        """A type with one zone is a player, whose name the zone takes."""
        zones = Counter(zone.type for zone in self.zones)
        return {zone.id: zone.type for zone in self.zones if zones[zone.type] == 1 and name_key(zone.type) not in taken}

    @cached_property
    def title(self) -> str:
        stored = self.writing.title or self.writing.suggested_title
        return stored or suggest_title(self.name_set, self.seed, self.sites.values())

    @cached_property
    def places(self) -> dict[int, Place]:
        """The buildings that have a name or a note, by ID: the town's suggestions, and over them the user's own."""
        buildings = self.town.buildings if self.town else ()
        places = {each.id: Place(each.name, each.use, is_secret=False) for each in buildings if each.name}
        return {key: place for key, place in (places | dict(self.writing.places)).items() if place.name or place.note}

    def label_of(self, place: Place) -> str:
        """One that has only a note goes by its use."""
        return place.name or self.drawing.use_in_words(place.use).capitalize()

    @cached_property
    def street_names(self) -> dict[int, str]:
        """Those of the named streets and of the river, by ID."""
        named = self.town.streets_and_river if self.town else ()
        names = {each.id: self.writing.street_names.get(each.id, each.name) for each in named}
        return {key: name for key, name in names.items() if name}

    @cached_property
    def sites(self) -> dict[int, Site]:
        """For each zone's ID, what its name must suit."""
        sites = find_sites(self.shape, self.grid, self.zone_looks(), has_sea=self.drawing.has_sea)
        for zone in self.zones:
            if zone.plots <= _LARGEST_SETTLEMENT and sites[zone.id].look == HOUSES and settlement_named(zone.type):
                sites[zone.id] = sites[zone.id]._replace(is_settlement=True)
        return sites

    @cached_property
    def neighbours(self) -> dict[int, tuple[int, ...]]:
        """For each zone's ID, those of the zones with which it shares an edge."""
        found: dict[int, set[int]] = {zone.id: set() for zone in self.zones}
        # Directions come in opposite pairs, and one of each finds every edge.
        for beyond in self.shape.edge_neighbours(self.grid)[::2]:
            is_border = (self.grid != beyond) & (self.grid != 0) & (beyond != 0)
            pairs = np.sort(self.grid[is_border].astype(np.uint32) * ID_RANGE + beyond[is_border])
            pairs = pairs[np.diff(pairs, prepend=0) != 0]  # far quicker than np.unique
            for own, other in zip(*(ids.tolist() for ids in np.divmod(pairs, ID_RANGE)), strict=True):
                found[own].add(other)
                found[other].add(own)
        return {zone_id: tuple(sorted(others)) for zone_id, others in found.items()}

    @property
    def is_handmade(self) -> bool:
        """Whether it holds work that its seed and settings alone would not bring back."""
        return self.has_handmade_zones or self.writing.is_handwork or bool(self.town and self.town.is_edited)

    @property
    def has_handmade_zones(self) -> bool:
        return bool(self.edited or self.kept or self.locked)

    def type_names(self) -> dict[int, str]:
        return {zone.id: zone.type for zone in self.zones}

    def zone_looks(self) -> dict[int, str]:
        by_type = {zone_type.name: look_of(zone_type) for zone_type in self.settings.types}
        return {zone.id: by_type[zone.type] for zone in self.zones}

    def types_by_name(self) -> dict[str, ZoneType]:
        return {zone_type.name: zone_type for zone_type in self.settings.types}

    def type_totals(self) -> dict[str, int]:
        totals = dict.fromkeys(self.types_by_name(), 0)
        for zone in self.zones:
            totals[zone.type] += zone.plots
        return totals


def survey(
    settings: MapSettings,
    seed: str,
    grid: Grid,
    type_names: Mapping[int, str],
    *,
    locked: frozenset[int] = frozenset(),
    kept: frozenset[int] = frozenset(),
    evened: frozenset[int] = frozenset(),
    edited: bool = False,
) -> ZoneMap:
    """Makes the ZoneMap of a finished grid, by counting each zone's plots and working out why it stopped growing.

    `type_names` has each zone's type by its ID. Zones with no plot are left out. `locked`, `kept` and `evened` are
    the IDs for which the grid cannot tell: see `Zone.locked`, `ZoneMap.kept` and `EVENED`.
    """
    ids = sorted(type_names)
    plots = {zone_id: count for zone_id, count in zip(ids, plot_counts(grid)[ids].tolist(), strict=True) if count}
    taken = grid
    if settings.layout == SYMMETRIC and (centre := centre_plot(settings.shape)):
        taken = grid.copy()
        taken[centre[::-1]] = grid[centre[::-1]] or WALL  # No zone may grow there.
    is_open = settings.shape.touches_empty(taken, by_edges=settings.layout in BOARD_LAYOUTS)
    types = {zone_type.name: zone_type for zone_type in settings.types}
    totals = dict.fromkeys(types, 0)
    for zone_id, count in plots.items():
        totals[type_names[zone_id]] += count
    is_full = sum(totals.values()) >= settings.area_cap

    def stop_reason(zone_id: int) -> str:
        zone_type = types[type_names[zone_id]]
        if zone_id in evened:
            return EVENED
        if plots[zone_id] >= zone_type.zone_max_size:
            return ZONE_SIZE
        if not is_open[zone_id]:
            return BOXED_IN
        if totals[zone_type.name] >= zone_type.total_max_size:
            return TYPE_TOTAL
        if is_full:
            return MAP_AREA
        return LOCKED if zone_id in kept else EDITED

    zones = tuple(
        Zone(zone_id, type_names[zone_id], count, stop_reason(zone_id), zone_id in locked)
        for zone_id, count in plots.items()
    )
    grid.flags.writeable = False
    return ZoneMap(settings, seed, zones, grid, edited, kept.intersection(plots))
