"""`python3 run.py build`: the bundle, its smoke test, and this system's installers."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from engine.version import __version__
from resources.installers import compiling, linux
from resources.installers.bundle import write_icon
from resources.installers.compiling import ROOT
from resources.installers.smoke_test import smoke_test

DIST, WORK = ROOT / "dist", ROOT / "build"


def make_windows_installer(bundle: Path, target: Path) -> Path:
    compiler = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if not compiler:
        raise SystemExit("The Windows installer needs NSIS. Install it, and build again.")
    icon = write_icon(ROOT, target.with_suffix(".ico"), 256)
    values = {"VERSION": __version__, "BUNDLE": bundle, "ICON": icon, "TARGET": target}
    script = Path(__file__).with_name("groundplan.nsi")
    subprocess.run(
        [compiler, "-V2", "-WX", *(f"-D{name}={value}" for name, value in values.items()), script], check=True
    )
    icon.unlink()
    return target


def make_dmg(app: Path, target: Path) -> Path:
    folder = WORK / "dmg"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(app, folder / app.name, symlinks=True)
    (folder / "Applications").symlink_to("/Applications")
    create = ["hdiutil", "create", "-volname", "Groundplan", "-format", "ULMO", "-ov", "-srcfolder"]
    subprocess.run([*create, folder, target], check=True)
    return target


def make_bundle() -> None:
    pyinstaller = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN"]
    subprocess.run([*pyinstaller, "build_installer.spec"], check=True, cwd=ROOT)


def main() -> None:
    system, bundle = platform.system(), DIST / "groundplan"
    if system == "Linux" and not (shutil.which("objdump") and shutil.which("strip")):
        raise SystemExit("Building needs objdump and strip. Install the package binutils, and build again.")
    if not compiling.has_compiler():
        raise SystemExit(compiling.NO_COMPILER)
    compiling.build_in_place()
    make_bundle()
    if system == "Darwin":
        smoke_test(DIST / "Groundplan.app/Contents/MacOS/groundplan")
        made = [make_dmg(DIST / "Groundplan.app", DIST / f"groundplan-{__version__}-macos-{platform.machine()}.dmg")]
    elif system == "Windows":
        smoke_test(bundle / "groundplan.exe")
        made = [make_windows_installer(bundle, DIST / f"groundplan-{__version__}-setup.exe")]
    else:
        smoke_test(bundle / "groundplan")
        made = [linux.make_archive(bundle, DIST)]
        made += [linux.make_deb(bundle, DIST, WORK)] if shutil.which("dpkg-deb") else []
    for path in made:
        print(f"{path.relative_to(ROOT)}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
