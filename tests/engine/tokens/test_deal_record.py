import json
from dataclasses import replace

from engine import TokenSettings, deal_tokens, load_board, load_profile
from engine.tokens.formats.deal_record import deal_from_record, deal_record
from engine.tokens.formats.setup_code import setup_code
from tests.support import FIXTURES


def test_a_deal_comes_back_from_its_record_with_the_same_code():
    board = load_board(FIXTURES / "version-1" / "corpus" / "files" / "south.csv")
    profile = replace(load_profile("Coastal Elites"), balance="combined")
    dealt = deal_tokens(TokenSettings(profile, 7, 5, {"GA"}, board, 3), "ñ")
    back = deal_from_record(json.loads(json.dumps(deal_record(dealt))))
    assert back == dealt
    assert (back.settings.board.name, setup_code(back)) == ("south.csv", setup_code(dealt))
