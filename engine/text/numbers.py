"""Numbers as people type them."""

import json
import re
from decimal import Decimal

import numpy as np

from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.phrases import quoted

_PLAIN_SIGNS = str.maketrans("−–", "--")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_STRAY_COMMA = re.compile(r"[1-9]\d{0,8},(\d{1,2}|\d{4,8})", re.ASCII)
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,4})?", re.ASCII | re.IGNORECASE)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)
_THOUSANDS_OR_DECIMALS = re.compile(r"([+-]?[1-9]\d{0,2})[.,](\d{3})", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' ’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)


def narrowed(text: str) -> str:
    """With plain digits and marks for the full-width ones that East Asian keyboards type."""
    return text.translate(_FULL_WIDTH)


def _spelling(value: object) -> str:
    spelled = json.dumps(value) if isinstance(value, bool | None) else str(value)
    return narrowed(tidy(spelled)).strip("\"'“”‘’ ").translate(_PLAIN_SIGNS)


def parse_number(value: object, what: str = "") -> Decimal:
    """A finite number, from a number or from text with a decimal point or comma. A lone point is a decimal point."""
    text = _spelling(value)
    subject = f"{what}: {quoted(text)}" if what else quoted(text)
    if _AMBIGUOUS.fullmatch(text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise GroundplanError(f"{subject} could mean {whole} or {decimal}. Write one of those.")
    if len(text) <= 60:
        if _PLAIN.fullmatch(text):
            return Decimal(text.replace(",", "."))
        if grouped := _GROUPED.fullmatch(text):
            return Decimal(text.replace(grouped[1], "").replace(",", "."))
    if text.casefold().lstrip("+-") in ("nan", "inf", "infinity", "∞"):
        raise GroundplanError(f"{subject} is not a finite number. Write a number such as 2 or 0.5.")
    raise GroundplanError(f"{subject} is not a number. Write it in digits, such as 2.")


def parse_whole(value: object, what: str, lowest: int, highest: int) -> int:
    """Text such as 1.200 or 3,000 has two readings, and is taken only if just one of them fits."""
    if isinstance(value, str) and (parts := _THOUSANDS_OR_DECIMALS.fullmatch(_spelling(value))):
        readings = [Decimal(f"{parts[1]}.{parts[2]}"), Decimal(parts[1] + parts[2])]
    else:
        readings = [parse_number(value, what)]
    fitting = [int(number) for number in readings if lowest <= number <= highest and number == int(number)]
    if not fitting:
        cause, text = f"{what} is {quoted(value)}", _spelling(value)
        if _STRAY_COMMA.fullmatch(text) and readings[0] % 1:
            cause += f". That could mean {readings[0]}, which is not whole, or {text.replace(',', '')}"
        raise GroundplanError(f"{cause}. Make it a whole number from {lowest:,} to {highest:,}.")
    if len(fitting) > 1:
        raise GroundplanError(f"{what}: {quoted(value)} could mean {fitting[0]} or {fitting[1]}. Write one of those.")
    return fitting[0]


def is_whole(value: object, lowest: int, highest: int) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and lowest <= value <= highest


def store_plain_numbers(settings: object, *names: str) -> None:
    """Turn numpy's numbers in these fields of a frozen dataclass into Python's, which JSON and SQLite can hold."""
    for name in names:
        value = getattr(settings, name)
        if isinstance(value, np.integer):
            object.__setattr__(settings, name, int(value))
        elif isinstance(value, np.floating):
            # Through text, so that a 32-bit 12.3 stays 12.3.
            object.__setattr__(settings, name, float(np.format_float_positional(value)))


def plain_number(value: float) -> str:
    """The shortest digits that read back as the same value, with no exponent."""
    return format(Decimal(repr(value)).normalize(), "f")
