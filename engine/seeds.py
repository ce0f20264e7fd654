"""Seeds, and the random streams that they start.

The generator is SplitMix64, spelled out so that no library release can change what a seed gives.
Its n-th word needs no earlier word, so numpy can draw for thousands of streams at once.
"""

import hashlib
import secrets
import unicodedata
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.errors import Problem, SettingsError
from engine.text.names import is_plain, is_unicode
from engine.text.phrases import cut_short

MAX_SEED_LENGTH = 1000

_SPACE_MARK = "·"  # Every font has it, which is not so of the open box.

_MASK = 2**64 - 1
_STEP = 0x9E3779B97F4A7C15
_FIRST_MIX = 0xBF58476D1CE4E5B9
_SECOND_MIX = 0x94D049BB133111EB


def new_seed() -> str:
    """Nine digits: easy to read out across a table."""
    return str(100_000_000 + secrets.randbelow(900_000_000))


def settle_seed(seed: str | None) -> str:
    """The seed to use: the given one if it is usable, or a new one for None."""
    if seed is None:
        return new_seed()
    if not isinstance(seed, str) or not is_unicode(seed):
        raise SettingsError([Problem(("seed",), "The seed is not readable text. Type it again.")])
    if len(seed) > MAX_SEED_LENGTH:
        message = f"The seed has {len(seed):,} characters. Shorten it to {MAX_SEED_LENGTH:,} or fewer."
        raise SettingsError([Problem(("seed",), message)])
    return seed


def brief_seed(seed: str) -> str:
    """For a caption."""
    return cut_short(shown_seed(seed), 60)


def shown_seed(seed: str) -> str:
    """A seed for people to read, on one line. Whatever is part of it but could not be seen is spelled out."""
    if not seed:
        return "“” (empty)"
    if all(seed.split(" ")) and not any(map(_is_unseen, seed)):
        return seed
    marked = "".join(
        char.encode("unicode_escape").decode() if _is_unseen(char) or char in ("\\", _SPACE_MARK) else char
        for char in seed
    )
    return f"“{marked.replace(' ', _SPACE_MARK)}”" + (f" ({_SPACE_MARK} is a space)" if " " in seed else "")


def _is_unseen(char: str) -> bool:
    return char != " " and (char.isspace() or not is_plain(char) or unicodedata.category(char) == "Cf")


def seed_series(first: str | None, count: int) -> Iterator[str]:
    """Different seeds for a batch. Each brings its own result back alone."""
    seed = settle_seed(first)
    settle_seed(f"{seed}-{count}" if count > 1 else seed)
    yield seed
    for number in range(2, count + 1):
        yield f"{seed}-{number}"


def stream_key(seed: str, purpose: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{purpose}\0{seed}".encode()).digest()[:8], "big")


class Stream:
    """The random numbers that one seed gives for one purpose."""

    def __init__(self, seed: str, purpose: str) -> None:
        self._state = stream_key(seed, purpose)

    def word(self) -> int:
        self._state = word = (self._state + _STEP) & _MASK
        word = (word ^ word >> 30) * _FIRST_MIX & _MASK
        word = (word ^ word >> 27) * _SECOND_MIX & _MASK
        return word ^ word >> 31

    def below(self, bound: int) -> int:
        return self.word() * bound >> 64

    def below_each(self, bounds: NDArray[np.intp]) -> NDArray[np.intp]:
        """What `below` gives for each bound in turn. They must be less than 2³²."""
        words = stream_words(np.array([self._state], np.uint64), 0, len(bounds)).ravel()
        self._state = (self._state + len(bounds) * _STEP) & _MASK
        # The top half of a 128-bit product, from the two halves of the word.
        factors, half = bounds.astype(np.uint64), np.uint64(32)
        carried = (words & np.uint64(2**32 - 1)) * factors >> half
        draws: NDArray[np.intp] = ((words >> half) * factors + carried >> half).astype(np.intp)
        return draws

    def between(self, lowest: int, highest: int) -> int:
        return lowest + self.below(highest - lowest + 1)

    def fraction(self) -> float:
        return (self.word() >> 11) / 2**53


def stream_words(keys: NDArray[np.uint64], skipped: int, count: int) -> NDArray[np.uint64]:
    """The next `count` words of many streams, a column for each key."""
    steps = np.arange(skipped + 1, skipped + count + 1, dtype=np.uint64) * np.uint64(_STEP)
    words: NDArray[np.uint64] = steps[:, None] + keys
    words = (words ^ words >> np.uint64(30)) * np.uint64(_FIRST_MIX)
    words = (words ^ words >> np.uint64(27)) * np.uint64(_SECOND_MIX)
    return words ^ words >> np.uint64(31)
