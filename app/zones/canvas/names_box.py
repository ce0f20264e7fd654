"""The box that chooses a map's name set, and starts a set of the user's own."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QStyledItemDelegate

from app.widgets.controls import ComboBox, described, guard_from_wheel, show_choices
from app.widgets.dialogs import show_folder, tell
from engine.errors import GroundplanError
from engine.text.phrases import cut_short, quoted
from engine.zones.appearance import ENGLISH_NAMES
from engine.zones.naming.sets import BUILT_IN_SETS, check_set, copy_for_editing, set_labels

_MAKE_OWN = ""
_LONGEST_LABEL = 24


def _is_sound(key: str) -> bool:
    try:
        check_set(key)
    except GroundplanError:
        return False
    return True


class NamesBox(ComboBox):
    chosen = Signal(str)  # the key of a set that can be read
    chosen_again = Signal()  # the user's own set that is in use, whose file may have changed

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=20)
        described(self, "Names", "The language of the suggested names. Those that you typed stay as they are.")
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        guard_from_wheel(self)
        self.setItemDelegate(QStyledItemDelegate(self))  # The usual one ignores the style sheet.
        self._key, self._labels = ENGLISH_NAMES, BUILT_IN_SETS
        self.activated.connect(self._choose)

    def sizeHint(self) -> QSize:
        """Wide enough for our own sets. A user's long name must not widen the window."""
        metrics = self.fontMetrics()
        widths = [metrics.horizontalAdvance(self.itemText(place)) for place in range(self.count())]
        return super().sizeHint() - QSize(max(widths, default=0) - max(widths[: len(BUILT_IN_SETS)], default=0), 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_set(self, key: str) -> None:
        self._key = key
        if key not in BUILT_IN_SETS:
            self._look_for_files()
        texts = {each: f"{cut_short(label, _LONGEST_LABEL)} names" for each, label in self._labels.items()}
        if key not in texts:
            texts[key] = f"{cut_short(key.title(), _LONGEST_LABEL)} (missing)"
        elif key not in BUILT_IN_SETS and not _is_sound(key):
            texts[key] = f"{cut_short(self._labels[key], _LONGEST_LABEL)} (faulty)"
        show_choices(self, texts | {_MAKE_OWN: "Make your own…"}, key)

    def showPopup(self) -> None:
        """A file that was saved a moment ago is in the list."""
        self._look_for_files()
        self.show_set(self._key)
        super().showPopup()

    def _look_for_files(self) -> None:
        try:
            self._labels = set_labels()
        except GroundplanError:  # Choosing a set of one's own, or making one, says what is wrong with the folder.
            self._labels = BUILT_IN_SETS

    def _choose(self) -> None:
        key = self.currentData()
        self.show_set(self._key)
        try:
            if key == _MAKE_OWN:
                self._make_own()
            elif key != self._key:
                check_set(key)
                self.chosen.emit(key)
            elif key not in BUILT_IN_SETS:
                check_set(key)
                self.chosen_again.emit()
        except GroundplanError as error:
            tell(self, "No copy was made" if key == _MAKE_OWN else "These names cannot be used", error)

    def _make_own(self) -> None:
        path = copy_for_editing(self._key if self._key in BUILT_IN_SETS else ENGLISH_NAMES)
        show_folder(self, path.parent)
        advice = "Open it in any text editor: its first lines say how it works. Then choose it in this list."
        tell(self, "Your own names", f"{quoted(path.name)} is a copy for you to edit, in {path.parent}. {advice}")
