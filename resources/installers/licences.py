"""Gathers the licences of the bundle's libraries. resources/notices has those that no wheel brings."""

import re
import sys
import sysconfig
from collections.abc import Collection, Sequence
from importlib.metadata import distributions
from pathlib import Path

_NOTICES = Path(__file__).parents[1] / "notices"

# Not PySide6: the only licence file that its wheels bring is Qt's commercial one, and Groundplan uses the LGPL.
WHEELS = (
    *("numpy", "peewee", "platformdirs", "filelock", "charset-normalizer", "tqdm", "shapely", "contourpy"),
    *("highspy", "msgspec", "python-calamine", "pyinstaller"),
    *(["colorama"] if sys.platform == "win32" else []),  # tqdm needs it there
)
_BUNDLED_IF_INSTALLED = ("typing_extensions",)

# A compiled file's place in the Linux or Windows bundle, or a package's name, and the notice that covers it.
# The first match counts.
_QT_PLUGINS = r"PySide6/(Qt/)?plugins/"
_NOTICE_OF = {
    r"([\w.]+/)?(vcruntime|msvcp)140": "visual-cpp",
    r"PySide6/Qt/lib/libicu": "icu",
    _QT_PLUGINS + r"imageformats/(lib)?qjpeg": "libjpeg-turbo",
    _QT_PLUGINS + r"imageformats/(lib)?qtiff": "libtiff",
    _QT_PLUGINS + r"imageformats/(lib)?qwebp": "libwebp",
    _QT_PLUGINS + r"imageformats/(lib)?q(svg|ico|gif)\.": "qt-parts",
    _QT_PLUGINS + r"(?!imageformats)": "qt-parts",
    r"PySide6/(Qt/lib/lib)?Qt6(Core|Gui|Widgets|Svg|PrintSupport|DBus|XcbQpa|WaylandClient)\.": "qt-parts",
    r"(PySide6|shiboken6)/(Qt[a-z]+|(lib)?(pyside6|shiboken6?))\.": "lgpl-3",
    r"numpy/|numpy\.libs/lib(scipy_openblas|gfortran|quadmath)": "numpy",
    r"shapely/|shapely\.libs/(lib)?geos": "shapely",
    r"contourpy/": "contourpy",
    r"highspy/": "highspy",
    r"charset_normalizer/": "charset-normalizer",
    r"msgspec/": "msgspec-parts",
    r"python_calamine/": "calamine-parts",
    r"playhouse/": "peewee",
    r"engine/": "cython",
    r"libpython|(python[\d.]+/)?lib-dynload/|python\d+\.dll|\w+\.pyd$": "Python",
    r"(lib)?sqlite3\.": "sqlite",
    r"libcrypto(\.so\.|-)3": "openssl",  # Earlier versions have another licence.
    r"(lib)?ffi[.-]": "libffi",
    r"libexpat\.": "expat",
    r"zlib1?\.": "zlib",
    r"(PySide6|shiboken6)$": "lgpl-3",
    r"playhouse$": "peewee",
    r"_pyi_rth_utils$": "pyinstaller",
    r"cython$": "cython",
    **{name.replace("-", "_") + "$": name for name in (*WHEELS, *_BUNDLED_IF_INSTALLED)},
}


def _wheel_files(name: str) -> list[Path]:
    return [
        Path(file.locate())
        for wheel in distributions(name=name)
        for file in wheel.files or ()
        if ".dist-info" in file.parts[0] and re.search("LICEN[CS]E|COPYING|NOTICE", file.name, re.IGNORECASE)
    ]


def gathered() -> dict[str, str]:
    """By name, the texts that the wheels and Python bring."""
    sources = {name: _wheel_files(name) for name in (*WHEELS, *_BUNDLED_IF_INSTALLED)}
    folders, names = (sysconfig.get_path("stdlib"), sys.base_prefix), ("LICENSE.txt", "LICENSE_PYTHON.txt")
    sources["Python"] = [Path(folder, name) for folder in folders for name in names]
    texts = {
        name: "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths if path.is_file())
        for name, paths in sources.items()
    }
    return {name: text for name, text in texts.items() if text}


def check(places: Sequence[str], gathered_names: Collection[str]) -> None:
    """Stops the build if a package or a compiled file has no notice."""
    at_hand = {*gathered_names, *(path.stem.partition("-")[2] for path in _NOTICES.glob("*.txt"))}
    lacking = [name for name in WHEELS if name not in at_hand]
    for place in places:
        notices = (name for pattern, name in _NOTICE_OF.items() if re.match(pattern, place, re.IGNORECASE))
        if next(notices, None) not in at_hand:
            lacking.append(place)
    if lacking:
        raise SystemExit(
            f"No licence notice covers {', '.join(lacking)}. "
            "Put a copy in resources/notices, and name it in resources/installers/licences.py."
        )
