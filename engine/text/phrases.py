"""Small pieces of the sentences that users read."""

import difflib
import re
from collections.abc import Iterable

# One wrong letter in four, or two of them swapped.
_CLOSE = 0.75
_CLOSE_TO_A_PART = 0.85
_SHORTEST_PART = 4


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


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known spelling that `word` is a slip for, or is a part of. None if none is close."""
    word = word[:80].casefold()
    spellings = {spelling.casefold(): spelling for spelling in known}
    if close := difflib.get_close_matches(word, spellings, n=1, cutoff=_CLOSE):
        return spellings[close[0]]
    if len(word) < _SHORTEST_PART:
        return None
    parts: dict[str, str] = {}
    for folded, spelling in spellings.items():
        for start in re.finditer(r"[^\W_]+", folded):
            parts.setdefault(start[0], spelling)
            if folded.startswith(word, start.start()):
                parts.setdefault(word, spelling)
    close = difflib.get_close_matches(word, parts, n=1, cutoff=_CLOSE_TO_A_PART)
    return parts[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that names a close known spelling, if there is one, to append to a message."""
    spelling = nearest(word, known)
    return f" Did you mean {quoted(spelling)}?" if spelling else ""
