import pytest


@pytest.fixture(autouse=True)
def _painting(qapp):
    """Fonts need an application."""
