from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import (
    Apart,
    EvenValues,
    GroundplanError,
    InProportion,
    NoWholeGroup,
    TokenRange,
    TokenSettings,
    deal_tokens,
    load_board,
    load_profile,
)
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.games.appearance import GameLook
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import Words
from engine.tokens.profiles.profile import Profile, Spread, Weights
from tests.engine.tokens.games.samples import DRAGONS, GAME, RULED

USA, PLAIN = usa_game(), Profile("Plain")
STACKED = replace(PLAIN, spread=Spread(2, is_shared=False))


def code_of(settings, seed="123456789"):
    return setup_code(Deal(settings, seed, ()))


@pytest.mark.parametrize(
    ("settings", "length"),
    [
        (TokenSettings(PLAIN), 32),
        (TokenSettings(PLAIN, 3, 4, {"TX"}), 36),
        (TokenSettings(PLAIN.with_weights(DRAGONS.noun, Weights(2))), 32),
        (TokenSettings(PLAIN, board=load_board("USA with Alaska and Hawaii")), 45),
        (TokenSettings(PLAIN, tokens={"hotels": 0, "Ñus": 999}, difference=0), 70),
        (TokenSettings(PLAIN, ranges=[TokenRange("FL", 1, 5), TokenRange("FL", 0, 2)]), 55),
        (TokenSettings(STACKED, limits=USA.by_code), 50),
        (TokenSettings(PLAIN, mobile_homes=2, board=load_board("Treasure Isle"), limits={"TOR"}), 80),
    ],
)
def test_a_code_of_a_built_in_game_is_short_and_needs_no_file(settings, length):
    code = code_of(settings)
    assert len(code) <= length
    assert read_setup_code(code, [STACKED, settings.profile], GAME) == (settings, "123456789")


def test_a_code_of_version_2_opens():
    code = "T0866-EVVCC-HJPXK-DBMR1-YPRR1-11PP2-W3K10-3080E-J0AHA-TZG00-84040-00001-0P0G2-0C10D-T7E4R"
    settings, seed = read_setup_code(code, lambda game: [load_profile("Balanced Random", game)], USA)
    assert settings.counts == (8, 6, 4, 1)
    assert settings.ranges == (TokenRange("MINE", 2, 3, "monsters"), TokenRange("TOR", 0, 0))
    assert (settings.game.name, settings.limits, seed) == ("Treasure Isle", {"OAKS"}, "golden")
    assert settings.is_always_counted


_ranges = st.builds(
    TokenRange,
    st.sampled_from(list(USA.by_code)),
    st.integers(0, 1),
    st.sampled_from([1, 999]),
    st.sampled_from([None, "mansions", "hotel"]),
)


@given(st.lists(_ranges, min_size=1, max_size=200), st.sets(st.sampled_from(list(USA.by_code))))
def test_any_ranges_and_limits_come_back(ranges, limits):
    settings = TokenSettings(PLAIN, tokens={"hotels": 2}, limits=limits, ranges=ranges)
    assert read_setup_code(code_of(settings), [PLAIN], USA)[0] == settings


def test_a_wholly_pinned_usa_has_a_short_code():
    dealt = deal_tokens(TokenSettings(PLAIN), "1")
    pins = [
        TokenRange(code, counts.get(code, 0), counts.get(code, 0), name)
        for name, counts in dealt.by_type.items()
        for code in USA.by_code
    ]
    assert len(code := code_of(replace(dealt.settings, ranges=pins))) < 170
    assert deal_tokens(read_setup_code(code, [PLAIN], USA)[0], "2").tokens == dealt.tokens


def test_the_largest_board_wholly_pinned_fits_a_chat_message():
    board = Game(tuple(Region(f"R{n:03}", f"R{n}", 1, ()) for n in range(400)))
    settings = TokenSettings(PLAIN, board=board, tokens={"a": 80, "b": 80})
    pins = [
        TokenRange(region.code, int(place % 5 == type_index), int(place % 5 == type_index), each.name)
        for place, region in enumerate(board.regions)
        for type_index, each in enumerate(settings.types)
    ]
    assert len(code := code_of(pinned := replace(settings, ranges=pins))) < 1100
    assert read_setup_code(code, [PLAIN], board)[0] == pinned


@pytest.mark.parametrize("game", [GAME, Game(GAME.regions, "b.csv")], ids=["own types", "the USA’s types"])
def test_a_users_game_is_found_among_those_given_whatever_its_looks(game):
    code = code_of(TokenSettings(PLAIN, board=game))
    redrawn = replace(game, name="Other", look=GameLook("cards"), words=Words())
    changed = replace(game, regions=(replace(game.regions[0], spaces=9), *game.regions[1:]))
    assert read_setup_code(code, [PLAIN], USA, [changed, redrawn])[0].game is redrawn
    with pytest.raises(GroundplanError, match=r"different board.*Ask for the set-up file"):
        read_setup_code(code, [PLAIN], USA, [changed, replace(game, types=game.types[::-1])])


def test_of_two_games_that_deal_alike_the_one_of_its_name_is_meant():
    twin = replace(GAME, name="Twin", look=GameLook())
    assert read_setup_code(code_of(TokenSettings(PLAIN, board=GAME)), [PLAIN], twin, [GAME])[0].game is GAME


def test_a_redrawn_usa_keeps_its_looks_while_it_is_in_use():
    redrawn = replace(USA, look=GameLook("cards"))
    assert read_setup_code(code_of(TokenSettings(PLAIN, board=redrawn)), [PLAIN], redrawn)[0].game is redrawn


@pytest.mark.parametrize(
    ("made_with", "at_hand"),
    [
        (TokenSettings(PLAIN), STACKED),
        (TokenSettings(STACKED), PLAIN),
        (TokenSettings(STACKED), replace(PLAIN, spread=Spread(2, is_shared=True))),
        (TokenSettings(PLAIN, board=GAME), PLAIN.with_weights(DRAGONS.noun, Weights.of(1, {"A": 2}))),
    ],
)
def test_a_profile_with_another_spread_or_other_weights_is_not_taken(made_with, at_hand):
    with pytest.raises(GroundplanError, match="“Plain” differs"):
        read_setup_code(code_of(made_with), [at_hand], GAME)


def test_profiles_are_loaded_for_the_codes_game_with_its_added_types():
    asked_for = []
    code = code_of(TokenSettings(PLAIN, board=GAME, tokens={"hotels": 1}))
    read_setup_code(code, lambda game: asked_for.append(game) or [PLAIN], USA, [GAME])
    assert [[each.name for each in game.types] for game in asked_for] == [["oro", "dragones", "NPC ships", "hotels"]]


def test_a_re_deal_coded_by_version_2_0_0_keeps_its_type_for_one_deal_only():
    code = "T0816-5DYTP-N3XPG-G0185-8E36F-JCFG0-08300-0000H-9080G-200S0-GG004-00881-040G2-2KXA5-EG"
    settings, _ = read_setup_code(code, [load_profile()], USA)
    assert settings.standing_ranges == (TokenRange("TX", 0, 0),)
    assert sum(each.least for each in settings.one_off) == 10


def test_a_standing_range_that_holds_a_whole_type_stays_standing():
    asked = TokenSettings(PLAIN, mansions=1, ranges=[TokenRange("OH", 1, 1, "mansions")])
    assert read_setup_code(code_of(asked), [PLAIN], USA)[0].standing_ranges == asked.ranges


@pytest.mark.parametrize(
    "settings",
    [
        TokenSettings(PLAIN, board=RULED),
        TokenSettings(PLAIN, board=RULED, usual_rules=False, values={"oro": 0, "dragón": 999}),
        TokenSettings(
            PLAIN,
            board=RULED,
            tokens={"inns": 1, "oro": 2},
            rules=[Apart(("inns", "oro")), TokenRange("B", 0, 1, "each")],
        ),
        TokenSettings(PLAIN, board=replace(GAME, players=3)),
        TokenSettings(PLAIN, board=replace(GAME, players=3), players=0),
        TokenSettings(PLAIN, players=12, ranges=[TokenRange("FL", 0, 0, "Grey")], rules=[Apart(), NoWholeGroup()]),
        TokenSettings(PLAIN, values={"mansions": 2}, rules=[EvenValues(3), InProportion(1), TokenRange("Fire", 1, 4)]),
        replace(TokenSettings(PLAIN), is_always_counted=True),
    ],
)
def test_rules_players_and_values_come_back(settings):
    assert read_setup_code(code_of(settings), [PLAIN], USA, [settings.game])[0] == settings


def test_a_code_keeps_its_rules_when_the_games_usual_ones_change():
    asked, edited = TokenSettings(PLAIN, board=RULED), replace(RULED, rules=(Apart(),), players=2)
    assert read_setup_code(code_of(asked), [PLAIN], edited)[0] == replace(asked, game=edited)


def with_first_type(game, **changes):
    return replace(game, types=(replace(game.types[0], **changes), *game.types[1:]))


@pytest.mark.parametrize(
    ("changed", "rules", "is_noticed"),
    [
        (replace(RULED, neighbour_pairs=(("A", "B"),)), [Apart()], True),
        (replace(RULED, neighbour_pairs=(("A", "B"),)), [EvenValues(9)], False),
        (with_first_type(RULED, value=7), [EvenValues(9)], True),
        (with_first_type(RULED, value=7, text="7", fills=False), [Apart()], False),
        (with_first_type(RULED, is_bare=True), [], True),
        (replace(RULED, types=GAME.types), [], True),
    ],
)
def test_a_code_notices_what_decides_its_deal(changed, rules, is_noticed):
    code = code_of(TokenSettings(PLAIN, board=RULED, rules=rules, usual_rules=False))
    if is_noticed:
        with pytest.raises(GroundplanError, match=r"your “Ruled”\. It had that name"):
            read_setup_code(code, [PLAIN], changed)
    else:
        assert read_setup_code(code, [PLAIN], changed)[0].game is changed


def test_a_usa_with_neighbours_of_its_own_is_not_taken_for_the_usa():
    own = replace(USA, neighbour_pairs=(("CA", "NY"),))
    assert read_setup_code(code_of(TokenSettings(PLAIN, rules=[Apart()])), [PLAIN], own)[0].game is USA
    with pytest.raises(GroundplanError, match="different board"):
        read_setup_code(code_of(TokenSettings(PLAIN, board=own, rules=[Apart()])), [PLAIN], USA)
