"""A dealt board with the tables linked to it, and its full-screen view."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QPainter, QResizeEvent, QShortcut
from PySide6.QtWidgets import QToolButton, QWidget

from app.services.jobs import Jobs
from app.tokens.board.empty_regions import EmptyRegions
from app.tokens.board.group_totals import GroupTotals
from app.tokens.board.region_link import LinkedTable, RegionLink
from app.tokens.board.token_lists import MOST_LISTS, JointList, TokenLists
from app.tokens.board.view import BoardView
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.snapshot import DealSnapshot
from app.tokens.pictures.legend import board_legend, deal_legend
from app.tokens.pictures.marks import range_marks
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.places import BoardLayout
from app.widgets.controls import (
    column,
    described,
    label,
    panel,
    plain_tip,
    row,
    selectable,
    set_role,
    stack,
)
from app.widgets.dialogs import Dialog, tell
from app.widgets.fields import Banner
from app.widgets.fold import Fold
from app.widgets.keys import FULL_SCREEN_KEY
from app.widgets.legend import Legend
from engine.seeds import brief_seed
from engine.text.phrases import cut_short
from engine.tokens.counting.dealer import COUNT, SHUFFLE
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import describe_settings, empty_title, spread_line
from engine.tokens.settings import DealSettings

_LONGEST_CODE = 52
_MOST_OF_NOTES = 180
_BLANK = "Press Generate to deal the tokens."

_SIDE_MARGIN = 10
# What the button says, and what it explains.
_METHODS = {
    COUNT: (
        "Dealt by counting: exact odds",
        "Groundplan counted every deal that keeps the rules, and drew one of them. "
        "Each had exactly the chance that the profile gives it.",
    ),
    SHUFFLE: (
        "Dealt by shuffling: estimated odds",
        "Groundplan laid the tokens at random, swapped them many times, and stopped at a deal that keeps every rule. "
        "It does this when the deals cannot be counted quickly. The odds of such a deal are estimated, with a margin.",
    ),
}


def _show_deal_on(view: BoardView, shown: DealSnapshot) -> None:
    def paint(board: BoardPainter, painter: QPainter) -> None:
        board.paint_deal(painter, shown.dealt, shown.ticks, is_on_screen=True)

    view.show_board(shown.layout, paint, shown.describe)


class DealPane(QObject):
    """Its two widgets, `middle` and `side`, stand in different panes of the tab."""

    def __init__(self, document: DealDocument, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._shown: DealSnapshot | BoardLayout | None = None
        self._dealt: Deal | None = None
        self._asked_for: DealSettings | None = None
        self.out_of_date = Banner("warning")
        self.view = BoardView("Board", document.services.jobs, leaves_spare_height=True)
        self.legend, self.empty, self.notes = Legend(), EmptyRegions(), Banner("info")
        self.legend.clicked.connect(self.view.group_clicked)
        self.caption = label(_BLANK, "heading", wrap=True)
        self.origin = selectable(label(role="soft", wrap=True))
        self.method = set_role(QToolButton(), "quiet")
        self.method.clicked.connect(self._explain_method)
        self.empty_fold = Fold(self.empty, is_open=False, beside=self.method)
        self.empty_fold.hide()
        self.spread = label(wrap=True)
        self.saved_as, self.saved_notes = label(role="title", wrap=True), label(wrap=True)
        heading = column(self.saved_as, self.saved_notes, self.caption, self.spread, self.origin, spacing=1)
        for each in (self.saved_as, self.saved_notes, self.spread):
            each.hide()
        parts = (heading, self.out_of_date, self.view, self.legend, self.notes, self.empty_fold)
        middle = column(*parts, margin=(12, 2, 12, 8), spacing=4)
        middle.setStretchFactor(self.view, 1000)
        middle.addStretch(1)
        self.middle = panel(middle)

        self.lists, self.joint_list = TokenLists(document.toggle_tick), JointList(document.toggle_tick)
        self._pages, self.totals = stack(self.lists, self.joint_list), GroupTotals()
        self.side = panel(column(self._pages, self.totals, margin=_SIDE_MARGIN, spacing=2, grow=self._pages))
        self.side.installEventFilter(self)
        self.region_tables: list[LinkedTable] = [*self.lists.all_tables(), self.joint_list.table, self.empty]
        self.link = RegionLink(self.view, self.region_tables)
        self.link.changed.connect(lambda: document.select(self.link.selected))
        document.changed.connect(self._follow)

    @property
    def side_width(self) -> int:
        """At which the lists and the totals have room."""
        lists = self.lists.width_for(self.lists.wanted_columns if self._pages.currentWidget() is self.lists else 1)
        return max(lists, min(self.totals.wanted_width, self.lists.width_for(2))) + 2 * _SIDE_MARGIN + 2

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self._share_height()
        return False

    def _share_height(self) -> None:
        """The lists of pieces get their height first, and the group totals what is left."""
        room = self.side.height() - 3 * _SIDE_MARGIN
        spare = room - self.lists.least_height() if self._pages.currentWidget() is self.lists else room
        self.totals.fit_in(min(spare, room // 2))

    def _follow(self) -> None:
        document, loaded = self._document, self._document.sources.loaded
        if (shown := document.result or (loaded and loaded.layout)) is not self._shown:
            self._shown = shown
            if isinstance(shown, DealSnapshot):
                self._show_deal(shown)
            elif shown:
                self._show_blank(shown)
        self._show_name_and_notes()
        settings = document.settings
        if settings and not document.result:
            self._show_types_asked_for(settings)
        is_this_game = settings and self.view.board and settings.game.regions == self.view.board.layout.game.regions
        self.view.show_marks(range_marks(settings) if settings and is_this_game else {})
        cause = document.out_of_date
        self.out_of_date.say(cause and f"Out of date. {cause}", "Deal again", document.generate)
        if document.selection != self.link.selected:
            self.link.select(document.selection)

    def _show_name_and_notes(self) -> None:
        notes = self._document.setup_notes
        self.saved_as.setText(cut_short(self._document.setup_name, 60))
        self.saved_notes.setText(cut_short("  ·  ".join(filter(None, notes.splitlines())), _MOST_OF_NOTES))
        self.saved_notes.setToolTip(plain_tip(notes))
        for each in (self.saved_as, self.saved_notes):
            each.setVisible(bool(each.text()))

    def _show_blank(self, layout: BoardLayout) -> None:
        def describe(code: str) -> str:
            return layout.game.by_code[code].name

        self._dealt = self._asked_for = None
        self.view.show_board(layout, lambda board, painter: board.paint_deal(painter, None), describe)
        self.lists.clear()
        self.joint_list.show_deal(None)
        self.totals.hide()
        self.caption.setText(_BLANK)
        self.spread.hide()
        self.origin.clear()
        self.notes.say(layout.note)
        self.empty.show_regions([])
        self.empty_fold.hide()

    def _show_types_asked_for(self, settings: DealSettings) -> None:
        """Before a deal, the legend and the lists are those that Generate will fill."""
        if settings is not self._asked_for:
            self._asked_for = settings
            indexes = () if self._document.has_nothing_to_deal else settings.listed_indexes
            self.legend.show_entries(deal_legend(settings) if indexes else board_legend(settings.game, ()))
            self.lists.show_blank(settings.types, indexes, settings.game.words)
            self.joint_list.use_types(settings)
            self._pages.setCurrentWidget(self.lists if len(indexes) <= MOST_LISTS else self.joint_list)

    def _show_deal(self, shown: DealSnapshot) -> None:
        dealt = shown.dealt
        _show_deal_on(self.view, shown)
        self._show_lists(shown)
        if dealt is self._dealt:  # Only its ticks have changed.
            return
        self._dealt = dealt
        self.totals.show_deal(shown.summary)
        self._share_height()
        self.spread.setText(spread_line(dealt))
        self.spread.setVisible(bool(dealt.spread))
        self.caption.setText(describe_settings(dealt.settings))
        seed, code = brief_seed(dealt.seed), shown.summary.code
        shown_code = f"Set-up code {code}" if len(code) <= _LONGEST_CODE else "Edit ▸ Copy code gives its set-up code"
        self.origin.setText(f"Seed {seed}  ·  {shown_code}")
        self.legend.show_entries(deal_legend(dealt.settings))
        self.notes.say(" ".join(filter(None, (shown.layout.note, *dealt.notes[:2]))))
        game, title = dealt.settings.game, empty_title(dealt.settings.game.words)
        self.empty.show_regions([game.by_code[code] for code in shown.summary.empty])
        described(self.empty, title, f"The {game.words.region.many} that get no token")
        self.empty_fold.set_title(f"{title} ({len(self.empty.keys()):,})")
        self.empty_fold.button.setEnabled(bool(self.empty.keys()))
        self.empty_fold.show()
        self.method.setText(_METHODS[dealt.method][0])
        described(self.method, *_METHODS[dealt.method])

    def _show_lists(self, shown: DealSnapshot) -> None:
        is_joint = len(shown.dealt.settings.listed_indexes) > MOST_LISTS
        self.joint_list.show_deal(shown if is_joint else None)
        if not is_joint:
            self.lists.show_deal(shown)
        self._pages.setCurrentWidget(self.joint_list if is_joint else self.lists)

    def _explain_method(self) -> None:
        if self._dealt:
            tell(self.middle, *_METHODS[self._dealt.method])


def present(parent: QWidget, deal: DealSnapshot, jobs: Jobs) -> None:
    """Shows the board alone, as large as the screen allows."""
    dialog, view, legend = Dialog(parent, describe_settings(deal.dealt.settings)), BoardView("Board", jobs), Legend()
    _show_deal_on(view, deal)
    view.hovered.connect(view.show_hover)
    font = legend.font()
    font.setPointSizeF(font.pointSizeF() * 1.3)
    legend.setFont(font)
    legend.show_entries(deal_legend(deal.dealt.settings))
    spread = label(spread_line(deal.dealt), wrap=True)
    spread.setFont(font)
    QShortcut(QKeySequence(FULL_SCREEN_KEY), dialog, dialog.accept)
    top = row(dialog.heading, dialog.stay_button("Leave full screen (Esc)", dialog.accept), grow=dialog.heading)
    dialog.setLayout(column(top, spread, view, legend, margin=16, grow=view))
    spread.setVisible(bool(deal.dealt.spread))
    dialog.setWindowFlag(Qt.WindowType.Window)
    dialog.setModal(True)
    dialog.setGeometry(parent.screen().geometry())
    dialog.showFullScreen()
    view.setFocus()
