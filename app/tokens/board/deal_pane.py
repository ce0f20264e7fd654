"""A dealt board with the tables linked to it, its totals by group, and its full-screen view."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QPainter, QResizeEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.tokens.board.empty_regions import EmptyRegions
from app.tokens.board.region_link import RegionLink
from app.tokens.board.token_lists import TokenLists
from app.tokens.board.view import BoardView
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.snapshot import DealSnapshot
from app.tokens.pictures.layout import BoardLayout
from app.tokens.pictures.legend import board_legend
from app.tokens.pictures.marks import range_marks
from app.tokens.pictures.painter import BoardPainter
from app.widgets.controls import (
    STRETCH,
    button,
    column,
    described,
    label,
    panel,
    plain_caption,
    plain_tip,
    row,
    rule,
    selectable,
)
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner
from app.widgets.keys import FULL_SCREEN_KEY
from app.widgets.legend import Legend
from app.widgets.tables import Column, SortableTable
from engine.seeds import brief_seed
from engine.text.phrases import cut_short
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import describe_settings, empty_title, spread_line
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.token_types import Words, capitalised
from engine.tokens.profiles.profile import COMBINED

# The board comes first: on a short screen, the empty regions shrink to their codes.
_KEPT_FOR_THE_BOARD = 340
_LONGEST_CODE = 52
_MOST_OF_NOTES = 180
_BLANK = "Press Generate to deal the tokens."

_LONGEST_COLUMN_TITLE = 18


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
        self.out_of_date = Banner("warning")
        self.view = BoardView("Board", leaves_spare_height=True)
        self.legend, self.empty, self.notes = Legend(), EmptyRegions(), Banner("info")
        self.legend.clicked.connect(self.view.group_clicked)
        self.caption = label(_BLANK, "heading", wrap=True)
        self.origin = selectable(label(role="soft", wrap=True))
        self._empty_title = label(role="heading")
        self._empty_title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.spread = label(wrap=True)
        self.saved_as, self.saved_notes = label(role="title", wrap=True), label(wrap=True)
        heading = column(self.saved_as, self.saved_notes, self.caption, self.spread, self.origin, spacing=1)
        for each in (self.saved_as, self.saved_notes, self.spread):
            each.hide()
        line = rule()
        empty = column(line, self._empty_title, self.empty, spacing=4)
        self._empty_parts = (line, self._empty_title, self.empty)
        self._show_empty_table(False)
        parts = (heading, self.out_of_date, self.view, self.legend, self.notes, empty)
        middle = column(*parts, margin=(12, 2, 12, 8), spacing=4)
        # The empty regions get the height that the board has no use for.
        middle.setStretchFactor(self.view, 1000)
        middle.setStretchFactor(empty, 1)
        middle.addStretch()
        self.middle = panel(middle)
        self.middle.installEventFilter(self)

        self.lists = TokenLists(document.toggle_tick)
        self.groups_button = button("", "", self._show_group_totals)
        self._use_words(Words())
        self.groups_button.setEnabled(False)
        self.side = panel(column(self.lists, self.groups_button, margin=10, grow=self.lists))
        self.link = RegionLink(self.view, [*self.lists.all_tables(), self.empty])
        self.link.changed.connect(lambda: document.select(self.link.selected))
        document.changed.connect(self._follow)

    @property
    def tables(self) -> dict[int, SortableTable]:
        """By type index."""
        return {index: each.table for index, each in self.lists.lists.items()}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.empty.claim_height((event.size().height() - _KEPT_FOR_THE_BOARD) // 2)
        return False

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
        is_this_game = settings and self.view.board and settings.game.regions == self.view.board.layout.game.regions
        self.view.show_marks(range_marks(settings) if settings and is_this_game else {})
        cause = document.out_of_date
        self.out_of_date.say(cause and f"Out of date. {cause}", "Deal again", document.generate)
        self.groups_button.setEnabled(document.result is not None)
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

        self.view.show_board(layout, lambda board, painter: board.paint_deal(painter, None), describe)
        self.legend.show_entries(board_legend(layout.game))
        self.lists.show_blank(layout.game)
        self.caption.setText(_BLANK)
        self._use_words(layout.game.words)
        self.spread.hide()
        self.origin.clear()
        self.notes.say(layout.note)
        self.empty.show_regions([])
        self._show_empty_table(False)

    def _show_deal(self, shown: DealSnapshot) -> None:
        dealt = shown.dealt
        _show_deal_on(self.view, shown)
        self.lists.show_deal(shown)
        self._use_words(words := dealt.settings.game.words)
        self.spread.setText(spread_line(dealt))
        self.spread.setVisible(bool(dealt.spread))
        self.caption.setText(describe_settings(dealt.settings))
        seed, code = brief_seed(dealt.seed), setup_code(dealt)
        shown_code = f"Set-up code {code}" if len(code) <= _LONGEST_CODE else "Copy code gives its long set-up code"
        self.origin.setText(f"Seed {seed}  ·  {shown_code}")
        self.legend.show_entries(board_legend(dealt.settings.game, dealt.settings.types))
        self.notes.say(" ".join(filter(None, (shown.layout.note, *dealt.notes[:2]))))
        empty = [dealt.settings.game.by_code[code] for code in dealt.empty]
        self.empty.show_regions(empty, may_use_codes=shown.layout.shows_codes)
        self._empty_title.setText(f"{empty_title(words)} ({len(dealt.empty)})")
        self._show_empty_table(True)

    def _show_empty_table(self, is_shown: bool) -> None:
        for each in self._empty_parts:
            each.setVisible(is_shown)

    def _use_words(self, words: Words) -> None:
        self.empty.use_words(words)
        self.groups_button.setText(plain_caption(_totals_title(words)))
        described(self.groups_button, _totals_title(words), f"See how many tokens each {words.group.one} has")

    def _show_group_totals(self) -> None:
        if shown := self._document.result:
            _show_group_totals(self.side, shown.dealt)


def _totals_title(words: Words) -> str:
    return f"{capitalised(words.group.one)} totals"


def _show_group_totals(parent: QWidget, dealt: Deal) -> None:
    words = dealt.settings.game.words
    titles = [cut_short(capitalised(token.noun.many), _LONGEST_COLUMN_TITLE) for token in dealt.settings.types]
    columns = [Column(capitalised(words.group.one)), *(Column(each, is_number=True, sample=each) for each in titles)]
    dialog = Dialog(parent, _totals_title(words))
    table = SortableTable(_totals_title(words), f"The tokens in each {words.group.one}’s {words.region.many}", columns)
    table.show_rows([(group, group, *totals) for group, totals in dealt.group_totals().items()])
    close = row(STRETCH, dialog.stay_button("Close", dialog.accept, is_default=True))
    width = max(400, 200 + sum(table.fontMetrics().horizontalAdvance(title) + 12 for title in titles))
    dialog.open_with(table, label(_balance_rule(dealt), "soft", wrap=True), close, grow=table, width=width, height=380)


def _balance_rule(dealt: Deal) -> str:
    settings, words = dealt.settings, dealt.settings.game.words
    together = "Both tokens together" if len(settings.types) == 2 else "All tokens together"
    is_combined = settings.profile.balance == COMBINED
    whose = together if is_combined else "Each token’s totals"
    rule = f"{whose} may differ by up to {settings.group_difference}."
    if settings.group_difference >= (sum if is_combined else max)(settings.counts):
        rule = f"The {words.group.many} are not balanced in this deal: their totals may differ by any number."
    if dealt.spread:
        rule = f"This deal is stacked, so its {words.group.many} are not balanced. {spread_line(dealt)}."
    if words == Words():
        return f"{rule} A state with two storms counts in both."
    if any(region.groups[1:] for region in settings.game.regions):
        return f"{rule} {capitalised(words.region.many)} with several {words.group.many} count in each of them."
    return rule


def present(parent: QWidget, deal: DealSnapshot) -> None:
    """Shows the board alone, as large as the screen allows."""
    dialog, view, legend = Dialog(parent, describe_settings(deal.dealt.settings)), BoardView("Board"), Legend()
    _show_deal_on(view, deal)
    view.hovered.connect(view.show_hover)
    font = legend.font()
    font.setPointSizeF(font.pointSizeF() * 1.3)
    legend.setFont(font)
    legend.show_entries(board_legend(deal.layout.game, deal.dealt.settings.types))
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
