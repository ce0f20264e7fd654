import pytest

from engine import GroundplanError
from engine.text.names import is_plain
from engine.text.notes import clean_note, plain_note


def test_a_note_has_the_limit_that_it_is_given():
    assert clean_note("abc\r\n", "A note", 3) == "abc"
    with pytest.raises(GroundplanError, match="Shorten it to 3"):
        clean_note("abcd", "A note", 3)


def test_a_plain_note_keeps_all_that_can_be_printed():
    assert plain_note(" A\0 bell\a\r\n\tŁódź \ud800") == "A bell\n    Łódź"
    assert is_plain(plain_note("".join(map(chr, range(0x10000)))).replace("\n", ""))
