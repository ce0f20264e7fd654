"""The short codes that carry a result to another machine.

A code is a kind letter and then Crockford base 32 of: a version, the fields, and a 24-bit check.
Each kind counts its own versions.
"""

import base64
import binascii
import re
import zlib
from collections.abc import Mapping
from typing import TypeVar

from engine.errors import GroundplanError

T = TypeVar("T")

MAX_CODE_LENGTH = 20_000
MAP_CODE = "M"
TOKEN_CODE = "T"

_CHECK_BYTES = 3
_KIND_NAMES = {MAP_CODE: "a zone map", TOKEN_CODE: "a token board"}
_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISTYPED = "This code is mistyped or cut short. Compare it with the original, or copy and paste it."


def code_kind(code: str) -> str:
    return _bare(code)[:1]


def _bare(code: str) -> str:
    if len(code) > MAX_CODE_LENGTH:
        raise GroundplanError(f"A code has at most {MAX_CODE_LENGTH:,} characters. Paste the code alone.")
    return re.sub(r"[\W_]", "", code).upper().translate(str.maketrans("OIL", "011"))


def _check(kind: str, body: bytes) -> bytes:
    return zlib.crc32(kind.encode() + body).to_bytes(4, "big")[-_CHECK_BYTES:]


def _spell(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").translate(str.maketrans(_STANDARD, _CROCKFORD))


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

    def finish(self) -> str:
        letters = self._kind + _spell(bytes(self._body) + _check(self._kind, bytes(self._body)))
        return "-".join(letters[start : start + 5] for start in range(0, len(letters), 5))


class CodeReader:
    def __init__(self, kind: str, code: str) -> None:
        bare = _bare(code)
        found, letters = bare[:1], bare[1:]
        try:
            standard = letters.translate(str.maketrans(_CROCKFORD, _STANDARD))
            data = base64.b32decode(standard + "=" * (-len(letters) % 8))
        except (binascii.Error, ValueError):
            raise GroundplanError(_MISTYPED) from None
        self._body, self._position = data[:-_CHECK_BYTES], 0
        if found not in _KIND_NAMES or _spell(self._body + _check(found, self._body)) != letters:
            raise GroundplanError(_MISTYPED)
        if found != kind:
            raise GroundplanError(f"This is the code of {_KIND_NAMES[found]}, not of {_KIND_NAMES[kind]}.")
        self._version = self.number()

    def for_version(self, readers: Mapping[int, T]) -> T:
        """The one of these that reads this code's fields."""
        if self._version not in readers:
            raise GroundplanError("This code was made by a newer Groundplan. Update Groundplan to open it.")
        return readers[self._version]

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
            if byte < 0x80 and value <= most:
                return value
            if byte < 0x80:
                break
        raise GroundplanError("This code holds a number past Groundplan’s limits. Ask for the code again.")

    def text(self) -> str:
        value, is_digits = divmod(self.number(), 2)
        try:
            return str(value) if is_digits else self._take(value).decode()
        except UnicodeDecodeError:
            raise GroundplanError(_MISTYPED) from None
