"""The running job in the status bar, with its progress and a way to cancel it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from app.services.jobs import Jobs
from app.widgets.controls import STRETCH, button, label, row

# Also how long a job runs before it shows, so that quick ones do not flicker.
_TICK_MS = 150
_STEPS = 1000


class JobStatus(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._title = label(role="soft")
        self._bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self._bar.setFixedWidth(160)
        self._bar.setAccessibleName("Progress")
        self.cancel_button = button("Cancel", "Stop this work (Esc)", self.cancel)
        self.setLayout(row(STRETCH, self._title, self._bar, self.cancel_button, margin=(0, 0, 8, 0)))
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        jobs.changed.connect(self._refresh)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()

    def cancel(self) -> None:
        if shown := self._jobs.shown():
            self._jobs.cancel(shown[-1])

    def _refresh(self) -> None:
        if not self._jobs.shown():
            self._timer.stop()
            self._title.clear()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _tick(self) -> None:
        for job in self._jobs.shown()[-1:]:
            self._title.setText(f"{job.title}…")
            self._bar.setMaximum(_STEPS if job.fraction else 0)
            self._bar.setValue(round(job.fraction * _STEPS))
            self.show()
