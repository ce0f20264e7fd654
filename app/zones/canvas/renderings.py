"""What the worker does for DrawnPicture: it builds scenes and paints them into images. It is slow to import.

A `view` is in dots from the map's origin, and `cell` is the dots across a plot.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import ceil, sqrt

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.widgets.picture_cache import PictureCache, Rendering
from app.zones.pictures.art import Outlined
from app.zones.pictures.dots import in_dots
from app.zones.pictures.scene_art import SceneArt, outlines_scene
from app.zones.pictures.scene_font import measure
from engine.progress import Progress, portion
from engine.zones.build_scene import LETTERING, MapScene, build_scene, lettering_layers, town_view
from engine.zones.drawing.scene import Figure, Layer, Polygons
from engine.zones.editing.changes import changed_part
from engine.zones.editing.picking import TownIndex
from engine.zones.grid.shape import Rectangle
from engine.zones.town.layers import town_layers
from engine.zones.zone_map import ZoneMap

_OVERVIEW_DOTS = 1_500_000
# This share of the view's size is painted beyond it on each side, so that a short pan needs nothing new.
_OVERSCAN = 0.2
# Past this share of the picture, a patch would only hold up the whole.
_LARGEST_PATCH = 0.4
# With fewer dots than this across a town's unit, the corners of a tree's crown are about a dot apart, or less.
_FAR = 15
_FEWEST_TO_THIN = 10  # corners


class Sheet:
    """Some of a scene's layers, and the images of them. With no `paper` they are transparent."""

    def __init__(self, scene: MapScene, layers: Iterable[Layer], paper: str) -> None:
        self._scene, self._frame, self._paper = replace(scene, layers=tuple(layers)), scene.frame, paper
        # By whether it is for a view from afar.
        self._arts: dict[bool, SceneArt] = {}
        self.cache = PictureCache()

    def set_detail(self, detail: Rendering) -> None:
        self.cache.detail = detail
        if not self.cache.overview and detail.rect.contains(in_dots(self._frame, detail.scale)):
            self.cache.overview = detail

    def render(self, rect: QRectF, cell: float, progress: Progress) -> Rendering:
        rect = QRectF(rect.toAlignedRect())
        plots = QRectF(rect.topLeft() / cell, rect.size() / cell)
        is_far = bool(self._scene.town_view) and cell * self._scene.grain < _FAR
        if is_far not in self._arts:
            self._arts[is_far] = SceneArt(_from_afar(self._scene) if is_far else self._scene, portion(progress, 0, 0.3))
        art, painting = self._arts[is_far], portion(progress, 0.3, 1)
        return Rendering.of(rect, cell, lambda painter: art.paint(painter, plots, cell, painting), self._paper)

    def render_view(self, view: QRectF, cell: float, progress: Progress) -> Rendering:
        across, down = _OVERSCAN * view.width(), _OVERSCAN * view.height()
        return self.render(view.adjusted(-across, -down, across, down) & in_dots(self._frame, cell), cell, progress)

    def render_overview(self, progress: Progress) -> Rendering:
        cell = sqrt(_OVERVIEW_DOTS / ceil(self._frame.width * self._frame.height))
        return self.render(in_dots(self._frame, cell), cell, progress)


@dataclass(frozen=True)
class Picture:
    zone_map: ZoneMap
    scene: MapScene
    ground: Sheet
    lettering: Sheet
    index: TownIndex | None  # only of a Town

    @property
    def sheets(self) -> tuple[Sheet, Sheet]:
        return self.ground, self.lettering


def whole_picture(zone_map: ZoneMap, view_now: Callable[[], tuple[QRectF, float]], progress: Progress) -> Picture:
    """It asks for the view as late as it can, since the window is often still settling."""
    scene = build_scene(zone_map, measure, None, portion(progress, 0, 0.6))
    ground = Sheet(scene, _ground_of(scene), scene.paper)
    lettering = Sheet(scene, (each for each in scene.layers if each.name in LETTERING), "")
    view, cell = view_now()
    ground.set_detail(ground.render_view(view, cell, portion(progress, 0.6, 0.95)))
    lettering.set_detail(lettering.render_view(view, cell, portion(progress, 0.95, 1)))
    return Picture(zone_map, scene, ground, lettering, TownIndex(scene.town_view.shapes) if scene.town_view else None)


def relettered(picture: Picture, zone_map: ZoneMap, view: QRectF, cell: float, progress: Progress) -> Picture:
    """For a Town with the same ground and frame."""
    assert picture.scene.town_view
    layers = lettering_layers(zone_map, picture.scene.town_view, measure)
    scene = replace(picture.scene, layers=(*_ground_of(picture.scene), *layers))
    lettering = Sheet(scene, layers, "")
    lettering.set_detail(lettering.render_view(view, cell, progress))
    return replace(picture, zone_map=zone_map, scene=scene, lettering=lettering)


def patched(picture: Picture, old: ZoneMap, new: ZoneMap, progress: Progress) -> Rendering | None:
    """The image of the `old` Town's ground, with what has changed painted over it. None if too much has."""
    detail, part, whole = picture.ground.cache.detail, changed_part(old, new), picture.scene.frame
    if not detail or not part:
        return None
    cell = detail.scale
    rect = QRectF((in_dots(part, cell) & in_dots(whole, cell)).toAlignedRect()) & detail.rect
    if rect.isEmpty():
        return detail
    frame = Rectangle(rect.left() / cell, rect.top() / cell, rect.right() / cell, rect.bottom() / cell)
    if frame.width * frame.height > _LARGEST_PATCH * whole.width * whole.height:
        return None
    layers = town_layers(town_view(new, frame), progress)
    patch = Sheet(picture.scene, layers, picture.scene.paper).render(rect, cell, progress)

    def paint(painter: QPainter) -> None:
        detail.draw(painter, cell)
        patch.draw(painter, cell)

    return Rendering.of(detail.rect, cell, paint, picture.scene.paper)


def outlines(scene: MapScene, over: Rendering, zones: Outlined, ratio: float, progress: Progress) -> Rendering:
    outlined = outlines_scene(scene, zones, ratio / over.scale)
    return Sheet(outlined, outlined.layers, "").render(over.rect, over.scale, progress)


def _from_afar(scene: MapScene) -> MapScene:
    """Round shapes have only every second or third corner."""

    def thinned(figure: Figure) -> Figure:
        if isinstance(figure, Polygons) and (corners := figure.corners.shape[1]) >= _FEWEST_TO_THIN:
            return replace(figure, corners=figure.corners[:, 1 :: 2 if corners < 20 else 3])
        return figure

    layers = (replace(layer, figures=tuple(map(thinned, layer.figures))) for layer in scene.layers)
    return replace(scene, layers=tuple(layers))


def _ground_of(scene: MapScene) -> list[Layer]:
    return [layer for layer in scene.layers if layer.name not in LETTERING]
