import pytest

from engine.text.phrases import did_you_mean, nearest
from engine.tokens.games.us_states import us_states

STATES = [state.name for state in us_states().values()]


@pytest.mark.parametrize(
    ("word", "known", "meant"),
    [
        ("Flordia", STATES, "Florida"),
        ("ohoi", STATES, "Ohio"),
        ("Massachusets", STATES, "Massachusetts"),
        ("Calif", STATES, "California"),
        ("Jersey", STATES, "New Jersey"),
        ("Costal", ["Fully Random", "Coastal Elites"], "Coastal Elites"),
        ("diference", ["name", "acceptable_storm_difference"], "acceptable_storm_difference"),
    ],
)
def test_a_slip_or_a_part_of_a_name_gets_the_name(word, known, meant):
    assert nearest(word, known) == meant


@pytest.mark.parametrize("word", ["both", "Guam", "all", "Total", "Spain", "Germany", "Malta", "Iran", "Canada", ""])
def test_a_word_that_is_not_close_gets_no_suggestion(word):
    assert did_you_mean(word, STATES) == ""
