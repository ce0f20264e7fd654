"""The real window, and the ways to time it."""

import gc
from functools import partial
from itertools import pairwise
from statistics import quantiles
from time import perf_counter

from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtWidgets import QApplication

from app.window.main_window import MainWindow
from engine.files.folders import user_folders
from tests.benchmarks.figure import milliseconds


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
