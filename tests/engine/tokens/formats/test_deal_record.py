import json
from dataclasses import replace

import pytest

from engine import GroundplanError, TokenRange, TokenSettings, deal_tokens, load_board, load_profile
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import deal_from_record, deal_record, record_picture
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.game import Game, Region
from engine.tokens.profiles.profile import Profile, Spread, Weights
from tests.engine.tokens.games.samples import DRAGONS, GAME, RULED
from tests.support import FIXTURES


def test_a_deal_comes_back_from_its_record_with_the_same_code():
    board = load_board(FIXTURES / "version-1" / "corpus" / "files" / "south.csv")
    profile = replace(load_profile("Coastal Elites"), balance="combined")
    dealt = deal_tokens(TokenSettings(profile, 7, 5, {"GA"}, board, 3), "ñ")
    back = deal_from_record(json.loads(json.dumps(deal_record(dealt))))
    assert back == dealt
    assert (back.settings.game.name, setup_code(back)) == ("south.csv", setup_code(dealt))


def whole_deal():
    profile = Profile("Lair").with_weights(DRAGONS.noun, Weights.of(0.5, {"B": 3}))
    ranges = [TokenRange("A", 1, 3), TokenRange("B", 0, 1, "dragón")]
    dealt = deal_tokens(TokenSettings(profile, mobile_homes=2, board=GAME, ranges=ranges), "1")
    stacked = replace(dealt.settings, profile=replace(profile, spread=Spread(1, is_shared=True)))
    return replace(dealt, settings=stacked, spread=(("Norte",),) * 4)


def test_a_record_holds_the_whole_game_and_keeps_its_picture_apart():
    dealt = whole_deal()
    record = json.loads(json.dumps(deal_record(dealt)))
    assert (record["picture_size"], record["board"]["picture"]) == ([4, 3], None)
    assert record_picture(dealt) == GAME.look.picture.data
    back = deal_from_record(record, record_picture(dealt))
    assert back == dealt
    assert hash(back.settings) == hash(dealt.settings)


def test_a_deal_whose_picture_is_lost_comes_back_on_cards():
    back = deal_from_record(json.loads(json.dumps(deal_record(dealt := whole_deal()))))
    assert back.tokens == dealt.tokens
    assert back.settings.game.look == replace(GAME.look, drawing="cards", picture=None)


@pytest.mark.parametrize("version", [2, 3])
def test_a_record_that_was_stored_in_a_version_opens_whole(version):
    record = json.loads((FIXTURES / "records" / f"deal-{version}.json").read_text())
    dealt = whole_deal()
    settings = replace(dealt.settings, is_always_counted=version == 2)
    assert deal_from_record(record, GAME.look.picture.data) == replace(dealt, settings=settings)


@pytest.mark.parametrize("asked", [{}, {"usual_rules": False, "players": 3, "values": {"red": 4}}])
def test_a_record_holds_rules_players_values_and_the_method(asked):
    dealt = deal_tokens(TokenSettings(Profile("P"), board=RULED, **asked), "1")
    assert dealt.method == "shuffle"
    assert deal_from_record(json.loads(json.dumps(deal_record(dealt))), record_picture(dealt)) == dealt


def test_no_rule_for_game_files_refuses_or_respells_a_record():
    game = Game((Region("a ", " Two  spaces", 401, ("Hurricane Florida", "none", "A+B", "fire")),), "")
    dealt = Deal(TokenSettings(Profile("P"), 0, 0, board=game), "1", ({}, {}))
    assert deal_from_record(json.loads(json.dumps(deal_record(dealt)))) == dealt


def test_a_newer_record_is_refused():
    with pytest.raises(GroundplanError, match="newer Groundplan"):
        deal_from_record({"version": 9, "layers": []})


def test_a_record_of_version_1_opens():
    weights = [{"default": 1.0, "exceptions": {}}] * 2
    record = {"seed": "1", "tokens": [{"DE": 1}, {}], "notes": [], "counts": [1, 0], "limits": [], "difference": None}
    record["profile"] = {"name": "P", "description": "", "difference": 10, "balance": "each", "weights": weights}
    record["board"] = {"name": "b.csv", "regions": [["DE", "Delta", 2, []]]}
    asked = TokenSettings(Profile("P"), 1, 0, board=Game(GAME.regions[3:]))
    assert deal_from_record(record).settings == replace(asked, is_always_counted=True)
