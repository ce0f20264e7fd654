import pytest

from engine.files.writing import WriteError, write_text
from tests.engine.files.helpers import hold_files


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
