"""Reads and drives the Tokens tab and the game editor."""

from dataclasses import replace

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from app.tokens.game_editor.editor import GameEditor
from app.window.map_as_board import map_as_board
from engine import generate_map
from engine.progress import no_progress
from engine.tokens.games.game_file import read_game
from tests.app.driver import LEFT, NO_KEYS

CTRL = Qt.KeyboardModifier.ControlModifier

_KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return, "\x1b": Qt.Key.Key_Escape, "\x7f": Qt.Key.Key_Delete}


class Maker:
    """Someone at the game editor."""

    def __init__(self, user, board=None, path=None, picture=None):
        self.user, self.saved = user, []
        self.editor = GameEditor(user.window, user.window.context, board, path, picture)
        self.editor.saved.connect(self.saved.append)
        self.form, self.board = self.editor.form, self.editor.board
        self.table = self.form.table
        self.editor.activateWindow()
        user.settle()

    @property
    def game(self):
        return self.editor.document.preview.reading.game

    @property
    def cells(self):
        return [row.cells for row in self.editor.document.draft.rows]

    def type(self, text, keys=NO_KEYS):
        for char in text:
            QTest.keyClick(self.editor.focusWidget(), _KEYS.get(char, char), keys)
            QApplication.processEvents()
        self.user.settle()

    def type_in(self, row, column, text):
        self.user.click_cell(self.table, row, column)
        self.type(text)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.type("v", CTRL)

    def point(self, *spot):
        return self.board.view.point_of(spot).toPoint()

    def click_picture(self, *spot):
        QTest.mouseClick(self.board.view.viewport(), LEFT, pos=self.point(*spot))
        self.user.settle()

    def click_region(self, code):
        QTest.mouseClick(self.board.view.viewport(), LEFT, pos=point_on(self.board.view, code))
        self.user.settle()

    def choose_colour(self, name):
        menu = next(each for each in self.editor.findChildren(QMenu) if each.isVisible())
        self.user.click(next(each for each in menu.findChildren(QToolButton) if each.accessibleName() == name))

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        for event in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.editor, event(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
        self.user.settle()

    def save(self):
        self.user.click(self.editor.save_button)
        return read_game(self.saved[0]) if self.saved else None


def deal_usa_tokens(player):
    """On a spreadsheet's board, which names no tokens."""
    player.generate()
    player.press("Mansions and mobile homes, as in the USA game")


def piece_tables(pane):
    """The lists beside the board, by type index."""
    return {index: each.table for index, each in pane.lists.lists.items()}


def cells(table):
    model = table.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())] for row in range(model.rowCount())
    ]


def point_on(view, code):
    return view.scene_transform().map(view.board.layout.places[code].label.center()).toPoint()


def names(player):
    box = player.tokens.form.profile_box
    return [box.itemText(place) for place in range(box.count())]


def island():
    return replace(map_as_board(generate_map(seed="isle"), no_progress), name="Isle")
