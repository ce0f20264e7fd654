"""Uses the real window as a person does: by clicks and keys."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from app.window.main_window import MainWindow
from app.window.tabs import TOKENS_TAB, ZONES_TAB

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot, folders, size=(1280, 800)):
        self.qtbot = qtbot
        self.window = MainWindow(folders)
        if size:
            self.window.resize(*size)
        self.window.show()
        if self.window.tabs.currentIndex() == 0:
            self.wait(lambda: self.zones.document.library.is_loaded or self.zones.document.library.problem)
        self.settle()

    @property
    def zones(self):
        return self.window.tab_of(ZONES_TAB)

    @property
    def tokens(self):
        return self.window.tab_of(TOKENS_TAB)

    @property
    def map(self):
        return self.zones.document.result.zone_map

    @property
    def dealt(self):
        return self.tokens.document.result.dealt

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        QApplication.processEvents()
        self.wait(lambda: not self.window.jobs.running)
        for _ in range(3):  # A change of size climbs the nested layouts one event at a time.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.settle()

    def type(self, widget, text, *, enter=False):
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, str(text))
        if enter:
            QTest.keyClick(widget, Qt.Key.Key_Return)
        self.settle()

    def choose(self, box, text):
        box.showPopup()
        self.click_cell(box.view(), box.findText(text))
        if box.view().isVisible():
            QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()
        assert box.currentText() == text

    def act(self, name):
        action = self.window.menu_actions[name]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def pick(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        self.settle()

    def click_cell(self, view, row, column=0, *, on_tick=False):
        view.scrollTo(view.model().index(row, column))
        box = view.visualRect(view.model().index(row, column))
        QTest.mouseClick(
            view.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()) if on_tick else box.center()
        )
        self.settle()

    def dialogs(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

    @property
    def dialog(self):
        self.wait(self.dialogs)
        return self.dialogs()[-1]

    def dialog_text(self):
        return "\n".join(label.text() for label in self.dialog.findChildren(QLabel) if label.isVisible())

    def press(self, text, within=None):
        buttons = (within or self.dialog).findChildren(QAbstractButton)
        self.click(next(each for each in buttons if each.isVisible() and each.text().startswith(text)))

    def answer(self, text):
        self.type(self.dialog.findChild(QLineEdit), text, enter=True)

    def give_file(self, path):
        """Returns the name that the dialog suggested."""
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        suggested = field.text()
        field.setText(str(path))
        dialog.accept()
        self.settle()
        return suggested

    def export(self, label):
        """A format of the Export menu; on the Zone map tab, a purpose, Map file or a format of the Data menu."""
        if self.window.tab is not self.zones:
            self.pick(self.window.menu_actions.menus["export"], label)
            return
        self.act("export_map")
        if self.dialog.purposes.findItems(label, Qt.MatchFlag.MatchExactly):
            self.choose_purpose(label)
        elif label == "Map file":
            self.press(label)
        else:
            self.pick(self.control("Data").menu(), label)

    def choose_purpose(self, label):
        purposes = self.dialog.purposes
        self.click_cell(purposes, purposes.row(purposes.findItems(label, Qt.MatchFlag.MatchExactly)[0]))

    def control(self, name):
        """The dialog's visible control of this name."""
        return next(
            each for each in self.dialog.findChildren(QWidget) if each.isVisible() and each.accessibleName() == name
        )

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
        self.settle()

    def scroll(self, widget, angle, *, pixels=(0, 0), phase=Qt.ScrollPhase.NoScrollPhase, keys=NO_KEYS, at=None):
        at = QPointF(at or widget.rect().center())
        buttons = Qt.MouseButton.NoButton
        event = QWheelEvent(at, widget.mapToGlobal(at), QPoint(*pixels), QPoint(*angle), buttons, keys, phase, False)
        QApplication.sendEvent(widget, event)

    def point_of(self, plot):
        return self.zones.canvas.view.mapFromScene(*self.map.shape.centre(plot))

    def drag_on_map(self, start, end):
        viewport = self.zones.canvas.view.viewport()
        QTest.mousePress(viewport, LEFT, pos=start)
        QTest.mouseMove(viewport, end)
        QTest.mouseRelease(viewport, LEFT, pos=end)
        self.settle()

    def lock(self, zone_id):
        centre = self.point_of(self.zones.canvas.art.centres[zone_id])
        QTest.mouseDClick(self.zones.canvas.view.viewport(), LEFT, pos=centre)
        self.settle()

    def erase(self, zone_id):
        """One plot in the middle of the zone, which it returns."""
        tools, plot = self.zones.canvas.tools, self.zones.canvas.art.centres[zone_id]
        self.click(tools.buttons["eraser"])
        self.drag_on_map(*[self.point_of(plot)] * 2)
        self.click(tools.buttons["pointer"])
        return plot

    def drafts(self):
        """The maps in the list of drafts, once it has caught up."""
        self.zones.document.autosave_and_wait()
        return [
            self.zones.document.autosave.drafts.load(entry.id).zone_map
            for entry in self.zones.drafts_page.content.list.rows.entries
        ]

    def saved(self):
        library = self.zones.document.library
        return {map_id: library.store.load(map_id)[0] for map_id in library.entries}

    def generate(self, seed=None):
        if seed:
            self.type(self.window.tab.seed.text, seed)
        self.click(self.window.tab.form.generate_button)

    def close(self):
        for dialog in self.dialogs():
            QDialog.done(dialog, 0)
        self.window.force_close()
        self.window.deleteLater()
