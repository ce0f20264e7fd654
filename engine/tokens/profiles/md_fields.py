"""Cuts the text of a .md profile into labelled fields, whatever Markdown dresses them in."""

import difflib
import re
from dataclasses import dataclass, field

from engine.text.names import squash, tidy
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.boards.states import RegionNames
from engine.tokens.profiles.sentences import LineError

NAME, DESCRIPTION, DIFFERENCE, BALANCE = "Name", "Description", "Acceptable storm difference", "Balance"
MANSIONS, MOBILE_HOMES, BOTH, FILENAME = "Mansions", "Mobile homes", "State weight", "Config filename"
HEADING, TABLE, LOOSE = "heading", "table", "loose text"

_WEIGHT_WORDS = r"(?:[ _]?(?:token|state?)s?)?(?:[ _]?weights?)?"
_LABELS = {
    NAME: r"(?:profile )?name|title",
    DESCRIPTION: r"description",
    DIFFERENCE: r"(?:acceptable[ _]?)?(?:storm[ _]?)?difference",
    BALANCE: r"balance",
    MANSIONS: rf"(?:for )?mansions?{_WEIGHT_WORDS}",
    MOBILE_HOMES: rf"(?:for )?mobile[ _-]?homes?{_WEIGHT_WORDS}",
    BOTH: r"(?:state?s?[ _]?)?weights?|both(?: types)?|mansions (?:and|&) mobile homes",
    FILENAME: r"(?:config[ _]?)?file[ _]?name",
}
# With no colon, a label is only believed before something that can be its value.
_AFTER_LABEL = (
    r"(?P<close>[*_`]*) ?(?:[:=]|$|[,–—-]? (?=(?:is |of )?(?:-?\d+\.?$|combined\.?$|each\.?$)"
    r"|(?:are |at )?(?:all (?:states|at|\d)|(?:the )?(?:inverse of|same as) m)|.*\bat [\d.]))"
)
_PATTERNS = {
    label: re.compile(rf"(?P<open>[*_`]*)(?:{words}){_AFTER_LABEL}", re.IGNORECASE) for label, words in _LABELS.items()
}
_BULLET = re.compile(r"(?:[-*+•>–] )*")
# Only before a label: elsewhere it may be the weight that ends a wrapped sentence.
_LIST_NUMBER = re.compile(r"^\d{1,2}[.)] ")
_DECORATION = re.compile(r"(?:```|~~~)\w*|[-=*_ ]{3,}|<!--.*-->")
_OTHER_LABEL = re.compile(r"[*_`]*([^\W\d][\w -]{0,40}?)[*_`]* ?[:=]")
_WEIGHT_TALK = re.compile(r"\ball (?:states (?:at )?|at )\d|\binverse of m", re.IGNORECASE)


@dataclass
class Field:
    label: str
    line: int
    indent: int
    lines: list[tuple[int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return tidy(" ".join(text for _, text in self.lines))


def split_fields(text: str, regions: RegionNames) -> list[Field]:
    fields: list[Field] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = tidy(raw)
        if not line or _DECORATION.fullmatch(line):
            continue
        indent = len(raw) - len(raw.lstrip())
        heading = re.match(r"(#+) ?", line)
        bullet = heading or _BULLET.match(line)
        words = line[bullet.end() if bullet else 0 :]
        last = fields[-1] if fields else None
        is_title = heading is not None and not fields and ":" not in words
        if not is_title and (labelled := _labelled(_LIST_NUMBER.sub("", words), number, indent, last)):
            fields += labelled
        elif heading:
            fields.append(Field(HEADING, number, indent, [(number, re.sub(r" #+$", "", words))]))
        elif line.startswith("|") or (line.count("|") >= 2 and _may_be_row(line, last)):
            if not last or last.label != TABLE:
                fields.append(Field(TABLE, number, indent))
            fields[-1].lines.append((number, line))
        else:
            _refuse_unknown_label(words, number, indent, last, regions)
            if not last or last.label in (HEADING, TABLE):
                fields.append(Field(LOOSE, number, indent))
            fields[-1].lines.append((number, line if fields[-1].label == DESCRIPTION else words))
    return fields


def _may_be_row(line: str, last: Field | None) -> bool:
    return (last is not None and last.label == TABLE) or "mansion" in squash(line)


def _labelled(words: str, number: int, indent: int, last: Field | None) -> list[Field]:
    # Last to first, so that "mansions and mobile homes" is tried before "mansions".
    for label, pattern in reversed(_PATTERNS.items()):
        if not (found := pattern.match(words)):
            continue
        value = words[found.end() :].strip()
        # A wrapped sentence may end on a line of its own that says "mansions".
        if not value and found[0][-1].isalpha() and words[0].islower() and last and last.lines:
            return []
        if (marks := found["open"][::-1]) and not found["close"]:
            value = value.removeprefix(marks).strip() if value.startswith(marks) else value.removesuffix(marks)
        if (
            label == BOTH
            and value.casefold().startswith(("m", "for m"))
            and (inner := _labelled(value, number, indent, None))
        ):
            return inner
        return [Field(label, number, indent, [(number, value)] if value else [])]
    return []


def _refuse_unknown_label(words: str, number: int, indent: int, last: Field | None, regions: RegionNames) -> None:
    """A line continues the field above it, unless it looks like a field of its own."""
    other = _OTHER_LABEL.match(words)
    if last and last.label in (MANSIONS, MOBILE_HOMES, BOTH):
        if not other or re.search(r"\b(all|except|but|at|for)\b", other[1].casefold()) or regions.find(other[1]):
            return
    elif all(title in squash(words) for title in ("state", "mansion", "mobilehome")) and len(squash(words)) < 40:
        raise LineError("A table needs | marks around its cells: | State | Mansion | Mobile home |", number)
    elif not other and _speaks_of_weights(words, regions):
        raise LineError("These weights have no label. Start the line with “Mansions:” or “Mobile homes:”.", number)
    elif not other or (
        last
        and last.label == DESCRIPTION
        and _continues_description(other[1], indent, last)
        and not _speaks_of_weights(words, regions)
    ):
        return
    hint = did_you_mean(other[1], _LABELS) or f" Use {listed(_LABELS, 'or')}, or remove the line."
    raise LineError(f"{quoted(other[1])} is not a known field.{hint}", number)


def _speaks_of_weights(words: str, regions: RegionNames) -> bool:
    subjects = re.findall(r"(\w+)[.,]? at [\d.]", words, re.IGNORECASE)
    return bool(_WEIGHT_TALK.search(words)) or any(map(regions.find, subjects))


def _continues_description(before_colon: str, indent: int, description: Field) -> bool:
    is_misspelt_label = difflib.get_close_matches(before_colon.capitalize(), _LABELS, cutoff=0.7)
    return (indent > description.indent or len(before_colon.split()) > 4) and not is_misspelt_label
