"""Builds the modules that engine/native.py lists. Run as a program, it puts them beside their sources.

run.py and the wheel's hook use it where the engine's libraries may be missing, so it never imports the engine.
"""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
NO_COMPILER = "Compiling needs a C compiler and Python's headers. docs/installing.md says how to get them."
_NATIVE = runpy.run_path(str(ROOT / "engine" / "native.py"))


def modules() -> dict[str, Path]:
    """The name of each binary, and its source."""
    return {_NATIVE["binary_name"](name): _NATIVE["source_file"](name) for name in _NATIVE["SOURCES"]}


def binaries_of(source: Path) -> list[Path]:
    """Those beside it, whichever source and Python they were built from."""
    return sorted(path for ending in ("so", "pyd") for path in source.parent.glob(f"{source.stem}_*.{ending}"))


def has_compiler() -> bool:
    if sys.platform == "win32":
        finder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio", "Installer", "vswhere.exe")
        return finder.exists() or bool(shutil.which("cl"))
    # Without Apple's tools, their stand-in for the compiler opens a dialog.
    if sys.platform == "darwin" and subprocess.run(["xcode-select", "-p"], capture_output=True).returncode:
        return False
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    return bool(shutil.which(compiler)) and Path(sysconfig.get_path("include"), "Python.h").exists()


def build(name: str, source: Path, work: Path) -> Path:
    """The binary, somewhere in the folder `work`."""
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    # Short relative paths suit MSVC, and keep this machine's folders out of the binary.
    with chdir(work):
        copy = shutil.copyfile(source, source.name)
        # A fused multiply and add rounds otherwise than Python does. MSVC makes none unless it is told to.
        flags = [] if sys.platform == "win32" else ["-O2", "-g0", "-ffp-contract=off"]
        extensions = cythonize([Extension(name, [copy], extra_compile_args=flags)], quiet=True)
        distribution = Distribution({"ext_modules": extensions, "script_args": ["--quiet", "build_ext", "-b", "out"]})
        distribution.parse_command_line()
        distribution.run_commands()
    return work / "out" / source.parent.relative_to(ROOT) / _file_name(name)


def _file_name(name: str) -> str:
    return f"{name.rpartition('.')[2]}{sysconfig.get_config_var('EXT_SUFFIX')}"


def build_in_place() -> None:
    for name, source in modules().items():
        target = source.with_name(_file_name(name))
        if not target.exists():
            # Built nearby and then moved, so that no other start can load half a file.
            (ROOT / "build").mkdir(exist_ok=True)
            with TemporaryDirectory(dir=ROOT / "build") as work:
                build(name, source, Path(work)).replace(target)
        for binary in binaries_of(source):
            if binary.name.partition(".")[0] != target.name.partition(".")[0]:
                with suppress(OSError):  # Windows keeps a binary that is in use.
                    binary.unlink()


if __name__ == "__main__":
    if not has_compiler():
        sys.exit(NO_COMPILER)
    build_in_place()
