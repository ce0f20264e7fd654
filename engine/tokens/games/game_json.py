"""A whole game as JSON, as its file and the record of a deal hold it."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from engine.errors import GroundplanError
from engine.files.json_text import check_format
from engine.files.models import read_model, rule, to_json
from engine.text.names import tidy
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.games.appearance import CARDS, DRAWINGS, OUTLINES, PICTURE, ZONE_MAP, GameLook, GamePicture, Spot
from engine.tokens.games.checks import check_game
from engine.tokens.games.game import MAX_GROUPS, MAX_RULES, MAX_SPACES, Game, Region
from engine.tokens.games.mistakes import distinct
from engine.tokens.games.naming import GroupNames, lookup_key, split_groups
from engine.tokens.games.neighbours import NeighbourReader
from engine.tokens.games.picture import read_picture
from engine.tokens.games.rule_json import RuleEntry, Text, entry_of_rule, rule_of_entry
from engine.tokens.games.rules import Apart, Rule, TokenRange
from engine.tokens.games.token_types import (
    ICONS,
    MAX_ALL_TYPES,
    MAX_TOKENS,
    MAX_TYPES,
    MAX_VALUE,
    USA_TYPES,
    Noun,
    TokenType,
    Words,
    find_type_index,
    new_type,
)

FORMAT = "groundplan-game"
VERSION = 2

_MOST_MISTAKES_SHOWN = 10

Code = Annotated[str, rule(clean=lambda code: tidy(code).upper())]
Point = Annotated[Spot, rule(title="A point")]


class NounEntry(Struct, kw_only=True):
    one: Text = ""
    many: Text

    def noun(self) -> Noun:
        return Noun(self.one or Noun.of_plural(self.many).one, self.many)


class TypeEntry(NounEntry, kw_only=True, omit_defaults=True):
    """What is left out is chosen to suit the name and the other types."""

    colour: Text = ""
    icon: Annotated[str, rule(title="The icon", choices=("", *ICONS))] = ""
    count: Annotated[int, rule(title="The count", span=(0, MAX_TOKENS))] | None = None
    value: Annotated[int, rule(title="The value", span=(0, MAX_VALUE))] = 0
    text: Text = ""
    fills: bool = False
    layer: Annotated[int, rule(title="The layer", span=(1, 2))] = 1
    bare: bool = False


class WordsEntry(Struct):
    region: Annotated[NounEntry, rule(title="The word for a region")] | None = None
    group: Annotated[NounEntry, rule(title="The word for a group")] | None = None


class GroupEntry(Struct):
    name: Text
    colour: Text | None = None


class RegionEntry(Struct, kw_only=True, omit_defaults=True):
    """The fields of a Region, its neighbours, and then its part of the GameLook."""

    code: Code
    name: Text = ""
    spaces: Annotated[int, rule(title="The number of spaces", span=(1, MAX_SPACES))]
    groups: Annotated[tuple[Text, ...], rule(title="The groups", most=MAX_GROUPS)] = ()
    neighbours: Annotated[tuple[Text, ...], rule(title="The neighbours", most=MAX_SPACES)] = ()
    colour: Text = ""
    spot: Point | None = None
    border: tuple[tuple[Point, ...], ...] | None = None


class GameFile(Struct, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    name: Annotated[Text, rule(title="The name")]
    words: WordsEntry = msgspec.field(default_factory=WordsEntry)
    types: Annotated[list[TypeEntry], rule(title="The token types", each="Token type", most=MAX_ALL_TYPES)] | None = (
        None
    )
    players: Annotated[int, rule(title="The number of players", span=(0, MAX_TYPES))] = 0
    rules: Annotated[tuple[RuleEntry, ...], rule(title="The rules", each="Rule", most=MAX_RULES)] = ()
    groups: Annotated[tuple[GroupEntry, ...], rule(title="The groups", each="Group", most=MAX_GROUPS)] = ()
    limits: Annotated[tuple[Code, ...], rule(title="The limits", each="Limit", most=MAX_SPACES)] | None = None
    drawing: Annotated[str, rule(title="The drawing", choices=("", *DRAWINGS))] = ""
    top_left: Annotated[tuple[Code, ...], rule(title="The top left", each="Code", most=MAX_SPACES)] = ()
    regions: Annotated[list[RegionEntry], rule(title="The regions", each="Region", most=MAX_SPACES)]
    picture: str | None = None  # in base64


def game_to_json(game: Game, *, with_picture: bool = True) -> dict[str, Any]:
    look = game.look
    colours, spots, borders = dict(look.region_colours), dict(look.spots), dict(look.borders)
    neighbours = defaultdict(list)
    for first, second in game.neighbour_pairs:
        neighbours[first].append(second)
    file = GameFile(
        name=game.name,
        words=WordsEntry(NounEntry(**asdict(game.words.region)), NounEntry(**asdict(game.words.group))),
        types=list(map(_type_entry, game.types)),
        players=game.players,
        rules=tuple(map(entry_of_rule, game.rules)),
        groups=tuple(GroupEntry(name, dict(look.group_colours).get(name)) for name in game.groups),
        limits=game.limit_codes,
        drawing=look.drawing,
        top_left=look.top_left,
        regions=[
            RegionEntry(
                **vars(each),
                neighbours=tuple(neighbours[each.code]),
                colour=colours.get(each.code, ""),
                spot=spots.get(each.code),
                border=borders.get(each.code),
            )
            for each in game.regions
        ],
        picture=base64.b64encode(look.picture.data).decode() if look.picture and with_picture else None,
    )
    return to_json(file)


def _type_entry(token: TokenType) -> TypeEntry:
    return TypeEntry(
        **asdict(token.noun),
        colour=token.colour,
        icon=token.icon,
        count=token.count,
        value=token.value,
        text=token.text,
        fills=token.fills,
        layer=2 if token.is_on_top else 1,
        bare=token.is_bare,
    )


def game_from_json(document: dict[str, Any]) -> Game:
    """For a file, which a person may have written. Refuses a game that has any mistake."""
    check_format(document, FORMAT, VERSION, telltale="regions")
    file = read_model(document, GameFile, "The game")
    notes = _respell_groups(file)
    game = _build_game(file, _decode_picture(file.picture) if file.picture else None)
    game = _with_names_resolved(game, file)
    refuse_mistakes(game)
    return replace(game, regions=tuple(sorted(game.regions, key=lambda region: region.code)), notes=notes)


def game_as_stored(document: dict[str, Any], picture: GamePicture | None) -> Game:
    """For what `game_to_json` gave. No rule refuses or respells it. A game that has lost its picture gets cards."""
    file = msgspec.convert(document, GameFile)
    if picture is None and file.drawing in (PICTURE, ZONE_MAP):
        file.drawing = CARDS
    return _build_game(file, picture)


def _build_game(file: GameFile, picture: GamePicture | None) -> Game:
    by_code = sorted(file.regions, key=lambda each: each.code)
    look = GameLook(
        drawing=file.drawing or (PICTURE if picture else OUTLINES),
        group_colours=tuple(sorted((each.name, each.colour) for each in file.groups if each.colour)),
        region_colours=tuple((each.code, each.colour) for each in by_code if each.colour),
        picture=picture,
        spots=tuple((each.code, each.spot) for each in by_code if each.spot),
        borders=tuple((each.code, each.border) for each in by_code if each.border is not None),
        top_left=file.top_left,
    )
    return Game(
        regions=msgspec.convert(file.regions, tuple[Region, ...], from_attributes=True),
        name=file.name,
        types=USA_TYPES if file.types is None else _token_types(file.types),
        words=_words(file.words),
        limit_codes=file.limits,
        look=look,
        neighbour_pairs=tuple(sorted((each.code, other) for each in by_code for other in each.neighbours)),
        rules=tuple(_rules(file)),
        players=file.players,
    )


def _rules(file: GameFile) -> Iterator[Rule]:
    for number, entry in enumerate(file.rules, 1):
        try:
            yield rule_of_entry(entry)
        except GroundplanError as error:
            raise GroundplanError(f"Rule {number}: {error}") from None


def _with_names_resolved(game: Game, file: GameFile) -> Game:
    """A person may call a region by its name or its code, in any letter case."""
    reader = NeighbourReader(game.regions, game.words.region)
    for region, entry in zip(game.regions, file.regions, strict=True):
        for cell in entry.neighbours:
            reader.read(region, cell)
    if slips := list(reader.slips()):
        raise GroundplanError("\n".join(slips))
    groups = {lookup_key(name): name for name in game.groups}

    def is_each(token: str | None) -> bool:
        return lookup_key(token or "") == "each" and find_type_index(game.types, "each") is None

    def resolved(given: Rule) -> Rule:
        if isinstance(given, Apart) and len(given.tokens) == 1 and is_each(given.tokens[0]):
            return Apart()
        if not isinstance(given, TokenRange):
            return given
        if is_each(given.token):
            given = replace(given, token=None, is_each=True)
        if not given.is_group and (code := reader.find(given.region)):
            return replace(given, region=code)
        group = groups.get(lookup_key(given.region))
        return replace(given, region=group, is_group=True) if group else given

    return replace(game, neighbour_pairs=reader.pairs(), rules=tuple(map(resolved, game.rules)))


def _words(entry: WordsEntry) -> Words:
    return Words(**{key: each.noun() for key, each in msgspec.structs.asdict(entry).items() if each})


def _token_types(entries: list[TypeEntry]) -> tuple[TokenType, ...]:
    types: list[TokenType] = []
    for entry in entries:
        usual = new_type(entry.many, types, (each.many for each in entries))
        count = usual.count if entry.count is None else entry.count
        token = TokenType(entry.noun(), entry.colour or usual.colour, entry.icon or usual.icon, count, entry.value)
        text = entry.text or ("" if entry.icon else usual.text)
        types.append(replace(token, text=text, fills=entry.fills, is_on_top=entry.layer == 2, is_bare=entry.bare))
    return tuple(types)


def _respell_groups(file: GameFile) -> tuple[str, ...]:
    """Gives each group one spelling throughout the file, and each region a name. Returns notes for the user."""
    words = _words(file.words)
    names, listed = GroupNames(words), list[str]()
    for number, group in enumerate(file.groups, 1):
        names.declare(group.name)
        group.name = names.spelled(group.name) or group.name
        if group.name in listed:
            raise GroundplanError(f"Group {number} repeats {quoted(group.name)}. Keep one.")
        listed.append(group.name)
    for number, region in enumerate(file.regions, 1):
        written = [name for cell in region.groups for name in split_groups(cell)]
        region.name = region.name or region.code
        region.colour = region.colour or names.own_colour(written) or ""
        try:
            region.groups = names.of_region(written, region.name)
        except GroundplanError as error:
            raise GroundplanError(f"Region {number}: {error}") from None
    # A typing slip makes a new group, which then upsets the balance.
    used = sorted({name for region in file.regions for name in region.groups})
    slips = (
        f"{quoted(name)} is not in the list of {words.group.many}, and counts as one more." + did_you_mean(name, listed)
        for name in used[: MAX_GROUPS + 1]
        if listed and name not in listed
    )
    return tuple(dict.fromkeys([*names.notes, *slips]))


def _decode_picture(text: str) -> GamePicture:
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise GroundplanError("The picture is not base64 text. Add it again in the game editor.") from None
    return read_picture(data)


def refuse_mistakes(game: Game) -> None:
    mistakes = distinct(check_game(game))
    shown = [mistake.located("Region") for mistake in mistakes[:_MOST_MISTAKES_SHOWN]]
    if len(mistakes) > len(shown):
        shown.append(f"There are {len(mistakes):,} mistakes in all.")
    if shown:
        raise GroundplanError("\n".join(shown))
