"""A game as it is being typed. It may hold any mistake, and each edit gives a new draft.

Neighbours and rules point to regions and token types by a key, a number that stays whatever is typed as their names.
No key is used twice, so one that points to something deleted simply finds nothing.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple, get_args

from engine.errors import GroundplanError
from engine.text.names import squash, tidy
from engine.text.phrases import quoted
from engine.tokens.games.appearance import OUTLINES, PICTURE, ZONE_MAP, GamePicture, Ring, Spot
from engine.tokens.games.colour_words import GROUND_COLOURS, PIECE_COLOURS, named_colour
from engine.tokens.games.game import Game, Region
from engine.tokens.games.naming import GroupNames, lookup_key, name_fault, split_groups
from engine.tokens.games.rules import Apart, Rule, TokenRange
from engine.tokens.games.token_types import (
    ICONS,
    MAX_TEXT_LENGTH,
    TOKEN_COLOURS,
    Noun,
    TokenType,
    Words,
    capitalised,
    default_colour,
    find_type_index,
)
from engine.tokens.settings import usual_limits

_RULE_KINDS = {kind.__name__: kind for kind in get_args(Rule)}


class TypedNoun(NamedTuple):
    many: str
    # While it is empty, it is guessed from the plural.
    one: str = ""

    @classmethod
    def of(cls, noun: Noun) -> "TypedNoun":
        return cls(noun.many, "" if Noun.of_plural(noun.many) == noun else noun.one)

    @property
    def noun(self) -> Noun:
        many = tidy(self.many)
        return Noun(tidy(self.one) or Noun.of_plural(many).one, many)


@dataclass(frozen=True)
class DraftType:
    name: TypedNoun
    colour: str
    icon: str
    # While it is empty, it follows the size of the board.
    count: str = ""
    value: str = ""
    text: str = ""
    fills: bool = False
    is_on_top: bool = False
    is_bare: bool = False
    key: int = 0

    @classmethod
    def of(cls, token: TokenType, key: int) -> "DraftType":
        typed = (TypedNoun.of(token.noun), token.colour, token.icon, str(token.count), str(token.value or ""))
        return cls(*typed, token.text, token.fills, token.is_on_top, token.is_bare, key)

    @property
    def is_plain(self) -> bool:
        return not (self.value or self.text or self.fills or self.is_on_top or self.is_bare)


@dataclass(frozen=True)
class DraftRule:
    # The name of its class, and those of its fields that name nothing.
    kind: str
    options: Mapping[str, int | bool]
    # A region's key, or a group's name.
    place: int | str | None = None
    # Keys, or the names of players.
    tokens: tuple[int | str, ...] = ()

    def named(self, codes: Mapping[int, str], type_names: Mapping[int, str]) -> Rule | None:
        """Both are by key. None if its region is gone, or all of its token types."""
        names = [each if isinstance(each, str) else type_names.get(each) for each in self.tokens]
        place = codes.get(self.place) if isinstance(self.place, int) else self.place
        if (names and set(names) == {None}) or (self.place is not None and place is None):
            return None
        kind = _RULE_KINDS[self.kind]
        fields: dict[str, Any] = dict(self.options)
        if kind is TokenRange:
            fields |= {"region": place, "token": next(iter(names), None)}
        elif kind is Apart:
            fields["tokens"] = [name for name in names if name is not None]
        rule: Rule = kind(**fields)
        return rule


@dataclass(frozen=True)
class DraftRow:
    """A region's cells. Its spot and border are kept here, so they stay with it whatever its code becomes."""

    code: str = ""
    name: str = ""
    spaces: str = ""
    groups: str = ""
    # None until one is chosen or cleared, which lets Florida have its usual one.
    colour: str | None = None
    has_limit: bool = False
    spot: Spot | None = None
    border: tuple[Ring, ...] = field(default=(), repr=False)
    # 0 until something points to it.
    key: int = 0
    # Keys, sorted. Two regions are neighbours while each has the other's.
    joined: tuple[int, ...] = ()
    # Names that were typed or pasted, and have not been turned into keys: perhaps no row has them yet.
    neighbours: str = ""

    @property
    def cells(self) -> list[str]:
        return [self.code, self.name, self.spaces, self.groups]

    @property
    def label(self) -> str:
        return tidy(self.name) or tidy(self.code)

    def with_cells(self, cells: Mapping[str, str]) -> "DraftRow":
        """By the names of the table's columns."""
        changes: dict[str, Any] = {column: text for column, text in cells.items() if column != "limit"}
        if "colour" in cells and not self.label and not cells["colour"]:
            changes["colour"] = None
        if "neighbours" in cells:
            changes["joined"] = ()
        if "limit" in cells:
            changes["has_limit"] = squash(cells["limit"]) not in ("", "no", "n", "false", "0", "off")
        return replace(self, **changes)


EMPTY_ROW = DraftRow()
_REGIONS, _GROUPS = TypedNoun("regions"), TypedNoun("groups")


@dataclass(frozen=True)
class GameDraft:
    name: str = "My game"
    # With no empty rows at the end.
    rows: tuple[DraftRow, ...] = ()
    types: tuple[DraftType, ...] = (DraftType(TypedNoun("tokens"), TOKEN_COLOURS[0], ICONS[0]),)
    region_word: TypedNoun = _REGIONS
    group_word: TypedNoun = _GROUPS
    # By each group's lookup key. One that no row names any more gets its colour back if a row names it again.
    group_colours: Mapping[str, str] = field(default_factory=dict)
    # The groups whose spelling is settled: the game's own, and those that were renamed.
    known_groups: tuple[str, ...] = ()
    drawing: str = OUTLINES
    picture: GamePicture | None = None
    # As the game had them, which gives the checkboxes their order.
    limit_codes: tuple[str, ...] | None = ()
    players: int = 0
    rules: tuple[DraftRule, ...] = ()
    last_key: int = field(default=0, compare=False)
    top_left: tuple[str, ...] = ()

    @classmethod
    def of(cls, game: Game, order: Sequence[str] = ()) -> "GameDraft":
        """`order` has the codes as the game's file lists them."""
        look, limits = game.look, usual_limits(game) if game.limit_codes is None else game.limit_codes
        colours, spots, borders = dict(look.region_colours), dict(look.spots), dict(look.borders)
        keys = {code: key for key, code in enumerate(game.by_code, 1)}
        rows = (
            DraftRow(
                region.code,
                region.name,
                str(region.spaces),
                " + ".join(region.groups),
                colours.get(region.code, ""),
                region.code in limits,
                spots.get(region.code),
                borders.get(region.code, ()),
                keys[region.code],
                tuple(sorted(keys[code] for code in game.neighbours[region.code])),
            )
            for region in _in_rows(game, order)
        )
        draft = cls(
            game.name,
            tuple(rows),
            tuple(DraftType.of(each, key) for key, each in enumerate(game.types, len(keys) + 1)),
            TypedNoun.of(game.words.region),
            TypedNoun.of(game.words.group),
            {lookup_key(name): colour for name, colour in look.group_colours},
            game.groups,
            look.drawing,
            look.picture,
            game.limit_codes,
            game.players,
            last_key=len(keys) + len(game.types),
            top_left=look.top_left,
        )
        places = {row.code: place for place, row in enumerate(draft.rows)}
        for rule in game.rules:
            draft = draft.with_rule(rule, places)
        return draft

    @property
    def words(self) -> Words:
        """For labels and messages, which need a word even while its field is empty."""
        region, group = self.region_word.noun, self.group_word.noun
        return Words(region if region.many else _REGIONS.noun, group if group.many else _GROUPS.noun)

    @property
    def is_on_picture(self) -> bool:
        return self.picture is not None and self.drawing in (PICTURE, ZONE_MAP)

    def row(self, place: int) -> DraftRow:
        return self.rows[place] if place < len(self.rows) else EMPTY_ROW

    def with_keys(self, places: Iterable[int]) -> "GameDraft":
        """Gives one to each of these rows that has none."""
        lacking = enumerate(sorted({place for place in places if not self.rows[place].key}), self.last_key + 1)
        keyed = {place: replace(self.rows[place], key=key) for key, place in lacking}
        return replace(self.with_rows(keyed), last_key=self.last_key + len(keyed)) if keyed else self

    def with_rows(self, changed: Mapping[int, DraftRow]) -> "GameDraft":
        rows = [*self.rows, *[EMPTY_ROW] * (max(changed, default=0) + 1 - len(self.rows))]
        for place, row in changed.items():
            rows[place] = row
        return self._with_trimmed_rows(rows)

    def with_row(self, place: int, **changes: Any) -> "GameDraft":
        return self.with_rows({place: replace(self.row(place), **changes)})

    def without_rows(self, places: Collection[int]) -> "GameDraft":
        return self._with_trimmed_rows(row for place, row in enumerate(self.rows) if place not in places)

    def free_row(self) -> int:
        """The first after all that have anything typed in them."""
        ends = range(len(self.rows), 0, -1)
        return next((end for end in ends if any(map(tidy, self.rows[end - 1].cells))), 0)

    def with_region_at(self, spot: Spot) -> "GameDraft":
        """In the free row, with a name to type over."""
        taken = {squash(cell) for row in self.rows for cell in (row.code, row.name)}
        names = (f"{capitalised(self.words.region.one)} {self.free_row() + step}" for step in range(1, len(taken) + 2))
        name = next(name for name in names if squash(name) not in taken)
        return self.with_rows({self.free_row(): DraftRow(name=name, spot=spot)})

    def unplaced(self, start: int = 0) -> list[int]:
        """The rows of the regions that have no spot, from this one down and then from the top."""
        places = [place for place, row in enumerate(self.rows) if not row.spot and row.label]
        return sorted(places, key=lambda place: place < start)

    def with_type(self, type_index: int, **changes: Any) -> "GameDraft":
        if "name" in changes and type_index < len(self.types):
            changes = {"colour": self._colour_when_renamed(type_index, changes["name"].many)} | changes
            old, name = self.types[type_index], changes["name"].many
            if old.is_on_top and old.text == old.name.many:  # A number disc shows its name.
                changes["text"] = name if name.isdecimal() and len(name) <= MAX_TEXT_LENGTH else ""
        types = (replace(each, **changes) if place == type_index else each for place, each in enumerate(self.types))
        return replace(self, types=tuple(types))

    def _colour_when_renamed(self, type_index: int, name: str) -> str:
        """A type follows the colour in its name, unless the user has given it another."""
        old, others = self.types[type_index], self.without_type(type_index).types
        old_colour = named_colour(old.name.many, PIECE_COLOURS)
        is_default = old.colour == old_colour if old_colour else old.colour in TOKEN_COLOURS
        if is_default and named_colour(name, PIECE_COLOURS) != old_colour:
            return default_colour(name, (each.colour for each in others))
        return old.colour

    def with_new_type(self) -> "GameDraft":
        """Named after its icon, so that the game has no mistake in the meantime."""

        def is_taken(icon: str) -> tuple[bool, bool]:
            """As a name, which would be a mistake, and as a picture, which is only a pity."""
            return any(each.name.noun.matches(icon) for each in self.types), icon in (each.icon for each in self.types)

        colour, icon = default_colour("", (each.colour for each in self.types)), min(ICONS, key=is_taken)
        return replace(self, types=(*self.types, DraftType(TypedNoun(f"{icon}s"), colour, icon)))

    def with_new_disc(self) -> "GameDraft":
        """A type of the second layer, which is named after the next number and shows it."""
        names = [each.name.noun for each in self.types]
        numbers = [int(each.many) for each in names if each.many.isdecimal() and len(each.many) < MAX_TEXT_LENGTH]
        later = map(str, count(max(numbers, default=0) + 1))
        name = next(name for name in later if not any(each.matches(name) for each in names))
        disc = DraftType(TypedNoun(name), PIECE_COLOURS["White"], "coin", text=name, is_on_top=True)
        return replace(self, types=(*self.types, disc))

    def without_type(self, type_index: int) -> "GameDraft":
        return replace(self, types=self.types[:type_index] + self.types[type_index + 1 :])

    def with_rule(self, rule: Rule, places: Mapping[str, int]) -> "GameDraft":
        """`places` has each region's row, by code."""
        draft, options = self, dict(vars(rule))
        place, token = options.pop("region", None), options.pop("token", None)
        if isinstance(rule, TokenRange) and not rule.is_group and place in places:
            draft = draft.with_keys([places[place]])
            place = draft.rows[places[place]].key
        tokens: list[int | str] = []
        types = [TokenType(each.name.noun, each.colour, each.icon) for each in self.types]
        for name in [token] if token else options.pop("tokens", ()):
            index = None if self.players else find_type_index(types, name)
            if index is not None and not draft.types[index].key:
                draft = replace(draft.with_type(index, key=draft.last_key + 1), last_key=draft.last_key + 1)
            tokens.append(name if index is None else draft.types[index].key)
        new = DraftRule(type(rule).__name__, options, place, tuple(tokens))
        return self if new in self.rules else replace(draft, rules=(*draft.rules, new))

    def without_rule(self, rule: DraftRule) -> "GameDraft":
        return replace(self, rules=tuple(each for each in self.rules if each != rule))

    def with_group_colour(self, group: str, colour: str) -> "GameDraft":
        return replace(self, group_colours={**self.group_colours, lookup_key(group): colour})

    def with_group_renamed(self, old: str, typed: str) -> "GameDraft":
        """In every row and rule. Taking another group's name merges the two."""
        new, noun = tidy(typed), self.words.group
        if split_groups(new) != [new] or name_fault(new):
            advice = name_fault(new) or "Use a word or two, with no +."
            raise GroundplanError(f"The {noun.one} {quoted(old)} keeps its name. {advice}")
        names = GroupNames(self.words, self.known_groups)

        def renamed(name: str) -> str:
            with suppress(GroundplanError):
                return new if lookup_key(names.spelled(name) or "") == lookup_key(old) else name
            return name

        def in_row(row: DraftRow) -> DraftRow:
            before = split_groups(tidy(row.groups))
            after = list(map(renamed, before))
            return row if after == before else replace(row, groups=" + ".join(dict.fromkeys(after)))

        colours, keys = dict(self.group_colours), {lookup_key(old), lookup_key(new)}
        is_merged = any(lookup_key(new) in map(lookup_key, split_groups(row.groups)) for row in self.rows)
        if lookup_key(old) in colours and not is_merged:
            colours[lookup_key(new)] = colours[lookup_key(old)]
        named = named_colour(new, GROUND_COLOURS)
        if named and named != named_colour(old, GROUND_COLOURS) and not is_merged:  # Calling it Red chooses red.
            colours[lookup_key(new)] = named
        known = (*(name for name in self.known_groups if lookup_key(name) not in keys), new)
        rules = tuple(replace(each, place=new) if each.place == old else each for each in self.rules)
        return replace(self, rows=tuple(map(in_row, self.rows)), group_colours=colours, known_groups=known, rules=rules)

    def with_picture(self, picture: GamePicture) -> "GameDraft":
        """Spots stay, for a better photo of the same board. A zone map's borders fit no other picture."""
        rows = (replace(row, border=()) for row in self.rows)
        return replace(self._with_trimmed_rows(rows), picture=picture, drawing=PICTURE)

    def without_picture(self) -> "GameDraft":
        rows = (replace(row, spot=None, border=()) for row in self.rows)
        return replace(self._with_trimmed_rows(rows), picture=None, drawing=OUTLINES)

    def on_its_picture(self) -> "GameDraft":
        return replace(self, drawing=ZONE_MAP if any(row.border for row in self.rows) else PICTURE)

    def _with_trimmed_rows(self, rows: Iterable[DraftRow]) -> "GameDraft":
        kept = list(rows)
        while kept and kept[-1] == EMPTY_ROW:
            kept.pop()
        return replace(self, rows=tuple(kept))


def _in_rows(game: Game, order: Sequence[str]) -> list[Region]:
    """In the file's order, unless that is merely by code, and then in natural order."""
    codes = sorted(game.by_code)
    is_chosen = sorted(order) == codes and list(order) != codes
    return [game.by_code[code] for code in (order if is_chosen else sorted(codes, key=_in_natural_order))]


def _in_natural_order(code: str) -> str:
    """Z2 comes before Z10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), code)
