import json

import pytest

from app.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)

    def command(line, *more):
        return main([*line.split(), *map(str, more)]), *capsys.readouterr()

    return command


@pytest.fixture
def objects(run):
    def command(line, *more):
        status, out, _ = run(line, *more, "--json")
        assert status == 0
        return [json.loads(text) for text in out.splitlines()]

    return command
