"""Key sets and the key table, against plain sets."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from engine.tokens.counting.keys import KeySet, KeyTable

KEYS = st.integers(0, 150)
# Scattered keys and long runs.
SETS = st.builds(
    lambda keys, runs: keys.union(*(range(first, first + length) for first, length in runs)),
    st.sets(KEYS),
    st.lists(st.tuples(KEYS, st.integers(0, 70)), max_size=4),
)
SPANS = st.tuples(st.integers(-3, 14), st.integers(-3, 14))
MOST = st.integers(0, 6)


def plain(keys):
    return set(keys.in_order().tolist())


def pairs_in(table, keys):
    return {table.counts(key) for key in plain(keys)}


def pairs_up_to(mansions, homes):
    return set(product(range(mansions + 1), range(homes + 1)))


@given(SETS)
def test_a_set_holds_its_keys_and_no_others(keys):
    packed = KeySet.of(keys)
    assert packed.in_order().tolist() == sorted(keys)
    assert {key for key in range(300) if key in packed} == keys
    assert bool(packed) == bool(keys)


@given(SETS, SETS)
def test_union_and_intersection(left, right):
    assert plain(KeySet.of(left) | KeySet.of(right)) == left | right
    assert plain(KeySet.of(left) & KeySet.of(right)) == left & right


def test_runs_are_whole_and_come_shortest_first():
    assert KeySet.of({0, 1, 2, 4, 7, 8}).runs() == [(1, 4), (2, 7), (3, 0)]
    assert KeySet().runs() == []


@given(SETS, SETS, SETS)
def test_plus_gives_every_sum(left, right, barred):
    within = set(range(500)) - barred
    sums = KeySet.of(left).plus(KeySet.of(right), KeySet.of(within))
    assert plain(sums) == {a + b for a in left for b in right} & within


@given(SETS, SETS, st.integers(0, 1500))
def test_large_sets_are_searched_for_one_sum(left, right, key):
    left, right = left | set(range(301, 1000, 2)), right | set(range(400, 1100, 2))
    sums = KeySet.of(left).plus(KeySet.of(right), KeySet.of({key}))
    assert plain(sums) == ({key} if any(key - each in right for each in left) else set())


@given(st.dictionaries(KEYS, SETS, max_size=4), SETS)
def test_each_case_adds_its_key_to_its_own_set(cases, barred):
    within = set(range(500)) - barred
    sums = KeySet.of_sums(list(cases), list(map(KeySet.of, cases.values())), KeySet.of(within))
    assert plain(sums) == {key + other for key, others in cases.items() for other in others} & within


@given(MOST, MOST)
def test_adding_keys_adds_tokens_even_past_the_most(mansions, homes):
    table = KeyTable(mansions, homes)
    assert pairs_in(table, table.all) == pairs_up_to(mansions, homes)
    for a, b in product(pairs_up_to(mansions, homes), repeat=2):
        assert table.counts(table.key(*a) + table.key(*b)) == (a[0] + b[0], a[1] + b[1])


@given(MOST, MOST, SPANS, SPANS)
def test_keys_between_two_spans(mansions, homes, rows, columns):
    table = KeyTable(mansions, homes)
    wanted = set(product(range(rows[0], rows[1] + 1), range(columns[0], columns[1] + 1)))
    assert pairs_in(table, table.between(rows, columns)) == wanted & pairs_up_to(mansions, homes)


@given(st.lists(st.tuples(MOST, SPANS), min_size=1, max_size=4), SPANS)
def test_keys_of_any_number_of_types(types, in_all):
    table = KeyTable(*(most for most, _ in types))
    keys = table.between(*(span for _, span in types), in_all=in_all)
    within = product(*(range(max(low, 0), min(high, most) + 1) for most, (low, high) in types))
    wanted = [list(counts) for counts in within if in_all[0] <= sum(counts) <= in_all[1]]
    assert table.counts_of(keys).T.tolist() == wanted
    assert keys.in_order().tolist() == [table.key(*counts) for counts in wanted]


@given(MOST, MOST, SPANS)
def test_keys_with_a_total(mansions, homes, span):
    table = KeyTable(mansions, homes)
    wanted = {pair for pair in pairs_up_to(mansions, homes) if span[0] <= sum(pair) <= span[1]}
    assert pairs_in(table, table.totalling(span)) == wanted
