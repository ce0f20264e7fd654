"""Copies a map's picture."""

from PySide6.QtGui import QGuiApplication, QImage

from app.painting.png import png_parts
from app.services.services import Services
from app.zones.export.raster import map_raster
from app.zones.export.request import MapExport
from engine.errors import GroundplanError
from engine.progress import Progress, portion

MAX_COPIED_SIDE = 8192


def copy_picture(services: Services, export: MapExport) -> None:
    def work(progress: Progress) -> tuple[QImage, bytes]:
        raster = map_raster(export, portion(progress, 0, 0.2))
        if max(raster.size) > MAX_COPIED_SIDE:
            raise GroundplanError(
                f"A copied picture can be {MAX_COPIED_SIDE:,} pixels a side, and this one is {max(raster.size):,}. "
                "Choose a smaller size, or export it."
            )
        image = raster.image(portion(progress, 0.2, 0.7))
        # Without this, Qt would compress the picture on the GUI thread at each paste.
        parts = png_parts(
            *raster.size,
            lambda painter, part: painter.drawImage(part, image, part),
            portion(progress, 0.7, 1),
            is_clear=raster.picture.is_clear,
        )
        return image, b"".join(parts)

    def hand_over(made: tuple[QImage, bytes]) -> None:
        (image, png), clipboard = made, QGuiApplication.clipboard()
        # A QMimeData that Python made can crash it at exit, so the PNG is added to Qt's own.
        clipboard.setImage(image)
        if data := clipboard.mimeData():
            data.setData("image/png", png)
        services.say(f"Copied a picture of {image.width():,} × {image.height():,} pixels.")

    services.jobs.start("Copying the picture", work, hand_over, lane="copy picture")
