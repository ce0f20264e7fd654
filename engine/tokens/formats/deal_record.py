"""A deal with all that it was made from, so that it comes back even after its profile or game has changed.

Unlike a game file, a record is taken as it stands: no rule that comes later may refuse or respell it.
The field names of Profile and TokenRange are stored keys, so renaming one takes an upgrade like those at the end.
"""

from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from engine.files.json_text import check_version
from engine.files.models import to_json
from engine.tokens.counting.dealer import COUNT
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import added_types
from engine.tokens.games.appearance import GamePicture
from engine.tokens.games.game_json import game_as_stored, game_to_json
from engine.tokens.games.rule_json import RuleEntry, entry_of_rule, rule_of_entry
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.token_types import USA_TYPES
from engine.tokens.pinning import keeping_ranges
from engine.tokens.profiles.profile import Profile, Spread, Weights
from engine.tokens.settings import DealSettings

RECORD_VERSION = 3


class DealRecord(Struct, kw_only=True):
    version: int = RECORD_VERSION
    seed: str
    tokens: tuple[dict[str, int], ...]
    notes: tuple[str, ...] = ()
    spread: tuple[tuple[str, ...], ...] = ()
    # For the game's types and then the added ones, or else for the players.
    counts: tuple[int, ...]
    added_types: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    difference: int | None = None
    ranges: tuple[TokenRange, ...] = ()
    # Places among the ranges. Groundplan 2.0.0 did not store them.
    one_off: tuple[int, ...] | None = None
    # All that are in force, the game's usual ones too.
    rules: tuple[RuleEntry, ...] = ()
    players: int = 0
    values: dict[str, int] = msgspec.field(default_factory=dict)
    is_always_counted: bool = False
    method: str = COUNT
    profile: dict[str, Any]
    # As in a game file, but without the picture.
    board: dict[str, Any]
    picture_size: tuple[int, int] | None = None


class WeightsRecord(Struct):
    default: float
    exceptions: dict[str, float]


def deal_record(dealt: Deal) -> dict[str, Any]:
    """For JSON. It lacks only the bytes that `record_picture` gives."""
    settings, picture = dealt.settings, dealt.settings.game.look.picture
    record = DealRecord(
        seed=dealt.seed,
        tokens=dealt.tokens,
        notes=dealt.notes,
        spread=dealt.spread,
        counts=settings.counts,
        added_types=tuple(each.name for each in added_types(settings)),
        limits=tuple(sorted(settings.limits)),
        difference=settings.difference,
        ranges=tuple(settings.ranges),
        one_off=tuple(place for place, each in enumerate(settings.ranges) if each in settings.one_off),
        rules=tuple(map(entry_of_rule, settings.rules)),
        players=settings.players,
        values=dict(settings.values),
        is_always_counted=settings.is_always_counted,
        method=dealt.method,
        profile=profile_record(settings.profile),
        board=game_to_json(settings.game, with_picture=False),
        picture_size=(picture.width, picture.height) if picture else None,
    )
    return to_json(record)


def record_picture(dealt: Deal) -> bytes | None:
    """To store beside the record."""
    picture = dealt.settings.game.look.picture
    return picture.data if picture else None


def deal_from_record(document: dict[str, Any], picture: bytes | None = None) -> Deal:
    """Only for a record that is known to be intact. A game that has lost its picture is drawn as cards."""
    if "version" not in document:
        document = _upgrade_deal(document)
    check_version(document["version"], RECORD_VERSION)
    record = msgspec.convert(document, DealRecord)
    size = record.picture_size
    game = game_as_stored(record.board, GamePicture(bytes(picture), *size) if picture and size else None)
    names = [*(each.name for each in game.types), *record.added_types]
    settings = DealSettings(
        profile_from_record(record.profile),
        game,
        tokens={} if record.players else dict(zip(names, record.counts, strict=True)),
        limits=frozenset(record.limits),
        difference=record.difference,
        ranges=record.ranges,
        rules=tuple(map(rule_of_entry, record.rules)),
        players=record.players,
        values=record.values,
        is_always_counted=record.is_always_counted,
    )
    places = record.one_off
    one_off = keeping_ranges(settings) if places is None else frozenset(record.ranges[place] for place in places)
    settings = replace(settings, one_off=one_off)
    return Deal(settings, record.seed, record.tokens, record.notes, record.spread, record.method)


def profile_record(profile: Profile) -> dict[str, Any]:
    weights = {name: WeightsRecord(each.default, dict(each.exceptions)) for name, each in profile.weights.items()}
    return to_json(replace(profile, weights={}, notes=(), path=None)) | {"weights": to_json(weights)}


def profile_from_record(record: dict[str, Any]) -> Profile:
    if isinstance(record["weights"], list):
        return _profile_of_version_2(record)
    weights = {name: _weights(each) for name, each in record["weights"].items()}
    return replace(msgspec.convert(record | {"weights": {}}, Profile), weights=weights)


def _weights(document: object) -> Weights:
    record = msgspec.convert(document, WeightsRecord)
    return Weights.of(record.default, record.exceptions)


def _upgrade_deal(old: dict[str, Any]) -> dict[str, Any]:
    """Versions 1 and 2 state no version, and hold ranges and the parts of a game as lists."""
    board, look = old["board"], old["board"].get("look", {})
    colours, spots, borders = (dict(look.get(key, ())) for key in ("region_colours", "spots", "borders"))
    game = {
        "name": board["name"],
        "limits": board.get("limit_codes"),
        "drawing": look.get("drawing", ""),
        "groups": _keyed(look.get("group_colours", ()), "name", "colour"),
        "regions": [
            each
            | {"colour": colours.get(code := each["code"], ""), "spot": spots.get(code), "border": borders.get(code)}
            for each in _keyed(board["regions"], "code", "name", "spaces", "groups")
        ],
    }
    if "types" in board:  # Version 1 knew only the USA's types and words.
        game["types"] = _keyed(board["types"], "one", "many", "colour", "icon", "count")
        game["words"] = dict(zip(("region", "group"), _keyed(board["words"], "one", "many"), strict=True))
    ranges = _keyed(old.get("ranges", ()), "region", "least", "most", "token")
    size = look.get("picture_size")
    return old | {"version": 3, "board": game, "ranges": ranges, "picture_size": size, "is_always_counted": True}


def _keyed(rows: Any, *keys: str) -> list[dict[str, Any]]:
    return [dict(zip(keys, row, strict=True)) for row in rows]


def _profile_of_version_2(old: dict[str, Any]) -> Profile:
    """Versions 1 and 2 hold the weights of the USA's two types apart from any others."""
    profile = Profile(
        old["name"],
        old["description"],
        old["difference"],
        old["balance"],
        {name: _weights(each) for name, each in old.get("more_weights", ())},
        names_us_states=old.get("names_us_states", False),
        spread=Spread(*old["spread"]) if old.get("spread") else None,
    )
    for token, each in zip(USA_TYPES, old["weights"], strict=True):
        profile = profile.with_weights(token.noun, _weights(each))
    return profile
