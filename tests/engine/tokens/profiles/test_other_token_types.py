"""Profiles that weigh other token types than the USA's, in other words than the USA's."""

import json
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine import GroundplanError, TokenSettings, load_profile
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import Noun, TokenType, Words
from engine.tokens.profiles.library import OtherGameError, load_library, parse_profile, save_profile
from engine.tokens.profiles.md_writer import profile_to_md
from engine.tokens.profiles.pasting import Cursor, read_pasted
from engine.tokens.profiles.profile import EVERY_TYPE, Profile, Spread, Weights
from tests.engine.tokens.helpers import HOTELS, TOWN, USA, weights
from tests.support import AWKWARD_NAMES, STARTERS, usa_weights

HEAD = "Name: P\nAcceptable difference: 4\n"
RICH, POOR, PLAIN = Weights.of(0.5, {"DK": 2}), Weights.of(2, {"DK": 0.5}), Weights()
FLORIDA = Weights.of(1, {"FL": 3})


def parse(text, game, name="p.md"):
    return parse_profile(text, name, game)


SENTENCE = "all districts at 0.5 except Docks at 2"
TOWN_FORMS = {
    "lines.md": f"{HEAD}Treasure: {SENTENCE}\nWolves: inverse of treasure",
    "singular and upper case.md": f"{HEAD}TREASURES: {SENTENCE.upper()}\nwolf weight: Inverse of Treasure.",
    "a chain of copies.md": f"{HEAD}Treasure: inverse of wolves\nWolves: Docks 0.5; every other district 2",
    "dressed.md": f"# P\n- **Acceptable guild difference:** 4\n1. **Treasure:** {SENTENCE}\n## Wolves\ninverse",
    "no colons.md": f"{HEAD}Treasure {SENTENCE}\nWolves - inverse of treasure",
    "under one label.md": f"{HEAD}District weights:\n  For treasure: {SENTENCE}\n  Wolves: inverse of the treasure",
    "for each type.md": f"{HEAD}Weights: {SENTENCE} for treasure. For wolves: 2, but 0.5 in DK",
    "a region named as a type.md": f"{HEAD}Wolves: all at 2 except DK at 0.5;\nTreasure Island at 2\nTreasure: inverse",
    "a region named as the word.md": f"{HEAD}Treasure: {SENTENCE}; the District Nine at 0.5\nWolves: inverse",
    "table.md": f"{HEAD}| District | Wolves | treasure weight |\n|-|-|-|\n|All other districts|2|0.5|\n|DK|0.5|2|",
    "entries.json": json.dumps(
        {
            "name": "P",
            "acceptable_guild_difference": 4,
            "weights": {"default": {"Treasure": 0.5, "wolves": 2}, "DK": {"treasure": 2, "WOLF": 0.5}},
        }
    ),
    "by type.json": json.dumps(
        {
            "name": "P",
            "acceptableStormDifference": 4,
            "treasureWeights": {"all": 0.5, "Docks": 2},
            "Wolves": {"all districts": 2, "DK": 0.5},
        }
    ),
}


@pytest.mark.parametrize("name", TOWN_FORMS)
def test_each_form_weighs_the_games_own_types_and_leaves_the_rest_at_one(name):
    profile = parse(TOWN_FORMS[name], TOWN, name)
    assert weights(profile, TOWN) == (RICH, POOR, PLAIN)
    assert profile.acceptable_group_difference == 4
    assert profile.notes == ()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (f"Treasure: {SENTENCE} for all types", (RICH, RICH, RICH)),
        (f"Weights: {SENTENCE}. For all three token types.", (RICH, RICH, RICH)),
        (f"District weight: {SENTENCE}", (RICH, RICH, RICH)),
        (f"All types: {SENTENCE}\nWolves: all at 1", (RICH, PLAIN, RICH)),
        (f"Wolves: TI at 3\nAll tokens: {SENTENCE}", (RICH, RICH.with_weight(["TI"], 3), RICH)),
        (f"Treasure and spike traps: {SENTENCE}", (RICH, PLAIN, RICH)),
        (f"Weights: {SENTENCE} for wolves and spike traps", (PLAIN, RICH, RICH)),
        (f"Spike-traps: same as wolves\nWolves: inverse of treasure\nTreasure: {SENTENCE}", (RICH, POOR, POOR)),
        (f"Treasure: {SENTENCE}\nWolves, spike traps: inverse of treasure", (RICH, POOR, POOR)),
    ],
)
def test_one_sentence_for_several_types(lines, expected):
    assert weights(parse(HEAD + lines, TOWN), TOWN) == expected


def test_both_among_three_types_says_which_two():
    profile = parse(f"{HEAD}State weight: FL at 3 for both", HOTELS)
    assert weights(profile, HOTELS) == (FLORIDA, FLORIDA, PLAIN)
    assert profile.notes[0].startswith("“Both” is read as mansions and mobile homes.")


def test_one_phrase_of_types_does_not_run_into_the_next():
    profile = parse(f"{HEAD}State weight: FL 3 for both\nFor mansions, IA 2", USA)
    assert usa_weights(profile) == (FLORIDA.with_weight(["IA"], 2), FLORIDA)


def test_all_types_covers_one_that_is_added_later():
    profile = parse(f"{HEAD}State weight: FL at 3 for all types", USA)
    assert TokenSettings(profile, tokens={"hotels": 3}).weights == (FLORIDA,) * 3


HOTEL_FORMS = {
    "line.md": f"{HEAD}Mansions: all at 1\nHotels: FL at 3",
    "after a description.md": f"{HEAD}Description: Beds.\n**Hotel weights:** 3 in Florida",
    "copied.md": f"{HEAD}Hotels: same as inns\nInns: all states at 1\n  except FL at 3",
    "table.md": f"{HEAD}| State | Mansion | Hotels |\n|-|-|-|\n| FL | 1 | 3 |",
    "entry.json": '{"name": "P", "acceptable_storm_difference": 4, "weights": {"FL": {"Hotel": 3}}}',
    "key.json": '{"name": "P", "acceptable_storm_difference": 4, "hotelWeights": {"FL": 3}}',
}


@pytest.mark.parametrize("name", HOTEL_FORMS)
@pytest.mark.parametrize("added", ["hotels", "Hotel"])
def test_a_type_that_the_game_lacks_loads_with_a_note_and_counts_once_added(name, added):
    profile = parse(HOTEL_FORMS[name], USA, name)
    assert profile.notes[0].startswith("This game has no token type “hotel")
    assert TokenSettings(profile, tokens={added: 3}).weights == (PLAIN, PLAIN, FLORIDA)
    assert "“hotel" not in " ".join(parse(HOTEL_FORMS[name], HOTELS, name).notes)


def test_the_usas_types_get_the_note_in_a_game_without_them():
    profile = parse(f"{HEAD}Mansions: Docks at 2", TOWN)
    assert weights(profile, TOWN) == (PLAIN,) * 3
    assert profile.notes == ("This game has no token type “mansions”, so those weights are not used.",)


@pytest.mark.parametrize(
    ("game", "lines", "words"),
    [
        (USA, "Mansoins: FL at 2", "“Mansoins” is not a known field. Did you mean “Mansions”"),
        (USA, "Moblie home weights: FL at 2", "Did you mean “Mobile home"),
        (HOTELS, "Hotles: FL at 2", "Did you mean “Hotels”"),
        (USA, "Hotels: Flordia at 2", "Did you mean “Florida”"),
        (USA, "Hotels: FL, TX at -2", "negative"),
        (USA, "Hotels: all states at 1 except TX", "Texas has no weight"),
        (USA, "Author: Ann", "“Author” is not a known field"),
        (USA, "Version: Draft 2", "“Version” is not a known field"),
        (USA, "Players: 4", "“Players” is not a known field"),
        (USA, "Exceptions: FL at 2", "“Exceptions” is not a known field"),
        (USA, "| State | Mansoin |\n| FL | 2 |", "Did you mean “Mansion”"),
        (USA, "| State | Mansion | Why |\n| FL | 2 | Sun |", "“Why” is not a known column"),
        (TOWN, "Tresure: Docks at 2", "Did you mean “Treasure”"),
        (TOWN, "Treasure: Dokcs at 2", "“Dokcs” is not a known district. Did you mean “Docks”"),
        (
            TOWN,
            "Treasure: DK at 2 3",
            "no districts before it. .* all districts at 1 except Docks, Treasure Island at 3",
        ),
        (TOWN, "Treasure: all distrcits at 2", "“distrcits” is not a known district"),
        (TOWN, "Docks at 2", "Start the line with “Treasure:”, “Wolves:” or “Spike traps:”"),
        (TOWN, "District, Treasure, Wolves", r"needs \| marks .* \| District \| Treasure \| Wolf \| Spike trap \|"),
        (TOWN, "Wolves: same as tresure\nTreasure: DK 2", "Did you mean “treasure”"),
        (TOWN, "Wolves: same as wolf", "refer to themselves"),
        (TOWN, "Wolves: same as treasure", "no weights to follow"),
        (TOWN, "Wolves: same as treasure\nTreasure: same as wolves", "refers to the other"),
        (TOWN, "Wolves: inverse\nTreasure: DK 2\nSpike traps: TI 2", "More than one token type could be meant"),
        (TOWN, "| District | Wolf | Wolves |", "once each"),
    ],
)
def test_a_slip_is_refused_in_the_games_words(game, lines, words):
    with pytest.raises(GroundplanError, match=f"^p.md, line 3: .*{words}") as refusal:
        parse(HEAD + lines, game)
    assert not isinstance(refusal.value, OtherGameError)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"weights": {"FL": {"mansoin": 2}}}', "Did you mean “mansion”"),
        ('{"weights": {"FL": {"why": "sun"}}}', "unknown key “why”"),
        ('{"mansoinWeights": {"FL": 2}}', "Did you mean “mansionWeights”"),
        ('{"wieghts": {"FL": 2}}', "Did you mean “weights”"),
        ('{"players": {"least": 2}}', "unknown key “players”"),
    ],
)
def test_a_slip_in_a_key_is_refused(text, words):
    with pytest.raises(GroundplanError, match=words):
        parse(text, USA, "p.json")


@pytest.mark.parametrize("name", [name for name in TOWN_FORMS if name not in ("dressed.md", "no colons.md")])
def test_another_games_profile_is_no_problem(name, tmp_path):
    (tmp_path / name).write_text(TOWN_FORMS[name], encoding="utf-8")
    library = load_library(tmp_path, USA)
    assert library.problems == ()
    assert [other.name for other in library.for_other_games] == ["P"]


@pytest.mark.parametrize(
    "line", ["Spread: 2 guilds apart", "Acceptable guild difference: 2", "Weights: FL at 2 for hotels"]
)
def test_another_games_word_is_named(line):
    with pytest.raises(OtherGameError, match=r"“(guilds?|hotels)” is not a known word on the board USA"):
        parse(f"Name: P\n{line}", USA)


def test_the_starters_load_in_any_game(tmp_path):
    for game in (TOWN, replace(TOWN, regions=USA.regions), HOTELS):
        library = load_library(tmp_path, game)
        assert [profile.name for profile in library.profiles] == STARTERS
        assert library.find("Balanced Random").notes == ()


@pytest.mark.parametrize("lines", ["Mansions: FL at 3\nHotels: TX at 2", "Both: FL at 3", "All types: FL at 3"])
def test_saving_in_another_game_keeps_the_weights_of_types_that_it_lacks(lines, tmp_path):
    (path := tmp_path / "p.md").write_text(HEAD + lines, encoding="utf-8")
    before, other = weights(load_profile(path, HOTELS), HOTELS), replace(TOWN, regions=USA.regions)
    edited = load_profile(path, other).with_weights(other.types[1].noun, Weights(5))
    assert weights(save_profile(edited, tmp_path, other), other)[1] == Weights(5)
    assert weights(load_profile(path, HOTELS), HOTELS) == before


_names = st.sampled_from(
    [*AWKWARD_NAMES[:3], 'R&D "x"', "a|b: c", "Name", "spread", "Mansoins", "motels", "Texas", "both", "宝", "state"]
)
_weights = st.builds(
    Weights.of, st.sampled_from([0, 1, 2.5]), st.dictionaries(st.sampled_from(["TX", "OR"]), st.just(4))
)


@given(
    st.dictionaries(_names, _weights, min_size=1, max_size=4),
    _weights,
    st.sampled_from([USA.regions, (*TOWN.regions, Region("TX", "Tax Office", 1, ()), Region("OR", "Orchard", 1, ()))]),
    st.sampled_from([Words(), TOWN.words]),
    st.sampled_from([None, Spread(1, True), Spread(3, False)]),
)
@example({"=1+1": PLAIN, "state": Weights.of(0, {"DK": 4})}, PLAIN, TOWN.regions, Words(), None)
def test_a_saved_profile_loads_back_the_same_whatever_the_types_are_called(by_name, of_all, regions, words, spread):
    game = Game(regions, types=tuple(TokenType(Noun(name, name), "#000000", "star") for name in by_name), words=words)
    profile = Profile("P", "Text.", spread=spread).with_weights(EVERY_TYPE, of_all)
    for name, each in by_name.items():
        profile = profile.with_weights(Noun(name, name), each)
    text = profile_to_md(profile, game)
    assert parse(text, game) == profile
    assert weights(parse(text, replace(HOTELS, regions=regions)), game) == tuple(by_name.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("District,Score,Wolves,TREASURE weight\nDocks,7,0.5,2\nAll other districts,9,2,0.5", (RICH, POOR, PLAIN)),
        ("District,Spike trap,All tokens\nDocks,2,4\nAll others,0.5,2.5", (PLAIN, PLAIN, RICH)),
        ("District;Spike trap\nDocks;2\nAll others;0,5", (PLAIN, PLAIN, RICH)),
        ("District,Weight\nDocks,2\nAll,0.5", (RICH, RICH, RICH)),
        ("District,2020\nDocks,2\nAll,0.5", (RICH, RICH, RICH)),
    ],
)
def test_a_spreadsheet_and_a_paste_take_the_games_columns(text, expected):
    assert weights(parse(text, TOWN, "w.csv"), TOWN) == expected
    assert weights(read_pasted(text, TOWN, Cursor()).into(Profile("P")), TOWN) == expected


def test_a_column_that_is_only_nearly_a_types_says_so():
    assert "The weights for treasure are from “Tresure”." in parse("District,Tresure\nDK,2", TOWN, "w.csv").notes


def test_bare_numbers_fill_the_columns_from_the_current_cell():
    pasted = read_pasted("2\t3", TOWN, Cursor(["DK"], 1))
    assert weights(pasted.into(Profile("P")), TOWN) == (PLAIN, Weights.of(1, {"DK": 2}), Weights.of(1, {"DK": 3}))
    assert pasted.report == "Pasted wolf and spike trap weights for 1 district."
    with pytest.raises(GroundplanError, match="2 columns, and the table has 1"):
        read_pasted("2\t3", TOWN, Cursor(["DK"], 2))
