"""A deal with all that it was made from, so that it comes back even after its profile or game has changed.

Unlike a game file, a record is taken as it stands: no rule that comes later may refuse or respell it.
"""

from dataclasses import replace
from typing import Any

from engine.tokens.deal import Deal
from engine.tokens.games.appearance import CARDS, PICTURE, ZONE_MAP, GameLook, GamePicture
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import USA_TYPES, Noun, TokenType, Words
from engine.tokens.pinning import keeping_ranges
from engine.tokens.profiles.profile import Profile, Spread, Weights
from engine.tokens.ranges import TokenRange
from engine.tokens.settings import DealSettings

RECORD_VERSION = 2


def deal_record(dealt: Deal) -> dict[str, Any]:
    """For JSON. It lacks only the bytes that `record_picture` gives."""
    settings = dealt.settings
    return {
        "seed": dealt.seed,
        "tokens": dealt.tokens,
        "notes": dealt.notes,
        "spread": dealt.spread,
        "counts": settings.counts,
        "added_types": [each.name for each in settings.types[len(settings.game.types) :]],
        "limits": sorted(settings.limits),
        "difference": settings.difference,
        "ranges": [[each.region, each.least, each.most, each.token] for each in settings.ranges],
        "one_off": [place for place, each in enumerate(settings.ranges) if each in settings.one_off],
        "profile": profile_record(settings.profile),
        "board": _game_record(settings.game),
    }


def record_picture(dealt: Deal) -> bytes | None:
    """To store beside the record."""
    picture = dealt.settings.game.look.picture
    return picture.data if picture else None


def deal_from_record(record: dict[str, Any], picture: bytes | None = None) -> Deal:
    """Only for a record that is known to be intact. A game that has lost its picture is drawn as cards."""
    game = _game(record["board"], picture)
    names = [*(each.name for each in game.types), *record.get("added_types", ())]
    settings = DealSettings(
        profile_from_record(record["profile"]),
        limits=record["limits"],
        game=game,
        difference=record["difference"],
        tokens=dict(zip(names, record["counts"], strict=True)),
        ranges=[TokenRange(*each) for each in record.get("ranges", ())],
    )
    places = record.get("one_off")
    one_off = keeping_ranges(settings) if places is None else frozenset(settings.ranges[place] for place in places)
    settings, spread = replace(settings, one_off=one_off), tuple(map(tuple, record.get("spread", ())))
    return Deal(settings, record["seed"], tuple(record["tokens"]), tuple(record["notes"]), spread)


def _weights_record(weights: Weights) -> dict[str, Any]:
    return {"default": weights.default, "exceptions": dict(weights.exceptions)}


def _weights(record: dict[str, Any]) -> Weights:
    return Weights.of(record["default"], record["exceptions"])


def profile_record(profile: Profile) -> dict[str, Any]:
    return {
        "name": profile.name,
        "description": profile.description,
        "difference": profile.acceptable_group_difference,
        "balance": profile.balance,
        "weights": [_weights_record(profile.weights_of(each.noun)) for each in USA_TYPES],
        "more_weights": [[name, _weights_record(weights)] for name, weights in profile.further_weights.items()],
        "spread": profile.spread and [profile.spread.groups, profile.spread.is_shared],
        "names_us_states": profile.names_us_states,
    }


def profile_from_record(record: dict[str, Any]) -> Profile:
    profile = Profile(
        record["name"],
        record["description"],
        record["difference"],
        record["balance"],
        {name: _weights(each) for name, each in record.get("more_weights", ())},
        names_us_states=record.get("names_us_states", False),
        spread=Spread(*record["spread"]) if record.get("spread") else None,
    )
    for token, weights in zip(USA_TYPES, record["weights"], strict=True):
        profile = profile.with_weights(token.noun, _weights(weights))
    return profile


def _game_record(game: Game) -> dict[str, Any]:
    look = game.look
    return {
        "name": game.name,
        "regions": [[region.code, region.name, region.spaces, region.groups] for region in game.regions],
        "types": [[each.noun.one, each.noun.many, each.colour, each.icon, each.count] for each in game.types],
        "words": [[noun.one, noun.many] for noun in (game.words.region, game.words.group)],
        "limit_codes": game.limit_codes,
        "look": {
            "drawing": look.drawing,
            "group_colours": look.group_colours,
            "region_colours": look.region_colours,
            "picture_size": look.picture and [look.picture.width, look.picture.height],
            "spots": look.spots,
            "borders": look.borders,
        },
    }


def _game(record: dict[str, Any], picture: bytes | None) -> Game:
    regions = tuple(Region(code, name, spaces, tuple(groups)) for code, name, spaces, groups in record["regions"])
    if "types" not in record:  # Version 1
        return Game(regions, record["name"])
    return Game(
        regions,
        record["name"],
        types=tuple(TokenType(Noun(one, many), *rest) for one, many, *rest in record["types"]),
        words=Words(*(Noun(*each) for each in record["words"])),
        limit_codes=_frozen(record["limit_codes"]),
        look=_look(record["look"], picture),
    )


def _look(record: dict[str, Any], data: bytes | None) -> GameLook:
    picture = GamePicture(bytes(data), *record["picture_size"]) if data and record["picture_size"] else None
    is_lost = picture is None and record["drawing"] in (PICTURE, ZONE_MAP)
    pairs = {key: _frozen(record[key]) for key in ("group_colours", "region_colours", "spots", "borders")}
    return GameLook(CARDS if is_lost else record["drawing"], picture=picture, **pairs)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
