"""The system libraries that Qt needs on Linux. It uses only the standard library, so that run.py can too."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

# Each library, with its package for apt, dnf, pacman and zypper.
_FOR_PAINTING = {
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2", "libglib-2_0-0"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd", "Mesa-libGL1"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd", "Mesa-libEGL1"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon", "libxkbcommon0"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus", "libdbus-1-3"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig", "fontconfig"),
}
_FOR_A_WINDOW = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11", "libxkbcommon-x11-0"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor", "libxcb-cursor0"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm", "libxcb-icccm4"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms", "libxcb-keysyms1"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb", "libxcb-shape0"),
}
_FONTS = ("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu", "dejavu-fonts")
_INSTALLERS = (
    ["apt-get", "install", "-y"],
    ["dnf", "install", "-y"],
    ["pacman", "-S", "--needed", "--noconfirm"],
    ["zypper", "install", "-y"],
)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_command(*, for_window: bool) -> list[str]:
    """The command, to run as root, that installs what is missing. Empty if nothing is."""
    if sys.platform != "linux":
        return []
    needed = _FOR_PAINTING | (_FOR_A_WINDOW if for_window else {})
    missing = [packages for library, packages in needed.items() if not _loads(library)]
    if missing and not any(Path("/usr/share/fonts").glob("*/*")):
        missing.append(_FONTS)
    system = next((index for index, words in enumerate(_INSTALLERS) if shutil.which(words[0])), 0)
    return _INSTALLERS[system] + sorted({packages[system] for packages in missing}) if missing else []


def missing_libraries_message(command: list[str]) -> str:
    sudo = "" if os.geteuid() == 0 else "sudo "
    return f"Groundplan needs some system libraries to draw. Install them with:\n    {sudo}{' '.join(command)}"


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def forget_stale_wayland() -> None:
    """A terminal can outlive its compositor, and Qt aborts on a display that is gone."""
    if not (name := os.environ.get("WAYLAND_DISPLAY")):
        return
    import socket

    try:
        with socket.socket(socket.AF_UNIX) as display:
            display.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), name)))
    except OSError:
        del os.environ["WAYLAND_DISPLAY"]
        if os.environ.get("QT_QPA_PLATFORM", "").startswith("wayland"):
            del os.environ["QT_QPA_PLATFORM"]
