"""Makes a game of a draft, as far as its mistakes allow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from app.tokens.game_editor.draft import GameDraft
from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import quoted
from engine.tokens.games.appearance import GameLook
from engine.tokens.games.checks import check_game
from engine.tokens.games.columns import COLUMNS
from engine.tokens.games.game import Game
from engine.tokens.games.mistakes import REGION, TYPE, Mistake
from engine.tokens.games.naming import lookup_key
from engine.tokens.games.region_reader import RegionReader
from engine.tokens.games.token_types import MAX_TOKENS, TokenType, Words, usual_count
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

    @property
    def game_in_row_order(self) -> Game:
        """To list or to write, and never to deal: deals and codes need the regions sorted, as reading a file does."""
        return replace(self.game, regions=tuple(sorted(self.game.regions, key=lambda region: self.rows[region.code])))


def read_draft(draft: GameDraft) -> Reading:
    cells = {place: dict(zip(COLUMNS, row.cells, strict=True)) for place, row in enumerate(draft.rows)}
    typed = RegionReader(cells, draft.words, draft.known_groups)
    regions = typed.regions()
    rows = {region.code: typed.rows[region.code] for region in regions}
    game = Game(regions, tidy(draft.name), words=Words(draft.region_word.noun, draft.group_word.noun))
    types, count_mistakes = _types(draft, game.spaces)
    look = _look(draft, game, rows, dict(typed.own_colours()))
    game = replace(game, types=types, limit_codes=_limit_codes(draft, game, rows), look=look)
    # An empty board is no mistake of its own while its rows have some.
    of_game = check_game(game, list(rows.values()))
    checked = [each for each in of_game if regions or not typed.mistakes or each.part != REGION]
    mistakes = (*typed.mistakes, *checked, *count_mistakes)
    return Reading(game, rows, mistakes, (*dict.fromkeys(typed.notes), *_crowding(game)))


def _types(draft: GameDraft, spaces: int) -> tuple[tuple[TokenType, ...], list[Mistake]]:
    usual = usual_count(spaces, len(draft.types))
    types, mistakes = [], []
    for type_index, each in enumerate(draft.types):
        noun, count = each.name.noun, 0
        try:
            count = parse_whole(tidy(each.count) or usual, f"The number of {quoted(noun.many)}", 0, MAX_TOKENS)
        except GroundplanError as error:
            mistakes.append(Mistake(TYPE, type_index, "count", str(error)))
        types.append(TokenType(noun, each.colour, each.icon, count))
    return tuple(types), mistakes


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
    )


def _limit_codes(draft: GameDraft, game: Game, rows: Mapping[str, int]) -> tuple[str, ...] | None:
    ticked = [code for code in sorted(rows, key=rows.__getitem__) if draft.rows[rows[code]].has_limit]
    usual = [code for code in usual_limits(game) if code in rows]
    before = usual if draft.limit_codes is None else draft.limit_codes
    if draft.limit_codes is None and set(ticked) == set(before):
        return None
    return tuple(dict.fromkeys([*(code for code in before if code in ticked), *ticked]))


def _crowding(game: Game) -> Iterator[str]:
    if (tokens := sum(each.count for each in game.types)) > game.spaces > 0:
        yield f"{tokens:,} tokens need {tokens:,} spaces, and the board has {game.spaces:,}. Add spaces, or deal fewer."
