"""The two .json forms of a profile."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, known_fields, parse_json
from engine.text.phrases import quoted
from engine.tokens.profiles.builder import ProfileBuilder

_PER_KIND_KEYS = ("mansionWeights", "mobileHomeWeights")
_KIND_KEYS = ("mansion", "mobile_home")
_KEYS = ("name", "description", "acceptable_storm_difference", "balance", "weights", "filename", *_PER_KIND_KEYS)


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
        fields = known_fields(document, "The profile", (), _KEYS)
        if not fields:
            raise GroundplanError("The profile is empty. Give it a name and weights.")
    for key, set_text in (("name", builder.set_name), ("description", builder.set_description)):
        with at(key):
            if not isinstance(value := fields.get(key) or "", str | int):
                raise GroundplanError("This must be text in quotes.")
            set_text(str(value))
    for key, setter in (("acceptable_storm_difference", builder.set_difference), ("balance", builder.set_balance)):
        with at(key):
            if key in fields:
                setter(fields[key])
    with at("weights"):
        for state, entry in _by_state(fields, "weights"):
            with at(f"weights.{state}"):
                subject = builder.subject(state)
                for name, weight in known_fields(entry, "This entry", (), _KIND_KEYS).items():
                    builder.read_weight(_KIND_KEYS.index(name), subject, weight)
    for kind, key in enumerate(_PER_KIND_KEYS):
        with at(key):
            for state, weight in _by_state(fields, key):
                with at(f"{key}.{state}"):
                    builder.read_weight(kind, builder.subject(state), weight)


def _by_state(fields: dict[str, Any], key: str) -> list[tuple[str, Any]]:
    if not isinstance(entries := fields.get(key, {}), dict):
        raise GroundplanError("This must be an object, from { to }, with a key for each state.")
    return list(entries.items())
