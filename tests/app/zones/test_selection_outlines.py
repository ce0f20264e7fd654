import numpy as np
import pytest

from tests.app.zones.helpers import HARBOUR, SELECTED, draw, seen, sharp


@pytest.fixture
def harbour(user):
    user.zones.document.seed.type_in("281140065")
    user.zones.document.use_preset(HARBOUR)
    user.settle()
    return user


def outline_of(user, zone_id):
    """Its pixels, as points on paper."""
    view = user.zones.canvas.view
    user.zones.document.select([zone_id])
    sharp(user)
    image = seen(view)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    rows, columns = np.nonzero(pixels & 0xFFFFFF == int(SELECTED[1:], 16))
    return np.array([view.mapToScene(x, y).toTuple() for x, y in zip(columns.tolist(), rows.tolist(), strict=True)])


def test_a_towns_outline_keeps_to_the_district_as_it_is_drawn(harbour):
    terrain = draw(harbour).picture.scene.town_view.terrain
    rows, columns = np.nonzero(terrain.zones == 7)
    drawn = np.column_stack([terrain.raster.xs[columns], terrain.raster.ys[rows]])
    gaps = np.linalg.norm(outline_of(harbour, 7)[:, None] - drawn, axis=2).min(axis=1)
    assert gaps.max() < 0.7


def test_a_districts_outline_closes_along_the_edge_of_the_map(harbour):
    draw(harbour, "districts")
    xs, ys = outline_of(harbour, 7).T
    assert set(np.flatnonzero(harbour.map.grid[0] == 7).tolist()) <= set(xs[abs(ys) < 0.2].astype(int).tolist())


@pytest.mark.slow
def test_the_outline_goes_with_the_selection(harbour):
    plain = seen(view := draw(harbour))
    assert len(outline_of(harbour, 1))
    harbour.zones.document.select([])
    assert seen(view) == plain
