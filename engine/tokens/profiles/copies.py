"""Weights that follow another token type's: "same as mansions" and "inverse of mansions"."""

import re
from typing import NamedTuple

from engine.errors import GroundplanError
from engine.text.names import squash
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.line_error import LineError
from engine.tokens.profiles.type_names import EVERY, TypeNames

_COPY = re.compile(r"(?:the)?(?:(inverse|opposite)|same)(.*)")
_NAMED_COPY = re.compile(r"\W*(?:the )?(?:inverse|opposite|same) (?:of|as) (\D+?)\W*", re.IGNORECASE)


class Copy(NamedTuple):
    type_index: int
    # None where the sentence names no type.
    source: int | None
    is_inverse: bool
    line: int


def is_copy(text: str) -> bool:
    """Whether it reads as "same as" or "inverse of", whatever type it names."""
    found = _COPY.fullmatch(squash(text))
    return bool(found and (not found[2] or re.match(r"of|as", found[2])))


def read_copy(text: str, type_index: int, line: int, types: TypeNames) -> Copy | None:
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


def apply_copies(copies: list[Copy], written: set[int], builder: ProfileBuilder) -> None:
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
