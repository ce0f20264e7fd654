"""Reads the .md form of a profile."""

import re

from engine.errors import FileError, GroundplanError
from engine.text.phrases import quoted
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles import md_labels as labels
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.copies import Copy, apply_copies, is_copy, read_copy
from engine.tokens.profiles.line_error import LineError
from engine.tokens.profiles.md_fields import Field, split_fields, unknown_field
from engine.tokens.profiles.md_table import read_header, read_rows
from engine.tokens.profiles.sentences import read_sentence
from engine.tokens.profiles.type_names import EVERY, bare_name, in_quotes

MAX_LINES = 2000

_ONE_LINE_LABELS = (labels.NAME, labels.DIFFERENCE, labels.BALANCE, labels.SPREAD)


def read_md(text: str, source: str, builder: ProfileBuilder) -> None:
    line = None
    try:
        if text.count("\n") > MAX_LINES:
            raise GroundplanError(
                f"The file is over the limit of {MAX_LINES:,} lines. Check that it is the right file."
            )
        known = labels.FieldLabels(builder)
        fields = split_fields(text, known, builder)
        if all(field.label in (labels.HEADING, labels.LOOSE) for field in fields):
            token = builder.types.titles(plural=True)[0]
            raise GroundplanError(f"This is not a profile. Start it with lines such as “Name: …” and “{token}: …”.")
        # Every type is named before any weights are read, so that a line may refer to one further down.
        tables = {}
        for field in fields:
            line = field.line
            if field.label == labels.TABLE:
                tables[line] = read_header(field, builder)
            else:
                field.type_indexes = _type_indexes(field, known, builder)
        copies: list[Copy] = []
        written = {index for columns in tables.values() for indexes in columns for index in indexes}
        for field in fields:
            line = field.line
            if field.label == labels.TABLE:
                read_rows(field, tables[line], builder)
            elif field.label not in labels.WEIGHT_LABELS:
                _read_field(field, fields, known, builder)
            elif found := _copies(field, builder):
                copies += found
            else:
                _read_weights(field, builder)
                written.update(field.type_indexes if field.text else ())
        apply_copies(copies, written, builder)
    except LineError as error:
        raise FileError(source, str(error), error.line) from None
    except GroundplanError as error:
        raise FileError(source, str(error), line) from None


def _type_indexes(field: Field, known: labels.FieldLabels, builder: ProfileBuilder) -> tuple[int, ...]:
    if field.label == labels.UNKNOWN_TYPE:
        word = bare_name(field.spelling)
        if not field.text and word != field.spelling and builder.takes_foreign_word(word):
            return builder.types.both  # A heading such as "District weights:".
        if not in_quotes(field.spelling) and not _reads_as_weights(field, builder):
            raise unknown_field(field.spelling, field.line, known, builder)
        return (builder.types.add(field.spelling),)
    if field.label == labels.BOTH:
        return builder.both()
    return builder.types.unnamed if field.label == labels.UNNAMED else field.type_indexes


def _reads_as_weights(field: Field, builder: ProfileBuilder) -> bool:
    """“FL at 2” does, and so does another game's “Docks at 2”. “Draft 2” and a bare number do not."""
    subject = re.match(r"(.+?) at \W?\d", field.text, re.IGNORECASE)
    if is_copy(field.text) or (subject and builder.knows(subject[1].split(",")[0])):
        return True  # Any fault further on is then reported as what it is.
    trial = builder.for_a_trial()
    try:
        read_sentence(field.lines, (EVERY,), trial)
    except GroundplanError:
        return False
    is_plainly_so = not trial.unknown_regions or re.search(r"\b(at|all|in|except|other) ", field.text, re.IGNORECASE)
    return bool(trial.subjects and is_plainly_so and re.search(r"[^\W\d]", field.text))


def _copies(field: Field, builder: ProfileBuilder) -> list[Copy]:
    if field.label in (labels.BOTH, labels.UNNAMED) or EVERY in field.type_indexes:
        return []
    return [copy for index in field.type_indexes if (copy := read_copy(field.text, index, field.line, builder.types))]


def _read_weights(field: Field, builder: ProfileBuilder) -> None:
    # A label for several types may be only a heading over their lines.
    if not field.text and len(field.type_indexes) == 1 and field.type_indexes != (EVERY,):
        token = quoted(capitalised(builder.types.noun(field.type_indexes[0]).many))
        raise GroundplanError(f"{token} has no weights. Write, for example: all {builder.words.region.many} at 1")
    read_sentence(field.lines, field.type_indexes, builder)


def _read_field(field: Field, fields: list[Field], known: labels.FieldLabels, builder: ProfileBuilder) -> None:
    given = {other.label for other in fields}
    first = next(other for other in fields if other.label == field.label)
    if field.label in (*_ONE_LINE_LABELS, labels.DESCRIPTION) and first.text != field.text:
        raise GroundplanError(f"{quoted(known.shown(field.label))} is already given on line {first.line}. Keep one.")
    if field.label in (*_ONE_LINE_LABELS, labels.FILENAME) and len(field.lines) > 1:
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
        case labels.SPREAD:
            builder.set_spread(field.text)
