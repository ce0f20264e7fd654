"""Pages that can be previewed, printed or written as PDF."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QSizeF, Qt
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageSize, QPainter, QPdfWriter

from app.exporting import PAPERS
from app.painting.state import restoring
from engine.errors import GroundplanError
from engine.files.writing import write_bytes
from engine.progress import Progress

# Pages are painted in dots of this size, from the paper's corner.
DOTS_AN_INCH = 300
MM = DOTS_AN_INCH / 25.4

_LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)


@dataclass(frozen=True)
class Pages:
    title: str
    paper: str
    count: int
    paint: Callable[[QPainter, int], None]


def joined(first: Pages, second: Pages) -> Pages:
    def paint(painter: QPainter, page: int) -> None:
        if page < first.count:
            first.paint(painter, page)
        else:
            second.paint(painter, page - first.count)

    return Pages(first.title, first.paper, first.count + second.count, paint)


def usual_paper() -> str:
    return "Letter" if QLocale.system().territory() in _LETTER_COUNTRIES else "A4"


def paper_dots(paper: str) -> QSizeF:
    return QSizeF(*PAPERS[paper]) * MM


def page_size(paper: str) -> QPageSize:
    return QPageSize(QSizeF(*PAPERS[paper]), QPageSize.Unit.Millimeter)


def paint_pages(pages: Pages, device: QPagedPaintDevice, progress: Progress, chosen: range | None = None) -> None:
    painter = QPainter()
    if not painter.begin(device):
        raise GroundplanError("Printing could not start. Check the printer, or the folder of the file to print to.")
    try:
        for done, page in enumerate(chosen := chosen or range(pages.count)):
            progress(done / len(chosen))
            if done:
                device.newPage()
            with restoring(painter):
                painter.scale(device.logicalDpiX() / DOTS_AN_INCH, device.logicalDpiY() / DOTS_AN_INCH)
                pages.paint(painter, page)
        progress(1)
    finally:
        painter.end()


def pdf_bytes(pages: Pages, progress: Progress) -> bytes:
    """In memory, since Qt's writer does not report a full disk."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(pages.title)
    writer.setCreator("Groundplan")
    writer.setResolution(DOTS_AN_INCH)
    writer.setPageSize(page_size(pages.paper))
    writer.setPageMargins(QMarginsF())
    paint_pages(pages, writer, progress)
    return bytes(buffer.data().data())


def write_pdf(pages: Pages, path: Path, progress: Progress) -> None:
    write_bytes(path, pdf_bytes(pages, progress))


def page_image(pages: Pages, page: int, height: int) -> QImage:
    dots = paper_dots(pages.paper)
    scale = height / dots.height()
    image = QImage(round(dots.width() * scale), height, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        pages.paint(painter, page)
    return image
