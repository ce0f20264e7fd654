"""Opening a deal's JSON or text export again, through the set-up code that it holds."""

import re
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.reading import MB, read_text
from engine.text.codes import TOKEN_CODE, CodeReader, NoCodeError, find_code

MAX_FILE_BYTES = MB

# The key of the odds' JSON, and the headings of their CSV and text, for one profile or two.
_ODDS = re.compile(
    r'"mansion_chance"\s*:\s*\{|\Acode\W+name\W.*_(chance|difference)\b|  (At least 1|Difference) *$', re.MULTILINE
)
_MAP_FILE = re.compile(r'"format"\s*:\s*"groundplan-map"')
_MEND = "Choose a dealt board that was exported as JSON or plain text."


def read_deal_code(path: Path) -> str:
    """The set-up code in this file, for `read_setup_code`."""
    text = read_text(path, MAX_FILE_BYTES)
    if _ODDS.search(text):
        raise FileError(path.name, f"This is an export of the odds, which holds no deal. {_MEND}")
    if _MAP_FILE.search(text):
        raise FileError(path.name, f"This is a zone map, not a token board. {_MEND}")
    try:
        code = find_code(text, MAX_FILE_BYTES)
        CodeReader(TOKEN_CODE, code)  # refuses a map's code
    except NoCodeError:
        raise FileError(path.name, f"This file has no set-up code. {_MEND}") from None
    except GroundplanError as error:
        raise FileError(path.name, str(error)) from None
    return code
