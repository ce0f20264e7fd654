import PySide6
import pytest
import shapely

from app.window import help_dialogs


def test_the_source_links_follow_the_versions_in_use(monkeypatch):
    monkeypatch.setattr(help_dialogs, "qVersion", lambda: "6.20.3")
    monkeypatch.setattr(PySide6, "__version__", "6.20.4")
    monkeypatch.setattr(shapely, "geos_version_string", "3.99.1")
    text, _ = help_dialogs.notices()
    assert "https://download.qt.io/archive/qt/6.20/6.20.3/single/" in text
    assert "/pyside6/PySide6-6.20.4-src/" in text
    assert "/geos-3.99.1.tar.bz2" in text


@pytest.mark.parametrize(
    "words",
    [
        "This version of the GNU Lesser General Public License incorporates",
        "UNICODE, INC. LICENSE AGREEMENT",
        "Sam Leffler and Silicon Graphics may not be used",
        "src/3rdparty/harfbuzz-ng",
        "SIL OPEN FONT LICENSE",
        'Reserved Font Name "Lato"',
        "Copyright 2018 Ulf Adams",
        "calamine, by Johann Tuffe",
        "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
    ],
)
def test_about_has_the_texts_that_no_wheel_brings(words):
    assert words in " ".join(help_dialogs.notices()[1].split())
