# PyInstaller's recipe for the bundle. `python3 run.py build` runs it, and wraps the result in an installer.
import re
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
datas = bundle.needed_data(analysis.datas, binaries) + bundle.notices(analysis.pure, binaries, work)
archive = PYZ(analysis.pure)
icon = bundle.icon_file(ROOT, work)


def version_resource(name):
    """What Windows shows in a program's properties, in Task Manager and in "Open with"."""
    if sys.platform != "win32":
        return None
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    texts = {
        "ProductName": "Groundplan",
        "FileDescription": "Groundplan",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "InternalName": name,
        "OriginalFilename": f"{name}.exe",
    }
    english, unicode = 0x0409, 1200
    table = info.StringTable(f"{english:04X}{unicode:04X}", [info.StringStruct(*each) for each in texts.items()])
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [english, unicode])])],
    )


def program(name, console):
    looks = {"icon": icon, "version": version_resource(name)}
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False, **looks)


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
            "LSMinimumSystemVersion": "14.4",  # as the wheel's QtCore demands
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": title, "CFBundleTypeRole": "Viewer", "CFBundleTypeExtensions": [ending]}
                for ending, title in (
                    ("groundplan", "Groundplan map"),
                    ("groundplan-game", "Groundplan game"),
                    ("groundplan-setup", "Groundplan set-up"),
                )
            ],
        },
    )
