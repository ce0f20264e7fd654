"""Writes a profile in its .md form."""

import re
import textwrap

from engine.text.names import tidy
from engine.text.numbers import plain_number
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import ANY_GAMES_WORDS, USA_TYPES, Words, capitalised, find_type_index
from engine.tokens.games.us_states import RegionNames, us_states
from engine.tokens.profiles import md_labels as labels
from engine.tokens.profiles.profile import COMBINED, DEFAULT_DIFFERENCE, EVERY_TYPE, Profile, Weights
from engine.tokens.profiles.spread_words import spread_words


def profile_to_md(profile: Profile, game: Game) -> str:
    """Profiles pass from game to game, so a game's own words are written as "region" and "group"."""
    is_usual = game.words == Words()
    words = Words() if is_usual else ANY_GAMES_WORDS
    lines = [f"{labels.NAME}: {profile.name}", f"{labels.DESCRIPTION}: {profile.description}".rstrip()]
    if not profile.spread or profile.acceptable_group_difference != DEFAULT_DIFFERENCE:
        lines.append(f"Acceptable {words.group.one} difference: {profile.acceptable_group_difference}")
    if profile.balance == COMBINED:
        lines.append(f"{labels.BALANCE}: {COMBINED}")
    if profile.spread:
        lines.append(f"{labels.SPREAD}: {spread_words(profile.spread, words.group)}")
    regions, codes = RegionNames(game.regions), profile.codes
    if any(regions.is_lookalike(code) and regions.plainest(code) == code for code in codes):
        codes |= set(game.by_code)  # Without the other regions, this DE would be read as Delaware.
    # A region of the user's own may have any code, even one that is a word of the sentences.
    as_sentences = codes <= set(us_states()) and (regions.is_usa or not codes)
    titled = _titled_weights(profile, game, plural=as_sentences)
    if as_sentences:
        lines += [_sentence(title, weights, words) for title, weights in titled]
    else:
        rows = [
            [capitalised(words.region.one), *(title for title, _ in titled)],
            ["---"] * (1 + len(titled)),
            [f"All other {words.region.many}", *(plain_number(weights.default) for _, weights in titled)],
        ]
        rows += [
            [regions.plainest(code), *(plain_number(weights[code]) for _, weights in titled)] for code in sorted(codes)
        ]
        lines += ["", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n".join(lines) + "\n"


def _titled_weights(profile: Profile, game: Game, *, plural: bool) -> list[tuple[str, Weights]]:
    """Other types than the USA's stand in quotes, so that no game takes their names for typos."""
    titled = [
        (capitalised(each.noun.many if plural else each.noun.one), weights)
        for each in USA_TYPES
        if (weights := profile.weights_of(each.noun)) != profile.weights_of_all
        or find_type_index(game.types, each.name) is not None
    ]
    for name, weights in profile.further_weights.items():
        plain = tidy(re.sub(r'["“”|]', " ", name))
        titled.append((capitalised(name) if name == EVERY_TYPE.many else f'"{plain}"', weights))
    return titled or [(capitalised(EVERY_TYPE.many), Weights())]


def _sentence(label: str, weights: Weights, words: Words) -> str:
    levels: dict[float, list[str]] = {}
    for code, weight in weights.exceptions:
        levels.setdefault(weight, []).append(code)
    clauses = [f"{', '.join(levels[weight])} at {plain_number(weight)}" for weight in sorted(levels, reverse=True)]
    sentence = f"all {words.region.many} at {plain_number(weights.default)}"
    if clauses:
        sentence += f" except {'; '.join(clauses)}"
    # Lines break only after a comma or a semicolon, so that a weight stays beside its regions.
    glued = re.sub(r"(?<![,;]) ", "\0", sentence)
    lines = textwrap.fill(glued, 100, initial_indent=f"{label}: ", subsequent_indent="  ", break_long_words=False)
    return lines.replace("\0", " ")
