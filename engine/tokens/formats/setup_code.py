"""The set-up code of a deal: its seed and settings, with fingerprints in place of the game and the profile.

Flags after the seed tell which of the optional parts follow. A new part gets a flag at the end, and needs no new
version. A code spells out its rules and players, the game's usual ones too, so those are in no fingerprint. Nor
are looks, words and default counts.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from engine.seeds import settle_seed
from engine.text.codes import TOKEN_CODE, CodeReader, CodeWriter
from engine.tokens.deal import Deal
from engine.tokens.formats.matching import (
    MissingGameError,
    ProfilesFor,
    fingerprint,
    matching_profile,
    name_print,
)
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import MAX_RULES, MAX_SPACES, Game
from engine.tokens.games.library import built_in_games
from engine.tokens.games.rules import (
    MAX_VALUE_DIFFERENCE,
    Apart,
    EvenValues,
    InProportion,
    NoWholeGroup,
    Rule,
    TokenRange,
)
from engine.tokens.games.token_types import (
    MAX_ALL_TYPES,
    MAX_TOKENS,
    MAX_TYPES,
    MAX_VALUE,
    USA_TYPES,
    TokenType,
)
from engine.tokens.pinning import keeping_ranges
from engine.tokens.problems import check_settings
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.settings import DealSettings

VERSION = 3

# A number of so many bits takes one byte.
_BITS = 7
# A code gives a rule's kind by its place here, so a new kind goes at the end.
_RULE_KINDS = (TokenRange, Apart, NoWholeGroup, InProportion, EvenValues)


class _Parts(NamedTuple):
    """Which parts a code has. Version 2 has no flags, and always has the parts that default to True."""

    game: bool = True  # Without it, the game is the USA.
    added_types: bool = True
    difference: bool = True
    limits: bool = True
    ranges: bool = True
    is_always_counted: bool = True
    players: bool = False
    rules: bool = False
    values: bool = False
    # These two only say what else the game's fingerprint covers, since a rule makes it decide the deal.
    game_neighbours: bool = False
    game_values: bool = False


def _game_prints(game: Game, has: _Parts) -> tuple[int, int]:
    facts: list[object] = [_regions(game), [each.name.casefold() for each in game.types]]
    if _has_two_layers(game) and not has.players:
        facts.append([(each.is_on_top, each.is_bare) for each in game.types])
    if has.game_neighbours:
        facts.append(list(game.neighbours.values()))
    if has.game_values:
        facts.append([each.value for each in game.types])
    return fingerprint(facts, 28), name_print(game.name)


def _has_two_layers(game: Game) -> bool:
    return any(each.is_on_top for each in game.types)


def _regions(game: Game) -> list[object]:
    return [(region.code, region.spaces, region.groups) for region in game.regions]


def _is_usa(game: Game, has: _Parts) -> bool:
    """Whatever its name and its looks."""
    return game.regions == usa_game().regions and _game_prints(game, has)[0] == _game_prints(usa_game(), has)[0]


def _has_usa_types(game: Game) -> bool:
    return [each.name for each in game.types] == [each.name for each in USA_TYPES] and not _has_two_layers(game)


def _profile_print(profile: Profile, settings: DealSettings) -> int:
    weights = _weights(profile, settings.game, settings.types)
    spread = profile.spread and [profile.spread.groups, profile.spread.is_shared]
    return fingerprint([profile.difference_for(settings.game, settings.players), profile.balance, weights, spread], 21)


def _weights(profile: Profile, game: Game, types: Sequence[TokenType]) -> list[list[float]]:
    by_type = [profile.weights_of(each.noun) for each in types]
    return [[float(weights[region.code]) for region in game.regions] for weights in by_type]


def setup_code(dealt: Deal) -> str:
    settings, game = dealt.settings, dealt.settings.game
    added, kinds = added_types(settings), set(map(type, settings.rules))
    has = _Parts(
        added_types=bool(added),
        difference=settings.difference is not None,
        limits=bool(settings.limits),
        ranges=bool(settings.ranges),
        is_always_counted=settings.is_always_counted,
        players=bool(settings.players),
        rules=bool(settings.rules),
        values=bool(settings.values),
        game_neighbours=Apart in kinds,
        game_values=EvenValues in kinds and not settings.players,
    )
    has = has._replace(game=game.name != usa_game().name or not _is_usa(game, has))
    writer = CodeWriter(TOKEN_CODE, VERSION)
    writer.text(dealt.seed)
    writer.flags(has)
    if has.game:
        for number in _game_prints(game, has):
            writer.number(number)
    if has.added_types:
        writer.number(len(added))
        for each in added:
            writer.text(each.noun.many)
    for number in (settings.players,) if has.players else settings.counts:
        writer.number(number)
    writer.number(name_print(settings.profile.name))
    writer.number(_profile_print(settings.profile, settings))
    if has.difference:
        writer.number(settings.group_difference + 1)
    if has.limits:
        _write_places(writer, {game.places[code] for code in settings.limits}, len(game.regions))
    if has.ranges:
        _write_ranges(writer, settings)
    if has.rules:
        writer.number(len(settings.rules))
        for rule in settings.rules:
            for number in (_RULE_KINDS.index(type(rule)), *_rule_numbers(settings, rule)):
                writer.number(number)
    if has.values:
        for each in settings.types:
            writer.number(settings.values.get(each.name, -1) + 1)
    return writer.finish()


def added_types(settings: DealSettings) -> tuple[TokenType, ...]:
    """Those that the game lacks. Players are not among them."""
    return () if settings.players else settings.types[len(settings.game.types) :]


def _rule_numbers(settings: DealSettings, rule: Rule) -> tuple[int, ...]:
    match rule:
        case TokenRange():  # Groups are counted before regions, and "all" and "each" before the types.
            groups, type_index = settings.game.groups, settings.type_index_of(rule)
            place = groups.index(rule.region) if rule.is_group else len(groups) + settings.game.places[rule.region]
            return place, int(rule.is_each) if type_index is None else type_index + 2, rule.least, rule.most
        case Apart():
            return len(rule.tokens), *settings.indexes_of(rule.tokens)
        case NoWholeGroup():
            return ()
        case InProportion():
            return (rule.slack,)
        case EvenValues():
            return (rule.difference,)


def _write_ranges(writer: CodeWriter, settings: DealSettings) -> None:
    """Each range once, with all the regions that have it. Pins on a whole board are then a few short sets.

    One with no regions marks where the one-off ranges begin.
    """
    place_of = settings.game.places

    def grouped(ranges: Iterable[TokenRange]) -> list[tuple[tuple[int, int, int], set[int]]]:
        places = defaultdict(set)
        for each in ranges:
            type_index = settings.type_index_of(each)
            places[0 if type_index is None else type_index + 1, each.least, each.most].add(place_of[each.region])
        return sorted(places.items())

    groups = grouped(settings.standing_ranges)
    if settings.one_off or keeping_ranges(settings):
        groups += [((0, 0, 0), set()), *grouped(settings.one_off)]
    writer.number(len(groups))
    for numbers, places in groups:
        for number in numbers:
            writer.number(number)
        _write_places(writer, places, len(place_of))


def _write_places(writer: CodeWriter, places: Collection[int], regions: int) -> None:
    """A set of regions by their places in the game: a few as the gaps between them, and many as a bit for each."""
    starts = range(0, regions, _BITS)
    if len(places) > len(starts):
        writer.number(0)
        for start in starts:
            writer.number(sum(1 << bit for bit in range(_BITS) if start + bit in places))
    else:
        writer.number(len(places) + 1)
        for earlier, place in pairwise([-1, *sorted(places)]):
            writer.number(place - earlier - 1)


def read_setup_code(
    code: str, profiles: Sequence[Profile] | ProfilesFor, game: Game, games: Iterable[Game] = ()
) -> tuple[DealSettings, str]:
    """The settings and seed of a code, whose game is `game`, a built-in one, or one of `games`.

    A profile file reads differently for each game. So `profiles` is best a function, which is given the code's game
    with any added token types among its own.
    """
    reader = CodeReader(TOKEN_CODE, code)
    profiles_for = profiles if callable(profiles) else lambda _: profiles
    version = reader.version(newest=VERSION)
    seed, others = settle_seed(reader.text()), chain(built_in_games(), games)
    if version == 1:
        return _read_version_1(reader, profiles_for, game, others), seed
    has = _Parts() if version == 2 else _Parts(*reader.flags(len(_Parts._fields)))
    game = _matching_game((reader.number(), reader.number()), has, game, others) if has.game else _usa(game, has)
    return _read_settings(reader, has, profiles_for, game), seed


def _usa(in_use: Game, has: _Parts) -> Game:
    """A game that only redraws the USA stays in use."""
    return in_use if _is_usa(in_use, has) and in_use != usa_game() else usa_game()


def _matching_game(prints: tuple[int, int], has: _Parts, in_use: Game, others: Iterable[Game]) -> Game:
    """Several games may deal alike and look different. The one of the same name is then meant."""
    alike = namesake = None
    for game in chain([in_use], others):
        if (own := _game_prints(game, has)) == prints:
            return game
        if own[0] == prints[0]:
            alike = alike or game
        if own[1] == prints[1]:
            namesake = namesake or game
    if alike is None:
        raise MissingGameError(in_use, namesake)
    return alike


def _read_settings(reader: CodeReader, has: _Parts, profiles_for: ProfilesFor, game: Game) -> DealSettings:
    names = [each.name for each in game.types]
    if has.added_types:
        names += [reader.text() for _ in range(reader.number(MAX_ALL_TYPES))]
    players = reader.number(MAX_TYPES) if has.players else 0
    counts = {} if has.players else {name: reader.number(MAX_TOKENS) for name in names}
    asked = DealSettings(Profile(""), game, counts, rules=(), players=players, is_always_counted=has.is_always_counted)
    check_settings(asked)
    wanted_name, rules = reader.number(), reader.number()
    profiles = profiles_for(replace(game, types=asked.types))
    settings = replace(
        asked,
        profile=matching_profile(profiles, game, wanted_name, lambda each: _profile_print(each, asked) == rules),
        difference=_read_difference(reader) if has.difference else None,
        limits=frozenset(_read_codes(reader, game) if has.limits else ()),
    )
    if has.ranges:
        settings = _with_ranges(reader, settings)
    if has.rules:
        settings = replace(settings, rules=[_read_rule(reader, asked) for _ in range(reader.number(2 * MAX_RULES))])
    if has.values:
        numbers = settings.by_name(reader.number(MAX_VALUE + 1) for _ in settings.types)
        settings = replace(settings, values={name: number - 1 for name, number in numbers.items() if number})
    return settings


def _read_rule(reader: CodeReader, settings: DealSettings) -> Rule:
    game, names = settings.game, list(settings.tokens)
    kind = _RULE_KINDS[reader.number(len(_RULE_KINDS) - 1)]
    if kind is TokenRange:
        places = [*game.groups, *game.by_code]
        place, token = reader.number(len(places) - 1), reader.number(len(names) + 1)
        least, most = reader.number(MAX_TOKENS), reader.number(MAX_TOKENS)
        return TokenRange(places[place], least, most, [None, None, *names][token], place < len(game.groups), token == 1)
    if kind is Apart:
        return Apart(tuple(names[reader.number(len(names) - 1)] for _ in range(reader.number(len(names)))))
    if kind is InProportion:
        return InProportion(reader.number(MAX_TOKENS))
    return EvenValues(reader.number(MAX_VALUE_DIFFERENCE)) if kind is EvenValues else NoWholeGroup()


def _read_difference(reader: CodeReader) -> int | None:
    number = reader.number(MAX_DIFFERENCE + 1)
    return number - 1 if number else None


def _with_ranges(reader: CodeReader, settings: DealSettings) -> DealSettings:
    tokens, groups = [None, *(each.name for each in settings.types)], []
    for _ in range(reader.number()):
        token = tokens[reader.number(len(tokens) - 1)]
        least, most = reader.number(MAX_TOKENS), reader.number(MAX_TOKENS)
        groups.append([TokenRange(code, least, most, token) for code in _read_codes(reader, settings.game)])
    settings = replace(settings, ranges=list(chain(*groups)))
    one_off = frozenset(chain(*groups[groups.index([]) :])) if [] in groups else keeping_ranges(settings)
    return replace(settings, one_off=one_off)


def _read_codes(reader: CodeReader, game: Game) -> list[str]:
    return [game.regions[place].code for place in _read_places(reader, len(game.regions))]


def _read_places(reader: CodeReader, regions: int) -> list[int]:
    places: list[int] = []
    if header := reader.number(regions + 1):
        for _ in range(header - 1):
            start = places[-1] + 1 if places else 0
            places.append(start + reader.number(regions - 1 - start))
    else:
        for start in range(0, regions, _BITS):
            bits = reader.number(2 ** min(_BITS, regions - start) - 1)
            places += [start + bit for bit in range(_BITS) if bits >> bit & 1]
    return places


def _read_version_1(
    reader: CodeReader, profiles_for: ProfilesFor, in_use: Game, others: Iterable[Game]
) -> DealSettings:
    """It has the USA's two token types, no ranges and no stacked profile, and fingerprints of its own."""
    game = _game_of_version_1(reader.number(), in_use, others)
    wanted_name, rules = reader.number(), reader.number()

    def has_rules(profile: Profile) -> bool:
        facts = [profile.acceptable_group_difference, profile.balance, _weights(profile, game, USA_TYPES)]
        return not profile.spread and fingerprint(facts, 21) == rules

    profile = matching_profile(profiles_for(game), game, wanted_name, has_rules)
    counts = {each.name: reader.number(MAX_TOKENS) for each in USA_TYPES}
    difference = _read_difference(reader)
    places = [reader.number(len(game.regions) - 1) for _ in range(reader.number(MAX_SPACES))]
    limits = frozenset(game.regions[place].code for place in places)
    return DealSettings(profile, game, counts, limits, difference, rules=(), players=0, is_always_counted=True)


def _game_of_version_1(number: int, in_use: Game, others: Iterable[Game]) -> Game:
    if not number:
        return _usa(in_use, _Parts())
    for game in chain([in_use], others):
        if _has_usa_types(game) and fingerprint(_regions(game), 21) + 1 == number:
            return game
    raise MissingGameError(in_use)
