"""Hills: grass that rises in round steps, with hachures down each slope."""

import numpy as np
import shapely

from engine.zones.drawing.geometry import Shapes, areas_of, directions, segments, shifted, turned
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import HILLS
from engine.zones.town.districts.district import District
from engine.zones.town.rasters import blurred
from engine.zones.town.view import AWAY_FROM_SUN, GROUND, OUTLINE, Drawn, TownView


class Hills(District):
    look = HILLS

    def draw(self, view: TownView) -> Drawn:
        if self.look not in view.terrain.shares:
            return
        theme, raster, share = view.theme, view.terrain.raster, view.terrain.shares[self.look]
        yield GROUND, Fill(view.ground(self.look), theme.grounds[self.look])
        height = blurred(share, 1.2) * share
        is_high = height > 0.3
        points = np.stack(np.meshgrid(raster.xs, raster.ys), axis=-1)[is_high]
        height[is_high] *= 0.45 + 0.65 * view.random.noise(points, "knolls", 4 * view.grain)
        for level in (0.5, 0.7, 0.88):
            steps = view.on_land(areas_of(raster.above(height, level), 0.8))
            yield GROUND, Fill(view.on_land(shifted(steps, 0.25 * AWAY_FROM_SUN)), theme.shadow, 0.1)
            yield GROUND, Fill(steps, theme.grounds[self.look])
            yield GROUND, Fill(steps, theme.halo, 0.55 * (level - 0.35))
            yield GROUND, Stroke(_hachures(view, steps), theme.ink, OUTLINE * view.grain, 0.5)


def _hachures(view: TownView, steps: Shapes) -> Shapes:
    """A short stroke up the slope from each corner of the outlines."""
    rings = shapely.get_rings(shapely.orient_polygons(steps))
    points, owners = shapely.get_coordinates(shapely.segmentize(rings, 0.3 * view.grain), return_index=True)
    is_side = owners[1:] == owners[:-1]
    feet, uphill = points[:-1][is_side], turned(directions(np.diff(points, axis=0)[is_side]))
    reaches = (0.14 + 0.2 * view.random.roll(feet, "hachure")) * view.grain
    return segments(feet, feet + uphill * reaches[:, None])
