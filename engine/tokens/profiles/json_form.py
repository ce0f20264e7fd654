"""The two .json forms of a profile."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, known_fields, parse_json
from engine.text.names import squash
from engine.text.phrases import did_you_mean, listed, nearest, quoted
from engine.tokens.games.token_types import ANY_GAMES_WORDS, Words
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.profile import Spread, is_name_of, is_weight
from engine.tokens.profiles.type_names import bare_name

_DIFFERENCE = "acceptable_storm_difference"
_FIELDS = ("name", "description", _DIFFERENCE, "balance", "spread", "weights", "filename", "specialMode")
# Only for suggestions: any type's name serves in the same way.
_USUAL_TYPE_KEYS = ("mansionWeights", "mobileHomeWeights")
_SPECIAL_MODES = {"stackedApart": Spread(2, is_shared=False), "stackedTogether": Spread(2, is_shared=True)}


def read_json(text: str, source: str, builder: ProfileBuilder) -> None:
    document = parse_json(text, source, JsonLimits())

    @contextmanager
    def at(key: str) -> Iterator[None]:
        try:
            yield
        except FileError:
            raise
        except GroundplanError as error:
            raise FileError(f"{source}, key {quoted(key)}" if key else source, str(error)) from None

    with at(""):
        if not document:
            raise GroundplanError("The profile is empty. Give it a name and weights.")
        by_type = {key: found for key, value in document.items() if (found := _types_at_the_top(key, value, builder))}
        fields = _fields({key: value for key, value in document.items() if key not in by_type}, builder)
    for key, set_text in (("name", builder.set_name), ("description", builder.set_description)):
        with at(key):
            if not isinstance(value := fields.get(key) or "", str | int):
                raise GroundplanError("This must be text in quotes.")
            set_text(str(value))
    with at("spread"):
        _read_spread(fields.get("spread"), builder)
    with at("specialMode"):
        _read_special_mode(fields.get("specialMode"), builder)
    for key, setter in ((_DIFFERENCE, builder.set_difference), ("balance", builder.set_balance)):
        with at(key):
            if key in fields and not (builder.spread and fields[key] in (None, "")):
                setter(fields[key])
    with at("weights"):
        for region, entry in _by_region(fields.get("weights", {}), builder):
            with at(f"weights.{region}"):
                _read_entry(builder.subject(region), entry, builder)
    for key, type_indexes in by_type.items():
        with at(key):
            for region, weight in _by_region(document[key], builder):
                with at(f"{key}.{region}"):
                    for type_index in type_indexes:
                        builder.read_weight(type_index, builder.subject(region), weight)


def _spaced(key: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|[_-]", " ", key)


def _types_at_the_top(key: str, value: object, builder: ProfileBuilder) -> tuple[int, ...]:
    """The token types of a key such as "hotelWeights" or "hotels". Empty for any other key."""
    types, name = builder.types, _spaced(key)
    if squash(key) in map(squash, _FIELDS):
        return ()
    if type_indexes := types.find_all(name) or types.find_all(re.sub("weights?$", "", squash(key))):
        return type_indexes
    if not isinstance(value, dict) or not all(map(is_weight, value.values())) or types.typo_for(name):
        return ()
    if nearest(bare_name(name), _FIELDS):
        return ()
    is_plainly_so = bare_name(name) != name or any(map(builder.knows, value))
    has_names = not all(map(str.islower, value))  # They may be another game's regions.
    return (types.add(name),) if is_plainly_so or (has_names and builder.takes_foreign_word(key)) else ()


def _fields(document: dict[str, Any], builder: ProfileBuilder) -> dict[str, Any]:
    """The key of the difference may have the game's own word in it."""
    groups = (builder.words.group, Words().group, ANY_GAMES_WORDS.group)
    differences = [
        key
        for key in document
        if (found := re.fullmatch("acceptable(.*)difference", squash(key)))
        and squash(key) != squash(_DIFFERENCE)
        and (not found[1] or any(is_name_of(word, found[1]) for word in groups) or builder.takes_foreign_word(found[1]))
    ]
    types = builder.types
    suggested = _USUAL_TYPE_KEYS if types.is_usa else [f"{types.noun(index).one} weights" for index in types.in_game]
    fields = known_fields(document, "The profile", (), (*_FIELDS, *suggested, *differences))
    for key in filter(fields.__contains__, differences):
        if fields.setdefault(_DIFFERENCE, fields[key]) != fields[key]:
            raise GroundplanError(f"The profile gives {quoted(key)} twice, with different values. Keep one.")
    return fields


def _read_spread(value: object, builder: ProfileBuilder) -> None:
    if value in (None, ""):
        return
    if not isinstance(value, str):
        raise GroundplanError(f'This must be text in quotes, such as "2 {builder.words.group.many} apart".')
    builder.set_spread(value)


def _read_special_mode(value: object, builder: ProfileBuilder) -> None:
    if value is None or (isinstance(value, str) and value.strip().casefold() in ("", "none")):
        return
    spread = next((spread for mode, spread in _SPECIAL_MODES.items() if squash(mode) == squash(str(value))), None)
    if spread is None or not isinstance(value, str):
        hint = did_you_mean(str(value), _SPECIAL_MODES) or f" Use {listed(map(quoted, _SPECIAL_MODES), 'or')}."
        raise GroundplanError(f"The mode {quoted(value)} is unknown.{hint}")
    if builder.spread not in (None, spread):
        raise GroundplanError("This and the key “spread” say different things. Keep one.")
    builder.spread = spread
    region, group = builder.words.region, builder.words.group
    builder.notes.append(
        f"The program that this file comes from weighs a stacked deal by {region.one}, not by space, and balances "
        f"both token types combined. Groundplan keeps its own rules: every space counts, and {group.many} are not "
        "balanced."
    )


def _by_region(entries: object, builder: ProfileBuilder) -> list[tuple[str, Any]]:
    if builder.spread and entries in (None, []):
        return []
    if not isinstance(entries, dict):
        raise GroundplanError(f"This must be an object, from {{ to }}, with a key for each {builder.words.region.one}.")
    return list(entries.items())


def _read_entry(subject: str, entry: object, builder: ProfileBuilder) -> None:
    if not isinstance(entry, dict):
        raise GroundplanError("This entry must be an object, from { to }.")
    types = builder.types
    for key, weight in entry.items():
        name = _spaced(key)
        if not (type_indexes := types.find_all(name)):
            if types.typo_for(name) or not is_weight(weight):
                keys = [types.noun(index).one.replace(" ", "_") for index in types.in_game]
                hint = did_you_mean(key, keys) or did_you_mean(name, [noun.one for noun in types.nouns])
                hint = hint or f" Use {listed(keys, 'or')}."
                raise GroundplanError(f"This entry has the unknown key {quoted(key)}.{hint}")
            type_indexes = (types.add(name),)
        for type_index in type_indexes:
            builder.read_weight(type_index, subject, weight)
