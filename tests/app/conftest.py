import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QFontInfo

from tests.app.driver import Driver


@pytest.fixture(autouse=True, scope="session")
def system_font(qapp, pytestconfig):
    if family := pytestconfig.getoption("font"):
        qapp.setFont(QFont(family, qapp.font().pointSize()))
        assert QFontInfo(qapp.font()).family() == family, f"{family} is not installed"


@pytest.fixture
def launch(qtbot, qapp, folders):
    started = []

    def start(**options):
        started.append(Driver(qtbot, folders, **options))
        return started[-1]

    yield start
    for driver in started:
        driver.close()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def player(user):
    user.act("tokens_tab")
    return user
