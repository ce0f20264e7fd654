"""Counts odds on a worker. New settings clear the odds at once, so those on screen are never out of date."""

from PySide6.QtCore import QObject, QTimer, Signal

from app.services.jobs import Jobs
from app.tokens.pictures.layout import BoardLayout, board_layout
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.tokens.odds import TokenOdds, token_odds
from engine.tokens.settings import DealSettings

_DELAY_MS = 60


class OddsCounter(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, lane: str, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._lane = jobs, lane
        self.settings: DealSettings | None = None
        self.layout: BoardLayout | None = None
        self.odds: TokenOdds | None = None
        self.refusal: GroundplanError | None = None
        self.is_counting = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._count)

    @property
    def was_cancelled(self) -> bool:
        return self.settings is not None and not (self.is_counting or self.odds or self.refusal)

    def follow(self, settings: DealSettings | None) -> None:
        if settings != self.settings:
            self.settings = settings
            self.count_again()

    def count_again(self) -> None:
        self._jobs.cancel_lane(self._lane)
        self.odds, self.refusal, self.is_counting = None, None, self.settings is not None
        self._timer.start()
        self.changed.emit()

    def _count(self) -> None:
        if not (settings := self.settings):
            return

        def count(progress: Progress) -> tuple[BoardLayout, TokenOdds | None, GroundplanError | None]:
            try:
                return board_layout(settings.game), token_odds(settings, progress=progress), None
            except GroundplanError as error:
                return board_layout(settings.game), None, error

        def done(outcome: tuple[BoardLayout, TokenOdds | None, GroundplanError | None]) -> None:
            self.layout, self.odds, self.refusal = outcome
            self._stop()

        def cancelled() -> None:
            is_replaced = self.settings is not settings or self._timer.isActive() or self._jobs.is_busy(self._lane)
            if not is_replaced:
                self._stop()

        self._jobs.start("Counting the odds", count, done, on_cancel=cancelled, lane=self._lane)

    def _stop(self) -> None:
        self.is_counting = False
        self.changed.emit()
