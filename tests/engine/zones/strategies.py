from hypothesis import strategies as st

from engine.zones.settings import LAYOUTS, MapSettings, ZoneType

seeds = st.text(max_size=8)
_plot_limits = st.one_of(st.integers(1, 40), st.integers(1, 700), st.just(999_999_999))


@st.composite
def map_settings(draw, largest=24):
    """Valid settings, with the extremes drawn often."""
    size = draw(st.one_of(st.integers(1, 3), st.integers(1, largest)))
    percent = draw(
        st.one_of(st.sampled_from([100, 0]), st.integers(0, 100), st.integers(0, 10_000).map(lambda n: n / 100))
    )
    room = MapSettings(size, percent).area_cap
    types = []
    for number in range(draw(st.one_of(st.integers(1, 4), st.just(32)))):
        total = draw(st.one_of(st.just(0), _plot_limits, _plot_limits))
        least = draw(st.integers(0, min(room, total, 12)))
        room -= least
        types.append(
            ZoneType(f"Type {number}", least, least + draw(st.sampled_from([0, 1, 5, 300])), draw(_plot_limits), total)
        )
    return MapSettings(size, percent, draw(st.sampled_from(list(LAYOUTS))), tuple(types))
