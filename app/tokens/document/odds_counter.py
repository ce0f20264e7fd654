"""Finds odds on a worker. New settings clear the odds at once, so those on screen are never out of date.

Sampled odds then sharpen step by step, but only while they are in sight.
"""

from PySide6.QtCore import QObject, QTimer, Signal

from app.services.jobs import Jobs
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.places import BoardLayout
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.tokens.odds import OddsFinder, TokenOdds
from engine.tokens.settings import DealSettings

_DELAY_MS = 60
# Four times the deals halve a margin.
_TIMES_THE_EFFORT = 4


class OddsCounter(QObject):
    changed = Signal()
    # The odds are of the same request as before, with more deals. Or the sharpening has begun or ended.
    sharpened = Signal()

    def __init__(self, jobs: Jobs, lane: str, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self._lane = jobs, lane
        self.settings: DealSettings | None = None
        self.layout: BoardLayout | None = None
        self.odds: TokenOdds | None = None
        self.refusal: GroundplanError | None = None
        self.is_counting = False
        self._finder: OddsFinder | None = None
        # The effort that the sample is to reach, which is 0 once the user has stopped it.
        self._goal = 1.0
        self._is_in_sight = self._needs_sample = False
        # Identifies the running job, to tell a cancel by the user from that of a job which has been replaced.
        self._sampling_job: object | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._count)

    @property
    def was_cancelled(self) -> bool:
        return self.settings is not None and not (self.is_counting or self.odds or self.refusal)

    @property
    def is_sharpening(self) -> bool:
        return self._sampling_job is not None

    @property
    def is_sampled(self) -> bool:
        """Whether anything that is shown of these odds comes from a sample."""
        return bool(self.odds and (self.odds.deals or self._needs_sample))

    def follow(self, settings: DealSettings | None) -> None:
        if settings != self.settings:
            self.settings = settings
            self.count_again()

    def count_again(self) -> None:
        self.jobs.cancel_lane(self._lane)
        self.odds, self.refusal, self.is_counting = None, None, self.settings is not None
        self._finder, self._sampling_job, self._goal = None, None, 1
        self._timer.start()
        self.changed.emit()

    def set_in_sight(self, is_in_sight: bool) -> None:
        self._is_in_sight = is_in_sight
        self._update_sampling()

    def set_needs_sample(self, needs_sample: bool) -> None:
        """Even exact odds need one, for the histograms of some groups."""
        if needs_sample != self._needs_sample:
            self._needs_sample = needs_sample
            self._update_sampling()

    def sharpen(self) -> None:
        """Finish a sample that was stopped, or else halve the margin."""
        if self._finder:
            self._goal = 1 if self._finder.effort < 1 else self._finder.effort * _TIMES_THE_EFFORT
            self._update_sampling()

    def stop_sharpening(self) -> None:
        if self._sampling_job:
            self._goal = 0
            self._update_sampling()

    def _count(self) -> None:
        if not (settings := self.settings):
            return

        def count(progress: Progress) -> tuple[BoardLayout, OddsFinder | None, GroundplanError | None]:
            try:
                return board_layout(settings.game), OddsFinder(settings, progress), None
            except GroundplanError as error:
                return board_layout(settings.game), None, error

        def done(outcome: tuple[BoardLayout, OddsFinder | None, GroundplanError | None]) -> None:
            self.layout, self._finder, self.refusal = outcome
            self.odds = self._finder.odds if self._finder else None
            self._stop()
            self._update_sampling()

        def cancelled() -> None:
            is_replaced = self.settings is not settings or self._timer.isActive() or self.jobs.is_busy(self._lane)
            if not is_replaced:
                self._stop()

        self.jobs.start("Counting the odds", count, done, on_cancel=cancelled, lane=self._lane)

    def _stop(self) -> None:
        self.is_counting = False
        self.changed.emit()

    def _update_sampling(self) -> None:
        """Start or stop the sharpening, as is now wanted."""
        if not (finder := self._finder):
            return
        effort, self.odds = finder.effort, finder.odds
        if not (self._is_in_sight and self.is_sampled and effort < self._goal):
            if self._sampling_job:
                self.jobs.cancel_lane(self._lane)
            self._sampling_job = None
        elif not self._sampling_job:
            self._start_sampling(finder, self._goal)
        self.sharpened.emit()

    def _start_sampling(self, finder: OddsFinder, goal: float) -> None:
        job = self._sampling_job = object()

        def done(_: object) -> None:
            self._sampling_job = None
            self._update_sampling()

        def cancelled() -> None:
            if self._sampling_job is job:
                self.stop_sharpening()

        def failed(error: GroundplanError) -> None:
            cancelled()
            self.jobs.failed.emit(title, error)

        def sharpen(progress: Progress) -> TokenOdds:
            return finder.sharpen(goal, progress)

        title = "Sampling the odds"
        self.jobs.start(title, sharpen, done, failed, on_cancel=cancelled, lane=self._lane)
