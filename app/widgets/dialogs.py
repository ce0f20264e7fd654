"""Messages, questions and file choices. Every text in them is shown as plain text."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QDir, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QLineEdit, QPushButton, QScrollArea, QWidget

from app.services.preferences import Preferences
from app.widgets.controls import (
    STRETCH,
    Item,
    Margin,
    button,
    column,
    content_height,
    described,
    guard_from_wheel,
    label,
    plain_caption,
    row,
    selectable,
)
from app.widgets.fields import Banner
from engine.errors import GroundplanError
from engine.files.writing import make_folder, unused_path
from engine.text.codes import MAX_CODE_LENGTH

_WIDTH = 460

Choice = tuple[str, Callable[[], object]]


class Dialog(QDialog):
    """Opens without blocking, so that jobs keep reporting; each button carries what it does."""

    _margin: Margin = 18
    _spacing = 12

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.heading = label(title, "title", wrap=True)

    def choice_button(self, text: str, then: Callable[[], object], *, is_default: bool = False) -> QPushButton:
        def choose() -> None:
            self.accept()
            then()

        return self.stay_button(text, choose, is_default=is_default)

    def stay_button(self, text: str, on_click: Callable[[], object], *, is_default: bool = False) -> QPushButton:
        made = button(plain_caption(text), text, on_click, "primary" if is_default else "")
        made.setAutoDefault(True)
        made.setDefault(is_default)
        made.setMinimumWidth(max(84, made.sizeHint().width()))
        return made

    def button_row(self, *buttons: Item) -> QHBoxLayout:
        """At the right, and followed by Cancel."""
        return row(STRETCH, *buttons, self.stay_button("Cancel", self.reject))

    def make_room(self) -> None:
        """Grow for a message that has just appeared."""
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def fit_to(self, area: QScrollArea) -> None:
        """Take the height at which this part does not scroll, as far as the screen allows."""
        if layout := self.layout():
            layout.activate()
        height = self.height() - area.height() + content_height(area)
        self.resize(self.width(), min(height, self.screen().availableSize().height() - 40))

    def open_with(self, *items: Item, grow: Item = None, width: int = _WIDTH, height: int = 0) -> None:
        self.setLayout(layout := column(self.heading, *items, margin=self._margin, spacing=self._spacing, grow=grow))
        room = self.screen().availableSize()
        width = min(max(width, layout.minimumSize().width()), room.width())
        self.resize(width, min(max(height, layout.totalHeightForWidth(width)), room.height() - 40))
        self.open()
        first = (each for each in self.findChildren(QPushButton) if each.isDefault())
        if isinstance(self.focusWidget(), QPushButton | None) and (default := next(first, None)):
            default.setFocus()


class EditorDialog(Dialog):
    """Takes dropped files. It has no heading and narrow margins, to leave its table its rows on a short screen."""

    _margin, _spacing = (10, 8, 10, 8), 6

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.setAcceptDrops(True)
        self.heading.hide()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event)))


def tell(
    parent: QWidget,
    title: str,
    text: object,
    choices: Sequence[Choice] = (),
    *,
    dismiss: str = "",
    is_final: bool = False,
) -> Dialog:
    """A message, or a question if it has choices. Long choices stand one below the other.

    Enter takes the first choice, unless `is_final` says that it cannot be undone.
    """
    dialog = Dialog(parent, title)
    buttons = [dialog.choice_button(*each, is_default=not (place or is_final)) for place, each in enumerate(choices)]
    dismiss = dismiss or ("Cancel" if choices else "OK")
    close = dialog.stay_button(dismiss, dialog.reject, is_default=is_final or not choices)
    is_long = sum(len(words) for words, _ in choices) > 32
    actions = column(*buttons, row(STRETCH, close)) if is_long else row(STRETCH, *buttons, close)
    dialog.open_with(selectable(label(str(text), wrap=True)), STRETCH, actions)
    return dialog


def ask_text(parent: QWidget, title: str, prompt: str, action: str, use: Callable[[str], object]) -> None:
    """The dialog stays open, with the reason, if `use` refuses the text."""
    dialog, problem = Dialog(parent, title), Banner("error")
    field = described(QLineEdit(maxLength=MAX_CODE_LENGTH + 1), title, prompt)

    def confirm() -> None:
        try:
            use(field.text())
        except GroundplanError as error:
            problem.say(str(error))
            dialog.make_room()
        else:
            dialog.accept()

    buttons = dialog.button_row(dialog.stay_button(action, confirm, is_default=True))
    dialog.open_with(label(prompt, wrap=True), field, problem, STRETCH, buttons)
    field.setFocus()


class FileChooser:
    """File dialogs that start in the folder used last."""

    def __init__(self, preferences: Preferences, note_saved: Callable[[Path], object]) -> None:
        self._preferences, self._note_saved = preferences, note_saved

    def to_open(self, parent: QWidget, title: str, name_filter: str, then: Callable[[Path], object]) -> None:
        dialog = self._dialog(parent, title, then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters([name_filter, "All files (*)"])
        dialog.open()

    def to_save(
        self,
        parent: QWidget,
        title: str,
        stem: str,
        suffix: str,
        then: Callable[[Path], object],
        other_suffixes: tuple[str, ...] = (),
    ) -> None:
        def with_ending(path: Path) -> None:
            """Qt takes "town v1.2" to have an ending already."""
            has_ending = path.name.lower().endswith((suffix[suffix.rindex(".") :], *other_suffixes))
            target = path if has_ending else unused_path(path.parent, path.name, suffix)
            self._note_saved(target)
            then(target)

        dialog = self._dialog(parent, title, with_ending)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        ending = suffix.rpartition(".")[2]
        patterns = " ".join(f"*{each}" for each in (suffix, *other_suffixes))
        kind = "Groundplan" if ending.startswith("groundplan") else ending.upper()
        dialog.setNameFilter(f"{kind} files ({patterns})")
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(stem + suffix)
        dialog.open()

    def folder(self, parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
        dialog = self._dialog(parent, title, then)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def _dialog(self, parent: QWidget, title: str, then: Callable[[Path], object]) -> QFileDialog:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folders = (self._preferences.get("folder", ""), documents)
        start = next((folder for folder in folders if folder and QDir(folder).exists()), QDir.homePath())
        dialog = QFileDialog(parent.window(), title, start)
        dialog.setViewMode(QFileDialog.ViewMode.List)  # Qt's own dialog cuts its columns of details short.
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def chosen() -> None:
            path = Path(dialog.selectedFiles()[0])
            self._preferences.set("folder", str(path.parent))
            then(path)

        guard_from_wheel(dialog)
        dialog.accepted.connect(chosen)
        return dialog


def show_folder(parent: QWidget, folder: Path) -> None:
    try:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(make_folder(folder))):
            tell(parent, "The folder is here", f"No file manager answered. The folder is:\n{folder}")
    except GroundplanError as error:
        tell(parent, "The folder cannot be opened", error)


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
