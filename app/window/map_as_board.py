"""Turns a zone map into a game. It is here because it needs both tabs, which are independent."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImageWriter
from PySide6.QtWidgets import QWidget

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.widgets.dialogs import tell
from app.zones.document.map_document import MapDocument
from app.zones.export.raster import map_raster
from app.zones.export.request import LAND, MapExport, MapOptions
from engine.map_game import Portrait, game_of, game_of_plots, is_for_players, with_portrait
from engine.progress import Progress, portion
from engine.text.phrases import counted
from engine.tokens.games.appearance import GamePicture
from engine.tokens.games.game import MAX_GROUPS, MAX_SPACES, Game
from engine.zones.appearance import TOWN
from engine.zones.zone_map import ZoneMap

_OPTIONS = MapOptions(ids=False, legend=False, crop=LAND, pixels=2000)
_JPEG_QUALITY = 90
_TITLE = "Use this map as a board"


def use_as_board(parent: QWidget, maps: MapDocument, show_deals: Callable[[], DealDocument]) -> None:
    """Asks what the spaces are to be, and then shows the Tokens tab with a first deal."""

    def make(game: Callable[[Progress], Game]) -> None:
        GameChoice(show_deals()).add("Making a board of the map", game)

    def ask() -> None:
        if not (shown := maps.result):
            return
        zone_map = shown.zone_map
        by_zones = "Deal to the zones", partial(make, partial(map_as_board, zone_map))
        by_plots = "Make every plot a space", partial(make, lambda _: game_of_plots(zone_map))
        if not zone_map.zones:
            by_zones[1]()  # It is refused, with the reason.
        elif zone_map.used_plots > MAX_SPACES:
            tell(parent, _TITLE, _explanation(zone_map), [by_zones])
        else:
            choices = [by_plots, by_zones] if is_for_players(zone_map) else [by_zones, by_plots]
            tell(parent, _TITLE, _explanation(zone_map), choices)

    # Loads Qt's image plugins. A worker that loads one deadlocks if the GUI thread reads an icon at that moment.
    QImageWriter.supportedImageFormats()
    maps.edits.then(ask)


def _explanation(zone_map: ZoneMap) -> str:
    zones, plots = counted(len(zone_map.zones), "zone"), counted(zone_map.used_plots, "plot")
    by_zones = f"Dealing to the zones keeps the map’s picture, and gives its {zones} a few spaces each."
    if zone_map.used_plots > MAX_SPACES:
        return f"{by_zones}\n\nEvery plot can be a space on a map of up to {MAX_SPACES:,} plots. This one has {plots}."
    groups = "The zones are the groups."
    if len(zone_map.zones) > MAX_GROUPS:
        groups = f"A board has at most {MAX_GROUPS} groups, so the zone types are the groups, and not the zones."
    by_plots = f"With every plot a space, tokens and terrain lie on the map’s {plots}. {groups}"
    return f"{by_plots}\n\n{by_zones}" if is_for_players(zone_map) else f"{by_zones}\n\n{by_plots}"


def map_as_board(zone_map: ZoneMap, progress: Progress) -> Game:
    game = game_of(zone_map)
    # The board writes the names itself, beside their spaces.
    bare = replace(zone_map, drawing=replace(zone_map.drawing, extras=frozenset()))
    raster = map_raster(MapExport(bare, options=_OPTIONS), portion(progress, 0, 0.5))
    image, file = raster.image(portion(progress, 0.5, 0.9)), QBuffer()
    # As a PNG, a town's thousands of roofs would make the game too large to send.
    if zone_map.drawing.style == TOWN:
        image.save(file, "JPEG", _JPEG_QUALITY)  # type: ignore[call-overload]
    else:
        image.save(file, "PNG")  # type: ignore[call-overload]
    picture = GamePicture(bytes(file.data().data()), image.width(), image.height())
    view = raster.picture.town_view
    return with_portrait(game, zone_map, Portrait(picture, raster.picture.frame, view.terrain if view else None))
