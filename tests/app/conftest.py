import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QFontInfo
from shiboken6 import ownedByPython

from app.services.preferences import Preferences
from tests.app.driver import Driver


@pytest.fixture(autouse=True, scope="session")
def system_font(qapp, pytestconfig):
    if family := pytestconfig.getoption("font"):
        qapp.setFont(QFont(family, qapp.font().pointSize()))
        assert QFontInfo(qapp.font()).family() == family, f"{family} is not installed"


@pytest.fixture
def launch(qtbot, qapp, folders):
    started, earlier = [], set(qapp.topLevelWidgets())

    def start(tab=None, **options):
        if tab:  # As if the last window had closed on it, which spares building the other.
            values = Preferences(folders.windows / "1" / "window.json")
            values.set("tab", tab)
            values.save()
        if not any(driver.window.isVisible() for driver in started):
            qapp.setStyleSheet("")  # As at a real start. Under a style sheet, a window takes twice as long to build.
        started.append(Driver(qtbot, folders, **options))
        return started[-1]

    yield start
    for driver in started:
        driver.close()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # The garbage collector would destroy a widget that has no parent at any moment, and on any thread.
    assert [each for each in qapp.topLevelWidgets() if each not in earlier and ownedByPython(each)] == []


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def player(launch):
    return launch(tab="tokens")
