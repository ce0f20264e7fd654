"""A deal in a file. A set-up file holds all that it needs. Any other export opens by the set-up code in it."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, check_version, parse_json
from engine.files.reading import MB, read_text
from engine.text.codes import TOKEN_CODE, CodeReader, NoCodeError, find_code
from engine.text.names import plain_line
from engine.text.notes import clean_note
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import deal_from_record, deal_record, record_picture
from engine.tokens.formats.reports import deal_json
from engine.tokens.games.checks import MAX_BORDER_POINTS, size_mistakes
from engine.tokens.games.picture import read_picture
from engine.tokens.settings import check_settings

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
    # The pieces that are laid, by region code and kind.
    ticks: frozenset[tuple[str, int]] = frozenset()


def setup_file_text(setup: SetupFile) -> str:
    """The deal's JSON, with one more key."""
    picture = base64.b64encode(record_picture(setup.dealt) or b"").decode()
    content = {"deal": deal_record(setup.dealt), "ticks": sorted(setup.ticks), "picture": picture}
    head = {"version": _VERSION, "name": setup.name, "notes": setup.notes, "checksum": _checksum(content)}
    return json.dumps(deal_json(setup.dealt) | {"setup": head | content}) + "\n"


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


def _checksum(setup: dict[str, Any]) -> str:
    """The same after another program has rewritten the JSON, with its keys in another order or with 1 for 1.0."""
    content = json.loads(json.dumps([setup["deal"], setup["ticks"], setup["picture"]]), parse_int=float)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _setup(setup: dict[str, Any]) -> SetupFile:
    check_version(setup["version"], _VERSION)
    if setup["checksum"] != _checksum(setup):
        raise GroundplanError(_DAMAGED)
    picture = read_picture(base64.b64decode(setup["picture"])).data if setup["picture"] else None
    dealt = deal_from_record(setup["deal"], picture)
    if mistake := next(size_mistakes(dealt.settings.game, {}), None):
        raise GroundplanError(mistake.message)
    check_settings(dealt.settings)
    name, notes = plain_line(setup["name"]), clean_note(setup["notes"], "The set-up’s note")
    return SetupFile(dealt, name, notes, frozenset((code, type_index) for code, type_index in setup["ticks"]))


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
