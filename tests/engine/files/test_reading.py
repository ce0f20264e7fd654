from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine import GroundplanError, MapSettings, generate_map, load_board, write_map
from engine.files import reading
from engine.files.reading import decode
from engine.text.names import tidy
from engine.tokens.games.board_csv import usa_board_text, usa_game
from engine.tokens.profiles.library import save_profile
from engine.tokens.profiles.profile import Profile
from engine.zones.formats.map_json import read_named_map
from engine.zones.formats.presets import load_presets, save_preset
from tests.support import FIXTURES

# What a judge of looks takes for a wrong encoding: symbols, mixed scripts, and the letters of garbled text.
ODD = st.sampled_from("🏰🐉🔥★☆♠♥†§¶©®™°±×÷ÃÂâ€éñÅÉ東京Жﻻ→∞!@#$%^*~ a")
LETTERS = st.characters(exclude_categories=("Cc", "Cs"), exclude_characters="\ufeff\ufffe\uffff")
NAMES = (st.text(ODD, max_size=20) | st.text(ODD | LETTERS, max_size=10)).map(tidy).filter(bool)
MAP = generate_map(MapSettings(), "seed")
TEXTS = {
    "one letter": "é",
    "short": "Name: Año\n",
    "short, of odd length": "Name: Años\n",
    "punctuation": "# “É” – 5 €…\n",
    "one accent in a long file": usa_board_text() * 20 + "QC,Québec,2,Snow\n" + usa_board_text() * 20,
    "empty": "",
}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_with_no_mark(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_with_a_mark(text, encoding):
    assert decode(f"\ufeff{text}".encode(encoding), "file") == text


@pytest.mark.parametrize(
    "data",
    [
        "Name: Año\n".encode("utf-16-le"),
        "Name: Ann\n".encode("utf-16-be"),
        "Name: Año\n".encode("utf-16")[:-1],
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"Name: \x81",
    ],
)
def test_other_bytes_are_refused_with_the_mend(data):
    with pytest.raises(GroundplanError, match="save it as UTF-8"):
        decode(data, "file")


@given(st.text(ODD) | st.text(ODD | LETTERS))
@example("Name: coding: cp1252 é")
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "file") == text


@given(name=NAMES)
def test_any_name_comes_back_from_the_files_that_groundplan_writes(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("own")
    profile = Profile(f"A{name}z", f"A{name * 20}z")
    assert save_profile(profile, folder / "profiles", usa_game()) == profile

    settings = MapSettings(types=(replace(MAP.settings.types[0], name=name),))
    save_preset(folder, name, settings)
    assert [(preset.name, preset.settings) for preset in load_presets(folder)[0]] == [(name, settings)]

    write_map(MAP, folder / "a.groundplan", name=name)
    assert read_named_map(folder / "a.groundplan") == (MAP, name)


@pytest.mark.parametrize(("code_page", "name"), [("cp1250", "Łódź"), ("cp1252", "£ódŸ")])
def test_a_file_that_is_not_unicode_shows_a_name_as_it_was_read(monkeypatch, code_page, name):
    monkeypatch.setattr(reading, "_CODE_PAGE", code_page)
    board = load_board(FIXTURES / "tables" / "cp1250.csv")
    assert board.by_code["A"].name == name
    assert f"names such as “{name}”. If that is wrong, save it as UTF-8" in board.notes[0]


@pytest.mark.parametrize(
    ("code_page", "name"),
    [
        ("cp1251", "Москва"),
        ("cp1253", "Αθήνα"),
        ("cp874", "กรุงเทพ"),
        ("cp932", "東京"),
        ("cp936", "北京"),
        ("cp949", "서울"),
        ("cp950", "臺北"),
    ],
)
def test_any_computer_reads_its_own_code_page_and_utf8(monkeypatch, tmp_path, code_page, name):
    monkeypatch.setattr(reading, "_CODE_PAGE", code_page)
    for encoding, notes in ((code_page, 1), ("utf-8", 0)):
        (path := tmp_path / "b.csv").write_text(f"name,spaces\n{name},2\n", encoding=encoding)
        assert (load_board(path).regions[0].name, len(load_board(path).notes)) == (name, notes)


def test_a_refusal_also_says_that_the_file_is_not_unicode(tmp_path):
    (path := tmp_path / "b.csv").write_text("name,spaces\nPerú,x\n", encoding="cp1252")
    with pytest.raises(GroundplanError, match=r"line 2: .*is not a number.*not Unicode"):
        load_board(path)
