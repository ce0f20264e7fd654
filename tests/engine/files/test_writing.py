import errno
from pathlib import Path

import pytest

from engine.files import writing
from engine.files.writing import WriteError, write_text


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


def test_a_file_that_is_held_for_a_moment_is_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "file").write_text("old")
    hold_files(monkeypatch, 3)
    write_text(path, "new")
    assert path.read_text() == "new"


def test_a_file_that_stays_held_is_a_plain_message_and_is_left_whole(tmp_path, monkeypatch):
    (path := tmp_path / "file").write_text("old")
    hold_files(monkeypatch, 1000)
    with pytest.raises(WriteError, match="another program has it open"):
        write_text(path, "new")
    assert path.read_text() == "old"
    assert list(tmp_path.glob(".groundplan-*")) == []
