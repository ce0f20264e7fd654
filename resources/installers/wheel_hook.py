"""Hatch runs this while it makes a wheel. If compiling fails, the wheel is plain Python and still works."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompilingHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        from setuptools.errors import BaseError, CCompilerError

        # The project is not on the path while it is being built.
        compiling = runpy.run_path(str(Path(__file__).with_name("compiling.py")))
        self._work = TemporaryDirectory()
        if not compiling["has_compiler"]():
            self.app.display_warning("With no C compiler or no Python headers, maps and deals will take longer.")
            return
        try:
            if version == "editable":
                compiling["build_in_place"]()
                return
            binaries = {}
            for name, source in compiling["modules"]().items():
                binary = compiling["build"](name, source, Path(self._work.name))
                binaries[str(binary)] = source.with_name(binary.name).relative_to(compiling["ROOT"]).as_posix()
        except (BaseError, CCompilerError) as error:
            self.app.display_warning(f"Compiling failed, so maps and deals will take longer: {error}")
            return
        build_data["force_include"] |= binaries
        build_data["pure_python"], build_data["infer_tag"] = False, True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._work.cleanup()
