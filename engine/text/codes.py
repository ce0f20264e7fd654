"""The short codes that carry a result to another machine.

A code is a kind letter and then Crockford base 32 of: a version, the fields, and a 24-bit check.
Each kind counts its own versions.
"""

import base64
import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import accumulate, compress
from typing import Any

from engine.errors import GroundplanError
from engine.text.phrases import listed, quoted

MAX_CODE_LENGTH = 20_000
MAP_CODE = "M"
TOKEN_CODE = "T"

_CHECK_BYTES = 3
_GROUP = 5
_MAX_STARTS = 30
_KIND_NAMES = {MAP_CODE: "a zone map", TOKEN_CODE: "a token board"}
_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISTYPED = "This code is mistyped or cut short. Compare it with the original, or copy and paste it."
_NEWER = "This code was made by a newer Groundplan. Update Groundplan to open it."
_LOOK_ALIKES = str.maketrans("OIL", "011")
# A kind letter and a version from 1 to 7. It must have a digit, so that "today" and "mobile" are no mistyped codes.
_START = re.compile("[MT](0[4-9A-Z]|O[4-9])", re.IGNORECASE)
# With the letter O typed for the zero, the first digit may come later.
_POSSIBLE_START = re.compile("[MT](0[4-9A-Z]|O[A-Z]{0,25}[0-9])", re.IGNORECASE)


class NoCodeError(GroundplanError):
    """The text has nothing that even looks like a code."""


def code_kind(text: str) -> str:
    """The kind letter of the code in this text, or "" if it would be refused."""
    try:
        return find_code(text)[0]
    except GroundplanError:
        return ""


def find_code(text: str, max_length: int = MAX_CODE_LENGTH) -> str:
    """The one code in this text, spelled as we write it. The text may be the code alone, or anything around it."""
    if len(text) > max_length:
        raise GroundplanError(f"A code has at most {max_length:,} characters. Paste the code alone.")
    words = re.findall("[0-9A-Za-z]+", text)
    typed = "".join(words)
    letters = typed.upper().translate(_LOOK_ALIKES)
    if _is_intact(letters):
        return _in_groups(letters)
    edges = [0, *accumulate(map(len, words))]
    starts = _likely_starts(words, edges)
    found = [code for start in starts if (code := _code_from(start, letters, edges))]
    # A seed can itself be a code, and is then printed beside the code that carries it.
    carried = re.sub("[^0-9A-Z]", "", b"".join(map(_body, found)).decode("latin-1").upper()).translate(_LOOK_ALIKES)
    codes = [_in_groups(code) for code in dict.fromkeys(found) if code not in carried]
    if len(codes) > 1:
        names = listed(map(quoted, codes), most=4)
        raise GroundplanError(f"This text has {len(codes)} different codes: {names}. Use one of them alone.")
    if codes:
        return codes[0]
    if any(_START.match(typed, start) for start in starts) or sum(map(_is_like_a_group, words)) > 1:
        raise GroundplanError(_MISTYPED)
    raise NoCodeError("There is no code in this text. A code starts with M0 or T0, and has groups of five characters.")


def _likely_starts(words: list[str], edges: list[int]) -> list[int]:
    """Places among the letters. Each costs a pass over the text, so only the likeliest few are given."""
    typed = "".join(words)
    starts = [(edge, word) for edge, word in zip(edges, words, strict=False) if _POSSIBLE_START.match(typed, edge)]
    starts.sort(key=lambda start: (len(start[1]) < _GROUP, not _START.match(typed, start[0])))
    return sorted(edge for edge, _ in starts[:_MAX_STARTS])


def _code_from(start: int, letters: str, edges: list[int]) -> str | None:
    """Nothing marks a code's end, and a line may be wrapped anywhere, so the check is tried at every word's end."""
    data = _unspell(letters[start + 1 :])
    crc, summed = zlib.crc32(letters[start].encode()), 0
    for end in edges:
        size = (end - start - 1) * 5 // 8 - _CHECK_BYTES
        if size > summed:
            crc, summed = zlib.crc32(data[summed:size], crc), size
        if size > 0 and _last_bytes(crc) == data[size : size + _CHECK_BYTES] and _is_intact(letters[start:end]):
            return letters[start:end]
    return None


def _is_like_a_group(word: str) -> bool:
    return len(word) == _GROUP and not word.isalpha() and not word.isdigit()


def _is_intact(letters: str) -> bool:
    kind = letters[:1]
    return kind in _KIND_NAMES and _spelled_with_check(kind, _body(letters)) == letters


def _body(letters: str) -> bytes:
    return _unspell(letters[1:])[:-_CHECK_BYTES]


def _last_bytes(crc: int) -> bytes:
    return crc.to_bytes(4, "big")[-_CHECK_BYTES:]


def _spelled_with_check(kind: str, body: bytes) -> str:
    data = body + _last_bytes(zlib.crc32(kind.encode() + body))
    return kind + base64.b32encode(data).decode().rstrip("=").translate(str.maketrans(_STANDARD, _CROCKFORD))


def _unspell(letters: str) -> bytes:
    """The whole bytes that any number of letters hold."""
    standard = letters.translate(str.maketrans(_CROCKFORD, _STANDARD))
    return base64.b32decode(standard + "A" * (-len(letters) % 8))[: len(letters) * 5 // 8]


def _in_groups(letters: str) -> str:
    return "-".join(letters[start : start + _GROUP] for start in range(0, len(letters), _GROUP))


class CodeWriter:
    def __init__(self, kind: str, version: int) -> None:
        self._kind = kind
        self._body = bytearray()
        self.number(version)

    def number(self, value: int) -> None:
        while value >= 0x80:
            self._body.append(value & 0x7F | 0x80)
            value >>= 7
        self._body.append(value)

    def text(self, value: str) -> None:
        """The low bit tells digits, which pack tighter as a number, from other text."""
        if re.fullmatch(r"[1-9][0-9]{0,11}", value):
            self.number(int(value) * 2 + 1)
        else:
            self.number(len(value.encode()) * 2)
            self._body += value.encode()

    def flags(self, are_set: Sequence[object]) -> None:
        self.number(sum(1 << bit for bit, is_set in enumerate(are_set) if is_set))

    def changes(self, values: Mapping[str, Any], usual: Mapping[str, Any], words: Mapping[str, Sequence[str]]) -> None:
        """A flag for each field of `usual`, and then the values that differ from it.

        A value is a number, a tuple of numbers or a text. `words` lists the texts that some fields often have.
        """
        changed = {name: values[name] for name in usual if values[name] != usual[name]}
        self.flags([name in changed for name in usual])
        for name, value in changed.items():
            if isinstance(value, int):
                self.number(value)
            elif isinstance(value, tuple):
                for number in (len(value), *value):
                    self.number(number)
            elif value in words.get(name, ()):
                self.number(words[name].index(value) + 1)
            else:
                if name in words:
                    self.number(0)
                self.text(value)

    def finish(self) -> str:
        return _in_groups(_spelled_with_check(self._kind, bytes(self._body)))


class CodeReader:
    def __init__(self, kind: str, text: str) -> None:
        letters = find_code(text).replace("-", "")
        found, self._body, self._position = letters[0], _body(letters), 0
        if found != kind:
            raise GroundplanError(f"This is the code of {_KIND_NAMES[found]}, not of {_KIND_NAMES[kind]}.")
        self._version = self.number()

    def version(self, newest: int) -> int:
        if not 1 <= self._version <= newest:
            raise GroundplanError(_NEWER)
        return self._version

    def _take(self, count: int) -> bytes:
        if self._position + count > len(self._body):
            raise GroundplanError(_MISTYPED)
        self._position += count
        return self._body[self._position - count : self._position]

    def number(self, most: int = 2**48) -> int:
        value = 0
        for shift in range(0, 49, 7):
            (byte,) = self._take(1)
            value |= (byte & 0x7F) << shift
            if value > most:
                break
            if byte < 0x80:
                return value
        raise GroundplanError("This code holds a number past Groundplan’s limits. Ask for the code again.")

    def text(self) -> str:
        value, is_digits = divmod(self.number(), 2)
        try:
            return str(value) if is_digits else self._take(value).decode()
        except UnicodeDecodeError:
            raise GroundplanError(_MISTYPED) from None

    def flags(self, count: int) -> list[bool]:
        """A flag past those that we know stands for a field that was added later."""
        if (bits := self.number()) >> count:
            raise GroundplanError(_NEWER)
        return [bool(bits >> bit & 1) for bit in range(count)]

    def changes(self, usual: Mapping[str, Any], words: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """All the fields of `usual`, as `CodeWriter.changes` was given them."""
        values = dict(usual)
        for name in compress(usual, self.flags(len(usual))):
            if isinstance(usual[name], int):
                values[name] = self.number()
            elif isinstance(usual[name], tuple):
                values[name] = tuple(self.number() for _ in range(self.number()))
            elif name in words and (place := self.number()):
                if place > len(words[name]):
                    raise GroundplanError(_NEWER)
                values[name] = words[name][place - 1]
            else:
                values[name] = self.text()
        return values
