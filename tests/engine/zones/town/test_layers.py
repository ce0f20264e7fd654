from collections import Counter
from dataclasses import replace

import pytest
import shapely

from engine.progress import no_progress
from engine.zones.build_scene import town_view
from engine.zones.drawing.scene import BACKGROUND, Discs, Fill, Polygons
from engine.zones.editing.town import with_town
from engine.zones.grid.shape import Rectangle
from engine.zones.town.layers import town_layers
from tests.engine.zones.town.towns import ODD_ONES, drawn

WHOLE = Rectangle(-4, -4, 48, 48)


def ink_in(part, layers):
    """How much of each colour lies in the part: the area of fills, and the length of strokes."""
    found, box = Counter(), shapely.box(*part)
    for layer in layers:
        for figure in layer.figures:
            if isinstance(figure, Discs):
                amount = shapely.contains_xy(box, *figure.shapes[:, :2].T).sum()
            elif isinstance(figure, Fill | Polygons):
                amount = shapely.area(
                    shapely.make_valid(figure.shapes[shapely.intersects(box, figure.shapes)]) & box
                ).sum()
            else:
                is_line = shapely.get_dimensions(figure.shapes) == 1
                amount = shapely.length(
                    [*(figure.shapes[is_line] & box), *(shapely.boundary(figure.shapes[~is_line]) & box)]
                ).sum()
            found[layer.name, type(figure), figure.colour, figure.opacity] += float(amount)
    return {key: amount for key, amount in found.items() if amount > 0.01}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["every look", "full", "hexes"])
@pytest.mark.parametrize("era", ["medieval", "modern"])
def test_a_part_is_drawn_as_the_whole_picture_has_it(name, era):
    zone_map = with_town(drawn(ODD_ONES[name], has_river=True, has_wall=True, era=era))
    whole = town_layers(town_view(zone_map, WHOLE), no_progress)
    for left, top in ((-2, -2), (9.3, 14.6), (20, 5), (24.5, 26.5)):
        part = Rectangle(left, top, left + 11, top + 9)
        alone = town_layers(town_view(zone_map, part), no_progress)
        assert ink_in(part, alone) == pytest.approx(ink_in(part, whole), rel=0.002, abs=0.01)


def test_rock_stays_on_its_island():
    settings = replace(ODD_ONES["one zone"], types=(replace(ODD_ONES["one zone"].types[0], name="Rock", look="rock"),))
    view = town_view(drawn(settings), WHOLE)
    shore = view.shapes.waters.land.buffer(0.2)
    drawn_on = [each for layer in town_layers(view, no_progress) if layer.name != BACKGROUND for each in layer.figures]
    assert len(drawn_on) > 10
    assert all(shapely.covers(shore, figure.shapes).all() for figure in drawn_on)
