import re

import pytest

import run
from resources.installers import licences
from tests.support import ROOT


def test_every_dependency_is_credited_and_has_its_licence_in_the_bundle():
    names = {re.match(r"[\w-]+", each)[0] for each in run.requirements("")} - {"PySide6-Essentials"}
    credits = (ROOT / "resources" / "notices" / "00-libraries.txt").read_text(encoding="utf-8").lower()
    assert [name for name in names if name not in credits] == []
    # Cython's wheel brings no licence, so resources/notices has it.
    assert names - {"cython"} <= set(licences.gathered())


def test_qts_commercial_licence_is_not_gathered(tmp_path, monkeypatch):
    wheel = tmp_path / "pyside6_essentials-6.12.1.dist-info"
    wheel.mkdir()
    (wheel / "METADATA").write_text("Name: PySide6_Essentials\nVersion: 6.12.1\n")
    (wheel / "LicenseRef-Qt-Commercial.txt").write_text("Licensees holding valid commercial Qt licenses")
    (wheel / "RECORD").write_text(f"{wheel.name}/LicenseRef-Qt-Commercial.txt,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert [name for name, text in licences.gathered().items() if "commercial Qt" in text] == []


@pytest.mark.parametrize(
    "stranger",
    [
        "attrs",
        "libnew.so.1",
        "numpy.libs/libnew.so",
        "PySide6/Qt/lib/libQt6Pdf.so.6",
        "PySide6/Qt/plugins/imageformats/libqjp2.so",
        "PySide6/Qt6Network.dll",
        "PySide6/opengl32sw.dll",
        "PySide6/plugins/imageformats/qpdf.dll",
        "libcrypto-1_1.dll",
        "libbz2.dll",
        "_cffi_backend.cp311-win_amd64.pyd",
    ],
)
def test_a_library_with_no_notice_stops_the_build_and_is_named_alone(stranger):
    known = [
        "python_calamine",
        "Cython",
        "PySide6",
        "PySide6/Qt/lib/libicuuc.so.73",
        "PySide6/Qt/plugins/imageformats/libqwebp.so",
        "shapely.libs/libgeos.so",
    ]
    with pytest.raises(SystemExit, match=re.escape(f"covers {stranger}. ")):
        licences.check([*known, stranger], licences.WHEELS)


@pytest.mark.parametrize(
    "places",
    [
        "python3.dll python311.dll pyexpat.pyd VCRUNTIME140.dll libcrypto-3.dll libffi-8.dll sqlite3.dll",
        "libcrypto-3-x64.dll ffi-8.dll libexpat.dll zlib.dll MSVCP140.dll",
        "libpython3.11.so.1.0 libcrypto.so.3 libffi.so.8 libsqlite3.so.0",
    ],
    ids=["python.org", "conda", "Linux"],
)
def test_the_libraries_of_each_python_have_notices(places):
    with pytest.raises(SystemExit, match=r"covers stranger\. "):
        licences.check([*places.split(), "stranger"], {*licences.gathered(), "pyinstaller"})  # Only a build has it.


def test_a_wheel_that_brings_no_licence_stops_the_build():
    with pytest.raises(SystemExit, match=r"covers peewee\. "):
        licences.check([], set(licences.WHEELS) - {"peewee"})
