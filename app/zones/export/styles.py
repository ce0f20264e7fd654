"""Which kind of picture paints each style, and a battle map."""

from app.zones.export.battle_picture import BattlePicture
from app.zones.export.picture import MapPicture
from app.zones.export.plots_picture import PlotsPicture
from app.zones.export.request import MapExport
from app.zones.export.scene_picture import ScenePicture
from engine.zones.appearance import DISTRICTS, PLOTS, REALM, TOWN

PICTURES: dict[str, type[MapPicture]] = {
    PLOTS: PlotsPicture,
    DISTRICTS: ScenePicture,
    TOWN: ScenePicture,
    REALM: ScenePicture,
}


def picture_class(export: MapExport) -> type[MapPicture]:
    return BattlePicture if export.options.area else PICTURES[export.zone_map.drawing.style]
