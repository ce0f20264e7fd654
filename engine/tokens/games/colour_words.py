"""Colours by name: the game editor's menus, and the colour of a group or a token type that is named after one."""

import re
from collections.abc import Mapping

# For groups, which lie behind letters and tokens.
GROUND_COLOURS = {
    "Red": "#ec6f63",
    "Orange": "#f6bd6b",
    "Yellow": "#f8e388",
    "Lime": "#d9e86f",
    "Green": "#8fcf9b",
    "Dark green": "#5f9e7a",
    "Turquoise": "#7fd3cf",
    "Light blue": "#c6e6f8",
    "Blue": "#86b6ea",
    "Dark blue": "#4473bd",
    "Dark red": "#b8443e",
    "Purple": "#b59be0",
    "Pink": "#eda1c2",
    "Brown": "#c98f6b",
    "Gold": "#c7b84f",
    "Sand": "#e9e4d4",
    "White": "#fbfbfb",
    "Silver": "#cdd0d4",
    "Grey": "#969ba3",
    "Black": "#41464e",
}
# The first four are dark enough for a white icon, and far apart for colour-blind eyes too.
PIECE_COLOURS = {
    "Navy": "#1d3264",
    "Red": "#b3261e",
    "Bronze": "#8a6100",
    "Teal": "#0b6b5d",
    "Blue": "#1f6bd0",
    "Green": "#2e8b3d",
    "Yellow": "#f2c230",
    "Orange": "#e8741e",
    "Purple": "#6d3fa8",
    "Pink": "#e0609f",
    "Brown": "#6b4226",
    "Grey": "#6f7782",
    "Black": "#1b1e23",
    "White": "#ffffff",
    "Light blue": "#6cc3ee",
    "Lime": "#a5d03a",
    "Dark green": "#17552a",
    "Gold": "#c99a1c",
    "Silver": "#c0c5cc",
    "Sand": "#dfcfa5",
}
# What stands in for a word that a menu lacks.
_NEAREST = {
    "gray": "grey",
    "violet": "purple",
    "lilac": "purple",
    "magenta": "pink",
    "crimson": "red",
    "scarlet": "red",
    "beige": "sand",
    "cyan": "light blue",
    "light green": "lime",
    "navy": "dark blue",
    "dark blue": "navy",
    "teal": "turquoise",
    "turquoise": "teal",
    "bronze": "brown",
}


def named_colour(name: str, colours: Mapping[str, str]) -> str | None:
    """For a name with one colour in it, such as "Red", "reds" or "Dark blue team"."""
    known = {word.lower(): colour for word, colour in colours.items()}
    known = {word: known[other] for word, other in _NEAREST.items() if other in known} | known
    words = " ".join(re.split(r"[\W_]+", name.lower()))
    found = {known[word] for word in re.findall(rf"\b({'|'.join(known)})s?\b", words)}
    return found.pop() if len(found) == 1 else None
