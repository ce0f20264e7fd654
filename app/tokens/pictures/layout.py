"""Lays a board out as its game asks: on the USA's outlines, on a picture, or as cards."""

from functools import lru_cache

from app.tokens.pictures.cards import place_cards
from app.tokens.pictures.picture_layout import decoded, picture_layout
from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout, square
from app.tokens.pictures.usa_layout import state_centre, usa_layout
from engine.tokens.games.appearance import OUTLINES, PICTURE, ZONE_MAP
from engine.tokens.games.game import Game
from engine.tokens.games.us_states import is_usa

__all__ = ["BoardLayout", "board_layout"]

UNREADABLE_PICTURE = (
    "This game’s picture could not be read, so its board is drawn as cards. Give the game a PNG or JPEG picture again."
)
# Enough for a mark on the edge of a card.
_MARGIN = 9


@lru_cache(4)
def board_layout(game: Game) -> BoardLayout:
    """Call it on a worker: the first time that it meets a picture, it decodes it."""
    layout = _background_layout(game)
    for place in layout.places.values():
        layout.bounds |= place.box
    left_over = [region for region in game.regions if region.code not in layout.places]
    for place in place_cards(left_over, layout.slot, below=layout.bounds):
        if (code := place.region.code) in layout.outlines:
            place.tag = square(state_centre(code, layout.slot), layout.slot)
        layout.places[code] = place
        layout.bounds |= place.box
    layout.bounds.adjust(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
    return layout


def _background_layout(game: Game) -> BoardLayout:
    look = game.look
    if look.drawing == OUTLINES and is_usa(game.regions):
        return usa_layout(game)
    if look.drawing not in (PICTURE, ZONE_MAP) or not look.picture:
        return BoardLayout(game, LARGEST_SLOT)
    if (image := decoded(look.picture)) is None:
        return BoardLayout(game, LARGEST_SLOT, note=UNREADABLE_PICTURE)
    return picture_layout(game, image)
