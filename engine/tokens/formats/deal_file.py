"""A deal in a file. A set-up file holds all that it needs. Any other export opens by the set-up code in it."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, check_version, parse_json
from engine.files.models import to_json
from engine.files.reading import MB, read_text
from engine.text.codes import TOKEN_CODE, CodeReader, NoCodeError, find_code
from engine.text.names import plain_line
from engine.text.notes import clean_note
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import deal_from_record, deal_record, record_picture
from engine.tokens.formats.reports import deal_json
from engine.tokens.games.checks import MAX_BORDER_POINTS, size_mistakes
from engine.tokens.games.picture import read_picture
from engine.tokens.problems import check_settings

SETUP_SUFFIX = ".groundplan-setup"
MAX_FILE_BYTES = 24 * MB

_VERSION = 1
_LIMITS = JsonLimits(structures=2 * MAX_BORDER_POINTS, values=4 * MAX_BORDER_POINTS)
_SETUP_KEY = re.compile(r'"setup"\s*:\s*\{\s*"(version|checksum)"')
_DAMAGED = "This set-up is damaged or cut short. Ask for the file again, or export it again."
# The key of the odds' JSON, and the headings of their CSV and text, for one profile or two.
_ODDS = re.compile(
    r'"mansion_chance"\s*:\s*\{|\Acode\W+name\W.*_(chance|difference)\b|  (At least 1|Difference) *$', re.MULTILINE
)
_MAP_FILE = re.compile(r'"format"\s*:\s*"groundplan-map"')
_MEND = "Choose a dealt board that was exported as a set-up file, JSON or plain text."


class SetupFile(NamedTuple):
    dealt: Deal
    name: str = ""
    notes: str = ""
    # The pieces that are laid, by region code and type index.
    ticks: frozenset[tuple[str, int]] = frozenset()


class SetupEntry(msgspec.Struct, kw_only=True):
    """The one key that a set-up file adds to the deal's JSON. People may edit only the name and the notes."""

    version: int = _VERSION
    name: str
    notes: str
    checksum: str = ""
    deal: dict[str, Any]
    ticks: list[tuple[str, int]]
    picture: str  # in base64


def setup_file_text(setup: SetupFile) -> str:
    entry = SetupEntry(
        name=setup.name,
        notes=setup.notes,
        deal=deal_record(setup.dealt),
        ticks=sorted(setup.ticks),
        picture=base64.b64encode(record_picture(setup.dealt) or b"").decode(),
    )
    entry.checksum = _checksum(entry)
    return json.dumps(deal_json(setup.dealt) | {"setup": to_json(entry)}) + "\n"


def read_deal_file(path: Path) -> SetupFile | str:
    """The whole set-up, or from a file that has none, its code for `read_setup_code`."""
    text = read_text(path, MAX_FILE_BYTES)
    if not (path.name.lower().endswith(SETUP_SUFFIX) or _SETUP_KEY.search(text)):
        return _code_in(text, path)
    try:
        parse_json(text, path.name, _LIMITS)  # Only for its limits: it would turn a weight of 0.0 into text.
        return _setup(json.loads(text)["setup"])
    except (FileError, LookupError, TypeError, ValueError, AttributeError):
        raise FileError(path.name, _DAMAGED) from None
    except GroundplanError as error:
        raise FileError(path.name, str(error)) from None


def _checksum(entry: SetupEntry) -> str:
    """The same after another program has rewritten the JSON, with its keys in another order or with 1 for 1.0."""
    content = json.loads(json.dumps([entry.deal, entry.ticks, entry.picture]), parse_int=float)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _setup(document: dict[str, Any]) -> SetupFile:
    check_version(document["version"], _VERSION)
    entry = msgspec.convert(document, SetupEntry)
    if entry.checksum != _checksum(entry):
        raise GroundplanError(_DAMAGED)
    picture = read_picture(base64.b64decode(entry.picture)).data if entry.picture else None
    dealt = deal_from_record(entry.deal, picture)
    if mistake := next(size_mistakes(dealt.settings.game), None):
        raise GroundplanError(mistake.message)
    check_settings(dealt.settings)
    notes = clean_note(entry.notes, "The set-up’s note")
    return SetupFile(dealt, plain_line(entry.name), notes, frozenset(entry.ticks))


def _code_in(text: str, path: Path) -> str:
    if len(text) > MB:
        raise FileError(path.name, f"This is no set-up file, and is over the limit of 1 MB for others. {_MEND}")
    if _ODDS.search(text):
        raise FileError(path.name, f"This is an export of the odds, which holds no deal. {_MEND}")
    if _MAP_FILE.search(text):
        raise FileError(path.name, f"This is a zone map, not a token board. {_MEND}")
    try:
        code = find_code(text, MB)
        CodeReader(TOKEN_CODE, code)  # refuses a map's code
    except NoCodeError:
        raise FileError(path.name, f"This file has no set-up code. {_MEND}") from None
    except GroundplanError as error:
        raise FileError(path.name, str(error)) from None
    return code
