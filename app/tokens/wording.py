"""Titles and lines of the Tokens tab and its sheet, in the game's own words."""

from collections.abc import Sequence

from engine.text.phrases import listed
from engine.tokens.boards.board import MAX_STORMS
from engine.tokens.boards.token_types import MANSIONS, MOBILE_HOMES, TokenType, Words
from engine.tokens.deal import Deal


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def table_titles(types: Sequence[TokenType]) -> dict[int, str]:
    """By kind, in the order of the tables. The storm game lists its mobile homes first."""
    titles = {kind: _table_title(token) for kind, token in enumerate(types)}
    is_storm_game = [token.noun for token in types[:2]] == [MANSIONS.noun, MOBILE_HOMES.noun]
    return {1: titles[1]} | titles if is_storm_game else titles


def _table_title(token: TokenType) -> str:
    if token.noun == MOBILE_HOMES.noun:
        return "Mobile Home tokens"
    return sentence_case(token.noun.many if token.noun.one.lower().endswith("token") else f"{token.noun.one} tokens")


def empty_title(words: Words) -> str:
    return f"{sentence_case(words.region.many)} left empty"


def spread_line(dealt: Deal) -> str:
    """The storms that a stacked deal keeps each type to. Empty for any other deal."""
    if not dealt.spread:
        return ""
    if len(dealt.spread) > 1 and len(set(dealt.spread)) == 1:
        return f"All tokens: {listed(dealt.spread[0], most=MAX_STORMS)}"
    pairs = zip(dealt.settings.types, dealt.spread, strict=True)
    return "  ·  ".join(
        f"{sentence_case(token.noun.many)}: {listed(storms, most=MAX_STORMS)}" for token, storms in pairs
    )
