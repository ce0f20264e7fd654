"""What every tab shares: its document's seed and undo, codes, exports and printing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QWidget

from app.exporting import ExportFormat
from app.services.document import Document
from app.services.jobs import do_nothing
from app.services.services import Services
from app.widgets.actions import Actions, Command
from app.widgets.controls import column, order_tabs
from app.widgets.dialogs import FileChooser, tell
from app.widgets.fields import SeedField
from app.widgets.panes import Panes
from engine.text.escaping import file_stem
from engine.text.phrases import cut_short

Doc = TypeVar("Doc", bound=Document[Any, Any])
Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Context:
    """What a window gives its tabs."""

    services: Services
    actions: Actions
    files: FileChooser


class DocumentTab(QWidget, Generic[Doc]):
    """The base of both tabs. On `changed`, the window calls `commands` again to update its menus."""

    changed = Signal()
    # For Help ▸ Keyboard shortcuts: the purpose and the keys of shortcuts that no action or button has.
    more_keys: tuple[tuple[str, str], ...] = ()

    def __init__(self, context: Context, document: Doc) -> None:
        super().__init__()
        self.context, self.document = context, document
        self.seed = SeedField(document)
        document.changed.connect(self.changed)

    def focus_generate(self) -> None:
        raise NotImplementedError

    def openers(self) -> Mapping[str, Callable[[Path], object]]:
        """The function that opens each of the tab's `FileKind`s, by its name."""
        raise NotImplementedError

    def copy_code(self) -> None:
        raise NotImplementedError

    def export_formats(self) -> Sequence[ExportFormat[Any]]:
        """For the Export menu. A tab with a dialog in its place needs neither this nor `export`."""
        raise NotImplementedError

    def export(self, export_format: ExportFormat[Any], *, is_print: bool = False) -> None:
        raise NotImplementedError

    def print_result(self) -> None:
        self.export(next(each for each in self.export_formats() if each.has_pages), is_print=True)

    def commands(self) -> dict[str, Command]:
        document = self.document
        has_result = document.result is not None
        return {
            "generate": Command(document.generate),
            "back": Command(partial(document.step, -1), document.can_step(-1)),
            "forward": Command(partial(document.step, 1), document.can_step(1)),
            "copy_code": Command(self.copy_code, has_result),
            "code": Command(do_nothing),
            "export": Command(do_nothing, has_result),
            "print": Command(self.print_result, has_result),
            "defaults": Command(document.restore_defaults),
        }

    def lay_out(self, form: QWidget, middle: QWidget, side: QWidget, side_title: str) -> None:
        self.panes = Panes(form, middle, side, side_title)
        self.setLayout(column(self.panes, margin=(8, 6, 8, 0)))
        order_tabs(form)

    def copy(self, text: str, message: str) -> None:
        QApplication.clipboard().setText(text)
        self.context.services.say(message)

    def share_code(self, code: str, warning: str = "") -> None:
        outcome = warning or "“Enter a code” brings this back on any machine."
        self.copy(code, f"Copied {cut_short(code, 60)}. {outcome}")

    def write_file(self, export_format: ExportFormat[Subject], subject: Subject, name: str, ending: str = "") -> None:
        """The suggested file name is the name, which may be cut short, and then the `ending` and the suffix."""
        services = self.context.services

        def done(path: Path, note: str | None) -> None:
            services.say(f"Exported to {path}")
            if note:
                tell(self, "Exported", note)

        def write(path: Path) -> None:
            services.jobs.start("Exporting", partial(export_format.write, subject, path), partial(done, path))

        stem = file_stem(name, "export") + ending
        self.context.files.to_save(self, "Export", stem, export_format.suffix, write, export_format.other_suffixes)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the focused button, or generates from a field of the form."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused, QAbstractButton):
            focused.click()
        elif isinstance(focused, QAbstractSpinBox) or focused is self.seed.text:
            self.document.generate()
