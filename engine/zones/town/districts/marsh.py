"""Marsh: wet ground with pools and reeds."""

import numpy as np

from engine.zones.drawing.geometry import Points, areas_of, lines
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import MARSH
from engine.zones.town.districts.district import District
from engine.zones.town.view import FIELDS, GROUND, OUTLINE, Drawn, TownView, scenery

# Three stalks on a line of water.
_REEDS = np.array(
    [[(-0.22, 0), (0.22, 0)], [(-0.06, 0), (-0.15, -0.2)], [(0, 0), (0, -0.3)], [(0.06, 0), (0.15, -0.2)]]
)


class Marsh(District):
    look = MARSH

    def draw(self, view: TownView) -> Drawn:
        terrain, theme, grain = view.terrain, view.theme, view.grain
        if self.look not in terrain.shares:
            return
        yield GROUND, Fill(view.ground(self.look), theme.grounds[self.look])
        raster, wetness = terrain.raster, terrain.shares[self.look].copy()
        is_wet = wetness > 0.3
        points = np.stack(np.meshgrid(raster.xs, raster.ys), axis=-1)[is_wet]
        broad, fine = view.random.noise(points, "pools", 2.2 * grain), view.random.noise(points, "creeks", 0.9 * grain)
        wetness[is_wet] *= 0.65 * broad + 0.35 * fine
        pools = view.on_land(areas_of(raster.above(wetness, 0.58), 0.15))
        yield GROUND, Fill(pools, theme.shallows[-1])
        yield GROUND, Stroke(pools, theme.ink, OUTLINE * grain, 0.5)
        roots = view.scatter("reeds", 0.8 * grain**2, jitter=0.4)
        roots = roots[terrain.is_on(roots, self.look) & (view.random.roll(roots, "reed") < 0.65)]
        yield from _reeds(view, roots[view.is_clear(roots, 0.3, of_blocks=True)])


@scenery("reeds")
def _reeds(view: TownView, roots: Points) -> Drawn:
    reeds = lines((roots[:, None, None] + _REEDS * view.grain).reshape(-1, 2, 2))
    yield FIELDS, Stroke(reeds, view.theme.crown_rim, 1.3 * OUTLINE * view.grain, 0.8)
