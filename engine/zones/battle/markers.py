"""The markers on a battle map: a pin that fits in a square, with its label under it."""

from textwrap import wrap

from engine.zones.battle.frame import BattleFrame
from engine.zones.battle.saved import depth_in
from engine.zones.drawing.key import key_entries
from engine.zones.drawing.pins import Pin, PinLayer, pin_layer
from engine.zones.drawing.text import LINE_HEIGHT, MARKER, Text
from engine.zones.drawing.themes import Theme
from engine.zones.grid.shape import Rectangle
from engine.zones.zone_map import ZoneMap

# In squares.
_RADIUS, _LABEL_SIZE = 0.42, 0.42
_LETTERS_A_LINE = 18
# Only the app has the fonts. Few labels have wider letters than this, in sizes.
_LETTER_WIDTH = 0.6


def marker_layer(zone_map: ZoneMap, frame: BattleFrame, theme: Theme, *, has_secrets: bool) -> PinLayer:
    pins = [
        Pin(entry, frame.to_squares(entry.spot), _RADIUS)
        for entry in key_entries(zone_map)
        if entry.subject[0] == MARKER and depth_in(frame, entry.spot) > 0 and (has_secrets or not entry.is_secret)
    ]
    return pin_layer("markers", pins, [_label(pin, frame, theme) for pin in pins], theme, is_numbered=False)


def _label(pin: Pin, frame: BattleFrame, theme: Theme) -> Text:
    """It stays within the frame, and so goes above a pin on the bottom edge."""
    (x, y), lines = pin.centre, tuple(wrap(pin.entry.name, _LETTERS_A_LINE))
    width, height = _LABEL_SIZE * _LETTER_WIDTH * max(map(len, lines)), _LABEL_SIZE * LINE_HEIGHT * len(lines)
    left, gap = min(max(x - width / 2, 0), frame.columns - width), 1.15 * _RADIUS
    top = y + gap if y + gap + height < frame.rows else y - gap - height
    box = Rectangle(left, top, left + width, top + height)
    return Text(lines, box, _LABEL_SIZE, theme.ink, theme.halo, is_sans=pin.entry.is_modern)
