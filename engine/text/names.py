"""Comparing and checking the names that people type."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))


def tidy(text: str) -> str:
    """Text as it looks: single plain spaces, no invisible characters, one spelling of each accent."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return tidy(name).casefold()


def search_key(text: str) -> str:
    """Suggested names have curly apostrophes, which few keyboards do."""
    return name_key(text).replace("’", "'")


@lru_cache(maxsize=4096)
def squash(text: str) -> str:
    """A label without its case, spaces and punctuation, for looking it up."""
    return "".join(char for char in unicodedata.normalize("NFKC", text).casefold() if char.isalnum())


def plain_line(text: str) -> str:
    """Tidied, and without what some format could not hold. It is for text that must not be refused."""
    return "".join(filter(is_plain, tidy(text)))


def is_unicode(text: str) -> bool:
    """JSON and file names can hold halves of characters, which nothing can encode."""
    return not re.search("[\ud800-\udfff]", text)


def is_plain(text: str) -> bool:
    """Whether every format can hold this text: no control characters or broken Unicode."""
    return text.isprintable() or not any(
        unicodedata.category(char) in ("Cc", "Cs") or char in "\ufffe\uffff" for char in text
    )
