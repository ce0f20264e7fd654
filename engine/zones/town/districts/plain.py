"""Plain ground and open country: grass, with a copse here and there."""

import numpy as np

from engine.zones.drawing.geometry import Points, lines
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import BUILT, FIELDS, PLAIN, WOODS
from engine.zones.town import view as layers
from engine.zones.town.districts.district import District
from engine.zones.town.terrain import COUNTRYSIDE
from engine.zones.town.trees import trees
from engine.zones.town.view import GROUND, OUTLINE, Drawn, TownView, scenery

_TUFT = np.array([(-0.11, -0.07), (-0.045, 0.03), (0, -0.12), (0.035, 0.03), (0.12, -0.06)])


@scenery("tufts")
def _tufts(view: TownView, centres: Points) -> Drawn:
    yield layers.FIELDS, Stroke(lines(centres[:, None] + _TUFT * view.grain), view.theme.tuft, OUTLINE * view.grain)


class Plain(District):
    look = PLAIN

    def draw(self, view: TownView) -> Drawn:
        terrain, theme, random = view.terrain, view.theme, view.random
        yield GROUND, Fill(view.ground(self.look), theme.grounds[self.look])
        points = view.scatter("grass", 0.95 * view.grain**2, jitter=0.45)
        luck, thickness = random.roll(points, "grass"), random.noise(points, "copses", 4 * view.grain)
        is_open = terrain.is_on(points, self.look, COUNTRYSIDE, FIELDS, *BUILT)
        is_tree = is_open & (luck < np.where(thickness > 0.74, 0.7, 0.015))
        is_tuft = (is_open | terrain.is_on(points, WOODS)) & (luck > 0.8)
        is_clear = is_tree | is_tuft
        is_clear[is_clear] = view.is_clear(points[is_clear], 0.46, of_blocks=True)
        tufts, trunks = points[is_tuft & is_clear], points[is_tree & is_clear]
        yield from _tufts(view, tufts)
        yield from trees(view, trunks, (0.22 + 0.2 * random.roll(trunks, "size")) * view.grain)
