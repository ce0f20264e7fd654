"""Rock: bare ground that rises in ledges, with boulders."""

import numpy as np

from engine.zones.drawing.geometry import Points, areas_of, heading, polygons, shifted
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import ROCK
from engine.zones.town.districts.district import District
from engine.zones.town.rasters import blurred
from engine.zones.town.view import AWAY_FROM_SUN, GROUND, OUTLINE, YARDS, Drawn, TownView, scenery


class Rock(District):
    look = ROCK
    # The heights of the ledges, and how quickly they grow paler with height.
    levels: tuple[float, ...] = (0.5, 0.66, 0.8, 0.92)
    paling = 0.75

    def draw(self, view: TownView) -> Drawn:
        terrain, theme = view.terrain, view.theme
        if self.look not in terrain.shares:
            return
        yield GROUND, Fill(view.ground(self.look), theme.grounds[self.look])
        yield from self._ledges(view)
        yield from self._boulders(view)

    def _ledges(self, view: TownView) -> Drawn:
        theme, raster, share = view.theme, view.terrain.raster, view.terrain.shares[self.look]
        height = blurred(share, 1.2) * share
        is_high = height > 0.3
        points = np.stack(np.meshgrid(raster.xs, raster.ys), axis=-1)[is_high]
        crags, cracks = view.random.noise(points, "crags", 3.5 * view.grain), view.random.noise(points, "cracks", 0.9)
        height[is_high] *= 0.5 + 0.52 * crags + 0.16 * cracks
        for level in self.levels:
            ledges = view.on_land(areas_of(raster.above(height, level), 0.4))
            yield GROUND, Fill(view.on_land(shifted(ledges, 0.2 * AWAY_FROM_SUN)), theme.shadow, 0.26)
            yield GROUND, Fill(ledges, theme.grounds[self.look])
            yield GROUND, Fill(ledges, theme.halo, self.paling * (level - 0.35))
            yield GROUND, Stroke(ledges, theme.ink, OUTLINE * view.grain, 0.6)

    def _boulders(self, view: TownView) -> Drawn:
        terrain = view.terrain
        centres = view.scatter("boulders", 0.8 * view.grain)
        centres = centres[terrain.is_on(centres, self.look)]
        centres = centres[view.random.roll(centres, "boulder") < 0.9 * view.random.noise(centres, "scree", 2.5) - 0.15]
        centres = centres[view.is_clear(centres, 0.3, of_blocks=True)]
        rolls = view.random.rolls(centres, "facets", 13).T
        radii = (0.1 + 0.22 * rolls[:, 12] ** 2)[:, None, None] * view.grain
        turns = (np.arange(6) + 0.7 * rolls[:, :6]) / 6 - 0.12
        corners = centres[:, None] + heading(turns) * radii * (0.8 + 0.4 * rolls[:, 6:12, None])
        yield from _facets(view, corners, centres[:, None], radii)


@scenery("boulders")
def _facets(view: TownView, corners: Points, centres: Points, radii: Points) -> Drawn:
    theme, peaks = view.theme, centres - 0.2 * radii * AWAY_FROM_SUN
    yield YARDS, Fill(polygons(corners + 0.35 * radii * AWAY_FROM_SUN), theme.shadow, 0.2)
    yield YARDS, Fill(polygons(corners), theme.stone)
    yield YARDS, Fill(polygons(np.concatenate([peaks, corners[:, :4]], axis=1)), theme.shadow, 0.25)
    yield YARDS, Stroke(polygons(corners), theme.ink, OUTLINE)
