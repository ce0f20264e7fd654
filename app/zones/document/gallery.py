"""Candidates for the next map. Each can be grown again from its seed, so only that and a picture are held."""

from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from app.services.jobs import Jobs
from app.zones.pictures.art import PlotOptions
from app.zones.pictures.painter import preview
from engine.errors import GroundplanError
from engine.progress import Progress, portion
from engine.seeds import new_seed
from engine.zones.editing.locks import NOTHING_KEPT
from engine.zones.growth.batch import generate_many
from engine.zones.growth.scores import Merit
from engine.zones.settings import MapSettings
from engine.zones.zone_map import ZoneMap

SHOWN = 24
SEARCHED = 1000

_LANE = "gallery"
_UPDATE_SECONDS = 0.4


class Candidate(NamedTuple):
    seed: str
    score: float
    picture: QImage


class Gallery(QObject):
    changed = Signal()
    _found = Signal(object, object, int)  # the search, its best so far, and how many maps it has seen

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.request = MapSettings(), NOTHING_KEPT
        self.candidates: tuple[Candidate, ...] = ()
        self.merit: Merit | None = None
        self.seen = self.wanted = 0
        self.problem = ""
        self._search: object = None
        self._found.connect(self._show)

    @property
    def is_searching(self) -> bool:
        return self._search is not None

    def search(self, merit: Merit | None, side: int, options: PlotOptions) -> None:
        """Find the maps that score best, or with no `merit` any maps. Pictures are `side` pixels wide."""
        search = self._search = object()
        settings, kept = self.request
        wanted = SEARCHED if merit else SHOWN
        self.merit, self.candidates, self.seen, self.wanted, self.problem = merit, (), 0, wanted, ""

        def work(progress: Progress) -> None:
            best: list[Candidate] = []
            unpainted: list[tuple[float, ZoneMap]] = []
            stages = (portion(progress, done / wanted, (done + 1) / wanted) for done in range(wanted))
            shown_at = monotonic()
            for seen, zone_map in enumerate(generate_many(kept, settings, _new_seeds(wanted), stages.__next__), 1):
                unpainted.append((merit.score(zone_map) if merit else 0, zone_map))
                # Most of the best so far are soon beaten, so they are painted only at intervals.
                if not merit or seen == wanted or monotonic() - shown_at > _UPDATE_SECONDS:
                    best, unpainted = _best_of(best, unpainted, side, options), []
                    self._found.emit(search, tuple(best), seen)
                    shown_at = monotonic()

        def end(error: GroundplanError | None = None) -> None:
            if self._search is search:
                self._search, self.problem = None, str(error or "")
                self.changed.emit()

        self._jobs.start("Filling the gallery", work, end, end, on_cancel=end, lane=_LANE)
        self.changed.emit()

    def stop(self) -> None:
        """What was found so far stays."""
        self._jobs.cancel_lane(_LANE)
        self._search = None
        self.changed.emit()

    def _show(self, search: object, best: tuple[Candidate, ...], seen: int) -> None:
        if search is self._search:
            self.candidates, self.seen = best, seen
            self.changed.emit()


def _best_of(
    best: list[Candidate], others: list[tuple[float, ZoneMap]], side: int, options: PlotOptions
) -> list[Candidate]:
    scored: list[tuple[float, Candidate | ZoneMap]] = [*((each.score, each) for each in best), *others]
    return [
        each if isinstance(each, Candidate) else Candidate(each.seed, score, preview(each, side, options))
        for score, each in sorted(scored, key=lambda pair: -pair[0])[:SHOWN]
    ]


def _new_seeds(count: int) -> Iterator[str]:
    seeds: set[str] = set()
    while len(seeds) < count:
        seeds.add(new_seed())
    return iter(seeds)
