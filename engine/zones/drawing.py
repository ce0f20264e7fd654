"""How a map is drawn, and what is written on it. Neither ever changes a plot."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.zones.shape import Point

PLOTS, DISTRICTS, TOWN = "plots", "districts", "town"
STYLES = {PLOTS: "Plots", DISTRICTS: "Districts", TOWN: "Town"}
THEMES = {"colour": "Colour", "parchment": "Parchment", "ink": "Ink"}

# What empty plots are.
SEA, COUNTRYSIDE = "sea", "countryside"
SURROUNDS = {SEA: "Sea", COUNTRYSIDE: "Countryside"}

TITLE, COMPASS, SCALE_BAR, LEGEND = "title", "compass", "scale_bar", "legend"
EXTRAS = {TITLE: "Title", COMPASS: "Compass", SCALE_BAR: "Scale bar", LEGEND: "Legend"}


@dataclass(frozen=True)
class Drawing:
    style: str = PLOTS
    theme: str = "colour"
    surround: str = SEA
    has_wall: bool = False
    extras: frozenset[str] = frozenset(EXTRAS)


@dataclass(frozen=True)
class Marker:
    label: str
    spot: Point


@dataclass(frozen=True)
class Writing:
    """The mappings go by zone ID. A title or a name that is missing is suggested from the seed."""

    title: str = ""
    names: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)
    # Where on paper the user has dragged the middle of a zone's label.
    label_spots: Mapping[int, Point] = field(default_factory=dict)
    markers: tuple[Marker, ...] = ()
