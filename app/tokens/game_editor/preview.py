"""A draft as the editor shows it: read, laid out and painted. All of that is for a worker."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from app.tokens.game_editor.draft import GameDraft
from app.tokens.game_editor.reading import Reading, read_draft
from app.tokens.pictures.colours import colours_of_groups
from app.tokens.pictures.layout import BoardLayout, board_layout
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.shapes import fitted
from engine.progress import Progress
from engine.tokens.games.game import MAX_SPACES, Game

# A board that is past the limit is still drawn, up to here.
_MOST_SPACES_DRAWN = 2 * MAX_SPACES
# The first few cards do not swell to fill the view.
_LARGEST_SCALE = 1.7


class Canvas(NamedTuple):
    width: int = 1
    height: int = 1
    pixel_ratio: float = 1

    def transform(self, layout: BoardLayout) -> QTransform:
        return fitted(layout.bounds, QRectF(0, 0, self.width, self.height), _LARGEST_SCALE)


@dataclass(frozen=True)
class DraftPreview:
    draft: GameDraft
    reading: Reading
    layout: BoardLayout
    canvas: Canvas
    image: QImage

    def paint(self, painter: QPainter) -> None:
        """In the layout's units. After a resize it is stretched, until a sharp one is ready."""
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(self.canvas.transform(self.layout).inverted()[0], combine=True)
        painter.drawImage(0, 0, self.image)


def preview(draft: GameDraft, canvas: Canvas, progress: Progress) -> DraftPreview:
    reading = read_draft(draft)
    progress(0.2)
    layout = board_layout(_drawn_part(reading.game, only_placed=draft.is_on_picture))
    progress(0.5)
    size = QSize(canvas.width, canvas.height) * canvas.pixel_ratio
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(canvas.pixel_ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setTransform(canvas.transform(layout))
        BoardPainter(layout).paint_deal(painter, None)
    return DraftPreview(draft, reading, layout, canvas, image)


def _drawn_part(game: Game, *, only_placed: bool) -> Game:
    """Leaves out unplaced regions, whose cards would make the picture shift each time that one is placed."""
    spots, regions, room = dict(game.look.spots), [], _MOST_SPACES_DRAWN
    for region in game.regions:
        if region.spaces <= room and (region.code in spots or not only_placed):
            regions.append(region)
            room -= region.spaces
    look = replace(game.look, group_colours=tuple(colours_of_groups(game).items()))
    return replace(game, regions=tuple(regions), look=look)
