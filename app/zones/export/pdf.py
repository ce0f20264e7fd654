"""A map's pages as a PDF."""

import threading
from functools import partial
from pathlib import Path

from app.painting.pages import pdf_bytes
from app.painting.subprocess_painting import painted_in_subprocess
from app.zones.export.pages import map_pages
from app.zones.export.request import MapExport
from engine.files.writing import write_bytes
from engine.progress import Progress, portion


def write_map_pdf(export: MapExport, path: Path, progress: Progress) -> None:
    # A command works on the main thread, and has no window to hold up.
    is_direct = export.is_plots or threading.current_thread() is threading.main_thread()
    data = _paint(export, progress) if is_direct else painted_in_subprocess(partial(_paint, export), progress)
    write_bytes(path, data)


def _paint(export: MapExport, progress: Progress) -> bytes:
    return pdf_bytes(map_pages(export, portion(progress, 0, 0.4)), portion(progress, 0.4, 1))
