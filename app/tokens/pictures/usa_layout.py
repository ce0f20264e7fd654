"""Where each state's label and spaces go: inside its outline, or in a call-out."""

from functools import cache
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout, Place, slot_pitch, square
from app.tokens.pictures.state_packing import EAST, pack_states, state_centre
from engine.tokens.games.game import Game, Region
from engine.tokens.games.us_states import us_states

_SMALLEST_SLOT = 20
_USA_SPACES = 97
_MAP_BOTTOM = 606
_COLUMN_LEFT, _COLUMN_TOP = 935, 122
# Call-outs that stand by their states: left, top, and the most spaces that fit there.
_OWN_CORNERS = {"NY": (684, 66, 6), "VT": (768, 22, 1), "NH": (846, 4, 1), "HI": (212, 568, 1)}
_GAP = 5
_SLOTS_A_ROW = 3
_CODE_WIDTH = 1.09  # of a slot


def usa_layout(game: Game) -> BoardLayout:
    """Regions that are no state, and states with more spaces than there is room for, get no place yet."""
    states = us_states()
    # Whole sizes only, so that the states' interiors seldom have to be sampled anew.
    slot = round(min(LARGEST_SLOT, max(_SMALLEST_SLOT, LARGEST_SLOT * sqrt(_USA_SPACES / max(1, game.spaces)))))
    layout = BoardLayout(game, slot)
    layout.outlines = [code for code in states if code in game.by_code or code not in ("AK", "HI")]
    mapped = [region for region in game.regions if region.code in states]
    packed = pack_states(tuple((region.code, region.spaces) for region in mapped), slot)
    for region in mapped:
        if region.code in packed:
            label, *slots = (QPointF(x, y) for x, y in packed[region.code])
            layout.places[region.code] = Place(
                region, square(label, slot), slots, region.code, state_centre(region.code, slot)
            )
    _place_call_outs(layout, [region for region in mapped if region.code not in packed])
    for code in layout.outlines:
        layout.bounds |= QRectF(*_extent(code))
    return layout


@cache
def _extent(code: str) -> tuple[float, ...]:
    points = np.concatenate(us_states()[code].rings)
    return (*points.min(axis=0), *np.ptp(points, axis=0))


def _call_out(region: Region, slot: float) -> Place:
    """At the origin: the code, and then the spaces in rows."""
    pitch, pad = slot_pitch(slot), 3
    label = QRectF(pad + 3, pad, slot * _CODE_WIDTH, pitch)
    slots = [
        QPointF(label.right() + pitch * (index % _SLOTS_A_ROW + 0.5), pad + pitch * (index // _SLOTS_A_ROW + 0.5))
        for index in range(region.spaces)
    ]
    width = label.right() + pitch * min(region.spaces, _SLOTS_A_ROW) + pad
    height = 2 * pad + pitch * max(1, ceil(region.spaces / _SLOTS_A_ROW))
    return Place(region, label, slots, region.code, card=QRectF(0, 0, width, height))


def _place_call_outs(layout: BoardLayout, regions: list[Region]) -> None:
    """Most go in a column off the east coast, in an order that crosses no lines, for as long as it has room."""
    centres = {region.code: state_centre(region.code, layout.slot) for region in regions}
    column = []
    for region in sorted(regions, key=lambda region: centres[region.code].y()):
        *corner, room = _OWN_CORNERS.get(region.code, (0, 0, -1))
        if region.spaces <= room:
            place = layout.places[region.code] = _call_out(region, layout.slot)
            place.move_to(*corner)
            end = QPointF(place.box.right() - (32 if region.code == "NH" else 10), place.box.bottom())
            if region.code == "HI":
                end = QPointF(place.box.right(), place.box.center().y())
            place.leader = QLineF(centres[region.code], end)
        elif centres[region.code].x() > EAST:
            column.append(region)
    top = float(_COLUMN_TOP)
    while column:
        # Next is the state that lies highest as seen from this spot, so all later lines pass below its line.
        end = QPointF(_COLUMN_LEFT, top + slot_pitch(layout.slot) / 2 + 3)
        region = min(column, key=lambda region: QLineF(end, centres[region.code]).angle())
        place = _call_out(region, layout.slot)
        if top + place.box.height() > _MAP_BOTTOM:
            break
        place.move_to(_COLUMN_LEFT, top)
        place.leader = QLineF(centres[region.code], end)
        layout.places[region.code], top = place, place.box.bottom() + _GAP
        column.remove(region)
