"""Wraps the bundle as a .deb and as a portable archive."""

import platform
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from engine.version import __version__

_RECIPES = Path(__file__).parent
_CONTROL = """Package: groundplan
Version: {version}
Architecture: {architecture}
Maintainer: Groundplan maintainers
Installed-Size: {kilobytes}
Depends: {depends}
Recommends: {recommends}
Section: games
Priority: optional
Description: zone maps and token boards for tabletop games
 Grows maps of nature, urban and commercial zones within limits that you set,
 and deals tokens to the states of a USA board, or to a board of your own.
"""
_FULL_TEXTS = """
Help > About shows each copyright notice and licence in full, and where to get the source of Qt, PySide6 and GEOS.
The texts are in /opt/groundplan/_internal/resources/notices. See also /usr/share/common-licenses/LGPL-3,
/usr/share/common-licenses/GPL-3 and /usr/share/common-licenses/Apache-2.0.
"""
# Qt opens these plugins only where their libraries are present.
_OPTIONAL = ("wayland", "cups")


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def needed_libraries(files: Sequence[Path]) -> set[str]:
    return set(re.findall(r"NEEDED +(\S+)", _output("objdump", "-p", *files)))


def _package_of(library: str) -> str | None:
    found = re.search(r"^([\w.+-]+)(?::\w+)?: (?:/usr)?/lib", _output("dpkg", "-S", f"*/{library}"), re.MULTILINE)
    return found[1] if found else None


def _packages(bundle: Path) -> tuple[list[str], list[str]]:
    """What the bundle's files link to outside it: the packages that it needs, and those that it can use."""
    files = [path for path in bundle.rglob("*") if path.is_file() and (".so" in path.name or path.name == "groundplan")]
    libraries = needed_libraries(files) - {path.name for path in files}
    required = {library for library in libraries if not any(word in library for word in _OPTIONAL)}
    packages = {library: _package_of(library) for library in libraries}
    if unknown := sorted(library for library in required if not packages[library]):
        raise SystemExit(f"No installed package provides {', '.join(unknown)}. Install them, and build again.")
    depends = {str(packages[library]) for library in required} - {"libc6"}
    recommends = {package for library, package in packages.items() if package and library not in required}
    return [f"libc6 (>= {platform.libc_ver()[1]})", *sorted(depends), "fonts-dejavu-core"], sorted(
        {*recommends, "xdg-utils"}
    )


def make_archive(bundle: Path, dist: Path) -> Path:
    target = dist / f"groundplan-{__version__}-linux-{platform.machine()}.tar.xz"
    subprocess.run(["tar", "--owner=0", "--group=0", "-cJf", target, "-C", bundle.parent, bundle.name], check=True)
    return target


def make_deb(bundle: Path, dist: Path, work: Path) -> Path:
    tree = work / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(bundle, tree / "opt" / "groundplan", symlinks=True)
    icon = _RECIPES.parent / "icons" / "groundplan.svg"
    for source, place in (
        (_RECIPES / "groundplan.desktop", "applications/groundplan.desktop"),
        (_RECIPES / "groundplan-mime.xml", "mime/packages/groundplan.xml"),
        (icon, "icons/hicolor/scalable/apps/groundplan.svg"),
    ):
        (tree / "usr/share" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, tree / "usr/share" / place)
    credits = (_RECIPES.parent / "notices" / "00-libraries.txt").read_text(encoding="utf-8")
    (tree / "usr/share/doc/groundplan").mkdir(parents=True)
    (tree / "usr/share/doc/groundplan/copyright").write_text(credits + _FULL_TEXTS, encoding="utf-8")
    for library in (tree / "opt").rglob("*.so*"):
        if library.is_file():
            library.chmod(0o644)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/groundplan").symlink_to("/opt/groundplan/groundplan")
    (tree / "DEBIAN").mkdir()
    architecture, (depends, recommends) = _output("dpkg", "--print-architecture").strip(), _packages(bundle)
    control = _CONTROL.format(
        version=__version__,
        architecture=architecture,
        kilobytes=_output("du", "-sk", tree).split()[0],
        depends=", ".join(depends),
        recommends=", ".join(recommends),
    )
    (tree / "DEBIAN/control").write_text(control, encoding="utf-8")
    subprocess.run(["chmod", "-R", "u+w,go=u-w", tree], check=True)
    target = dist / f"groundplan_{__version__}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, target], check=True)
    return target
