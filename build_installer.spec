# PyInstaller's recipe for the bundle. `python3 run.py build` runs it, and wraps the result in an installer.
import sys
from pathlib import Path

ROOT = Path(SPECPATH)
sys.path.insert(0, str(ROOT))

from engine.version import __version__
from resources.installers import bundle, compiling

work = Path(workpath)
compiled = compiling.modules()
analysis = Analysis(
    [str(ROOT / "app" / "__main__.py")],
    pathex=[str(ROOT)],
    # A compiled module is found by the hash of its source, so that goes along.
    datas=bundle.data_files(ROOT) + [(str(path), str(path.parent.relative_to(ROOT))) for path in compiled.values()],
    hiddenimports=["profiles", "resources", *compiled],
    excludes=bundle.UNUSED_MODULES,
)
binaries = bundle.slimmed(analysis.binaries, work)
datas = bundle.needed_data(analysis.datas, binaries) + bundle.notices(binaries, work)
archive = PYZ(analysis.pure)
icon = bundle.icon_file(ROOT, work)


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


# Windows and macOS need one program without a console for the window, and one with it for the commands.
programs = [] if sys.platform == "linux" else [program("groundplan-window", console=False)]
programs.append(program("groundplan", console=True))
folder = COLLECT(*programs, binaries, datas, name="groundplan", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Groundplan.app",
        icon=icon,
        version=__version__,
        bundle_identifier="app.groundplan.Groundplan",
        info_plist={
            "CFBundleExecutable": "groundplan-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Groundplan map", "CFBundleTypeRole": "Viewer", "CFBundleTypeExtensions": ["groundplan"]}
            ],
        },
    )
