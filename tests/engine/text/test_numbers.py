from decimal import Decimal

import pytest

from engine import GroundplanError
from engine.text.numbers import parse_number, parse_whole


@pytest.mark.parametrize(
    ("value", "highest", "meant"),
    [
        *((text, 2048, 1200) for text in ("1.200", "1,200", "1 200", "1’200", " “1.200” ", "1.200,0", "1200.000")),
        ("3.000", 999, 3),
        ("3,000", 2048, 3),
        ("3.000.000", 10**9, 3_000_000),
        ("3.0", 10**9, 3),
        ("0.000", 10**9, 0),
        (3.000, 10**9, 3),
        (Decimal("3.000"), 10**9, 3),
    ],
)
def test_the_one_reading_that_fits_is_taken(value, highest, meant):
    assert parse_whole(value, "Size", 0, highest) == meant


@pytest.mark.parametrize("text", ["3.000", "3,000"])
def test_two_readings_that_fit_are_both_named(text):
    with pytest.raises(GroundplanError, match=f"Size: “{text}” could mean 3 or 3000"):
        parse_whole(text, "Size", 0, 10_000)


@pytest.mark.parametrize("value", ["2,5", "2.5", "2.500", "0.500", "-1.200", "1,20", 1.234, Decimal("1.200")])
def test_no_reading_that_fits_is_refused(value):
    with pytest.raises(GroundplanError, match="Make it a whole number from 0 to 2,048"):
        parse_whole(value, "Size", 0, 2048)


def test_a_lone_point_in_a_fraction_is_a_decimal_point():
    assert parse_number("1.500") == Decimal("1.5")


def test_a_comma_that_leaves_no_whole_number_gets_both_readings():
    with pytest.raises(GroundplanError, match=r"could mean 2\.5, which is not whole, or 25\."):
        parse_whole("2,5", "Size", 0, 2048)


@pytest.mark.parametrize("text", ["0．5", "０．５", "０，５", "＋．５"])  # noqa: RUF001
def test_full_width_digits_and_marks(text):
    assert parse_number(text) == Decimal("0.5")
