import logging
import shutil
import sys
from contextlib import closing
from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from app.window.crash_report import CrashReporter
from app.window.manual import MANUAL_PAGES
from engine import MapSettings
from tests.support import FIXTURES, run_python

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QAbstractItemView)


def ticked_limits(user):
    return [code for code, box in user.tokens.form.limits.items() if box.isChecked()]


def controls(root):
    """Without the parts that Qt builds into a control."""
    found = (each for each in root.findChildren(QWidget) if isinstance(each, CONTROLS) and each.isVisible())
    return [each for each in found if not isinstance(each, QHeaderView) and not isinstance(each.parent(), CONTROLS)]


@pytest.mark.slow
@pytest.mark.parametrize("tab", ["zones_tab", "tokens_tab"])
def test_every_control_is_named_explained_and_reached_by_keyboard(user, tab):
    user.act(tab)
    user.generate()
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    reached = set()
    for _ in range(150):
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(user.window.focusWidget())
    shown = controls(user.window.tab)
    assert len(shown) > 15
    assert [each for each in shown if not (each.accessibleName() and each.toolTip())] == []
    # Arrow keys move within a group of tools.
    assert [each.accessibleName() for each in shown if each.isEnabled() and each not in reached] in (
        [],
        ["Paint", "Erase", "Fill"],
    )
    assert {label.textFormat() for label in user.window.findChildren(QLabel) if label.text()} == {
        Qt.TextFormat.PlainText
    }


def test_tab_goes_down_the_form_also_through_an_added_type(user):
    user.click(user.zones.form.types.add_button)
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.zones.form.presets.box.setFocus()
    heights = []
    while (focused := user.window.focusWidget()) is not user.zones.form.save_button:
        heights.append(focused.mapTo(user.window, focused.rect().center()).y())
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    assert len(heights) == 41
    assert all(later > earlier - 5 for earlier, later in pairwise(heights))


def test_no_two_actions_share_a_shortcut_and_shortcuts_work(user):
    keys = [key.toString() for action in user.window.menu_actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    for key in "2G":
        QTest.keyClick(user.window, key, Qt.KeyboardModifier.ControlModifier)
        user.settle()
    assert sum(user.dealt.mansions.values()) == 10


@pytest.mark.slow
def test_the_window_remembers_and_restores_defaults(launch):
    first = launch()
    first.type(first.zones.form.size_box, 40)
    first.act("tokens_tab")
    first.choose(first.tokens.form.profile_box, "Los Palacios")
    first.click(first.tokens.form.limits["TX"])
    first.window.close()
    second = launch()
    assert second.window.tab is second.tokens and second.zones.form.size_box.whole() == 40
    assert (second.tokens.form.profile_box.currentText(), ticked_limits(second)) == ("Los Palacios", ["TX"])
    second.act("defaults")
    second.act("zones_tab")
    second.act("defaults")
    assert (second.tokens.form.profile_box.currentText(), ticked_limits(second)) == ("Fully Random", [])
    assert second.zones.form.settings() == MapSettings()


def test_the_settings_of_version_1_still_apply(launch, folders):
    shutil.copytree(FIXTURES / "version-1", folders.config)
    user = launch()
    settings = user.tokens.document.settings
    assert (settings.profile.name, settings.counts, settings.limits) == ("Gulf", (7, 3), {"TX"})
    user.act("zones_tab")
    assert (user.map.seed, user.map.settings.max_occupied, user.zones.canvas.view.patterns) == ("fixture", 62.5, True)
    assert user.window.palette().window().color().lightness() < 60


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    [
        b"\0\xff\xfe junk",
        b'{"zones.form": {"size": 1e99}, "geometry": "AAAA", "tab": 3}',
        b'{"tokens.mansions": 1000000000000000000000000, "theme": [], "zones.seed": "\\ud800"}',
    ],
)
def test_damaged_settings_fall_back_to_the_defaults(launch, folders, content):
    folders.config.mkdir()
    (folders.config / "settings.json").write_bytes(content)
    user = launch()
    assert (user.map.settings, user.tokens.form.tokens.boxes["mansions"].whole(), user.dialogs()) == (
        MapSettings(),
        10,
        [],
    )


def test_the_window_comes_back_at_its_place_and_size(launch):
    first = launch(size=(790, 560))
    first.window.move(5, 110)
    first.settle()
    first.window.close()
    window = launch(size=None).window
    assert (window.y(), window.size()) == (110, first.window.size())


def test_a_window_from_a_monitor_that_is_gone_comes_back_at_its_size(launch):
    first = launch(size=(790, 560))
    first.window.move(9000, 5000)
    first.settle()
    size = first.window.size()
    first.window.close()
    window = launch(size=None).window
    assert window.size() == size
    assert window.screen().geometry().contains(window.geometry().topLeft())


def test_the_window_fits_a_small_screen_in_light_and_dark(user):
    assert user.window.minimumSizeHint().width() <= 960 and user.window.minimumSizeHint().height() <= 540
    lightness = []
    for theme in ("dark", "light"):
        user.window.choose_theme(theme)
        lightness.append(user.window.grab().toImage().pixelColor(3, 300).lightness())
    assert lightness[0] < 60 and lightness[1] > 200


def test_an_unexpected_error_is_logged_and_shown_and_the_app_goes_on(user, folders):
    reporter = CrashReporter(folders.logs)
    reporter.window = user.window
    try:
        user.window.jobs.start("", lambda _: 1 / 0)
        user.press("Copy details")
        user.press("Go on")
        for _ in range(8):
            sys.excepthook(ValueError, ValueError("x" * 300_000), None)
    finally:
        reporter.window = None
        reporter.close()
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert len(list(folders.logs.iterdir())) == 4 and "ValueError" in (folders.logs / "groundplan.log").read_text()
    user.generate("still here")
    assert user.map.seed == "still here"


def test_a_log_that_does_not_fit_on_the_disk_prints_nothing(qapp, folders, disk_with_room_for, capsys):
    with closing(CrashReporter(folders.logs)), disk_with_room_for(500):
        logging.getLogger("app").warning("x" * 1000)
    assert capsys.readouterr().err == ""


@pytest.mark.slow
def test_help_opens_every_page_and_about_shows_the_notices(user):
    user.act("manual")
    contents, page = user.dialog.contents, user.dialog.page
    for title in MANUAL_PAGES.values():
        user.click_cell(contents, contents.row(contents.findItems(title, Qt.MatchFlag.MatchExactly)[0]))
        assert page.toPlainText().startswith(title)
    page.anchorClicked.emit(QUrl("tokens.md#the-rules-of-the-deal"))
    assert page.cursorForPosition(QPoint(30, 8)).block().text() == "The rules of the deal"
    user.press("Close")
    user.act("about")
    notices = {each.accessibleName(): each.toPlainText() for each in user.dialog.findChildren(QPlainTextEdit)}
    assert "The Qt Company" in notices["Credits"]
    assert "Michael Bostock" in notices["Licences"]
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices["Licences"]


CLOSE_MID_JOB = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from app.window.main_window import MainWindow
from engine.files.folders import user_folders
from engine.zones.settings import MapSettings, scaled_to
application, window = QApplication([]), MainWindow(user_folders())
window.show()
window.tab.document.edit_form(scaled_to(MapSettings(), 2048))
window.tab.document.generate()
timer = QTimer(interval=5)
timer.timeout.connect(lambda: any(0.06 < job.fraction < 0.9 for job in window.jobs.shown()) and window.close())
timer.start()
raise SystemExit(application.exec())
"""


def test_closing_in_the_middle_of_a_job_exits_cleanly():
    done = run_python("-c", CLOSE_MID_JOB)
    assert done.returncode == 0 and "Traceback" not in done.stderr


def test_two_windows_each_come_back_at_their_own_place(launch):
    windows = [launch(size=(780, 450)).window for _ in range(2)]
    for window, top in zip(windows, (40, 120), strict=True):
        window.move(0, top)
        QApplication.processEvents()
        window.close()
    assert sorted(launch(size=None).window.y() for _ in range(2)) == [40, 120]
