"""The colours of groups and of odds, and the ink that shows on a colour."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from PySide6.QtGui import QColor

from engine.text.names import squash
from engine.tokens.games.colour_words import GROUND_COLOURS, named_colour
from engine.tokens.games.game import Game

T = TypeVar("T")

WHITE = "#ffffff"
_DARK_INK = "#141a23"
SELECTED = "#1769e0"
NO_GROUP = "#e9ebee"
_LABEL_CONTRAST = 5.5
# A board is painted alike on white and on a dark window, which is about this colour.
_DARK_WINDOW = "#222830"
_LIGHT_RIM = "#b4bcc8"

# The colours that the USA game prints for its storms.
_USUAL_COLOURS = {
    "Earthquake": "#bf9b72",
    "Fire": "#f29184",
    "Fire California": "#b8443e",
    "Flood": "#4473bd",
    "Hail": "#f8e388",
    "Hurricane": "#d6c6f0",
    "Snow": "#c6e6f8",
    "Tornado": "#cdd0d4",
    "Tornado Texas": "#969ba3",
}
_SPARE_COLOURS = (  # noqa: SIM905
    "#8fcf9b #f6bd6b #86b6ea #eda1c2 #b59be0 #7fd3cf #d9e86f #c98f6b #5f9e7a #e07a5f #6f86c9 #fde3cf #a3b18a "
    "#c7b84f #b56d9b #cdeedd #5aa5b8 #e8c9f5 #a99f96 #e9e4d4"
).split()


def assign_to_groups(
    groups: Sequence[str], chosen: Mapping[str, T], usual: Mapping[str, T], spares: Sequence[T]
) -> dict[str, T]:
    """For each group: what was chosen for it, or what is usual for its name, or else a spare that no other has."""
    unclaimed = {squash(name): value for name, value in usual.items()}
    given = {group: chosen[group] for group in groups if group in chosen}
    for group in groups:
        if group not in given and squash(group) in unclaimed:
            given[group] = unclaimed.pop(squash(group))
    # A game that is being typed may have more groups than the limit, and is drawn all the same.
    free = [spare for spare in spares if spare not in given.values()] or spares
    others = [group for group in groups if group not in given]
    given |= {group: free[place % len(free)] for place, group in enumerate(others)}
    return {group: given[group] for group in groups}


def colours_of_groups(game: Game) -> dict[str, str]:
    """Each group's colour as "#rrggbb": the game's own, or the one that it is named after, or else a default."""
    named: dict[str, str] = {}
    # Where several names have one colour, the shortest gets it: Red before Red Sea.
    for group in sorted(game.groups, key=len):
        if (colour := named_colour(group, GROUND_COLOURS)) and colour not in named.values():
            named[group] = colour
    return assign_to_groups(game.groups, named | dict(game.look.group_colours), _USUAL_COLOURS, _SPARE_COLOURS)


# Cached, since a board asks for each of up to 2,000 spaces, and mostly about the same few colours.
@lru_cache(1024)
def mixed(colour: str, other: str, share: float) -> str:
    """`share` of the way from one colour to the other."""
    first, second = QColor(colour), QColor(other)
    channels = ((first.red(), second.red()), (first.green(), second.green()), (first.blue(), second.blue()))
    red, green, blue = (round(start + (end - start) * share) for start, end in channels)
    return QColor(red, green, blue).name()


def _luminance(colour: QColor) -> float:
    channels = (colour.redF(), colour.greenF(), colour.blueF())
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@lru_cache(1024)
def contrast(first: str, second: str) -> float:
    """From 1 to 21, as the web's accessibility rules measure it."""
    darker, lighter = sorted(_luminance(QColor(colour)) for colour in (first, second))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(1024)
def clearest_ink(ground: str) -> str:
    return max((WHITE, _DARK_INK), key=lambda ink: contrast(ink, ground))


@lru_cache(1024)
def label_plate(ground: str) -> str:
    """What to put behind small letters: their ground, or a deeper tone of it where neither ink would stand out."""
    if contrast(_DARK_INK, ground) >= _LABEL_CONTRAST:
        return ground
    plate = QColor(ground)
    while contrast(WHITE, plate.name()) < _LABEL_CONTRAST:
        plate = plate.darker(103)
    return plate.name()


def rim_of(colour: str, usual: QColor) -> QColor:
    """The line around a patch of colour: a light one where the patch would be lost on a dark window."""
    return QColor(_LIGHT_RIM) if contrast(colour, _DARK_WINDOW) < 2 else usual


@lru_cache(1024)
def tint_of(colour: str) -> str:
    """For a see-through wash: the colour, made lighter or darker until it shows on a dark window and on white."""
    while contrast(colour, _DARK_WINDOW) < 4.5:
        colour = mixed(colour, WHITE, 0.05)
    while contrast(colour, WHITE) < 1.6:
        colour = QColor(colour).darker(104).name()
    return colour


def shade(token_colour: str, share: float) -> str:
    """From nearly white for none to a deep colour of the token's hue for the most, however pale the token is."""
    return mixed(WHITE, _deepened(token_colour), 0.04 + 0.96 * share**0.7)


@lru_cache(64)
def _deepened(token_colour: str) -> str:
    token = QColor(token_colour).toHsl()
    deep = QColor.fromHslF(token.hslHueF(), min(0.9, 1.5 * token.hslSaturationF()), 0.38)
    while contrast(deep.name(), WHITE) < 5:
        deep = deep.darker(110)
    return deep.name()
