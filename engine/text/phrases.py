"""Small pieces of the sentences that users read."""

import difflib
from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Iterable[object], joiner: str = "and", most: int = 8) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(value: object) -> str:
    """A user's words inside a message, cut short and safe to print."""
    return "“" + "".join(char if char.isprintable() else " " for char in cut_short(str(value), 60)) + "”"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known spelling, to append to a message."""
    spellings = {spelling.casefold(): spelling for spelling in known}
    nearest = difflib.get_close_matches(word[:80].casefold(), spellings, n=1, cutoff=0.5)
    return f" Did you mean {quoted(spellings[nearest[0]])}?" if nearest else ""
