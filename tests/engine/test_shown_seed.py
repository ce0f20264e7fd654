import pytest

from engine.seeds import shown_seed


@pytest.mark.parametrize("seed", ["123456789", "friday night", "español", "東京", "a·b\\c"])
def test_a_plain_seed_is_shown_as_it_is(seed):
    assert shown_seed(seed) == seed


@pytest.mark.parametrize(
    ("seed", "shown"),
    [
        ("", "“” (empty)"),
        (" bay", "“·bay” (· is a space)"),
        ("bay ", "“bay·” (· is a space)"),
        ("a  ñ", "“a··ñ” (· is a space)"),
        ("· ", r"“\xb7·” (· is a space)"),
        ("a\tb\r\n", r"“a\tb\r\n”"),
        ("\\n\n", r"“\\n\n”"),
        ("a\u00a0b\u200b\x1b", r"“a\xa0b\u200b\x1b”"),
    ],
)
def test_what_could_not_be_seen_is_spelled_out(seed, shown):
    assert shown_seed(seed) == shown
