"""JSON within limits, with errors that a user can act on."""

import json
import re
from dataclasses import dataclass
from typing import Any

from engine.errors import FileError, GroundplanError
from engine.text.names import name_key, squash
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, listed, quoted

# Catching RecursionError is not enough: what just fits the parser's stack overflows when a deeper call handles it.
MAX_DEPTH = 16

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_STRING_OR_ODD_SPACE = re.compile(_STRING + "|([\u00a0\u2007\u202f\u200b\ufeff])", re.DOTALL)


@dataclass(frozen=True)
class JsonLimits:
    """Checked before parsing, since parsed JSON takes many times the memory of its text."""

    structures: int = 20_000  # strings, lists and objects
    values: int = 50_000


def parse_json(text: str, source: str, limits: JsonLimits) -> dict[str, Any]:
    """The one object that the text holds."""
    _check_limits(text, source, limits)
    if not text.isascii():
        text = _STRING_OR_ODD_SPACE.sub(lambda found: " " if found[1] else found[0], text)
    try:
        document = json.loads(text, object_pairs_hook=_without_conflicts, parse_int=_whole, parse_float=_fraction)
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON at column {error.colno} ({error.msg}). Check the commas, quotes and brackets."
        raise FileError(source, cause, error.lineno) from None
    except ValueError:
        raise FileError(source, "A number has thousands of digits. Shorten it.") from None
    except GroundplanError as error:
        raise FileError(source, str(error)) from None
    if not isinstance(document, dict):
        raise FileError(source, "The file must hold one JSON object, from { to }.")
    return document


def _whole(digits: str) -> int:
    """Passing through Python lets other threads run, where the parser alone would hold them up for a large map."""
    return int(digits)


def _fraction(digits: str) -> float | str:
    """One too small for a float stays text, so that it is not taken for 0."""
    return float(digits) or digits


def _check_limits(text: str, source: str, limits: JsonLimits) -> None:
    structures = text.count('"') // 2 + text.count("[") + text.count("{")
    if structures > limits.structures or text.count(",") > limits.values:
        most = f"{limits.values:,} values or {limits.structures:,} texts and lists"
        raise FileError(source, f"The file is over the limit of {most}. Check that it is the right file.")
    depth = 0
    for mark in re.finditer(_STRING + r"|([\[{])|([\]}])", text, re.DOTALL):
        depth += bool(mark[1]) - bool(mark[2])
        if depth < 0:
            return
        if depth > MAX_DEPTH:
            line = text.count("\n", 0, mark.start()) + 1
            raise FileError(source, f"Brackets are nested past the limit of {MAX_DEPTH} levels. Flatten them.", line)


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries and entries[key] != value:
            raise GroundplanError(f"The key {quoted(key)} is given twice, with different values. Keep one.")
        entries[key] = value
    return entries


def known_fields(entries: object, where: str, required: tuple[str, ...], optional: tuple[str, ...]) -> dict[str, Any]:
    """An object's values under their proper names, whatever case and spacing the file used."""
    if not isinstance(entries, dict):
        raise GroundplanError(f"{where} must be an object, from {{ to }}.")
    names = {squash(name): name for name in required + optional}
    fields: dict[str, Any] = {}
    for key, value in entries.items():
        name = names.get(squash(key))
        if name is None:
            hint = did_you_mean(key, names.values()) or f" Use {listed(names.values(), 'or', most=12)}."
            raise GroundplanError(f"{where} has the unknown key {quoted(key)}.{hint}")
        if name in fields and fields[name] != value:
            raise GroundplanError(f"{where} gives {quoted(name)} twice, with different values. Keep one.")
        fields[name] = value
    for name in required:
        if name not in fields:
            raise GroundplanError(f"{where} lacks the key {quoted(name)}. Add it.")
    return fields


def check_format(document: dict[str, Any], name: str, newest: int, telltale: str) -> None:
    """Comes first, since a newer version has other keys. Without “format”, a file is known by its `telltale` key."""
    plain = {squash(key): value for key, value in document.items()}
    if name_key(str(plain.get("format", name))) != name or not {"format", telltale} & set(plain):
        noun = name.removeprefix("groundplan-")
        raise GroundplanError(f"This is not a Groundplan {noun} file. Check that it is the right file.")
    check_version(parse_whole(plain.get("version", 1), "The version", 1, 10**9), newest)


def check_version(version: object, newest: int) -> None:
    if isinstance(version, int | float) and version > newest:
        raise GroundplanError("This file was made by a newer Groundplan. Update Groundplan to open it.")
    if version not in range(1, newest + 1):
        raise GroundplanError(f"The version {quoted(version)} is unknown. Check that it is the right file.")
