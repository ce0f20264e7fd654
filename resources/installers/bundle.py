"""What goes into the bundle, and what stays out. build_installer.spec calls these."""

import re
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from resources.installers import licences, linux

Entry = tuple[str, str, str]  # PyInstaller's: the place in the bundle, the source, and the kind

UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtOpenGL", "PySide6.QtQml"),
    *("numpy.f2py", "numpy.testing", "numpy.random", "numpy.fft", "numpy.polynomial"),
    *("tkinter", "unittest", "pydoc", "readline", "curses", "ssl", "_ssl", "lzma", "bz2", "setuptools", "yaml"),
    *("Cython.Build", "Cython.Compiler", "attr", "attrs"),
]

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|imageformats/(lib)?q(svg|ico|jpeg|webp|gif|tiff)\b|iconengines/|printsupport/"
    r"|platforminputcontexts/.*(compose|ibus)|platformthemes/.*portal|wayland-(shell.*xdg-shell|decoration.*bradient)"
)
# Python's own. All other system libraries come from the user's system, to match its drivers and fonts.
_PYTHON_LIBRARIES = ("libpython", "libsqlite3", "libcrypto", "libffi")
# Software OpenGL, which nothing here draws with, and the C library, which is part of every Windows that Qt runs on.
_UNUSED_ON_WINDOWS = ("opengl32sw.dll", "ucrtbase.dll", "api-ms-win-")


def data_files(root: Path) -> list[tuple[str, str]]:
    """Whatever is in profiles/ now, the resources, and the manual."""
    places = {"profiles": "profiles", "resources": "resources", "docs": "resources/manual"}
    return [
        (str(path), str(place / path.parent.relative_to(root / folder)))
        for folder, place in places.items()
        for path in (root / folder).rglob("*")
        if path.is_file()
        and path.suffix != ".py"
        and not {"__pycache__", "installers"} & set(path.relative_to(root).parts)
    ]


def _is_wanted(place: str, source: str) -> bool:
    place = Path(place).as_posix()
    if "/plugins/" in place:
        return bool(_QT_PLUGINS.search(place))
    is_from_system = (
        sys.platform == "linux" and place.startswith("lib") and "/" not in place and "site-packages" not in source
    )
    if is_from_system:
        return place.startswith(_PYTHON_LIBRARIES)
    return not Path(place).name.lower().startswith(_UNUSED_ON_WINDOWS)


def _needed_libraries(files: list[Path]) -> set[str]:
    if sys.platform == "win32":
        from PyInstaller.depend.bindepend import get_imports

        return {name for file in files for name, _ in get_imports(file)}
    return linux.needed_libraries(files)


def slimmed(binaries: list[Entry], work: Path) -> list[Entry]:
    kept = [entry for entry in binaries if _is_wanted(*entry[:2])]
    if sys.platform == "darwin":  # where Qt comes as frameworks
        return kept
    # The Qt libraries that only the dropped plugins used.
    while True:
        needed = _needed_libraries([Path(source) for _, source, _ in kept])
        names = {Path(place).name for place, _, _ in kept}
        unused = {name for name in names - needed if name.startswith(("libQt6", "Qt6"))}
        if not unused:
            return [_stripped(entry, work) for entry in kept]
        kept = [entry for entry in kept if Path(entry[0]).name not in unused]


def _stripped(entry: Entry, work: Path) -> Entry:
    """Only Python's own files on Linux: strip damages the libraries that wheels have patched."""
    place, source, kind = entry
    if "site-packages" in source or not ("lib-dynload" in source or place.startswith("libpython")):
        return entry
    target = work / "stripped" / place
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", target, source], check=True)
    return place, str(target), kind


def needed_data(datas: list[Entry], binaries: list[Entry]) -> list[Entry]:
    """Without Qt's translations, and without links to the libraries that were dropped."""
    places = {place for place, _, _ in binaries}
    return [
        (place, source, kind)
        for place, source, kind in datas
        if "translations" not in place and (kind != "SYMLINK" or sys.platform != "linux" or source in places)
    ]


def notices(modules: list[Entry], binaries: list[Entry], work: Path) -> list[Entry]:
    """The licence texts of what the bundle carries, where the About box finds them."""
    texts = licences.gathered()
    if sys.platform != "darwin":  # whose files have other names
        packages = {name.partition(".")[0] for name, source, _ in modules if "site-packages" in source}
        licences.check([*sorted(packages), *(Path(place).as_posix() for place, _, _ in binaries)], texts)
    entries = []
    for name, text in texts.items():
        target = work / f"20-{name}.txt"
        target.write_text(f"===== {name} =====\n\n{text}", encoding="utf-8")
        entries.append((str(Path("resources", "notices", target.name)), str(target), "DATA"))
    return entries


def icon_file(root: Path, work: Path) -> str | None:
    if sys.platform == "linux":
        return None
    side, name = (512, "groundplan.icns") if sys.platform == "darwin" else (256, "groundplan.ico")
    return str(write_icon(root, work / name, side))


def write_icon(root: Path, target: Path, side: int) -> Path:
    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(root / "resources" / "icons" / "groundplan.svg")).render(painter)
    if not image.save(str(target)):
        raise OSError(f"{target} could not be written")
    return target
