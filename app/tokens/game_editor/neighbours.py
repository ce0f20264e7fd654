"""Which regions of a draft are neighbours, whether they were clicked on the board or named in a cell."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from app.tokens.game_editor.draft import DraftRow, GameDraft
from engine.text.names import tidy
from engine.tokens.games.game import MAX_SPACES, Region
from engine.tokens.games.neighbours import NeighbourReader
from engine.tokens.games.us_states import state_code

_SEPARATOR = "; "


class Neighbours:
    """Looks up the neighbours of a draft's rows."""

    def __init__(self, draft: GameDraft) -> None:
        self._draft = draft
        self._places = {row.key: place for place, row in enumerate(draft.rows) if row.key}

    def of(self, place: int) -> list[int]:
        """Their rows, from the top."""
        row, rows = self._draft.row(place), self._draft.rows
        others = (self._places[key] for key in row.joined if key in self._places)
        return sorted(other for other in others if row.key in rows[other].joined)

    def cell(self, place: int) -> str:
        names = (self._draft.rows[other].label for other in self.of(place))
        return _SEPARATOR.join(filter(None, [*names, self._draft.row(place).neighbours]))


def with_pair_toggled(draft: GameDraft, first: int, second: int) -> GameDraft:
    """Joins the regions of two rows, or parts them if they are neighbours."""
    if second not in Neighbours(draft).of(first):
        return with_pairs(draft, [(first, second)])
    for place, other in ((first, second), (second, first)):
        keys = tuple(key for key in draft.rows[place].joined if key != draft.rows[other].key)
        draft = draft.with_row(place, joined=keys)
    return draft


def with_names_joined(draft: GameDraft) -> GameDraft:
    """Joins each row to the regions that its cell names, and leaves in the cell only the names that no row has."""
    typed = [place for place, row in enumerate(draft.rows) if row.neighbours and row.label]
    if not typed:
        return draft
    regions = {place: each for place, row in enumerate(draft.rows) if (each := _as_region(row.code, row.name))}
    places = {region.code: place for place, region in reversed(regions.items())}
    reader = NeighbourReader(list(regions.values()), draft.words.region)
    unknown = {place: _SEPARATOR.join(reader.read(regions[place], draft.rows[place].neighbours)) for place in typed}
    draft = draft.with_rows({place: replace(draft.rows[place], neighbours=text) for place, text in unknown.items()})
    return with_pairs(draft, [(places[first], places[second]) for first, second in reader.pairs()])


@lru_cache(2 * MAX_SPACES)
def _as_region(code: str, name: str) -> Region | None:
    """Only to look its name up. It is cached, since the GUI thread needs all of them when a cell is closed."""
    label = DraftRow(code, name).label
    return Region(tidy(code).upper() or state_code(label) or label, label, 1, ()) if label else None


def with_pairs(draft: GameDraft, pairs: Iterable[tuple[int, int]]) -> GameDraft:
    """Joins each pair of rows."""
    others: dict[int, list[int]] = defaultdict(list)
    for first, second in pairs:
        others[first].append(second)
        others[second].append(first)
    draft = draft.with_keys(others)

    def joined(place: int) -> DraftRow:
        keys = {*draft.rows[place].joined, *(draft.rows[other].key for other in others[place])}
        return replace(draft.rows[place], joined=tuple(sorted(keys)))

    return draft.with_rows({place: joined(place) for place in others})
