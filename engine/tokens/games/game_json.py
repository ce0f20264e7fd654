"""A whole game as the JSON object of its file."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.errors import GroundplanError
from engine.files.json_text import check_version, known_fields
from engine.text.names import name_key, squash, tidy
from engine.text.numbers import parse_number, parse_whole
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.games.appearance import DRAWINGS, OUTLINES, PICTURE, GameLook, GamePicture, Ring, Spot
from engine.tokens.games.checks import check_game
from engine.tokens.games.game import MAX_GROUPS, MAX_SPACES, Game, Region
from engine.tokens.games.mistakes import REGION, Mistake
from engine.tokens.games.naming import GroupNames, split_groups
from engine.tokens.games.picture import read_picture
from engine.tokens.games.token_types import ICONS, MAX_TOKENS, MAX_TYPES, USA_TYPES, Noun, TokenType, Words, new_type

FORMAT = "groundplan-game"
VERSION = 1

_OPTIONAL_KEYS = ("format", "version", "words", "types", "limits", "groups", "drawing", "picture")
_MOST_MISTAKES_SHOWN = 10


def game_to_json(game: Game) -> dict[str, Any]:
    look = game.look
    marks: dict[str, dict[str, Any]] = {
        "colour": dict(look.region_colours),
        "spot": {code: list(spot) for code, spot in look.spots},
        "border": {code: [list(map(list, ring)) for ring in rings] for code, rings in look.borders},
    }
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": game.name,
        "words": {"region": _noun_json(game.words.region), "group": _noun_json(game.words.group)},
        "types": [
            _noun_json(each.noun) | {"colour": each.colour, "icon": each.icon, "count": each.count}
            for each in game.types
        ],
        "groups": [{"name": name, "colour": dict(look.group_colours).get(name)} for name in game.groups],
        "limits": None if game.limit_codes is None else list(game.limit_codes),
        "drawing": look.drawing,
        "regions": [
            {"code": region.code, "name": region.name, "spaces": region.spaces, "groups": list(region.groups)}
            | {key: by_code[region.code] for key, by_code in marks.items() if region.code in by_code}
            for region in game.regions
        ],
        "picture": base64.b64encode(look.picture.data).decode() if look.picture else None,
    }


def game_from_json(document: dict[str, Any]) -> Game:
    """Refuses a game that has any mistake."""
    _check_format(document)
    fields = known_fields(document, "The game", ("name", "regions"), _OPTIONAL_KEYS)
    words = _words(fields.get("words"))
    picture = _picture(fields.get("picture"))
    drawing = _choice(fields.get("drawing"), "The drawing", DRAWINGS) or (PICTURE if picture else OUTLINES)
    parts = _RegionParts(words)
    group_colours = parts.read_groups(fields.get("groups"))
    for number, entry in enumerate(_list(fields["regions"], "The regions", MAX_SPACES), 1):
        parts.read_region(entry, f"Region {number}")
    limits = fields.get("limits")
    game = Game(
        tuple(parts.regions),
        _text(fields["name"], "The name"),
        parts.notes(),
        _types(fields.get("types")),
        words,
        None if limits is None else tuple(_code(each, "A limit") for each in _list(limits, "The limits", MAX_SPACES)),
        GameLook(
            drawing,
            tuple(sorted(group_colours.items())),
            tuple(sorted(parts.colours.items())),
            picture,
            tuple(sorted(parts.spots.items())),
            tuple(sorted(parts.borders.items())),
        ),
    )
    refuse_mistakes(game)
    return replace(game, regions=tuple(sorted(game.regions, key=lambda region: region.code)))


def refuse_mistakes(game: Game) -> None:
    lines: dict[str, str] = {}
    for mistake in check_game(game):
        lines.setdefault(mistake.message, _located(mistake))
    shown = list(lines.values())[:_MOST_MISTAKES_SHOWN]
    if len(lines) > len(shown):
        shown.append(f"There are {len(lines):,} mistakes in all.")
    if shown:
        raise GroundplanError("\n".join(shown))


def _located(mistake: Mistake) -> str:
    if mistake.part == REGION and isinstance(mistake.place, int):
        return f"Region {mistake.place + 1}: {mistake.message}"
    return mistake.message


def _check_format(document: dict[str, Any]) -> None:
    """Before any other key is looked at, since each version has its own."""
    plain = {squash(key): value for key, value in document.items()}
    if name_key(str(plain.get("format", FORMAT))) != FORMAT or not {"format", "regions"} & set(plain):
        raise GroundplanError("This is not a Groundplan game file. Check that it is the right file.")
    check_version(parse_whole(plain.get("version", 1), "The version", 1, 10**9), VERSION)


class _RegionParts:
    def __init__(self, words: Words) -> None:
        self._noun, self._groups = words.group, GroupNames(words)
        self._listed_groups: list[str] = []
        self.regions: list[Region] = []
        self.colours: dict[str, str] = {}
        self.spots: dict[str, Spot] = {}
        self.borders: dict[str, tuple[Ring, ...]] = {}

    def read_groups(self, entries: object) -> dict[str, str]:
        colours = {}
        for number, entry in enumerate(_list(entries, "The groups", MAX_GROUPS), 1):
            fields = known_fields(entry, f"Group {number}", ("name",), ("colour",))
            name = _text(fields["name"], f"The name of group {number}")
            self._groups.declare(name)
            if (name := self._groups.spelled(name) or name) in self._listed_groups:
                raise GroundplanError(f"Group {number} repeats {quoted(name)}. Keep one.")
            self._listed_groups.append(name)
            if colour := _text(fields.get("colour"), f"The colour of group {number}"):
                colours[name] = colour
        return colours

    def read_region(self, entry: object, where: str) -> None:
        fields = known_fields(entry, where, ("code", "spaces"), ("name", "groups", "colour", "spot", "border"))
        try:
            code = _code(fields["code"], "The code")
            name = _text(fields.get("name"), "The name") or code
            spaces = parse_whole(fields["spaces"], f"The number of spaces in {quoted(name)}", 1, MAX_SPACES)
            given = fields.get("groups")
            cells = [given] if isinstance(given, str) else _list(given, "The groups", MAX_GROUPS)
            written = [group for cell in cells for group in split_groups(_text(cell, "A group"))]
            self.regions.append(Region(code, name, spaces, self._groups.of_region(written, name)))
            if colour := _text(fields.get("colour"), "The colour") or self._groups.own_colour(written):
                self.colours[code] = colour
            if fields.get("spot") is not None:
                self.spots[code] = _spot(fields["spot"])
            if fields.get("border") is not None:
                rings = _list(fields["border"], "The border")
                self.borders[code] = tuple(tuple(map(_spot, _list(ring, "A border’s ring"))) for ring in rings)
        except GroundplanError as error:
            raise GroundplanError(f"{where}: {error}") from None

    def notes(self) -> tuple[str, ...]:
        """A slip of the keyboard makes a new group, which then upsets the balance."""
        slips = (
            f"{quoted(name)} is not in the list of {self._noun.many}, and counts as one more."
            + did_you_mean(name, self._listed_groups)
            for name in Game(tuple(self.regions)).groups[: MAX_GROUPS + 1]
            if self._listed_groups and name not in self._listed_groups
        )
        return tuple(dict.fromkeys([*self._groups.notes, *slips]))


def _text(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise GroundplanError(f"{what} must be text, in quotes.")
    return "" if value is None else tidy(str(value))


def _code(value: object, what: str) -> str:
    return _text(value, what).upper()


def _choice(value: object, what: str, known: Sequence[str]) -> str:
    text = _text(value, what)
    return next((each for each in known if squash(each) == squash(text)), text)


def _list(value: object, what: str, most: int | None = None) -> list[Any]:
    if not isinstance(value, list | None):
        raise GroundplanError(f"{what} must be a list, from [ to ].")
    if value and most and len(value) > most:
        raise GroundplanError(f"{what} are {len(value):,}; the limit is {most}. Remove some.")
    return value or []


def _spot(value: object) -> Spot:
    if not isinstance(value, list) or len(value) != 2:
        raise GroundplanError("A point must be two numbers from 0 to 1, such as [0.25, 0.5].")
    across, down = (each if isinstance(each, float) else float(parse_number(each, "A point")) for each in value)
    return across, down


def _noun_json(noun: Noun) -> dict[str, Any]:
    return {"one": noun.one, "many": noun.many}


def _noun(fields: dict[str, Any], where: str) -> Noun:
    many = _text(fields["many"], f"{where}: “many”")
    return Noun(_text(fields.get("one"), f"{where}: “one”") or Noun.of_plural(many).one, many)


def _words(entries: object) -> Words:
    given = {} if entries is None else known_fields(entries, "“words”", (), ("region", "group"))
    nouns = {}
    for key, entry in given.items():
        where = f"The word for a {key}"
        nouns[key] = _noun(known_fields(entry, where, ("many",), ("one",)), where)
    return Words(**nouns)


def _types(entries: object) -> tuple[TokenType, ...]:
    if entries is None:
        return USA_TYPES
    given = {
        f"Token type {number}": known_fields(
            entry, f"Token type {number}", ("many",), ("one", "colour", "icon", "count")
        )
        for number, entry in enumerate(_list(entries, "The token types", MAX_TYPES), 1)
    }
    nouns = {where: _noun(fields, where) for where, fields in given.items()}
    types: list[TokenType] = []
    for where, fields in given.items():
        noun = nouns[where]
        usual = new_type(noun.many, types, (each.many for each in nouns.values()))
        colour = _text(fields.get("colour"), f"{where}: the colour") or usual.colour
        icon = _choice(fields.get("icon"), f"{where}: the icon", ICONS) or usual.icon
        count = parse_whole(fields.get("count", usual.count), f"{where}: the count", 0, MAX_TOKENS)
        types.append(TokenType(noun, colour, icon, count))
    return tuple(types)


def _picture(value: object) -> GamePicture | None:
    if value in (None, ""):
        return None
    try:
        data = base64.b64decode("".join(str(value).split()), validate=True)
    except ValueError:
        raise GroundplanError("The picture is not base64 text. Add it again in the game editor.") from None
    return read_picture(data)
