"""What both tabs share: running a job, the seed, history, codes, exports and printing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QWidget

from app.exporting import ExportFormat
from app.services.history import History
from app.services.jobs import Jobs
from app.services.preferences import Preferences
from app.widgets.actions import Actions, Command
from app.widgets.controls import column, order_tabs
from app.widgets.dialogs import FileChooser
from app.widgets.fields import SeedField
from app.widgets.panes import Panes
from engine.files.folders import Folders
from engine.text.escaping import file_stem
from engine.text.phrases import cut_short

Step = TypeVar("Step")
Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Context:
    folders: Folders
    preferences: Preferences
    jobs: Jobs
    actions: Actions
    files: FileChooser
    say: Callable[[str], None]


class GeneratorTab(QWidget, Generic[Step]):
    """A form that generates results. `changed` tells the window to ask for the commands again."""

    changed = Signal()

    def __init__(self, context: Context, lane: str, history: History[Step]) -> None:
        super().__init__()
        self.context = context
        self.history = history
        self.seed = SeedField()
        self._lane = lane
        self.seed.restore(context.preferences.get(f"{lane}.seed", ""))

    def generate(self) -> None:
        raise NotImplementedError

    def display(self, step: Step, *, fill_form: bool) -> None:
        raise NotImplementedError

    def restore_defaults(self) -> None:
        raise NotImplementedError

    def copy_code(self) -> None:
        raise NotImplementedError

    def open_code(self, code: str) -> None:
        raise NotImplementedError

    def export_formats(self) -> Sequence[ExportFormat[Any]]:
        raise NotImplementedError

    def export(self, export_format: ExportFormat[Any], *, is_print: bool = False) -> None:
        raise NotImplementedError

    def print_result(self) -> None:
        self.export(next(each for each in self.export_formats() if each.has_pages), is_print=True)

    def commands(self) -> dict[str, Command]:
        has_result = self.history.current is not None
        return {
            "generate": Command(self.generate),
            "back": Command(lambda: self.step(-1), self.history.can_move(-1)),
            "forward": Command(lambda: self.step(1), self.history.can_move(1)),
            "copy_code": Command(self.copy_code, has_result),
            "code": Command(lambda: None),
            "export": Command(lambda: None, has_result),
            "print": Command(self.print_result, has_result),
            "defaults": Command(self.restore_defaults),
        }

    def lay_out(self, form: QWidget, middle: QWidget, side: QWidget, side_width: int) -> None:
        self.setLayout(column(Panes(form, middle, side, side_width), margin=(8, 6, 8, 0)))
        order_tabs(form)

    def remember(self) -> None:
        self.context.preferences.set(f"{self._lane}.seed", self.seed.wanted() or "")

    def add_step(self, step: Step, *, fill_form: bool = False) -> None:
        self.history.add(step)
        self.context.say("")
        self.display(step, fill_form=fill_form)
        self.changed.emit()

    def step(self, by: int) -> None:
        if self.history.can_move(by):
            self.context.jobs.cancel_lane(self._lane)
            self.display(self.history.move(by), fill_form=True)
            self.changed.emit()

    def copy(self, text: str, message: str) -> None:
        QApplication.clipboard().setText(text)
        self.context.say(message)

    def share_code(self, code: str) -> None:
        self.copy(code, f"Copied {cut_short(code, 60)}. “Enter a code” brings this back on any machine.")

    def say_repeated(self) -> None:
        self.context.say("The same seed gives the same result. Untick Keep for a new one.")

    def write_file(self, export_format: ExportFormat[Subject], subject: Subject, name: str) -> None:
        def write(path: Path) -> None:
            self.context.jobs.start(
                "Exporting",
                lambda progress: export_format.write(subject, path, progress),
                lambda _: self.context.say(f"Exported to {path}"),
            )

        self.context.files.to_save(self, "Export", file_stem(name, "export"), export_format.suffix, write)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the focused button, or generates from a field of the form."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused, QAbstractButton):
            focused.click()
        elif isinstance(focused, QAbstractSpinBox) or focused is self.seed.text:
            self.generate()
