"""Makes a game of a draft, as far as its mistakes allow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from app.tokens.game_editor.draft import DraftRule, GameDraft
from app.tokens.game_editor.neighbours import Neighbours, with_names_joined
from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, quoted
from engine.tokens.games.appearance import GameLook
from engine.tokens.games.checks import check_game
from engine.tokens.games.columns import COLUMNS, NEIGHBOURS
from engine.tokens.games.game import Game
from engine.tokens.games.mistakes import REGION, TYPE, Mistake
from engine.tokens.games.naming import lookup_key
from engine.tokens.games.region_reader import RegionReader
from engine.tokens.games.rules import Rule
from engine.tokens.games.token_types import MAX_TOKENS, MAX_VALUE, TokenType, Words, usual_count
from engine.tokens.games.us_states import is_usa, shared_borders
from engine.tokens.settings import usual_limits


@dataclass(frozen=True)
class Reading:
    # Without the rows that cannot be read. It is fit to save only if there is no mistake.
    game: Game
    # Each region's row, by code.
    rows: Mapping[str, int]
    mistakes: tuple[Mistake, ...]
    # What is allowed, but may not be meant.
    notes: tuple[str, ...]
    # Neighbours that no row names. They are marked, but may be saved without: a state may border on Canada.
    unknown_neighbours: tuple[Mistake, ...]
    # What each of the game's rules was read from.
    rules: tuple[DraftRule, ...]

    @property
    def game_in_row_order(self) -> Game:
        """To list or to write, and never to deal: deals and codes need the regions sorted, as reading a file does."""
        return replace(self.game, regions=tuple(sorted(self.game.regions, key=lambda region: self.rows[region.code])))


def read_draft(draft: GameDraft) -> Reading:
    draft = with_names_joined(draft)
    cells = {place: dict(zip(COLUMNS, row.cells, strict=True)) for place, row in enumerate(draft.rows)}
    typed = RegionReader(cells, draft.words, draft.known_groups)
    regions = typed.regions()
    rows = {region.code: typed.rows[region.code] for region in regions}
    game = Game(regions, tidy(draft.name), words=Words(draft.region_word.noun, draft.group_word.noun))
    types, type_mistakes = _types(draft, game.spaces)
    look = _look(draft, game, rows, dict(typed.own_colours()))
    rules = _rules(draft, rows, types)
    game = replace(
        game,
        types=types,
        limit_codes=_limit_codes(draft, game, rows),
        look=look,
        neighbour_pairs=_neighbour_pairs(draft, game, rows),
        rules=tuple(rules),
        players=draft.players,
    )
    # An empty board is no mistake of its own while its rows have some.
    of_game = check_game(game, list(rows.values()))
    checked = [each for each in of_game if regions or not typed.mistakes or each.part != REGION]
    mistakes = (*typed.mistakes, *checked, *type_mistakes)
    unknown_neighbours = tuple(_find_unknown_neighbours(draft))
    notes = (*_first_of(unknown_neighbours), *dict.fromkeys(typed.notes), *_crowding(game))
    return Reading(game, rows, mistakes, notes, unknown_neighbours, tuple(rules.values()))


def _types(draft: GameDraft, spaces: int) -> tuple[tuple[TokenType, ...], list[Mistake]]:
    mistakes = []

    def number(type_index: int, column: str, what: str, most: int) -> int:
        each = draft.types[type_index]
        try:
            return parse_whole(tidy(getattr(each, column)) or 0, f"{what} of {quoted(each.name.noun.many)}", 0, most)
        except GroundplanError as error:
            mistakes.append(Mistake(TYPE, type_index, column, str(error)))
            return 0

    types = [
        TokenType(
            each.name.noun,
            each.colour,
            each.icon,
            number(index, "count", "The number", MAX_TOKENS),
            number(index, "value", "The value", MAX_VALUE),
            tidy(each.text),
            each.fills,
            each.is_on_top,
            each.is_bare,
        )
        for index, each in enumerate(draft.types)
    ]
    _fill_counts(types, [index for index, each in enumerate(draft.types) if not tidy(each.count)], spaces)
    return tuple(types), mistakes


def _fill_counts(types: list[TokenType], empty: list[int], spaces: int) -> None:
    """For the types whose count is empty. Those of the second layer share the tokens that have none on top yet."""
    on_top = [index for index in empty if types[index].is_on_top]
    for index in set(empty) - set(on_top):
        types[index] = replace(types[index], count=usual_count(spaces, sum(not each.is_on_top for each in types)))
    below, above = _layer_counts(types)
    for place, index in enumerate(on_top):
        share, spare = divmod(max(0, below - above), len(on_top))
        types[index] = replace(types[index], count=min(MAX_TOKENS, share + (place < spare)))


def _layer_counts(types: Sequence[TokenType]) -> tuple[int, int]:
    """The tokens that take one on top, and those of the second layer."""
    below = sum(each.count for each in types if not each.is_on_top and not each.is_bare)
    return below, sum(each.count for each in types if each.is_on_top)


def _neighbour_pairs(draft: GameDraft, game: Game, rows: Mapping[str, int]) -> tuple[tuple[str, str], ...]:
    codes, neighbours = {place: code for code, place in rows.items()}, Neighbours(draft)
    pairs = ((code, codes[other]) for code, place in rows.items() for other in neighbours.of(place) if other in codes)
    found = sorted(pair for pair in pairs if pair[0] < pair[1])
    # The USA has its states' borders without naming them.
    are_borders = is_usa(game.regions) and found == sorted(tuple(sorted(pair)) for pair in shared_borders(rows))
    return () if are_borders else tuple(found)


def _find_unknown_neighbours(draft: GameDraft) -> Iterator[Mistake]:
    for place, row in enumerate(draft.rows):
        if row.neighbours and row.label:
            name = quoted(row.neighbours.split(";")[0])
            message = f"The neighbour {name} is not one of the {draft.words.region.many}, so it is left out."
            yield Mistake(REGION, place, NEIGHBOURS, f"{message} Retype it, or give it a row.")


def _first_of(unknown: Sequence[Mistake]) -> Iterator[str]:
    if unknown:
        yield unknown[0].located("Row") + (f" ({counted(len(unknown), 'row')} have such names.)" if unknown[1:] else "")


def _rules(draft: GameDraft, rows: Mapping[str, int], types: Sequence[TokenType]) -> dict[Rule, DraftRule]:
    codes = {draft.rows[place].key: code for code, place in rows.items()}
    names = {typed.key: token.name for typed, token in zip(draft.types, types, strict=True)}
    return {rule: each for each in draft.rules if (rule := each.named(codes, names))}


def _look(draft: GameDraft, game: Game, rows: Mapping[str, int], usual_colours: Mapping[str, str]) -> GameLook:
    """Only for the regions and groups that the game still has."""
    regions = [(code, draft.rows[row]) for code, row in rows.items()]
    groups = ((name, draft.group_colours.get(lookup_key(name))) for name in game.groups)
    colours = ((code, usual_colours.get(code) if row.colour is None else row.colour) for code, row in regions)
    return GameLook(
        draft.drawing,
        tuple((name, colour) for name, colour in groups if colour),
        tuple((code, colour) for code, colour in colours if colour),
        draft.picture,
        tuple((code, row.spot) for code, row in regions if row.spot),
        tuple((code, row.border) for code, row in regions if row.border),
        tuple(code for code in draft.top_left if code in rows),
    )


def _limit_codes(draft: GameDraft, game: Game, rows: Mapping[str, int]) -> tuple[str, ...] | None:
    ticked = [code for code in sorted(rows, key=rows.__getitem__) if draft.rows[rows[code]].has_limit]
    usual = [code for code in usual_limits(game) if code in rows]
    before = usual if draft.limit_codes is None else draft.limit_codes
    if draft.limit_codes is None and set(ticked) == set(before):
        return None
    return tuple(dict.fromkeys([*(code for code in before if code in ticked), *ticked]))


def _crowding(game: Game) -> Iterator[str]:
    if game.players:
        return
    if (tokens := sum(each.count for each in game.types if not each.is_on_top)) > game.spaces > 0:
        yield f"{tokens:,} tokens need {tokens:,} spaces, and the board has {game.spaces:,}. Add spaces, or deal fewer."
    below, above = _layer_counts(game.types)
    if above not in (0, below):
        yield (
            f"The second layer has {counted(above, 'token')}, and the first has {below:,} that are not bare. "
            "A deal needs the two numbers to be equal."
        )
