import pytest

from tests.app.zones.helpers import sharp


@pytest.mark.slow
@pytest.mark.parametrize("length", [120])
def test_hex_realm_opens_as_a_realm_whose_scale_can_be_set(user, length):
    styles = user.zones.canvas.styles
    assert not styles.plot_length.isVisible()
    user.choose(user.zones.form.presets.box, "Hex realm")
    assert user.map.drawing.style == "realm"
    assert all(each.isVisible() for each in (styles.river, styles.plot_length, styles.length_unit))
    user.type(styles.plot_length, str(length))
    user.choose(styles.length_unit, "km a plot")
    sharp(user)
    assert ("600 kilometres (a hex is 120)",) in [text.lines for text in user.zones.canvas.view.picture.scene.texts]
    user.type(styles.plot_length, "0")
    assert styles.plot_length.problem
    assert user.map.drawing.plot_length == length
    user.act("back")
    assert (user.map.drawing.in_kilometres, styles.length_unit.currentText()) == (False, "miles a plot")
    assert user.window.minimumSizeHint().width() <= 960
