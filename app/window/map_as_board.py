"""Turns a zone map into a game with a picture. It is here because it needs both tabs, which are independent."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImageWriter

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.zones.document.map_document import MapDocument
from app.zones.export.raster import map_raster
from app.zones.export.request import LAND, MapExport, MapOptions
from engine.map_game import Portrait, game_of, with_portrait
from engine.progress import Progress, portion
from engine.tokens.games.appearance import GamePicture
from engine.tokens.games.game import Game
from engine.zones.appearance import TOWN
from engine.zones.zone_map import ZoneMap

_OPTIONS = MapOptions(ids=False, legend=False, crop=LAND, pixels=2000)
_JPEG_QUALITY = 90


def use_as_board(maps: MapDocument, deals: DealDocument) -> None:
    def start() -> None:
        if shown := maps.result:
            GameChoice(deals).add("Making a board of the map", partial(map_as_board, shown.zone_map))

    # Loads Qt's image plugins. A worker that loads one deadlocks if the GUI thread reads an icon at that moment.
    QImageWriter.supportedImageFormats()
    maps.edits.then(start)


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
