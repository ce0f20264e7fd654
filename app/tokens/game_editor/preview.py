"""A draft as the editor shows it: read, laid out and painted. All of that is for a worker."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from app.painting.legend import LegendEntry
from app.tokens.game_editor.draft import GameDraft
from app.tokens.game_editor.links import paint_links
from app.tokens.game_editor.reading import Reading, read_draft
from app.tokens.pictures.colours import colours_of_groups
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.legend import board_legend
from app.tokens.pictures.network import can_be_network, linked_pairs
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.places import BoardLayout
from app.tokens.pictures.shapes import fitted
from engine.progress import Progress
from engine.tokens.games.game import MAX_SPACES, Game
from engine.tokens.games.token_types import capitalised
from engine.tokens.games.us_states import is_usa
from engine.tokens.profiles.profile import Profile
from engine.tokens.restrictions import rule_in_words
from engine.tokens.settings import DealSettings

# A board that is past the limit is still drawn, up to here.
_MOST_SPACES_DRAWN = 2 * MAX_SPACES
# The first few cards do not swell to fill the view.
_LARGEST_SCALE = 1.7
# More lines between cards would hide the board, so only the chosen region's are drawn.
_MOST_LINKS = 600


class Canvas(NamedTuple):
    """The size and the zoom of the view that a preview is painted for."""

    width: int = 1
    height: int = 1
    pixel_ratio: float = 1
    # From the layout to the view, while that is zoomed in.
    zoomed: QTransform | None = None

    def transform(self, layout: BoardLayout) -> QTransform:
        return self.fitted(layout.bounds) if self.zoomed is None else self.zoomed

    def fitted(self, bounds: QRectF) -> QTransform:
        return fitted(bounds, QRectF(0, 0, self.width, self.height), _LARGEST_SCALE)


@dataclass(frozen=True)
class DraftPreview:
    draft: GameDraft
    reading: Reading
    layout: BoardLayout
    canvas: Canvas
    image: QImage
    # For the view's hovering and highlights. It takes long to make for a large board.
    board: BoardPainter
    legend: list[LegendEntry]
    # The game's usual deal, and each of its rules in words.
    settings: DealSettings
    sentences: list[str]
    is_usa: bool
    is_network: bool

    def paint(self, painter: QPainter) -> None:
        """In the layout's units. After a resize or a zoom it is stretched, until a sharp one is ready."""
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(self.canvas.transform(self.layout).inverted()[0], combine=True)
        painter.drawImage(0, 0, self.image)


def preview(
    draft: GameDraft, canvas: Canvas, shows_links: bool, last: DraftPreview | None, progress: Progress
) -> DraftPreview:
    reading = last.reading if last and last.draft is draft else read_draft(draft)
    progress(0.2)
    game = reading.game
    drawn = _drawn_part(game, only_placed=draft.is_on_picture and not shows_links)
    pairs = linked_pairs(drawn)
    if shows_links and last and (last.layout.game.regions, last.layout.game.look) == (drawn.regions, drawn.look):
        # A network would be arranged anew, and its cards would move between two clicks.
        links = {pair: last.layout.links[pair] for pair in pairs if pair in last.layout.links}
        layout = replace(last.layout, game=drawn, links=links)
    else:
        layout = board_layout(drawn)
    progress(0.5)
    size = QSize(canvas.width, canvas.height) * canvas.pixel_ratio
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(canvas.pixel_ratio)
    image.fill(Qt.GlobalColor.transparent)
    board = BoardPainter(layout)
    with QPainter(image) as painter:
        painter.setTransform(canvas.transform(layout))
        board.paint_deal(painter, None)
        undrawn = [pair for pair in pairs if pair not in layout.links]
        if shows_links and (layout.has_plots or len(undrawn) <= _MOST_LINKS):
            painter.resetTransform()
            paint_links(painter, layout, canvas.transform(layout), undrawn)
    settings = DealSettings(Profile(""), game)
    return DraftPreview(
        draft,
        reading,
        layout,
        canvas,
        image,
        board,
        board_legend(game, settings.types),
        settings,
        [f"{capitalised(rule_in_words(settings, rule))}." for rule in game.rules],
        is_usa(game.regions),
        can_be_network(game),
    )


def _drawn_part(game: Game, *, only_placed: bool) -> Game:
    """Leaves out unplaced regions, whose cards would make the picture shift each time that one is placed."""
    spots, regions, room = dict(game.look.spots), [], _MOST_SPACES_DRAWN
    for region in game.regions:
        if region.spaces <= room and (region.code in spots or not only_placed):
            regions.append(region)
            room -= region.spaces
    look = replace(game.look, group_colours=tuple(colours_of_groups(game).items()))
    codes = {region.code for region in regions}
    pairs = tuple(pair for pair in game.neighbour_pairs if codes.issuperset(pair))
    return replace(game, regions=tuple(regions), look=look, neighbour_pairs=pairs)
