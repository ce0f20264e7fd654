"""What lies under the labels and tokens: the outlines, the picture or the network, and the cards."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from app.painting.state import restoring
from app.painting.text import INK
from app.tokens.pictures.colours import NO_GROUP, WHITE, colours_of_groups, mixed, rim_of, tint_of
from app.tokens.pictures.labels import write_title
from app.tokens.pictures.patterns import RegionFill, paint_fill, region_fills
from app.tokens.pictures.places import BoardLayout, RegionLayout, square
from app.tokens.pictures.shapes import band_part, polygon_path, rings_path, rounded_path, stripes
from engine.tokens.games.appearance import ZONE_MAP
from engine.tokens.games.us_states import us_states

_OFF_BOARD = QColor(140, 148, 160, 60)
_LINE = QColor("#3a4452")
_LEADER = QColor("#5d6877")
_BORDER = QColor(31, 39, 51, 110)
_HALO = QColor(255, 255, 255, 220)
# It shows on a light window and on a dark one.
_LINK = QColor("#7d8898")
_PANEL_OPACITY, _GLOW_OPACITY, _GLOW = 0.22, 0.26, 8
_NO_TERRAIN: Mapping[str, str] = {}
_SHADOW = QColor(0, 0, 0, 60)


class BoardBackground:
    def __init__(self, layout: BoardLayout) -> None:
        self._layout = layout
        self._outlines = {code: rings_path(us_states()[code].rings) for code in layout.outlines}

    # These are made on first use: they are slow on a large board, and hovering and highlights seldom need them.

    @cached_property
    def _fills(self) -> dict[str, list[RegionFill]]:
        return region_fills(self._layout.game)

    @cached_property
    def cards(self) -> dict[str, QPainterPath]:
        return {code: rounded_path(place.face) for code, place in self._layout.places.items() if place.card}

    @cached_property
    def _borders(self) -> dict[str, QPainterPath]:
        look, frame = self._layout.game.look, self._layout.frame
        if look.drawing != ZONE_MAP or self._layout.image is None:
            return {}
        onto_picture = QTransform(frame.width(), 0, 0, frame.height(), frame.left(), frame.top())
        return {
            code: onto_picture.map(rings_path(rings)) for code, rings in look.borders if code in self._layout.places
        }

    @property
    def lands(self) -> dict[str, QPainterPath]:
        """The regions' own shapes, where they have any. Plots have a painter of their own."""
        return self._outlines or self._borders

    def land_of(self, code: str) -> QPainterPath | None:
        place = self._layout.places.get(code)
        return polygon_path(place.corners) if place and place.corners else self.lands.get(code)

    def card_of(self, code: str) -> QPainterPath | None:
        place = self._layout.places.get(code)
        return rounded_path(place.face) if place and place.card else None

    def region_at(self, point: QPointF) -> str | None:
        for code, place in self._layout.places.items():
            spaces = place.slots if place.strip and place.box.contains(point) else ()
            if any(square(centre, self._layout.slot).contains(point) for centre in spaces):
                return code
        places = self._layout.places.items()
        shapes = chain(
            ((code, rounded_path(place.face)) for code, place in places if place.card and place.face.contains(point)),
            (
                (code, polygon_path(place.corners))
                for code, place in places
                if place.corners_box and place.corners_box.contains(point)
            ),
            self.lands.items(),
        )
        return next((code for code, shape in shapes if code in self._layout.places and shape.contains(point)), None)

    def colour_of(self, code: str) -> str:
        """The colour of a region, or of its call-out."""
        return self._fills[code][0].colour

    def colour_under(self, place: RegionLayout) -> str:
        """The colour that a region's label and spaces stand on."""
        colour = self.colour_of(place.region.code)
        return mixed(colour, WHITE, 0.84) if place.band else colour

    def paint_groups(
        self,
        painter: QPainter,
        *,
        has_patterns: bool = True,
        terrain: Mapping[str, str] = _NO_TERRAIN,
        places: Mapping[str, RegionLayout] | None = None,
        is_sketch: bool = False,
    ) -> None:
        """`terrain` has the colours of the regions that a token type fills. Only the cards of `places` are painted.

        A sketch has plain boxes for cards, which is far quicker.
        """

        def plain(fill: RegionFill) -> RegionFill:
            return fill if has_patterns else RegionFill(fill.colour)

        def paint_striped(code: str, shape: QPainterPath) -> None:
            for index, fill in enumerate(fills := self._fills[code]):
                paint_fill(painter, stripes(shape, index, len(fills)) if index else shape, plain(fill))

        self.paint_picture(painter)
        self._paint_group_tints(painter)
        for code, shape in self._outlines.items():
            if code in self._fills:
                paint_striped(code, shape)
        with restoring(painter):
            # A picture shows through a little.
            painter.setOpacity(painter.opacity() * (1 if self._layout.image is None else 0.85))
            for code in sorted(terrain.keys() & self.lands.keys()):
                painter.fillPath(self.lands[code], QColor(terrain[code]))
        self._paint_lines(painter)
        for code, place in (self._layout.places if places is None else places).items():
            if not place.card:
                continue
            if is_sketch:
                painter.fillRect(place.face, QColor(terrain.get(code) or self.colour_under(place)))
                painter.fillRect(place.band or place.face, QColor(self.colour_of(code)))
                continue
            card, fills = rounded_path(place.face), self._fills[code]
            if band := place.band:
                painter.fillPath(card, QColor(terrain.get(code) or self.colour_under(place)))
                for index, fill in enumerate(fills):
                    part = band_part(band, index, len(fills))
                    paint_fill(painter, part, plain(fill), part.boundingRect().topLeft())
            elif code in terrain:
                painter.fillPath(card, QColor(terrain[code]))
            else:
                paint_striped(code, card)
            painter.strokePath(card, QPen(rim_of(fills[0].colour, _LINE), 1))
        self._paint_titles(painter)

    def paint_shades(self, painter: QPainter, colours: Mapping[str, str], *, is_sketch: bool = False) -> None:
        """Each region in a plain colour, as for the odds."""
        self.paint_picture(painter)
        with restoring(painter):
            if self._layout.image is not None:  # The picture's own colours must not be read as odds.
                painter.fillRect(self._layout.frame, QColor(255, 255, 255, 150))
                painter.setOpacity(painter.opacity() * 0.85)
            for code, shape in self.lands.items():
                if code in colours:
                    painter.fillPath(shape, QColor(colours[code]))
        self._paint_lines(painter)
        for code, card in self.cards.items():
            if is_sketch:
                painter.fillRect(card.boundingRect(), QColor(colours[code]))
            else:
                painter.fillPath(card, QColor(colours[code]))
                painter.strokePath(card, QPen(_LINE, 1))
        self._paint_titles(painter)

    def _paint_titles(self, painter: QPainter) -> None:
        colours = colours_of_groups(self._layout.game)
        for group, box in self._layout.titles.items():
            write_title(painter, box, group, colours[group])

    def _paint_group_tints(self, painter: QPainter) -> None:
        """A panel behind each group's cards, or in a network a glow around them and the lines between them."""
        layout, colours = self._layout, colours_of_groups(self._layout.game)
        with restoring(painter):
            painter.setOpacity(_PANEL_OPACITY)
            for group, box in layout.panels.items():
                painter.fillPath(rounded_path(box, 12), QColor(tint_of(colours.get(group, NO_GROUP))))
            painter.setOpacity(_GLOW_OPACITY)
            for group in colours if layout.links else ():
                codes, glow = {region.code for region in layout.game.regions_of(group)}, QPainterPath()
                for pair, line in layout.links.items():
                    if codes.issuperset(pair):
                        glow.addPolygon(QPolygonF(line))
                for code in sorted(codes):
                    glow.addPath(self.cards[code])
                painter.strokePath(glow, QPen(QColor(tint_of(colours[group])), 2 * _GLOW, j=Qt.PenJoinStyle.RoundJoin))

    def paint_picture(self, painter: QPainter) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if (image := self._layout.image) is not None:
            painter.drawImage(self._layout.frame, self._sized_for(painter, image))
            painter.strokePath(rounded_path(self._layout.frame, 0), QPen(_BORDER, 1))

    def _sized_for(self, painter: QPainter, image: QImage) -> QImage:
        """A painter that shrinks an image skips pixels, which makes fine lines ragged."""
        size = painter.deviceTransform().mapRect(self._layout.frame).size().toSize()
        if painter.paintEngine().type() != QPaintEngine.Type.Raster or size.isEmpty() or size.width() >= image.width():
            return image
        return image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)

    def _paint_lines(self, painter: QPainter) -> None:
        """Borders, and the links, leaders and shadows that lie under the cards."""
        painter.setPen(QPen(_LINK, 2))
        for line in self._layout.links.values():
            painter.drawPolyline(line)
        is_on_picture = self._layout.image is not None
        for code, shape in self.lands.items():
            if code not in self._fills:
                painter.fillPath(shape, _OFF_BOARD)
        # Among a town's roofs, a thin line alone is lost.
        for colour, width in ((_HALO, 3.4), (QColor(INK), 1.2)) if is_on_picture else ((_LINE, 0.9),):
            for shape in self.lands.values():
                painter.strokePath(shape, QPen(colour, width, j=Qt.PenJoinStyle.RoundJoin))
        # On white, so that a leader shows on any colour.
        ink, width, dot = (QColor(INK), 1.6, 3) if is_on_picture else (_LEADER, 1.2, 1.7)
        for pen in (QPen(_HALO, 2.4 * width), QPen(ink, width)):
            painter.setPen(pen)
            painter.setBrush(ink)
            for place in self._layout.places.values():
                if place.leader:
                    painter.drawLine(place.leader)
                    painter.drawEllipse(place.leader.p1(), dot, dot)
        if is_on_picture:
            for card in self.cards.values():
                painter.fillPath(card.translated(1, 2), _SHADOW)
