import sqlite3
from contextlib import closing
from functools import partial
from statistics import median

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.services.library import library_of_maps
from app.widgets.library.saved_panel import SavedPanel
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import MapExport
from app.zones.form.gallery_dialog import GalleryDialog
from app.zones.saved import LibraryPanel, map_caption
from engine import MapSettings, generate_map
from engine.files.folders import user_folders
from engine.storage.library import to_row
from engine.storage.rows import put_row
from engine.storage.tables import MAPS
from engine.zones.settings import scaled_to
from tests.benchmarks.bench import Bench, pause, run_until
from tests.benchmarks.figure import Figure, Loops, milliseconds, square
from tests.benchmarks.growth import LARGEST_MAPS
from tests.engine.zones.literal import grow_literally


def generating(bench):
    for size, most in ((64, Loops(0.5)), (256, Loops(1.5))):
        bench.tab.document.edit_form(settings := scaled_to(MapSettings(), size))
        time = median(milliseconds(bench.until_painted, bench.tab.document.generate) for _ in range(21))
        literal = milliseconds(partial(grow_literally, settings, "bench", look_every=64))
        name = f"From Generate to a painted {square(size)} map"
        yield Figure(name, time, "ms", most, literal, "growing it plot by plot in plain Python")


def stalls(bench, what, settings):
    document, folder, idle = bench.tab.document, user_folders().data, pause(1)

    def stall(doing, time):
        return Figure(f"Longest freeze while {doing} {what}", time, "ms", Loops(1), idle, "an idle window")

    document.edit_form(settings)
    yield stall("generating", bench.finish(document.generate))
    yield stall("saving", bench.finish(document.save))
    export = MapExport(document.result.zone_map)
    exports = [
        partial(bench.jobs.start, "Exporting", partial(each.write, export, folder / f"map{each.suffix}"))
        for each in MAP_FORMATS
    ]
    yield stall("exporting, in any format,", max(map(bench.finish, exports)))
    yield stall("opening the file of", bench.finish(partial(bench.window.open_path, folder / "map.groundplan")))
    waits = [bench.cancelling(start, after) for start in (document.generate, *exports) for after in (0.01, 0.15, 0.5)]
    yield Figure(
        f"Longest wait to cancel generating or exporting {what}", max(waits), "ms", Loops(2), idle, "an idle window"
    )


def gallery(bench):
    document = bench.tab.document
    document.edit_form(MapSettings())
    one = median(milliseconds(bench.until_painted, document.generate) for _ in range(11))
    times = []
    for _ in range(7):
        times.append(milliseconds(bench.until_painted, document.open_gallery))
        bench.window.findChildren(GalleryDialog)[-1].reject()
        pause(0.2)
    yield Figure(
        "Opening the gallery, until its 24 default maps are painted",
        median(times),
        "ms",
        Loops(3),
        one,
        "generating one map",
    )
    bench.until_painted(document.open_gallery)
    dialog = bench.window.findChildren(GalleryDialog)[-1]
    times = [milliseconds(bench.until_painted, partial(dialog.choices.setCurrentIndex, tab)) for tab in (1, 2, 3)]
    yield Figure(
        "Finding the best of 1,000 default maps in the gallery", max(times), "ms", Loops(30), one, "generating one map"
    )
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
        maps = library_of_maps(bench.window.services, bench.window)
        panel = SavedPanel(maps, map_caption, "")
        panel.resize(300, 700)
        panel.show()
        maps.open()
        run_until(lambda: len(panel.list.rows.entries) >= 10_000)
        panel.repaint()
        panels.append(panel)

    panels, times = [], []
    for _ in range(5):
        times.append(milliseconds(open_list))
        bench.finish(panels[-1].hide)
    query = milliseconds(partial(plain_query, "SELECT id, name, created, width, height, seed FROM saved_map"))
    yield Figure(
        "Showing a list of 10,000 saved maps", median(times), "ms", Loops(2), query, "the database query alone"
    )
    pause(1)
    view, clicks = bench.tab.findChild(LibraryPanel).list, []
    for place in range(100, 10_000, 499):
        view.scrollTo(index := view.rows.index(place, 0))
        pause(0.3)
        click = partial(
            QTest.mouseClick, view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center()
        )
        clicks.append(milliseconds(bench.until_painted, click))
        assert bench.tab.document.saved_id == view.rows.entries[place].id
    query = milliseconds(partial(plain_query, "SELECT * FROM saved_map WHERE id = 77"))
    yield Figure(
        "From a click in a list of 10,000 saved maps to the painted map",
        median(clicks),
        "ms",
        Loops(0.5),
        query,
        "the database query alone",
    )


def figures():
    application = QApplication.instance() or QApplication([])
    bench = Bench()
    yield from gallery(bench)
    yield from generating(bench)
    for what, settings in LARGEST_MAPS.items():
        yield from stalls(bench, f"a {what}", settings)
    yield from library(bench)
    bench.window.close()
    application.quit()
