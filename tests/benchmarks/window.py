import gc
import sqlite3
from contextlib import closing
from functools import partial
from itertools import pairwise
from statistics import median, quantiles
from time import perf_counter

from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtWidgets import QApplication

from app.window.main_window import MainWindow
from app.zones.document.map_document import MapDocument
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import MapExport
from app.zones.form.gallery_dialog import GalleryDialog
from app.zones.library.panel import LibraryPanel
from engine import MapSettings, generate_map
from engine.files.folders import user_folders
from engine.storage.map_rows import to_row
from engine.storage.rows import put_row
from engine.storage.tables import MAPS
from engine.zones.settings import scaled_to
from tests.benchmarks.figure import Figure, milliseconds
from tests.benchmarks.growth import CASES
from tests.engine.zones.literal import grow_literally


def run_until(condition):
    """Runs the real event loop. Returns its longest stall, in milliseconds."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [perf_counter()]
    timer.timeout.connect(lambda: (ticks.append(perf_counter()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks)) * 1000


def pause(seconds):
    end = perf_counter() + seconds
    return run_until(lambda: perf_counter() > end)


class Bench:
    def __init__(self):
        self.window = MainWindow(user_folders())
        self.tab, self.jobs, self.view = self.window.tab, self.window.jobs, self.window.tab.canvas.view
        self.window.resize(1280, 800)
        self.window.show()
        pause(0.5)
        gc.freeze()

    def finish(self, start):
        """Does something, and waits until its result is painted. Returns the longest stall."""
        before = milliseconds(start)
        stall = run_until(lambda: not self.jobs.running)
        return max(before, stall, milliseconds(QApplication.processEvents))

    def until_painted(self, start):
        """Waits on a signal: the timer that looks for stalls would slow the worker."""
        loop = QEventLoop()
        self.jobs.changed.connect(loop.quit)
        start()
        while self.jobs.running:
            loop.exec()
        self.jobs.changed.disconnect(loop.quit)
        QApplication.processEvents()

    def frames(self):
        """From the whole map to the closest zoom and back, panning at each step."""
        times = []
        for factor in [1.25] * 30 + [0.8] * 30:
            for move in (
                partial(self.view.zoom, factor),
                partial(self.view.pan, QPointF(9, -7) * (1 if factor > 1 else -1)),
            ):
                times.append(milliseconds(lambda move=move: (move(), self.view.viewport().repaint())))
        return quantiles(times, n=20)[-1]

    def cancelling(self, start, after):
        start()
        pause(after)
        for job in self.jobs.shown():
            self.jobs.cancel(job)
        return milliseconds(lambda: run_until(lambda: not self.jobs.running))


def drawing(bench):
    bench.view.art = None
    blank = bench.frames()
    for size, most in ((64, 50), (256, 150)):
        bench.tab.document.edit_form(settings := scaled_to(MapSettings(), size))
        time = median(milliseconds(bench.until_painted, bench.tab.document.generate) for _ in range(21))
        literal = milliseconds(partial(grow_literally, settings, "bench", look_every=64))
        yield Figure(
            f"Generate to painted picture at {size}", time, "ms", most, literal, "the literal rules, unpainted"
        )
        yield Figure(f"Pan and zoom at {size}", bench.frames(), "ms", 20, blank, "an empty view")
    idle = pause(1)
    for case in ("10,000 zones", "limits scaled by area"):
        bench.tab.document.edit_form(CASES[case](2048))
        yield Figure(
            f"Longest stall, generating 2048, {case}",
            bench.finish(bench.tab.document.generate),
            "ms",
            100,
            idle,
            "idle",
        )
        yield Figure(f"Pan and zoom at 2048, {case}", bench.frames(), "ms", 20, blank, "an empty view")
        yield Figure("Longest stall, saving it", bench.finish(bench.tab.document.save), "ms", 100, idle, "idle")
        export = MapExport(bench.tab.document.result.zone_map)
        exports = [
            partial(
                bench.jobs.start, "Exporting", partial(each.write, export, user_folders().data / f"map{each.suffix}")
            )
            for each in MAP_FORMATS
        ]
        yield Figure(
            "Longest stall, exporting it in each format", max(map(bench.finish, exports)), "ms", 100, idle, "idle"
        )
        reopen = partial(bench.window.open_path, user_folders().data / "map.groundplan")
        yield Figure("Longest stall, opening its map file", bench.finish(reopen), "ms", None, idle, "idle")
        waits = [
            bench.cancelling(start, after)
            for start in (bench.tab.document.generate, *exports)
            for after in (0.01, 0.15, 0.5)
        ]
        yield Figure("Longest wait to cancel generating or exporting it", max(waits), "ms", 200, idle, "idle")


def gallery(bench):
    document = bench.tab.document
    document.edit_form(MapSettings())
    one = median(milliseconds(bench.until_painted, document.generate) for _ in range(11))
    times = []
    for _ in range(7):
        times.append(milliseconds(bench.until_painted, document.open_gallery))
        bench.window.findChildren(GalleryDialog)[-1].reject()
        pause(0.2)
    yield Figure("The gallery's 24 default maps, painted", median(times), "ms", 300, one, "one Generate")
    bench.until_painted(document.open_gallery)
    dialog = bench.window.findChildren(GalleryDialog)[-1]
    times = [milliseconds(bench.until_painted, partial(dialog.choices.setCurrentIndex, tab)) for tab in (1, 2, 3)]
    yield Figure("The best of 1,000, by the slowest merit", max(times), "ms", 3000, one, "one Generate")
    dialog.reject()


def library(bench):
    store = bench.tab.document.library.store
    rows = [to_row(generate_map(seed=str(seed)), f"Map {seed}") for seed in range(50)]
    # With no gap in the IDs, which only a failed save or a rescue leaves, and which makes a list check the whole file.
    ids = range(first := len(store.entries()) + 1, first + 10_000)
    store.file.write(lambda database: [put_row(database, MAPS, rows[n % 50] | {"id": n}) for n in ids])
    pause(1)

    def plain_query(*statement):
        with closing(sqlite3.connect(store.file.path)) as connection:
            connection.execute(*statement).fetchall()

    def open_list():
        document = MapDocument(bench.window.services)
        panel = LibraryPanel(bench.window.context, document)
        panel.resize(300, 700)
        panel.show()
        run_until(lambda: len(panel.list.rows.entries) >= 10_000)
        panel.repaint()
        panels.append(panel)

    panels, times = [], []
    for _ in range(5):
        times.append(milliseconds(open_list))
        bench.finish(panels[-1].hide)
    query = milliseconds(partial(plain_query, "SELECT id, name, created, width, height, seed FROM saved_map"))
    yield Figure("Opening the list of 10,000 maps", median(times), "ms", 200, query, "the bare query")
    pause(1)
    clicks = [
        milliseconds(bench.until_painted, partial(bench.tab.document.open_saved, n)) for n in range(100, 10_000, 499)
    ]
    query = milliseconds(partial(plain_query, "SELECT * FROM saved_map WHERE id = 77"))
    yield Figure("A click on one of them, to painted", median(clicks), "ms", 50, query, "the bare query")


def figures():
    application = QApplication.instance() or QApplication([])
    bench = Bench()
    yield from gallery(bench)
    yield from drawing(bench)
    yield from library(bench)
    bench.window.close()
    application.quit()
