"""Reads the .md form of a profile: its fields, its tables, and lines such as "same as mansions"."""

import re
from typing import NamedTuple

from engine.errors import FileError, GroundplanError
from engine.text.names import squash, tidy
from engine.text.phrases import did_you_mean, listed, nearest, quoted
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles import md_labels as labels
from engine.tokens.profiles.builder import LineError, ProfileBuilder
from engine.tokens.profiles.md_fields import Field, split_fields, unknown_field
from engine.tokens.profiles.profile import is_weight
from engine.tokens.profiles.sentences import read_sentence
from engine.tokens.profiles.type_names import EVERY, TypeNames, bare_name, in_quotes

MAX_LINES = 2000

_ONE_LINE_LABELS = (labels.NAME, labels.DIFFERENCE, labels.BALANCE, labels.SPREAD)

# The token types that each column weighs. The column of regions weighs none.
Columns = list[tuple[int, ...]]

_COPY = re.compile(r"(?:the)?(?:(inverse|opposite)|same)(.*)")
_NAMED_COPY = re.compile(r"\W*(?:the )?(?:inverse|opposite|same) (?:of|as) (\D+?)\W*", re.IGNORECASE)


class Copy(NamedTuple):
    """Weights that follow another token type's, as they are or inverted."""

    type_index: int
    # None where the sentence names no type.
    source: int | None
    is_inverse: bool
    line: int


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
                tables[line] = _read_header(field, builder)
            else:
                field.type_indexes = _type_indexes(field, known, builder)
        copies: list[Copy] = []
        written = {index for columns in tables.values() for indexes in columns for index in indexes}
        for field in fields:
            line = field.line
            if field.label == labels.TABLE:
                _read_rows(field, tables[line], builder)
            elif field.label not in labels.WEIGHT_LABELS:
                _read_field(field, fields, known, builder)
            elif found := _copies(field, builder):
                copies += found
            else:
                _read_weights(field, builder)
                written.update(field.type_indexes if field.text else ())
        _apply_copies(copies, written, builder)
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
    if _is_copy(field.text) or (subject and builder.knows(subject[1].split(",")[0])):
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
    return [copy for index in field.type_indexes if (copy := _read_copy(field.text, index, field.line, builder.types))]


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


def _read_header(table: Field, builder: ProfileBuilder) -> Columns:
    rows = [_cells(row) for _, row in table.lines[1:] if squash(row)]
    columns = [
        _column(title, [cells[place] for cells in rows if place < len(cells) and cells[place]], builder)
        for place, title in enumerate(_cells(table.lines[0][1]))
    ]
    type_indexes = [index for column in columns for index in column]
    if columns.count(()) != 1 or not type_indexes or len(set(type_indexes)) < len(type_indexes):
        region, *tokens = _titles(builder)
        raise GroundplanError(f"The table needs the column {region}, and {listed(tokens, 'or')}, once each.")
    return columns


def _read_rows(table: Field, columns: Columns, builder: ProfileBuilder) -> None:
    for line, row in table.lines[1:]:
        if not squash(row):
            continue
        try:
            if len(cells := _cells(row)) != len(columns):
                raise GroundplanError(f"The row has {len(cells)} cells, not {len(columns)}. Check its | marks.")
            subject = builder.subject(cells[columns.index(())])
            for type_indexes, cell in zip(columns, cells, strict=True):
                for type_index in type_indexes if cell else ():
                    builder.read_weight(type_index, subject, cell)
        except GroundplanError as error:
            raise LineError(str(error), line) from None


def _cells(row: str) -> list[str]:
    return [tidy(cell).strip("*_`") for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _titles(builder: ProfileBuilder) -> list[str]:
    return [capitalised(builder.words.region.one), *builder.types.titles()]


def _column(title: str, cells: list[str], builder: ProfileBuilder) -> tuple[int, ...]:
    types, key = builder.types, re.sub(r"weights?$", "", squash(title))
    if builder.is_region_word(key) and not in_quotes(title):
        return ()
    if type_indexes := types.find_all(title) or types.find_all(key):
        return type_indexes
    if in_quotes(title):
        return (types.add(title),)
    if squash(title) and not key:
        return types.unnamed
    if cells and squash(title) and not types.typo_for(title) and not nearest(title, _titles(builder)):
        if all(map(is_weight, cells)):
            return (types.add(title),)
        if builder.takes_foreign_word(title):
            return ()
    hint = did_you_mean(title, _titles(builder)) or f" Use {listed(_titles(builder))}."
    raise GroundplanError(f"{quoted(title)} is not a known column.{hint}")


def _is_copy(text: str) -> bool:
    """Whether it reads as "same as" or "inverse of", whatever type it names."""
    found = _COPY.fullmatch(squash(text))
    return bool(found and (not found[2] or re.match(r"of|as", found[2])))


def _read_copy(text: str, type_index: int, line: int, types: TypeNames) -> Copy | None:
    """None for any other sentence."""
    if not (found := _COPY.fullmatch(squash(text))):
        return None
    # A type's own name may begin or end as the words around it do.
    starts = (found[2], re.sub("^(of|as)", "", found[2]), re.sub("^(of|as)?(the|for)?", "", found[2]))
    names = [name for start in starts for name in (start, re.sub("weights?$", "", start))]
    source = next((source for name in names if (source := types.find(name)) is not None), None)
    if source == type_index:
        raise GroundplanError("These weights refer to themselves. Name the other token type.")
    if source is not None or not names[-1]:
        return Copy(type_index, source, bool(found[1]), line)
    if named := _NAMED_COPY.fullmatch(text):
        hint = did_you_mean(named[1], [noun.many for noun in types.nouns]) or " Write out its weights."
        raise GroundplanError(f"{quoted(named[1])} is not a token type with weights to follow.{hint}")
    return None


def _apply_copies(copies: list[Copy], written: set[int], builder: ProfileBuilder) -> None:
    """`written` has the types whose weights are written out. One copy may follow another, in any order."""
    followers = {copy.type_index for copy in copies}
    waiting = [(copy, _source(copy, written, followers, builder.types)) for copy in copies]
    while waiting:
        unsettled = {copy.type_index for copy, _ in waiting}
        if not (ready := [(copy, source) for copy, source in waiting if source not in unsettled]):
            raise LineError("Each token type refers to the other. Write out the weights of one.", waiting[0][0].line)
        for copy, source in ready:
            try:
                builder.copy_weights(copy.type_index, source, inverse=copy.is_inverse)
            except GroundplanError as error:
                raise LineError(str(error), copy.line) from None
        waiting = [(copy, source) for copy, source in waiting if source in unsettled]


def _source(copy: Copy, written: set[int], followers: set[int], types: TypeNames) -> int:
    if copy.source is not None:
        sources = {copy.source}
    else:
        is_of_usa = copy.type_index in types.usa and types.pair == types.usa
        sources = set(types.usa if is_of_usa else written) - {copy.type_index}
    if len(sources) > 1:
        example = types.noun(max(sources)).many
        raise LineError(f"More than one token type could be meant. Name one, as in “same as {example}”.", copy.line)
    if not sources or (EVERY not in written and sources.isdisjoint(written | followers)):
        raise LineError("The other token type has no weights to follow. Write them out.", copy.line)
    return sources.pop()
