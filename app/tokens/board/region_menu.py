"""What a click on a region or a group offers."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QAbstractItemView, QMenu, QWidget

from app.tokens.board.range_dialog import RangeDialog
from app.tokens.board.region_link import RegionLink
from app.tokens.board.rule_dialog import RuleDialog
from app.tokens.board.view import BoardView
from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.snapshot import tokens_in
from app.widgets.controls import plain_caption
from engine.tokens.games.rules import TokenRange
from engine.tokens.restrictions import Restriction
from engine.tokens.settings import DealSettings

# So that a second click lands on no entry.
_BESIDE_THE_POINTER = QPoint(10, 8)


class RegionMenu(QMenu):
    def __init__(self, parent: QWidget, document: DealDocument, commands: DealCommands) -> None:
        super().__init__(parent)
        self._tab, self._document, self._commands = parent, document, commands

    def serve_board(self, view: BoardView) -> None:
        view.clicked.connect(self._clicked)
        view.group_clicked.connect(self.offer_group)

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
        self._start(settings.game.by_code[code].name)
        dealt = None if self._document.shows_odds else commands.dealt
        if holding := dealt and tokens_in(dealt, code):
            self.addAction(plain_caption(f"Pin: keep {holding}"), partial(commands.pin, code))
        veto = "Veto or pin: keep it empty" if dealt and not holding else "Veto: no tokens here"
        self.addAction(veto, partial(commands.veto, code))
        self.addAction("Give it a range…", partial(self._give_range, code))
        self._offer_to_clear(settings, code, is_group=False)
        self.addSeparator()
        for group in settings.game.by_code[code].groups:
            self.addAction(plain_caption(f"Add a rule for {group}…"), partial(self._add_rule, group))
        self.popup(where)

    def offer_group(self, group: str, where: QPoint) -> None:
        settings = self._document.settings
        if not settings or group not in settings.game.groups:
            return
        self._start(group)
        self.addAction("Add a rule…", partial(self._add_rule, group))
        self.addAction("Veto: no tokens here", partial(self._commands.add_rule, TokenRange(group, 0, 0, is_group=True)))
        self._offer_to_clear(settings, group, is_group=True)
        self.popup(where + _BESIDE_THE_POINTER)

    def _start(self, title: str) -> None:
        self.clear()
        self.addAction(plain_caption(title)).setEnabled(False)
        self.addSeparator()

    def _offer_to_clear(self, settings: DealSettings, place: str, *, is_group: bool) -> None:
        own = [
            Restriction("", (each,), rule=each)
            for each in (*settings.ranges, *settings.rules)
            if isinstance(each, TokenRange) and (each.region, each.is_group) == (place, is_group)
        ]
        if own:
            self.addAction("Clear: deal it freely", partial(self._commands.lift, own))

    def _add_rule(self, group: str) -> None:
        self._document.when_tokens_chosen(partial(RuleDialog, self._tab, self._commands, group=group))

    def _give_range(self, code: str) -> None:
        self._document.when_tokens_chosen(partial(RangeDialog, self._tab, self._document, code=code))

    def _clicked(self, code: str | None, adds: bool) -> None:
        if code and not adds:
            self.offer(code, QCursor.pos() + _BESIDE_THE_POINTER)
