import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QSlider, QTabBar, QWidget

READINGS = {
    QComboBox: QComboBox.currentIndex,
    QTabBar: QTabBar.currentIndex,
    QSlider: QSlider.value,
    QAbstractSpinBox: QAbstractSpinBox.text,
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "actions", [["replay"], ["print"], ["open"], ["tokens_tab"], ["tokens_tab", "profiles"]], ids=" ".join
)
def test_no_control_without_the_focus_changes_under_the_wheel(user, actions):
    user.click(user.zones.canvas.tools.buttons["brush"])
    for action in actions:
        user.act(action)
    found = [
        (control, read)
        for control in user.window.findChildren(QWidget)
        for kind, read in READINGS.items()
        if isinstance(control, kind) and control.isVisible() and not control.hasFocus()
    ]
    assert len(found) > 4
    for control, read in found:
        assert control.focusPolicy() != Qt.FocusPolicy.WheelFocus
        for notch in (-120, 120):
            before = read(control)
            user.scroll(control, (0, notch))
            assert read(control) == before, control.accessibleName()


def test_a_control_with_the_focus_heeds_the_wheel(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.zones.form.size_box.setFocus()
    user.scroll(user.zones.form.size_box, (0, 120))
    assert user.zones.document.form.size == 65
