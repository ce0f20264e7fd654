"""Desert: sand, with crescent dunes."""

import numpy as np

from engine.zones.drawing.geometry import Points, discs, inside, lines
from engine.zones.drawing.scene import Discs, Fill, Polygons, Stroke
from engine.zones.looks import DESERT
from engine.zones.town.districts.district import District
from engine.zones.town.view import GROUND, OUTLINE, Drawn, TownView, scenery

_ALONG = np.linspace(-1, 1, 11)
_CREST = np.column_stack([_ALONG, 0.35 * _ALONG**2 + 0.09 * np.sin(4 * _ALONG)])
# The side that is away from the wind, and in shadow.
_LEE = np.concatenate([_CREST, (_CREST + np.outer(1 - _ALONG**2, (0.1, 0.3)))[::-1]])


class Desert(District):
    look = DESERT

    def draw(self, view: TownView) -> Drawn:
        terrain, theme, grain = view.terrain, view.theme, view.grain
        if self.look not in terrain.shares:
            return
        yield GROUND, Fill(view.ground(self.look), theme.grounds[self.look])
        dunes = view.scatter("dunes", 1.6 * grain**2)
        dunes = dunes[terrain.raster.at(terrain.shares[self.look], dunes) > 0.75]
        dunes = dunes[view.is_clear(dunes, 0.9 * grain, of_blocks=True)]
        sizes = (0.45 + 0.45 * view.random.roll(dunes, "dune"))[:, None, None] * grain
        yield GROUND, Polygons(dunes[:, None] + _LEE * sizes, theme.shadow, 0.13)
        yield GROUND, Stroke(lines(dunes[:, None] + _CREST * sizes), theme.furrow, 1.3 * OUTLINE * grain)
        pebbles = view.scatter("pebbles", 0.6 * grain**2, jitter=0.5)
        pebbles = pebbles[terrain.is_on(pebbles, self.look) & (view.random.roll(pebbles, "pebble") < 0.4)]
        yield from _pebbles(view, pebbles[inside(view.dry, pebbles)])


@scenery("pebbles")
def _pebbles(view: TownView, centres: Points) -> Drawn:
    yield GROUND, Discs(discs(centres, 0.025 * view.grain), view.theme.furrow, 0.6)
