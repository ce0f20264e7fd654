import pytest
from PySide6.QtCore import QEvent

from tests.app.driver import Driver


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
