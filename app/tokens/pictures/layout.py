"""Lays a board out as its game asks: on the USA's outlines, on a picture, as plots, as a network or as cards."""

from functools import lru_cache

from PySide6.QtGui import QPolygonF

from app.tokens.pictures.cards import add_cards
from app.tokens.pictures.network import MOST_REGIONS, can_be_network, network_layout
from app.tokens.pictures.picture_layout import decoded, picture_layout
from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout, square
from app.tokens.pictures.usa_layout import state_centre, usa_layout
from engine.tokens.games.appearance import OUTLINES, PICTURE, PLOTS, ZONE_MAP
from engine.tokens.games.game import Game
from engine.tokens.games.us_states import is_usa

UNREADABLE_PICTURE = (
    "This game’s picture could not be read, so its board is drawn as cards. Give the game a PNG or JPEG picture again."
)
# Enough for a mark on the edge of a card.
_MARGIN = 9


@lru_cache(4)
def board_layout(game: Game) -> BoardLayout:
    """Call it on a worker: the first time that it meets a picture, it decodes it, and a network takes a moment."""
    layout = _background_layout(game)
    _enclose(layout)
    left_over = [region for region in game.regions if region.code not in layout.places]
    add_cards(layout, left_over)
    for code in (region.code for region in left_over if region.code in layout.outlines):
        layout.places[code].state_label = square(state_centre(code, layout.slot), layout.slot)
    _enclose(layout)
    layout.bounds.adjust(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
    return layout


def _enclose(layout: BoardLayout) -> None:
    for box in (*(place.box for place in layout.places.values()), *layout.titles.values(), *layout.panels.values()):
        layout.bounds |= box
    for line in layout.links.values():
        layout.bounds |= QPolygonF(line).boundingRect()


def _background_layout(game: Game) -> BoardLayout:
    look = game.look
    if look.drawing == OUTLINES and is_usa(game.regions):
        return usa_layout(game)
    if look.drawing == PLOTS:
        # It loads shapely, which the first screen does without.
        from app.tokens.pictures.plot_layout import plot_layout

        return plot_layout(game)
    if look.drawing not in (PICTURE, ZONE_MAP) or not look.picture:
        if can_be_network(game):
            return network_layout(game)
        note = f"A network shows at most {game.words.region.counted(MOST_REGIONS)}, so this board is drawn as cards."
        return BoardLayout(game, LARGEST_SLOT, note=note if game.has_neighbours else "")
    if (image := decoded(look.picture)) is None:
        return BoardLayout(game, LARGEST_SLOT, note=UNREADABLE_PICTURE)
    return picture_layout(game, image)
