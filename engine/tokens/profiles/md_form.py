"""The .md form of a profile, read and written."""

import re
import textwrap

from engine.errors import FileError, GroundplanError
from engine.text.names import squash, tidy
from engine.text.numbers import plain_number
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.boards.board import Board
from engine.tokens.boards.states import RegionNames, us_states
from engine.tokens.profiles import md_fields as labels
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.md_fields import Field, split_fields
from engine.tokens.profiles.profile import COMBINED, KINDS, MANSION, MOBILE_HOME, Profile, Weights
from engine.tokens.profiles.sentences import LineError, copy_request, read_sentence

MAX_LINES = 2000

_KINDS_OF_LABEL = {labels.MANSIONS: (MANSION,), labels.MOBILE_HOMES: (MOBILE_HOME,), labels.BOTH: KINDS}
_STATE_COLUMN = -1
_COLUMN_TITLES = {"State": _STATE_COLUMN, "Mansion": MANSION, "Mobile home": MOBILE_HOME}


def read_md(text: str, source: str, builder: ProfileBuilder) -> None:
    line = None
    try:
        if text.count("\n") > MAX_LINES:
            raise GroundplanError(
                f"The file is over the limit of {MAX_LINES:,} lines. Check that it is the right file."
            )
        fields = split_fields(text, builder.regions)
        if all(field.label in (labels.HEADING, labels.LOOSE) for field in fields):
            raise GroundplanError("This is not a profile. Start it with lines such as “Name: …” and “Mansions: …”.")
        copies: list[tuple[Field, int, bool]] = []
        for field in fields:
            line = field.line
            kinds = _KINDS_OF_LABEL.get(field.label, ())
            if len(kinds) == 1 and (inverse := copy_request(field.text, kinds[0])) is not None:
                copies.append((field, kinds[0], inverse))
            else:
                _read_field(field, fields, builder)
        for field, kind, inverse in copies:
            line = field.line
            if not any(other.label == labels.TABLE or (_gives(other, 1 - kind) and other.text) for other in fields):
                raise GroundplanError("The other token type has no weights to follow. Write them out.")
            if any(other_kind != kind for _, other_kind, _ in copies):
                raise GroundplanError("Each token type refers to the other. Write out the weights of one.")
            builder.copy_weights(kind, inverse=inverse)
    except LineError as error:
        raise FileError(source, str(error), error.line) from None
    except GroundplanError as error:
        raise FileError(source, str(error), line) from None


def _gives(field: Field, kind: int) -> bool:
    return kind in _KINDS_OF_LABEL.get(field.label, ())


def _read_field(field: Field, fields: list[Field], builder: ProfileBuilder) -> None:
    given = {other.label for other in fields}
    first = next(other for other in fields if other.label == field.label)
    if field.label in (labels.NAME, labels.DESCRIPTION, labels.DIFFERENCE, labels.BALANCE) and first.text != field.text:
        raise GroundplanError(f"{quoted(field.label)} is already given on line {first.line}. Keep one.")
    if field.label in (labels.NAME, labels.DIFFERENCE, labels.BALANCE, labels.FILENAME) and len(field.lines) > 1:
        line, words = field.lines[1]
        raise LineError(f"{quoted(words)} belongs to no field. Give it a label, or remove it.", line)
    match field.label:
        case labels.NAME:
            builder.set_name(field.text)
        case labels.HEADING if field is first and labels.NAME not in given:
            builder.set_name(re.sub(r"^([*_]+)(.+)\1$", r"\2", field.text))
        case labels.DESCRIPTION:
            builder.set_description(field.text)
        case labels.LOOSE if field is first and labels.DESCRIPTION not in given and fields[0].label == labels.HEADING:
            builder.set_description(field.text)
        case labels.LOOSE:
            builder.notes.append(f"Line {field.line} belongs to no field, and is not used: {quoted(field.text)}")
        case labels.HEADING if field is not first:
            builder.notes.append(f"The heading {quoted(field.text)} on line {field.line} is not used.")
        case labels.DIFFERENCE:
            builder.set_difference(re.sub(r"^(is|of) ", "", field.text.strip("*_`").removesuffix(".")))
        case labels.BALANCE:
            builder.set_balance(field.text.removeprefix("is "))
        case labels.TABLE:
            _read_table(field, builder)
        case labels.MANSIONS | labels.MOBILE_HOMES if not field.text:
            raise GroundplanError(f"{quoted(field.label)} has no weights. Write, for example: all states at 1")
        case labels.MANSIONS | labels.MOBILE_HOMES | labels.BOTH:
            read_sentence(field.lines, _KINDS_OF_LABEL[field.label], builder)


def _cells(row: str) -> list[str]:
    return [tidy(cell).strip("*_`") for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _read_table(table: Field, builder: ProfileBuilder) -> None:
    titles = {squash(title): column for title, column in _COLUMN_TITLES.items()}
    columns = []
    for title in _cells(table.lines[0][1]):
        if (column := titles.get(re.sub(r"s?(weights?)?$", "", squash(title), count=1))) is None:
            hint = did_you_mean(title, _COLUMN_TITLES) or " Use State, Mansion and Mobile home."
            raise GroundplanError(f"{quoted(title)} is not a known column.{hint}")
        columns.append(column)
    if sorted(columns) != sorted(titles.values()):
        raise GroundplanError("The table needs the columns State, Mansion and Mobile home, once each.")
    for line, row in table.lines[1:]:
        if not squash(row):
            continue
        try:
            if len(cells := _cells(row)) != len(columns):
                raise GroundplanError(f"The row has {len(cells)} cells, not {len(columns)}. Check its | marks.")
            values = dict(zip(columns, cells, strict=True))
            subject = builder.subject(values[_STATE_COLUMN])
            for kind in KINDS:
                if values[kind]:
                    builder.read_weight(kind, subject, values[kind])
        except GroundplanError as error:
            raise LineError(str(error), line) from None


def profile_to_md(profile: Profile, board: Board) -> str:
    lines = [
        f"{labels.NAME}: {profile.name}",
        f"{labels.DESCRIPTION}: {profile.description}".rstrip(),
        f"{labels.DIFFERENCE}: {profile.acceptable_storm_difference}",
    ]
    if profile.balance == COMBINED:
        lines.append(f"{labels.BALANCE}: {COMBINED}")
    regions, codes = RegionNames(board.regions), profile.codes
    if any(regions.is_lookalike(code) and regions.plainest(code) == code for code in codes):
        codes |= set(board.by_code)  # Only the company that it keeps says that this DE is not Delaware.
    # A region of the user's own may have any code, even one that is a word of the sentences.
    if codes <= set(us_states()) and (regions.is_usa or not codes):
        lines += map(_sentence, (labels.MANSIONS, labels.MOBILE_HOMES), profile.weights)
    else:
        rows = [["All other states", *(plain_number(weights.default) for weights in profile.weights)]]
        rows += [
            [regions.plainest(code), *(plain_number(weights[code]) for weights in profile.weights)]
            for code in sorted(codes)
        ]
        lines += ["", *(f"| {' | '.join(row)} |" for row in [list(_COLUMN_TITLES), ["---"] * 3, *rows])]
    return "\n".join(lines) + "\n"


def _sentence(label: str, weights: Weights) -> str:
    levels: dict[float, list[str]] = {}
    for code, weight in weights.exceptions:
        levels.setdefault(weight, []).append(code)
    clauses = [f"{', '.join(levels[weight])} at {plain_number(weight)}" for weight in sorted(levels, reverse=True)]
    sentence = f"{label}: all states at {plain_number(weights.default)}"
    if clauses:
        sentence += f" except {'; '.join(clauses)}"
    # Lines break only after a comma or a semicolon, so that a weight stays beside its states.
    glued = re.sub(r"(?<![,;]) ", "\0", sentence)
    return textwrap.fill(glued, 100, subsequent_indent="  ", break_long_words=False).replace("\0", " ")
