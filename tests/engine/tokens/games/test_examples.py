"""The built-in examples keep their promises."""

import pytest

from engine import TokenSettings, deal_tokens, load_board, load_profile


def dealt(name, seed, **options):
    game = load_board(name)
    return deal_tokens(TokenSettings(load_profile(board=game), board=game, **options), seed)


@pytest.mark.parametrize("seed", "123")
def test_on_the_island_all_but_volcanoes_have_a_disc_and_the_best_never_touch(seed):
    deal = dealt("Cinder Island", seed)
    game, by_type = deal.settings.game, deal.by_type
    discs = sorted(code for each in game.types if each.is_on_top for code in by_type[each.name])
    assert discs == sorted(game.by_code.keys() - by_type["volcanoes"])
    best = {*by_type["sevens"], *by_type["eights"]}
    assert len(best) == 4
    assert not any(best.issuperset(pair) for pair in game.neighbour_pairs)


@pytest.mark.parametrize("players", range(2, 7))
def test_the_conquest_map_is_shared_out_and_nobody_holds_a_continent(players):
    deal = dealt("Warring Shores", "1", players=players)
    assert deal.empty == []
    assert {len(held) for held in deal.tokens} <= {36 // players, -(-36 // players)}
    assert all(max(totals) < sum(totals) for totals in deal.group_totals().values())


def test_every_territory_can_be_reached_from_every_other():
    neighbours = load_board("Warring Shores").neighbours
    reached = {min(neighbours)}
    for _ in neighbours:
        reached |= {other for code in reached for other in neighbours[code]}
    assert reached == set(neighbours)
