"""A deal with all that it was made from, so that it comes back even after its profile or board has changed."""

from typing import Any

from engine.tokens.boards.board import Board, Region
from engine.tokens.deal import Deal
from engine.tokens.profiles.profile import Profile, Weights
from engine.tokens.settings import TokenSettings

RECORD_VERSION = 1


def deal_record(dealt: Deal) -> dict[str, Any]:
    settings = dealt.settings
    profile, board = settings.profile, settings.board
    return {
        "seed": dealt.seed,
        "tokens": dealt.tokens,
        "notes": dealt.notes,
        "counts": settings.counts,
        "limits": sorted(settings.limits),
        "difference": settings.difference,
        "profile": {
            "name": profile.name,
            "description": profile.description,
            "difference": profile.acceptable_storm_difference,
            "balance": profile.balance,
            "weights": [{"default": each.default, "exceptions": dict(each.exceptions)} for each in profile.weights],
        },
        "board": {
            "name": board.name,
            "regions": [[region.code, region.name, region.spaces, region.storms] for region in board.regions],
        },
    }


def deal_from_record(record: dict[str, Any]) -> Deal:
    """Only for a record that is known to be intact."""
    profile, board = record["profile"], record["board"]
    mansions, homes = (Weights.of(each["default"], each["exceptions"]) for each in profile["weights"])
    regions = tuple(Region(code, name, spaces, tuple(storms)) for code, name, spaces, storms in board["regions"])
    settings = TokenSettings(
        Profile(profile["name"], profile["description"], profile["difference"], profile["balance"], (mansions, homes)),
        record["counts"][0],
        record["counts"][1],
        record["limits"],
        Board(regions, board["name"]),
        record["difference"],
    )
    return Deal(settings, record["seed"], tuple(record["tokens"]), tuple(record["notes"]))
