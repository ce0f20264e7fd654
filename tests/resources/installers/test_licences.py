import re

import pytest

import run
from resources.installers import licences
from tests.support import ROOT


def test_every_dependency_is_credited_and_has_its_licence_in_the_bundle():
    names = {re.match(r"[\w-]+", each)[0] for each in run.requirements("")} - {"PySide6-Essentials"}
    credits = (ROOT / "resources" / "notices" / "00-libraries.txt").read_text(encoding="utf-8").lower()
    assert [name for name in names if name not in credits] == []
    assert names <= set(licences.gathered([]))


def test_qts_commercial_licence_is_not_gathered(tmp_path, monkeypatch):
    wheel = tmp_path / "pyside6_essentials-6.12.1.dist-info"
    wheel.mkdir()
    (wheel / "METADATA").write_text("Name: PySide6_Essentials\nVersion: 6.12.1\n")
    (wheel / "LicenseRef-Qt-Commercial.txt").write_text("Licensees holding valid commercial Qt licenses")
    (wheel / "RECORD").write_text(f"{wheel.name}/LicenseRef-Qt-Commercial.txt,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert [name for name, text in licences.gathered([]).items() if "commercial Qt" in text] == []


@pytest.mark.parametrize(
    "stranger",
    [
        "libnew.so.1",
        "numpy.libs/libnew.so",
        "PySide6/Qt/lib/libQt6Pdf.so.6",
        "PySide6/Qt/plugins/imageformats/libqjp2.so",
    ],
)
def test_a_library_with_no_notice_stops_the_build_and_is_named_alone(stranger):
    known = ["PySide6/Qt/lib/libicuuc.so.73", "PySide6/Qt/plugins/imageformats/libqwebp.so", "shapely.libs/libgeos.so"]
    with pytest.raises(SystemExit, match=re.escape(f"covers {stranger}. ")):
        licences.check([*known, stranger], licences.WHEELS)


def test_a_wheel_that_brings_no_licence_stops_the_build():
    with pytest.raises(SystemExit, match=r"covers peewee\. "):
        licences.check([], set(licences.WHEELS) - {"peewee"})
