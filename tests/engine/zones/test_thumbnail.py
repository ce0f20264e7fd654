from engine.zones.thumbnail import thumbnail
from tests.engine.zones.strategies import drawn_oblong
from tests.support import drawn_map


def opaque_quarters(zone_map):
    return (thumbnail(zone_map)[8::16, 8::16, 3] // 255).tolist()


def test_a_thumbnail_shows_the_square_around_the_land():
    corner = drawn_map(".....", ".....", ".....", ".1111", ".1...")
    assert opaque_quarters(corner) == [[0, 0, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0]]


def test_a_map_that_is_not_square_stands_in_the_middle_unstretched():
    assert opaque_quarters(drawn_oblong("1111", "1...")) == [[0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert opaque_quarters(drawn_oblong("11", "1.", "1.", "1.")) == [[0, 1, 1, 0], *[[0, 1, 0, 0]] * 3]
