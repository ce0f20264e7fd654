"""The examples, links, pictures and menu paths of the README and the manual all work."""

import re
import shlex

import pytest
from PySide6.QtGui import QImage

from app.main import main
from app.window.manual import MANUAL_PAGES
from app.window.menus import MENUS
from engine import load_board, load_profile
from engine.files.folders import user_folders
from engine.files.writing import make_folder
from tests.retake_pictures import PICTURES, README_WIDTH, WIDTH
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
    elif language == "names":
        path.rename(make_folder(user_folders().names) / "Example.txt")
        assert main(["map", "--preset", "Hamlet", "--names", "example"]) == 0
    elif language == "game":
        assert load_board(path).notes == ()
    else:
        assert (load_board if language == "csv" else load_profile)(path).notes == ()


def prose(page):
    return " ".join(page.read_text(encoding="utf-8").split())


def links(page):
    """Each as the file and the heading, if any, that it leads to."""
    found = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page))
    return [(page.parent / name if name else page, anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [target for target, _ in links(page) if not target.exists()] == []
    assert [anchor for target, anchor in links(page) if anchor and anchor not in anchors(target)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_menu_paths_are_in_the_menus(page):
    entries = [(menu, entry.text) for menu, listed in MENUS.items() for entry in listed if entry]
    paths = tuple(f"{menu} ▸ {text}".replace("&", "").removesuffix("…") for menu, text in entries)
    written = re.findall(
        r"(?=((?:File|Edit|View|Help) ▸ .{0,40}))", prose(page).replace("▸ About", "▸ About Groundplan")
    )
    assert [path for path in written if not path.startswith(paths)] == []


@pytest.mark.parametrize("picture", sorted(PICTURES.iterdir()), ids=lambda picture: picture.name)
def test_the_picture_is_used_and_fits_the_help_window(picture, qapp):
    assert picture in {target for page in PAGES for target, _ in links(page)}
    is_in_help = picture in {target for page in PAGES[1:] for target, _ in links(page)}
    assert 0 < QImage(str(picture)).width() <= (WIDTH if is_in_help else README_WIDTH)


def test_help_lists_every_page_under_its_title():
    titles = {page.name: page.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ") for page in PAGES[1:]}
    assert titles == MANUAL_PAGES
