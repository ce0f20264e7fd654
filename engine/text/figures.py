"""A spreadsheet's column of numbers, whose cells settle between them what a point and a comma mean."""

import re
from collections.abc import Iterable
from decimal import Decimal

from engine.errors import GroundplanError
from engine.text.numbers import narrowed, parse_number
from engine.text.phrases import quoted

_UNITS = "$€£¥% "
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_NO_FIGURE = re.compile(r"[-–—]*|#?n/?a", re.IGNORECASE)


def is_blank(cell: str) -> bool:
    return bool(_NO_FIGURE.fullmatch(cell))


def is_figure(cell: str) -> bool:
    digits = narrowed(cell).strip(_UNITS)
    try:
        return bool(_EITHER_WAY.fullmatch(digits)) or parse_number(digits).is_finite()
    except GroundplanError:
        return False


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The point or the comma, if the cells that can be read only one way agree on it."""
    marks = set()
    for cell in cells:
        digits = narrowed(cell).strip(_UNITS)
        if is_figure(digits) and not _EITHER_WAY.fullmatch(digits) and (found := re.findall("[.,]", digits)):
            is_grouping = found.count(found[-1]) > 1
            marks.add({".": ",", ",": "."}[found[-1]] if is_grouping else found[-1])
    return marks.pop() if len(marks) == 1 else None


def parse_figure(cell: str, mark: str | None) -> Decimal:
    """One cell of a column whose decimal mark is `mark`, or is not known."""
    digits = narrowed(cell).strip(_UNITS) or cell
    if found := _EITHER_WAY.fullmatch(digits):
        whole, decimal = Decimal(digits.replace(found[1], "")), Decimal(digits.replace(",", "."))
        if mark is None:
            raise GroundplanError(
                f"{quoted(cell)} could mean {whole} or {decimal.normalize():f}, and the rest of its column does not "
                "say which. Show the column without thousands separators, or with 2 or 4 decimals."
            )
        number = decimal if found[1] == mark else whole
    else:
        number = parse_number(digits)
    return number / 100 if "%" in narrowed(cell) else number
