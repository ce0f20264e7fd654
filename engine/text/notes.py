"""Notes that people type, on a zone or a set-up."""

import re

from engine.errors import GroundplanError

MAX_NOTE_LENGTH = 2000

# Control characters other than the line feed, and broken Unicode. A pattern is quick enough to run at each key.
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def clean_note(text: str, what: str, most: int = MAX_NOTE_LENGTH) -> str:
    return checked_text(_with_plain_breaks(text).strip(), what, most)


def plain_note(text: str) -> str:
    """Without what some format could not hold. It is for text that must not be refused."""
    return _UNPRINTABLE.sub("", _with_plain_breaks(text)).strip()


def checked_text(text: str, what: str, most: int) -> str:
    if len(text) > most:
        raise GroundplanError(f"{what} has {len(text):,} characters. Shorten it to {most:,} or fewer.")
    if _UNPRINTABLE.search(text):
        raise GroundplanError(f"{what} has a character that cannot be printed. Type it again.")
    return text


def _with_plain_breaks(text: str) -> str:
    return "\n".join(text.expandtabs(4).splitlines())
