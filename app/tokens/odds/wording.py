"""Chances, margins and answers in plain words."""

from collections.abc import Sequence

from engine.text.phrases import counted
from engine.tokens.games.rules import ALL_TYPES
from engine.tokens.histograms import Histogram, Place
from engine.tokens.settings import DealSettings

# Counted chances of 0 and 1 can be off by so much.
_ROUNDING = 1e-13


def percent(chance: float, places: int = 1) -> str:
    """It never rounds a rare thing to 0%, or a likely one to 100%."""
    step = 10.0 ** -(places + 2)
    if chance < _ROUNDING or chance > 1 - _ROUNDING:
        return f"{chance:.0%}"
    if chance < step / 2:
        return f"<{step:.{places}%}"
    return f">{1 - step:.{places}%}" if chance >= 1 - step / 2 else f"{chance:.{places}%}"


def how_sure(margin: float, deals: int) -> str:
    if not deals:
        return "Counted exactly, not simulated."
    return f"Give or take {max(0.1, margin * 100):.1f} points, from {deals:,} deals."


def place_name(settings: DealSettings, place: Place) -> str:
    return place.key if place.is_group else settings.game.by_code[place.key].name


def answer(
    settings: DealSettings,
    place: Place,
    type_index: int | None,
    least: int,
    by_profile: Sequence[tuple[str, Histogram]],
) -> str:
    """Such as "Hurricane gets 3 mansions or more in 41.2% of deals." A `least` of 0 asks how often it gets none."""
    name, noun = place_name(settings, place), ALL_TYPES if type_index is None else settings.types[type_index].noun
    if settings.players and type_index is not None:
        amount = f"{counted(least, 'space')} or more" if least else "no space"
        event = f"{noun.one} gets {amount} of {name}"
    else:
        amount = f"{noun.counted(least)} or more" if least else f"no {noun.plural}"
        event = f"{name} gets {amount}"
    shares = [
        percent(chance_asked(histogram, least)).replace("<", "under ").replace(">", "over ")
        for _, histogram in by_profile
    ]
    if len(shares) == 1:
        return f"{event} in {shares[0]} of deals."
    return f"{event} in {shares[0]} of deals with {by_profile[0][0]}, and in {shares[1]} with {by_profile[1][0]}."


def chance_asked(histogram: Histogram, least: int) -> float:
    return histogram.between(least, None if least else 0)
