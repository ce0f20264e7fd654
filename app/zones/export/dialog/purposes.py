"""What a user can export a map for: each is a format, with some of its options settled."""

from dataclasses import dataclass

from app.exporting import ExportFormat
from app.zones.export.formats import PDF, PNG, SVG, TMX, VTT
from app.zones.export.request import GAME_MASTER, HANDOUT, MapExport
from app.zones.export.tabletops import TABLETOPS


@dataclass(frozen=True)
class Purpose:
    name: str
    label: str
    icon: str
    description: str
    format: ExportFormat[MapExport]
    edition: str | None = None
    tabletop: str | None = None


def _for_tabletop(name: str, description: str) -> Purpose:
    return Purpose(name, TABLETOPS[name].label, "tabletop", description, PNG, tabletop=name)


PURPOSES = (
    Purpose("picture", "Picture", "picture", "A PNG, for a chat, a wiki or a screen.", PNG),
    Purpose("drawing", "Drawing (SVG)", "brush", "An SVG with layers, for Inkscape and the like.", SVG),
    Purpose(
        "handout", "Players’ handout", "print", "A PDF of the map, with a numbered key of its places.", PDF, HANDOUT
    ),
    Purpose(
        "key", "Game master’s key", "print", "The map with every place, and a key with your notes.", PDF, GAME_MASTER
    ),
    Purpose("record", "Page with statistics", "print", "A PDF for you, with the seed, totals and secret places.", PDF),
    _for_tabletop("roll20", "A PNG that fits Roll20’s grid, within a free account’s 10 MB."),
    _for_tabletop("foundry", "A PNG that fits the grid of a Foundry scene."),
    _for_tabletop("owlbear", "A PNG that fits Owlbear Rodeo’s grid."),
    Purpose("vtt", "Universal VTT", "wall", "The picture with walls that block sight.", VTT),
    Purpose("tiled", "Tiled", "tiles", "A TMX map for a game, with your own art if you like.", TMX),
)
BATTLE_PURPOSES = (
    Purpose("vtt", "Universal VTT", "wall", "One file for a virtual tabletop, with walls, doors and lights.", VTT),
    Purpose("mat", "Printed mat", "print", "Pages at one inch a square, to cut and join.", PDF),
    *(each for each in PURPOSES if each.tabletop or each.name in ("picture", "drawing")),
)


def offered_purposes(*, is_print: bool, is_battle_map: bool = False) -> list[Purpose]:
    purposes = BATTLE_PURPOSES if is_battle_map else PURPOSES
    return [each for each in purposes if each.format.has_pages or not is_print]
