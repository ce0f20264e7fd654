"""Each version of a code keeps its meaning, and a version that is newer than the program is refused."""

import json
from dataclasses import replace

import pytest

from engine import GroundplanError, MapSettings, TokenRange, TokenSettings, ZoneType, load_board, load_profile
from engine.text.codes import MAP_CODE, TOKEN_CODE, CodeWriter
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.games.board_csv import usa_game
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.formats.map_json import parse_map
from engine.zones.formats.presets import load_presets
from engine.zones.growth.generate import generate_map

SEA = ZoneType("Sea", 1, 2, 30, 60, "#5aa9e6", "south", ((1, 2),), "water")
DOCKS = ZoneType("Docks", 1, 2, 9, 20, "#9aa0a6", "beside:Sea")
HARBOUR = MapSettings(12, 72.5, "fair", (SEA, DOCKS), 10, "hex")
PROFILE = load_profile("Balanced Random")
LIMITED = TokenSettings(PROFILE, limits={"TX"})
ISLE = TokenSettings(
    PROFILE, board=load_board("Treasure Isle"), tokens={"hotels": 1}, difference=9, ranges=[TokenRange("TOR", 0, 0)]
)
HARBOUR_2 = "M081G-R2PJ7-02G4F-R6ADJ-P2082-3RY0W-8SNC5-GKJS9-P7W54-8VV3D-DSG20-G92G7-26EB1-C4R62-DKN04-10E1J-KCNGJ-REPX"
HARBOUR_3 = (
    "M0C1K-Y30AT-8W060-G2ZW3-0CMV5-C40G4-7HW1R-HKARB-175JK-C1G60-"
    "80G5F-R1192-6YRVB-EC0G4-28M1R-HKJRB-161GK-C1JKC-NGT5T-SV"
)


@pytest.mark.parametrize(
    ("settings", "seed", "codes"),
    [(MapSettings(), "123456789", ["M0ENV-9QKN0-2E5QA-G"]), (HARBOUR, "1", [HARBOUR_2, HARBOUR_3])],
)
def test_a_map_code_opens_in_each_version_and_is_written_in_the_newest(settings, seed, codes):
    for code in codes:
        assert read_map_code(code) == (settings, seed)
    assert map_code(generate_map(settings, seed)) == codes[-1]


@pytest.mark.parametrize(
    ("settings", "codes"),
    [
        (LIMITED, ["T041G-1MG2N-2Y1P2-GA000-JKKHV-KC", "T0C1G-G2GAT-819DX-0208M-X9DWH"]),
        (ISLE, ["T0C1H-FKDBM-R1YPR-R11HM-6YX35-DHSGG-1G407-9058N-DFR50-20000-010PM-MZVM"]),
    ],
)
def test_a_setup_code_opens_in_each_version_and_is_written_in_the_newest(settings, codes):
    for code in codes:
        wanted = replace(settings, is_always_counted=code != codes[-1])
        assert read_setup_code(code, [PROFILE], usa_game()) == (wanted, "1")
    assert setup_code(Deal(settings, "1", ())) == codes[-1]


@pytest.mark.parametrize(("version", "flags"), [(7, 0), (3, 1 << 20)], ids=["newer version", "newer field"])
@pytest.mark.parametrize("kind", [MAP_CODE, TOKEN_CODE])
def test_a_newer_code_is_refused(kind, version, flags):
    writer = CodeWriter(kind, version)
    writer.text("seed")
    writer.number(flags)
    with pytest.raises(GroundplanError, match="made by a newer Groundplan"):
        read_map_code(writer.finish()) if kind == MAP_CODE else read_setup_code(writer.finish(), [], usa_game())


def test_a_newer_file_is_refused_before_its_keys_are(tmp_path):
    newer = {"version": 9, "hexes": []}
    (tmp_path / "new.json").write_text(json.dumps(newer))
    assert "made by a newer Groundplan" in load_presets(tmp_path)[1][0]
    with pytest.raises(GroundplanError, match="made by a newer Groundplan"):
        parse_map(json.dumps(newer | {"format": "groundplan-map"}), "map")
