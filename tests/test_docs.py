"""Every example in the README and the manual runs."""

import re
import shlex

import pytest

from app.main import main
from app.window.help import MANUAL_PAGES
from engine import load_board, load_profile
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(*found.groups(), id=f"{page.name}-{found[1]}")
    for page in PAGES
    for found in re.finditer(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
]


@pytest.mark.parametrize(("language", "text"), EXAMPLES)
def test_the_example_runs(language, text, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / f"example.{language.replace('markdown', 'md')}"
    path.write_text(text, encoding="utf-8")
    if language == "console":
        assert {main(shlex.split(line.removeprefix("$ groundplan "))) for line in text.splitlines()} == {0}
    elif language == "python":
        exec(text, {})
    elif language == "game":
        assert load_board(path).notes == ()
    else:
        assert (load_board if language == "csv" else load_profile)(path).notes == ()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_help_lists_every_page():
    assert set(MANUAL_PAGES) == {page.name for page in PAGES[1:]}
