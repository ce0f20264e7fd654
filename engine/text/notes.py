"""Notes that people type, on a zone or a set-up."""

from engine.errors import GroundplanError
from engine.text.names import is_plain

MAX_NOTE_LENGTH = 2000


def clean_note(text: str, what: str) -> str:
    return checked_text("\n".join(text.expandtabs(4).splitlines()).strip(), what, MAX_NOTE_LENGTH)


def checked_text(text: str, what: str, most: int) -> str:
    if len(text) > most:
        raise GroundplanError(f"{what} has {len(text):,} characters. Shorten it to {most:,} or fewer.")
    if not is_plain(text.replace("\n", "")):
        raise GroundplanError(f"{what} has a character that cannot be printed. Type it again.")
    return text
