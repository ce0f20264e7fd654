"""JSON to a declared model, and back. A model is a dataclass or a msgspec Struct, and its fields are the keys.

`read_model` is for what people may have edited. It forgives their spelling, and words every refusal for them.
What only Groundplan writes is read by `msgspec.convert`, which heeds no `rule`, so no later limit can refuse it.
"""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, TypedDict, TypeVar, Unpack, cast

import msgspec
from msgspec import inspect

from engine.errors import GroundplanError
from engine.files.json_text import known_fields
from engine.text.names import squash
from engine.text.numbers import is_whole, parse_number, parse_whole
from engine.text.phrases import did_you_mean, listed, quoted

T = TypeVar("T")
_Model = inspect.StructType | inspect.DataclassType

_USUAL_SPAN = (0, 999_999_999)


class Rule(TypedDict, total=False):
    title: str  # What a message calls the field, in place of its key.
    key: str  # In the file, if not the field's name. Write such a model with `to_keyed_json`.
    span: tuple[int, int]  # The lowest and highest whole number.
    clean: Callable[[str], str]  # Respells a text.
    choices: Collection[str]  # The texts that are allowed.
    most: int  # Entries in a list.
    each: str  # What a message calls one of those entries, before its number.


def rule(**options: Unpack[Rule]) -> msgspec.Meta:
    """For a field such as `size: Annotated[int, rule(span=(1, 9))]`."""
    return msgspec.Meta(extra=dict(options))


def to_json(model: object) -> dict[str, Any]:
    """For `json.dumps`. Tuples stay tuples, and numpy's numbers become Python's."""
    document: dict[str, Any] = msgspec.to_builtins(model, enc_hook=lambda number: number.item())
    return document


def to_keyed_json(model: object) -> dict[str, Any]:
    """For a dataclass whose own fields have a `key` in their rules."""
    document, fields = to_json(model), _fields_by_key(_describe(cast(type, type(model))))
    return {key: document[field.encode_name] for key, field in fields.items()}


def read_model(document: object, model: type[T], title: str) -> T:
    """`title` names the whole document in a message."""
    fields = _read_object(document, _describe(cast(type, model)), title, "")
    try:
        return msgspec.convert(fields, model)
    except msgspec.ValidationError as error:
        raise GroundplanError(f"{title} has a value of the wrong kind ({error}). Correct it.") from None


@cache
def _describe(model: type) -> _Model:
    return cast(_Model, inspect.type_info(model))


def _with_rule(kind: inspect.Type) -> tuple[inspect.Type, Rule]:
    """A field's type without its annotations and without `| None`, and its rule."""
    if isinstance(kind, inspect.Metadata):
        inner, options = _with_rule(kind.type)
        return inner, cast(Rule, {**options, **(kind.extra or {})})
    if isinstance(kind, inspect.UnionType) and kind.includes_none and len(kind.types) == 2:
        return _with_rule(next(each for each in kind.types if not isinstance(each, inspect.NoneType)))
    return kind, {}


def _fields_by_key(model: _Model) -> dict[str, inspect.Field]:
    return {_with_rule(field.type)[1].get("key", field.encode_name): field for field in model.fields}


def _read_object(value: object, model: _Model, what: str, owner: str) -> dict[str, Any]:
    fields = _fields_by_key(model)
    required = tuple(key for key, field in fields.items() if field.required)
    given = known_fields(value, what, required, tuple(key for key in fields if key not in required))
    # msgspec would leave these to the dataclass's class attributes, where `to_json` does not look for them.
    defaults = {field.encode_name: field.default for field in model.fields if field.default is not msgspec.NODEFAULT}
    return (defaults if isinstance(model, inspect.DataclassType) else {}) | {
        fields[key].encode_name: _read(entry, fields[key].type, owner, f"“{key}”")
        for key, entry in given.items()
        if entry is not None or key in required  # A null stands for the default.
    }


def _read(value: Any, kind: inspect.Type, owner: str, name: str) -> Any:
    """The value as msgspec needs it. A message starts with `owner`, such as "Region 4: ", and then `name`."""
    kind, options = _with_rule(kind)
    name = options.get("title", name)
    what = owner + name
    match kind:
        case inspect.StrType():
            return _read_text(value, what, options)
        case inspect.IntType():
            lowest, highest = options.get("span", _USUAL_SPAN)
            return value if is_whole(value, lowest, highest) else parse_whole(value, what, lowest, highest)
        case inspect.FloatType():
            return value if isinstance(value, float) else float(parse_number(value, what))
        case inspect.BoolType():
            return _read_flag(value, what)
        case inspect.TupleType(item_types=kinds):
            if not isinstance(value, list | tuple) or len(value) != len(kinds):
                raise GroundplanError(f"{what} must be a list of {len(kinds)} numbers, from [ to ].")
            return [_read(entry, each, owner, name) for entry, each in zip(value, kinds, strict=True)]
        case inspect.CollectionType():
            return _read_list(value, kind.item_type, owner, name, options)
        case inspect.StructType() | inspect.DataclassType():
            # A key such as “settings” would only lengthen the messages about what is in it.
            return _read_object(value, kind, what, owner if name.startswith("“") else f"{what}: ")
    return value


def _read_list(value: Any, kind: inspect.Type, owner: str, name: str, options: Rule) -> list[Any]:
    if isinstance(value, str) and isinstance(_with_rule(kind)[0], inspect.StrType):
        value = [value]
    if not isinstance(value, list | tuple):
        raise GroundplanError(f"{owner}{name} must be a list, from [ to ].")
    if len(value) > (most := options.get("most", len(value))):
        raise GroundplanError(f"{owner}{name} are {len(value):,}; the limit is {most:,}. Remove some.")
    each = options.get("each")
    return [_read(entry, kind, owner, f"{each} {number}" if each else name) for number, entry in enumerate(value, 1)]


def _read_text(value: object, what: str, options: Rule) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise GroundplanError(f"{what} must be text, in quotes.")
    text = options.get("clean", str)(str(value))
    if "choices" not in options:
        return text
    for choice in options["choices"]:
        if squash(choice) == squash(text):
            return choice
    choices = list(filter(None, options["choices"]))
    hint = did_you_mean(text, choices) or f" Use {listed(choices, 'or', most=len(choices))}."
    raise GroundplanError(f"{what} {quoted(text)} is unknown.{hint}")


def _read_flag(value: object, what: str) -> bool:
    text = str(value).strip().casefold()
    if text not in ("true", "false", "1", "0"):
        raise GroundplanError(f"{what} is {quoted(text)}. Make it true or false.")
    return text in ("true", "1")
