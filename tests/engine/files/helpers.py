"""Holds files open, as Windows does."""

import errno
from pathlib import Path

from engine.files import writing


def hold_files(monkeypatch, refusals):
    """As a virus scanner does on Windows: each rename is refused so many times."""
    replace, tries = Path.replace, {}

    def held(source, target):
        tries[source, target] = tries.get((source, target), 0) + 1
        if tries[source, target] <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(writing, "_RETRY_SECONDS", 0)
