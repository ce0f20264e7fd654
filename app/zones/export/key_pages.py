"""The keys of a printed map: a short one under the picture, and pages with the notes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil, dist
from typing import NamedTuple

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from app.painting.pages import MM, Pages, paper_dots
from app.painting.text import INK, LEFT, RIGHT, SOFT_INK, draw_text, fitting_font, pixel_font, text_width, wrapped_lines
from app.zones.export.request import GAME_MASTER, HANDOUT, MapExport
from app.zones.pictures.scene_art import SceneArt
from app.zones.pictures.scene_font import scene_font
from engine.progress import Progress
from engine.zones.appearance import MARKERS, NAMES, TOWN
from engine.zones.build_scene import MapScene
from engine.zones.drawing.geometry import as_shapes
from engine.zones.drawing.key import KeyEntry, key_entries
from engine.zones.drawing.pins import Pin, pin_layer
from engine.zones.drawing.scene import Fill, Layer
from engine.zones.drawing.text import MARKER, PLACE, ZONE, Text
from engine.zones.drawing.themes import Theme, theme_named
from engine.zones.grid.shape import Point, Rectangle, plot_number
from engine.zones.grid.zone_ids import central_plots
from engine.zones.looks import BUILT
from engine.zones.town.shapes import points_of
from engine.zones.town_model import HOUSE
from engine.zones.zone_map import ZoneMap

_PIN_RADIUS = 2.3 * MM

# The short key
_ROW, _ABOVE_ROWS = 5.3 * MM, 3.5 * MM
_BEFORE_NAME, _AFTER_NAME = 10.4 * MM, 2.5 * MM
_MOST_COLUMNS, _MOST_ROWS = 4, 14

# The pages
_MARGIN = 16 * MM
_TOP = _MARGIN + 15 * MM
_GUTTER = 8 * MM
_INDENT = 11 * MM
# The widest of these that takes no further page is used, so that the key fills its last one.
_ENTRY_GAPS = [gap * MM for gap in (6, 5, 4.2, 3.4, 2.8, 2.2, 1.7, 1.2)]
_LEADING = 1.25
# An entry of more lines than this may go on in the next column.
_MOST_KEPT_TOGETHER = 8
# With less room than this for further entries, a heading starts the next column.
_BELOW_A_HEADING = 20 * MM
# The district of a place is looked for in a patch of this many plots across.
_NEARBY = 9


class _TextStyle(NamedTuple):
    size: float
    colour: str = INK
    uses_map_font: bool = False

    def font(self, export: MapExport) -> QFont:
        is_sans = export.zone_map.drawing.is_modern_town
        font = scene_font(False, is_sans=is_sans) if self.uses_map_font else pixel_font(self.size)
        font.setPixelSize(round(self.size))
        return font


_TITLE, _HEADING, _NAME, _SHORT_NAME = (_TextStyle(size * MM, uses_map_font=True) for size in (8, 5.6, 4.2, 3.6))
_NOTE, _DETAIL = _TextStyle(3.1 * MM), _TextStyle(2.6 * MM, SOFT_INK)


def pinned_entries(export: MapExport) -> list[KeyEntry]:
    """Those whose numbers an edition's picture shows. A Realm, and tiled pages for the players, have names instead."""
    drawing, options = export.zone_map.drawing, export.options
    has_pins = options.markers and MARKERS in drawing.extras and not options.plot_mm
    if export.is_plots or export.is_realm or not options.edition or not (has_pins or options.edition == GAME_MASTER):
        return []
    return [each for each in key_entries(export.zone_map) if drawing.style == TOWN or each.subject[0] == MARKER]


class _PlotEntry(NamedTuple):
    """A line of a Realm's key."""

    number: str
    name: str
    detail: str = ""
    note: str = ""


class ShortKey:
    """In columns: each pin's number, icon and name, or on a Realm's handout each place's plot number and name.

    If they are too many to go under the picture, it is empty.
    """

    def __init__(self, export: MapExport, width: float) -> None:
        self._theme, self._font = theme_named(export.zone_map.drawing.theme), _SHORT_NAME.font(export)
        entries: list[KeyEntry | _PlotEntry] = [*pinned_entries(export)]
        if export.is_realm and export.options.edition == HANDOUT and not export.options.plot_mm:
            entries += sorted(entry for group in _by_plot_number(export).values() for entry in group)
        widest = max((text_width(each.name, self._font) for each in entries), default=0)
        columns = max(1, min(_MOST_COLUMNS, int(width / (_BEFORE_NAME + widest + _AFTER_NAME))))
        self._rows, self._column_width = ceil(len(entries) / columns), width / columns
        self.is_too_long = self._rows > _MOST_ROWS
        self._entries = [] if self.is_too_long else entries

    @property
    def height(self) -> float:
        return _ABOVE_ROWS + self._rows * _ROW if self._entries else 0

    def paint(self, painter: QPainter, left: float, top: float) -> None:
        pinned, centres = [], []
        for index, entry in enumerate(self._entries):
            column, row = divmod(index, self._rows)
            x, y = left + column * self._column_width, top + _ABOVE_ROWS + row * _ROW
            if isinstance(entry, KeyEntry):
                pinned.append(entry)
                centres.append((x + _PIN_RADIUS, y + _ROW / 2))
            else:
                _paint_number(painter, QRectF(x, y, _BEFORE_NAME - 2 * MM, _ROW), entry.number)
            box = QRectF(x + _BEFORE_NAME, y, self._column_width - _BEFORE_NAME, _ROW)
            draw_text(painter, box, entry.name, self._font)
        _paint_pins(painter, pinned, centres, self._theme)


def _paint_number(painter: QPainter, box: QRectF, number: str) -> None:
    draw_text(painter, box, number, fitting_font(number, _NOTE.size, box.width(), bold=True), INK, RIGHT)


def _paint_pins(painter: QPainter, entries: Sequence[KeyEntry], centres: Sequence[Point], theme: Theme) -> None:
    """Each as on the map, with its icon to the right."""
    if not entries:
        return
    pins = [Pin(entry, centre, _PIN_RADIUS) for entry, centre in zip(entries, centres, strict=True)]
    icons = (pin.icon((pin.centre[0] + 4.9 * MM, pin.centre[1]), _PIN_RADIUS) for pin in pins)
    layers = pin_layer("", pins, (), theme, is_numbered=True), Layer("", (Fill(as_shapes(*icons), INK),))
    xs, ys = zip(*centres, strict=True)
    frame = Rectangle(0, 0, max(xs) + _INDENT, max(ys) + _INDENT)
    SceneArt(MapScene(frame, "", layers)).paint(painter, QRectF(*frame), 1)


class _Line(NamedTuple):
    text: str
    style: _TextStyle
    # What stands before it: a number or a bullet, or a pin.
    mark: str | KeyEntry = ""

    @property
    def height(self) -> float:
        return self.style.size * _LEADING


# Each line with its distance from the top of the page.
_Column = list[tuple[float, _Line]]


def key_pages(export: MapExport, texts: Sequence[Text], paper: str, progress: Progress) -> Pages:
    """In two columns a page: the places and markers, and for the game master the zones too, each with its note.

    `texts` are those on the picture.
    """
    dots = paper_dots(paper)
    width, bottom = (dots.width() - 2 * _MARGIN - _GUTTER) / 2, dots.height() - _MARGIN
    entries = list(_entries(export, texts, width - _INDENT, progress))
    layouts = [_columns(entries, gap, bottom) for gap in _ENTRY_GAPS]
    columns = min(layouts, key=lambda columns: ceil(len(columns) / 2))
    pages = [columns[first : first + 2] for first in range(0, len(columns), 2)]
    return Pages(export.zone_map.title, paper, len(pages), partial(_paint_page, export, pages, width))


def _columns(entries: list[list[_Line]], gap: float, bottom: float) -> list[_Column]:
    columns: list[_Column] = [[]]
    y = _TOP
    for entry in entries:
        needed = sum(line.height for line in entry[:_MOST_KEPT_TOGETHER])
        if entry[0].style is _HEADING and y > _TOP:
            y, needed = y + gap, needed + _BELOW_A_HEADING
        for line in entry:
            if y + max(needed, line.height) > bottom:
                columns.append([])
                y = _TOP
            columns[-1].append((y, line))
            y, needed = y + line.height, 0
        y += gap
    return columns


def _entries(export: MapExport, texts: Sequence[Text], width: float, progress: Progress) -> Iterator[list[_Line]]:
    def wrapped(text: str, style: _TextStyle) -> list[_Line]:
        return [_Line(line, style) for line in wrapped_lines(text, style.font(export), width)] if text else []

    def entry(heading: str, mark: str | KeyEntry, name: str, detail: str, note: str) -> list[_Line]:
        first, *others = wrapped(name, _NAME) or [_Line("", _NAME)]
        above = []
        if heading:
            above = [_Line(export.zone_map.name_set.translated(heading), _HEADING), _Line("", _TextStyle(1.5 * MM))]
        return [*above, first._replace(mark=mark), *others, *wrapped(detail, _DETAIL), *wrapped(note, _NOTE)]

    zone_map, pinned = export.zone_map, set(pinned_entries(export))
    is_private = export.options.edition == GAME_MASTER
    if export.is_realm:
        for heading, rows in _by_plot_number(export).items():
            for index, row in enumerate(rows):
                progress(index / len(rows))
                yield entry("" if index else heading, *row)
        return
    labels = {text.subject[1]: text.middle for text in texts if text.subject and text.subject[0] == ZONE}
    for index, each in enumerate(each for each in key_entries(zone_map) if is_private or each in pinned):
        progress(0)
        zone_id = _district_of(zone_map, each.spot, labels) if each.subject[0] == PLACE else export.zone_at(each.spot)
        where = f" in {zone_map.names[zone_id]}" if zone_id and zone_map.names[zone_id] != each.name else ""
        where += f" ({zone_id})" if zone_id and export.is_plots else ""
        heading = "" if index or not is_private else "Places and markers"
        detail = _detail(zone_map, each, where) if is_private else ""
        yield entry(heading, each if each in pinned else "•", each.name, detail, each.note)
    # A drawn map shows the zones' names, and Plots their IDs.
    zones = zone_map.zones if export.is_plots else sorted(zone_map.zones, key=lambda zone: zone_map.names[zone.id])
    for index, zone in enumerate(zones if is_private else ()):
        progress(index / len(zones))
        heading = "" if index else "Zones" if export.is_plots else "Districts"
        mark, note = str(zone.id) if export.is_plots else "", zone_map.writing.notes.get(zone.id, "")
        yield entry(heading, mark, zone_map.names[zone.id], zone.type, note)


def _by_plot_number(export: MapExport) -> dict[str, list[_PlotEntry]]:
    """A Realm's key, by heading. The players' has just the settlements and markers that their picture names."""
    zone_map, is_private = export.zone_map, export.options.edition == GAME_MASTER
    shape, looks, hubs = zone_map.shape, zone_map.zone_looks(), central_plots(zone_map.grid)
    shows_markers = export.options.markers and MARKERS in zone_map.drawing.extras
    markers, settlements, country = (list[_PlotEntry]() for _ in range(3))
    for each in key_entries(zone_map):
        column, row = plot = shape.nearest_plot(shape.plot_at(each.spot))
        number, is_marker = plot_number(shape, plot), each.subject[0] == MARKER
        # A Realm shows no buildings, but what the user wrote on those of its town is not left out.
        if is_private and (is_marker or each.note):
            where = f" in {zone_map.names[zone_id]}" if (zone_id := int(zone_map.grid[row, column])) else ""
            markers.append(_PlotEntry(number, each.name, _detail(zone_map, each, where), each.note))
        elif is_marker and shows_markers:
            markers.append(_PlotEntry(number, each.name))
    for zone in zone_map.zones:
        number, name, is_built = plot_number(shape, hubs[zone.id]), zone_map.names[zone.id], looks[zone.id] in BUILT
        if is_private:
            note = zone_map.writing.notes.get(zone.id, "")
            (settlements if is_built else country).append(_PlotEntry(number, name, zone.type, note))
        elif is_built and NAMES in zone_map.drawing.extras and zone.id not in zone_map.writing.hidden_names:
            settlements.append(_PlotEntry(number, name))
    return {"Markers": sorted(markers), "Settlements": sorted(settlements), "The country": sorted(country)}


def _detail(zone_map: ZoneMap, entry: KeyEntry, where: str) -> str:
    """Such as "Inn in Tanners' Row, secret"."""
    # Any building is a house until it is given a use, though it may hold a cellar or a den.
    kind = PLACE if entry.use == HOUSE else zone_map.drawing.use_in_words(entry.use)
    return f"{kind.capitalize()}{where}, {'secret' if entry.is_secret else 'public'}"


def _district_of(zone_map: ZoneMap, spot: Point, labels: Mapping[int, Point]) -> int:
    """The nearest zone that looks like the block at `spot`, or else the nearest of all, or 0.

    Blocks follow the streets and the wall, so the plot under a building may be empty, or another district's.
    A zone may span the river, but a reader takes it to lie on the bank that has its label.
    """
    shape, looks, look = zone_map.shape, zone_map.zone_looks(), _look_at(zone_map, spot)
    plots = sorted(shape.patch(shape.plot_at(spot), _NEARBY), key=lambda plot: dist(shape.centre(plot), spot))
    zones = [zone for column, row in plots if (zone := int(zone_map.grid[row, column]))]
    if (town := zone_map.town) and town.river:
        river = shapely.LineString(points_of(town.river.course) * town.scale)
        crossings = {zone: river & shapely.LineString([spot, labels[zone]]) for zone in labels.keys() & zones}
        zones = [zone for zone in zones if shapely.get_num_coordinates(crossings.get(zone)) % 2 == 0]
    return min(zones, key=lambda zone: looks[zone] != look, default=0)


def _look_at(zone_map: ZoneMap, spot: Point) -> str:
    if town := zone_map.town:
        for block in town.blocks:
            outline = QPolygonF(list(map(QPointF, block.outline[::2], block.outline[1::2])))
            if outline.containsPoint(QPointF(*spot) / town.scale, Qt.FillRule.OddEvenFill):
                return block.look
    return ""


def _paint_page(export: MapExport, pages: list[list[_Column]], width: float, painter: QPainter, page: int) -> None:
    head = QRectF(_MARGIN, _MARGIN, 2 * width + _GUTTER, 10 * MM)
    draw_text(painter, head.adjusted(0, 0, -45 * MM, 0), export.zone_map.title, _TITLE.font(export))
    whose = export.zone_map.name_set.translated("Game master’s key" if export.options.edition == GAME_MASTER else "Key")
    count = f", {page + 1}/{len(pages)}" if len(pages) > 1 else ""
    draw_text(painter, head, whose + count, _DETAIL.font(export), SOFT_INK, RIGHT)
    painter.setPen(QPen(QColor(INK), 0.25 * MM))
    painter.drawLine(QLineF(head.bottomLeft(), head.bottomRight()))
    pinned, centres = [], []
    for place_on_page, column in enumerate(pages[page]):
        left = _MARGIN + place_on_page * (width + _GUTTER)
        for y, line in column:
            if isinstance(line.mark, KeyEntry):
                pinned.append(line.mark)
                centres.append((left + _PIN_RADIUS, y + line.height / 2))
            elif line.mark:
                _paint_number(painter, QRectF(left - _GUTTER, y, _GUTTER + _INDENT - 2.5 * MM, line.height), line.mark)
            indent = 0 if line.style is _HEADING else _INDENT
            box = QRectF(left + indent, y, width - indent + _GUTTER, line.height)
            draw_text(painter, box, line.text, line.style.font(export), line.style.colour, LEFT)
    _paint_pins(painter, pinned, centres, theme_named(export.zone_map.drawing.theme))
