"""What a click on a region offers."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QAbstractItemView, QMenu, QWidget

from app.tokens.board.range_dialog import RangeDialog
from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.snapshot import tokens_in
from app.widgets.controls import plain_caption

# So that a second click lands on no entry.
_BESIDE_THE_POINTER = QPoint(10, 8)


class RegionMenu(QMenu):
    def __init__(self, parent: QWidget, document: DealDocument, commands: DealCommands) -> None:
        super().__init__(parent)
        self._tab, self._document, self._commands = parent, document, commands

    def serve_board(self, view: BoardView) -> None:
        view.clicked.connect(self._clicked)

    def serve_table(self, table: QAbstractItemView, link: RegionLink) -> None:
        """By a right click, or the keyboard's menu key."""

        def offer(point: QPoint) -> None:
            if link.selected:
                self.offer(min(link.selected), table.viewport().mapToGlobal(point))

        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(offer)

    def offer(self, code: str, where: QPoint) -> None:
        settings, commands = self._document.settings, self._commands
        if not settings or code not in settings.game.by_code:
            return
        self.clear()
        self.addAction(plain_caption(settings.game.by_code[code].name)).setEnabled(False)
        self.addSeparator()
        dealt = None if self._document.shows_odds else commands.dealt
        if holding := dealt and tokens_in(dealt, code):
            self.addAction(plain_caption(f"Pin: keep {holding}"), partial(commands.pin, code))
        veto = "Veto or pin: keep it empty" if dealt and not holding else "Veto: no tokens here"
        self.addAction(veto, partial(commands.veto, code))
        self.addAction("Give it a range…", lambda: RangeDialog(self._tab, self._document, settings, code))
        if own := [each for each in settings.ranges if each.region == code]:
            self.addAction("Clear: deal it freely", partial(commands.clear, own))
        self.popup(where)

    def _clicked(self, code: str | None, adds: bool) -> None:
        if code and not adds:
            self.offer(code, QCursor.pos() + _BESIDE_THE_POINTER)
