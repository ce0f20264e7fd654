"""A wide sample of what each release gave and stored, recorded with that release. Never rewrite it."""

import hashlib
import json
import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from app.main import main
from engine import (
    GroundplanError,
    MapSettings,
    TokenSettings,
    ZoneType,
    deal_tokens,
    generate_map,
    load_board,
    load_profile,
    read_map,
    write_map,
)
from engine.storage.drafts import read_draft
from engine.storage.library import MapLibrary
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.games.board_csv import usa_game
from engine.zones.editing.annotate import with_drawing
from engine.zones.editing.locks import kept_land
from engine.zones.editing.town import with_town
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.formats.presets import load_presets
from engine.zones.growth.generate import generate_around, growth_order
from engine.zones.looks import with_english_guesses
from tests.engine.storage.restoring import restored
from tests.support import FIXTURES

CORPUS = FIXTURES / "version-1" / "corpus"
CORPORA = sorted(FIXTURES.glob("version-*/corpus"))


def recorded(name, corpus=CORPUS):
    return [json.loads(line) for line in (corpus / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def map_digest(zone_map):
    return digest([zone_map.grid.tolist(), [[zone.id, zone.type, zone.plots, zone.stopped] for zone in zone_map.zones]])


def map_settings(fields):
    return MapSettings(**fields | {"types": tuple(ZoneType(**each) for each in fields["types"])})


@pytest.fixture
def home(request, folders, monkeypatch):
    corpus = getattr(request, "param", CORPUS)
    shutil.copytree(corpus / "home", folders.data)
    monkeypatch.chdir(corpus)


def test_each_seed_and_code_gives_its_map():
    for case in recorded("maps"):
        settings = map_settings(case["settings"])
        zone_map = generate_map(settings, case["seed"])
        regrown = generate_around(kept_land(zone_map, frozenset(case["locked"])), settings, "again")[0]
        assert map_digest(zone_map) == case["map"], case
        assert digest(growth_order(zone_map).tolist()) == case["order"], case
        assert map_digest(regrown) == case["regrown"], case
        # An old code's "Río" keeps the plain look that it had.
        assert read_map_code(case["code"]) == (with_english_guesses(settings), case["seed"])
        assert read_map_code(map_code(zone_map)) == (settings, case["seed"])


def test_each_seed_and_code_gives_its_deal(home):
    for case in recorded("deals"):
        board = load_board(CORPUS / "files" / case["board"]) if case["board"] else usa_game()
        profile = load_profile(case["profile"], board)
        settings = TokenSettings(profile, *case["counts"], case["limits"], board, case["difference"])
        if case["deals"] is None:
            with pytest.raises(GroundplanError, match="Any of these works"):
                deal_tokens(settings)
            continue
        deals = [deal_tokens(settings, case["seed"] + ending) for ending in ("", "-2", "-3", "-4")]
        assert digest([[each.mansions, each.mobile_homes, each.empty] for each in deals]) == case["deals"], case
        as_released = replace(settings, is_always_counted=True)
        assert read_setup_code(case["code"], [profile], board) == (as_released, case["seed"])
        assert read_setup_code(setup_code(deals[0]), [profile], board) == (settings, case["seed"])


def check_holds(found, released):
    """Later versions may add keys, raise a format's version, and reword their notes."""
    if isinstance(released, dict):
        for key in released.keys() - {"version", "notes"}:
            check_holds(Path(found[key]).name if key == "file" and found[key] else found[key], released[key])
        assert released.keys() <= found.keys()
    elif isinstance(released, list):
        for pair in zip(found, released, strict=True):
            check_holds(*pair)
    else:
        assert found == (pytest.approx(released, rel=1e-12) if isinstance(released, float) else released)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("home", "case"),
    [
        pytest.param(corpus, case, id=" ".join([corpus.parent.name, *case["command"]])[:60])
        for corpus in CORPORA
        for case in recorded("commands", corpus)
    ],
    indirect=["home"],
)
def test_each_command_prints_what_it_did(case, home, capsys):
    def run(*command):
        assert main([*command, "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    objects = run(*case["command"])
    if case["command"] in (["profiles"], ["games"]):  # Later versions may add built-in ones.
        objects = [each for each in objects if each["name"] in {old["name"] for old in case["output"]}]
    files = [f"{flag}={value}" for flag, value in pairwise(case["command"]) if flag in ("--profile", "--board")]
    for found, released in zip(objects, case["output"], strict=True):
        if "code" in released:  # It may be spelled in a later version, but must mean the same.
            (reopened,) = run("tokens", "--code", released["code"], *files)
            assert reopened | {"code": ""} == {key: found[key] for key in reopened} | {"code": ""}
            for code in {reopened["code"], found["code"]}:
                assert run("tokens", "--code", code, *files)[0]["tokens"] == found["tokens"]
            found["code"] = released["code"]
        if "drawing" in released and case["command"][0] == "map" and "--from" not in case["command"]:
            released["drawing"]["extras"].remove("legend")  # A new map now starts without it. A stored one keeps it.
    check_holds(objects, case["output"])


def stored_maps(path, scratch):
    if path.suffix != ".db":
        return [read_draft(path).zone_map if path.suffix == ".draft" else read_map(path)]
    shutil.copy(path, scratch)
    library = MapLibrary(scratch)
    return [library.load(entry.id)[0] for entry in library.entries()]


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        path
        for name in ("*.groundplan", "*.draft", "maps.db")
        for path in sorted(FIXTURES.glob(f"version-[12]/**/{name}"))[::-1]
    ],
    ids=lambda path: path.relative_to(FIXTURES).as_posix(),
)
def test_each_map_stored_with_no_town_becomes_a_town_and_keeps_all_that_it_had(path, tmp_path):
    maps = stored_maps(path, tmp_path)
    assert maps
    for old in maps:
        assert old.town is None
        assert all(marker.is_secret and marker.wants_house for marker in old.writing.markers)
        new = with_town(with_drawing(old, replace(old.drawing, style="town")))
        write_map(new, tmp_path / "town.groundplan")
        again = read_map(tmp_path / "town.groundplan")
        assert again.town.seed == old.seed
        assert again == new
        assert replace(again, town=None, drawing=old.drawing) == old


def test_the_backup_restores_and_the_presets_load(home, folders):
    library = MapLibrary(folders.data)
    assert restored(library, library.file.backups()[-1].path) == 1
    assert [entry.id for entry in library.entries()] == list(range(11, 0, -1))
    assert library.file.rescue_report() is None
    presets, problems = load_presets(folders.presets)
    assert problems == []
    assert {each.name: each.settings for each in presets} == {
        each["name"]: map_settings(each["settings"]) for each in recorded("presets")
    }
