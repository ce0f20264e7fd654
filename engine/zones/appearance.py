"""How a map is drawn, and what is written on it. Neither ever changes a plot."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Annotated, Any, TypeVar

from engine.files.models import rule
from engine.text.names import name_key, plain_line
from engine.zones.grid.shape import Point
from engine.zones.town_model import CAFE, HOUSE, INN, KEEP, MEDIEVAL, MODERN, SMITHY, TEMPLE, USES

T = TypeVar("T")

PLOTS, DISTRICTS, TOWN, REALM = "plots", "districts", "town", "realm"
STYLES = {PLOTS: "Plots", DISTRICTS: "Districts", TOWN: "Town", REALM: "Realm"}
# Each JSON file in resources/themes is a theme. old_atlas.json has the key "old_atlas" and the label "Old atlas".
_THEME_FILES = sorted(file.name for file in files("resources").joinpath("themes").iterdir())
_THEME_KEYS = [name.removesuffix(".json") for name in _THEME_FILES if name.endswith(".json")]
THEMES = {key: key.replace("_", " ").capitalize() for key in _THEME_KEYS}

ERAS = {MEDIEVAL: "Medieval", MODERN: "Modern"}
# The themes that come with an era, the usual one first. Any other, such as Ink, suits both.
_ERA_THEMES = {MEDIEVAL: ("colour", "parchment"), MODERN: ("daylight", "night")}

# What the user reads for a use, where that is not its stored name. A marker may have none.
_USE_WORDS = {"": "marker", CAFE: "café"}
_MODERN_USE_WORDS = _USE_WORDS | {INN: "bar", TEMPLE: "church", KEEP: "civic building", SMITHY: "garage"}

# The keys of the name sets that the two eras start with.
ENGLISH_NAMES, MODERN_NAMES = "english", "modern"

METRES_A_PLOT = 20
# In a Realm, in miles or kilometres.
LONGEST_PLOT = 1000

# What empty plots are.
SEA, COUNTRYSIDE = "sea", "countryside"
SURROUNDS = {SEA: "Sea", COUNTRYSIDE: "Countryside"}

TITLE, COMPASS, SCALE_BAR, LEGEND = "title", "compass", "scale_bar", "legend"
NAMES, MARKERS = "names", "markers"
EXTRAS = {
    NAMES: "Names",
    MARKERS: "Markers",
    TITLE: "Title",
    COMPASS: "Compass",
    SCALE_BAR: "Scale bar",
    LEGEND: "Legend",
}


def name_set_key(text: str) -> str:
    return name_key(plain_line(text[:255]))


@dataclass(frozen=True)
class Drawing:
    """The map file stores each field."""

    style: Annotated[str, rule(title="The style", choices=STYLES)] = PLOTS
    theme: Annotated[str, rule(title="The theme", choices=THEMES)] = "colour"
    surround: Annotated[str, rule(title="The surround", choices=SURROUNDS)] = SEA
    # A modern town has none, whatever this says.
    has_wall: Annotated[bool, rule(key="wall")] = False
    has_river: Annotated[bool, rule(key="river")] = False
    has_grid: Annotated[bool, rule(key="grid_lines")] = False
    # The scale bar's unit, in place of metres.
    in_feet: Annotated[bool, rule(key="feet")] = False
    extras: frozenset[Annotated[str, rule(title="The extra", choices=EXTRAS)]] = frozenset(EXTRAS) - {LEGEND}
    era: Annotated[str, rule(title="The era", choices=ERAS)] = MEDIEVAL
    # How far it is across a plot of a Realm: in miles, or else in kilometres.
    plot_length: Annotated[int, rule(title="A plot’s length", span=(1, LONGEST_PLOT))] = 6
    in_kilometres: Annotated[bool, rule(key="kilometres")] = False
    # The key of a name set, whose file need not be on this computer. Without one, the era decides.
    names: Annotated[str, rule(title="The name set", clean=name_set_key)] = ""

    @property
    def is_modern(self) -> bool:
        return self.era == MODERN

    @property
    def usual_name_set(self) -> str:
        return MODERN_NAMES if self.is_modern else ENGLISH_NAMES

    @property
    def name_set(self) -> str:
        return self.names or self.usual_name_set

    def names_like(self, other: "Drawing") -> bool:
        return (self.name_set, self.era) == (other.name_set, other.era)

    def with_name_set(self, key: str) -> "Drawing":
        """The era's own set goes on following the era."""
        return replace(self, names="" if key == self.usual_name_set else key)

    @property
    def length_unit(self) -> str:
        return "kilometre" if self.in_kilometres else "mile"

    @property
    def has_sea(self) -> bool:
        return self.surround == SEA

    @property
    def is_modern_town(self) -> bool:
        return self.style == TOWN and self.era == MODERN

    def use_in_words(self, use: str) -> str:
        return (_MODERN_USE_WORDS if self.is_modern_town else _USE_WORDS).get(use, use)

    def with_changes(self, changes: Mapping[str, Any]) -> "Drawing":
        """`changes` go by the names of fields. A new era brings its theme, unless they name one."""
        return replace(self.in_era(changes.get("era", self.era)), **changes)

    def in_era(self, era: str) -> "Drawing":
        """A change of era takes the new era's usual theme, unless the theme suits both."""
        is_kept = era == self.era or self.theme in themes_of(era)
        return replace(self, era=era, theme=self.theme if is_kept else _ERA_THEMES[era][0])


def themes_of(era: str) -> dict[str, str]:
    """Those of THEMES to offer in an era, its own first."""
    shared = (key for key in THEMES if all(key not in own for own in _ERA_THEMES.values()))
    return {key: THEMES[key] for key in (*_ERA_THEMES[era], *shared)}


@dataclass(frozen=True)
class Marker:
    """The map file stores each field. A new one needs a default, which markers in older files get."""

    label: str
    spot: Point
    is_secret: Annotated[bool, rule(key="secret")] = True
    note: str = ""
    # One of a building's uses, which gives its icon. Without one it is a plain pin.
    use: Annotated[str, rule(title="The use", choices=("", *USES))] = ""
    # It marked a house that was not stored, so the map's first town puts one under it if it is on built land.
    wants_house: Annotated[bool, rule(key="house")] = False


@dataclass(frozen=True)
class Place:
    """What is written on a building. Its `use` gives its icon, and never changes how the building is drawn."""

    name: str
    use: Annotated[str, rule(title="The use", choices=USES)] = HOUSE
    note: str = ""
    is_secret: Annotated[bool, rule(key="secret")] = True


@dataclass(frozen=True)
class BattleMap:
    """A `BattleFrame` with a name, which only the game master sees. The map file stores each field."""

    name: str  # If it is empty, the battle map goes by the name of the place in it.
    corner: Point
    columns: int
    rows: int
    angle: float = 0.0


@dataclass(frozen=True)
class Writing:
    """The mappings go by zone ID. A title or a name that is missing is suggested from the seed."""

    title: str = ""
    names: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)
    # Where on paper the user has dragged the middle of a zone's label.
    label_spots: Mapping[int, Point] = field(default_factory=dict)
    markers: tuple[Marker, ...] = ()
    # The zones whose names are not drawn.
    hidden_names: frozenset[int] = frozenset()
    # These two go by the IDs of the town, and replace what it suggests. An empty name hides the suggestion.
    places: Mapping[int, Place] = field(default_factory=dict)
    street_names: Mapping[int, str] = field(default_factory=dict)  # and the river's
    battle_maps: tuple[BattleMap, ...] = ()
    # What was suggested before the map was edited or stored. It is not the user's work, and anything above wins.
    suggested_title: str = field(default="", compare=False)
    suggested_names: Mapping[int, str] = field(default_factory=dict, compare=False)

    @property
    def is_handwork(self) -> bool:
        return self != Writing()

    def of_zones(self, zone_ids: Collection[int]) -> "Writing":
        """Without what belongs to any other zone."""

        def own(entries: Mapping[int, T]) -> dict[int, T]:
            return {zone_id: entry for zone_id, entry in entries.items() if zone_id in zone_ids}

        return replace(
            self,
            names=own(self.names),
            notes=own(self.notes),
            label_spots=own(self.label_spots),
            hidden_names=self.hidden_names.intersection(zone_ids),
            suggested_names=own(self.suggested_names),
        )
