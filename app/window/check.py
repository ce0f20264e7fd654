"""`groundplan --check-window`: proves that an installed copy can paint every tab."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from app.widgets.theme import icon
from app.window.main_window import MainWindow
from app.window.tabs import TABS
from engine import MapSettings, generate_map
from engine.progress import Progress
from engine.zones.appearance import TOWN, Drawing

_TICK_MS = 5
_REST_TICKS = 300
_GIVE_UP_MS = 60_000


def _write_town(progress: Progress) -> int:
    """The size of its PDF. It takes the town's libraries, the font and a second process."""
    from app.zones.export.pdf import write_map_pdf
    from app.zones.export.request import MapExport

    with TemporaryDirectory() as folder:
        path = Path(folder, "town.pdf")
        write_map_pdf(MapExport(replace(generate_map(MapSettings(16)), drawing=Drawing(TOWN))), path, progress)
        return path.stat().st_size


class WindowCheck(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._steps = self._run(window)
        ticker = QTimer(self, interval=_TICK_MS)
        ticker.timeout.connect(lambda: next(self._steps, None))
        ticker.start()
        QTimer.singleShot(_GIVE_UP_MS, lambda: QApplication.exit(1))

    def _run(self, window: MainWindow) -> Iterator[None]:
        first = TABS[window.tabs.currentIndex()]
        for kind in dict.fromkeys([first, *TABS]):
            document = window.show_tab(kind).document
            while not document.result and window.jobs.running:
                yield
            if not document.result:
                document.generate()
            while not (document.result and window.windowHandle().isExposed()):
                yield
            window.repaint()
            print(f"The window painted the {kind.title} tab.", flush=True)
            # A pause, in which the benchmark reads the memory at rest.
            yield from (None for _ in range(_REST_TICKS if kind is first else 0))
        from app.window.manual import MANUAL_PAGES, manual_folder

        missing = [page for page in MANUAL_PAGES if not (manual_folder() / page).is_file()]
        missing += ["the icons"] * icon("groundplan").pixmap(32).isNull()
        sizes: list[int] = []
        window.jobs.start("", _write_town, sizes.append)
        while window.jobs.running:
            yield
        missing += ["a Town's PDF"] * (not any(sizes))
        print(f"Missing: {', '.join(missing)}" if missing else "The manual and the icons are there.", flush=True)
        QApplication.exit(int(bool(missing)))
