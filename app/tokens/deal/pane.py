"""A dealt board: the picture, and the three tables linked to it."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.deal.empty_states import EmptyStates
from app.tokens.deal.token_lists import TokenLists
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.shown_deal import ShownDeal
from app.tokens.pictures.layout import BoardLayout
from app.tokens.pictures.painter import board_legend
from app.widgets.controls import STRETCH, button, column, label, panel, row, rule, selectable
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from app.widgets.tables import Column, Table
from engine.seeds import shown_seed
from engine.text.phrases import cut_short
from engine.tokens.formats.reports import EMPTY_TITLE, describe_settings
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.profiles.profile import COMBINED

_STORM_COLUMNS = (
    Column("Storm"),
    Column("Mansions", is_number=True, sample="Mansions"),
    Column("Mobile homes", is_number=True, sample="Mobile homes"),
)


# The board comes first: on a short screen, the empty states shrink to their codes.
_KEPT_FOR_THE_BOARD = 340
_BLANK = "Press Generate to deal the tokens."


def show_deal_on(view: BoardView, shown: ShownDeal) -> None:
    view.show_board(
        shown.layout, lambda board, painter: board.paint_deal(painter, shown.dealt, shown.ticks), shown.describe
    )


class DealPane(QObject):
    """Its two widgets, `middle` and `side`, stand in different panes of the tab."""

    def __init__(self, document: DealDocument, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._shown: ShownDeal | BoardLayout | None = None
        self.out_of_date = Banner("warning")
        self.view, self.legend, self.empty, self.notes = (
            BoardView("Board", leaves_spare_height=True),
            Legend(),
            EmptyStates(),
            Banner("info"),
        )
        self.caption, self.origin = (
            label(_BLANK, "heading", wrap=True),
            selectable(label(role="soft", wrap=True)),
        )
        self._empty_title = label(EMPTY_TITLE, "heading")
        self._empty_title.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        heading = column(self.caption, self.origin, spacing=1)
        empty = column(rule(), self._empty_title, self.empty, spacing=4)
        middle = column(
            heading, self.out_of_date, self.view, self.legend, self.notes, empty, margin=(12, 2, 12, 8), spacing=4
        )
        # The empty states get the height that the board has no use for.
        middle.setStretchFactor(self.view, 1000)
        middle.setStretchFactor(empty, 1)
        middle.addStretch()
        self.middle = panel(middle)
        self.middle.installEventFilter(self)

        self.lists = TokenLists()
        self.tables = {kind: each.table for kind, each in self.lists.lists.items()}
        for kind, table in self.tables.items():
            table.rows.tick_asked.connect(partial(self._tick, kind))
        self.storms_button = button("Storm totals", "See how many tokens each storm has", self._show_storm_totals)
        self.storms_button.setEnabled(False)
        self.side = panel(column(self.lists, self.storms_button, margin=10, grow=self.lists))
        self.link = RegionLink(self.view, [*self.tables.values(), self.empty])
        self.link.changed.connect(lambda: document.select(self.link.selected))
        document.changed.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.empty.claim_height((event.size().height() - _KEPT_FOR_THE_BOARD) // 2)
        return False

    def _follow(self) -> None:
        document, loaded = self._document, self._document.sources.loaded
        if (shown := document.result or (loaded and loaded.layout)) is not self._shown:
            self._shown = shown
            self.lists.show_deal(document.result)
            if isinstance(shown, ShownDeal):
                self._show_deal(shown)
            elif shown:
                self._show_blank(shown)
        cause = document.out_of_date
        self.out_of_date.say(cause and f"Out of date. {cause}", "Deal again", document.generate)
        self.storms_button.setEnabled(document.result is not None)
        if document.selection != self.link.selected:
            self.link.select(document.selection)

    def _show_blank(self, layout: BoardLayout) -> None:
        self.view.show_board(
            layout, lambda board, painter: board.paint_deal(painter, None), lambda code: layout.board.by_code[code].name
        )
        self.legend.show_entries(board_legend(layout.board))
        self.caption.setText(_BLANK)
        self._empty_title.setText(EMPTY_TITLE)
        self.origin.clear()
        self.notes.say("")
        self.empty.show_regions([])

    def _show_deal(self, shown: ShownDeal) -> None:
        dealt = shown.dealt
        show_deal_on(self.view, shown)
        self.caption.setText(describe_settings(dealt.settings))
        seed, code = cut_short(shown_seed(dealt.seed), 60), cut_short(setup_code(dealt), 80)
        self.origin.setText(f"Seed {seed}  ·  Set-up code {code}")
        self.legend.show_entries(board_legend(dealt.settings.board))
        self.notes.say(" ".join(dealt.notes[:2]))
        self.empty.show_regions([dealt.settings.board.by_code[code] for code in dealt.empty])
        self._empty_title.setText(f"{EMPTY_TITLE} ({len(dealt.empty)})")

    def _tick(self, kind: int, code: str, _is_ticked: bool) -> None:
        self._document.toggle_tick(code, kind)

    def _show_storm_totals(self) -> None:
        if not (shown := self._document.result):
            return
        dialog, settings = Dialog(self.side, "Storm totals"), shown.dealt.settings
        table = Table("Storm totals", "The tokens in each storm’s states", _STORM_COLUMNS)
        table.show_rows([(storm, storm, *totals) for storm, totals in shown.dealt.storm_totals().items()])
        whose = "Both tokens together" if settings.profile.balance == COMBINED else "Each token’s totals"
        words = f"{whose} may differ by up to {settings.storm_difference}. A state with two storms counts in both."
        close = row(STRETCH, dialog.stay_button("Close", dialog.accept, is_default=True))
        dialog.open_with(table, label(words, "soft", wrap=True), close, grow=table, width=400, height=380)
