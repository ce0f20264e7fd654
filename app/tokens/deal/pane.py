"""A dealt board: the picture, and the three tables linked to it."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QLabel, QSizePolicy

from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.deal.empty_states import EmptyStates
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.shown_deal import ShownDeal
from app.tokens.pictures.layout import BoardLayout
from app.tokens.pictures.painter import board_legend
from app.tokens.pictures.pieces import paint_space
from app.widgets.controls import STRETCH, button, column, label, panel, row, rule, selectable
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from app.widgets.tables import Column, Table
from engine.text.phrases import cut_short
from engine.tokens.formats.reports import EMPTY_TITLE, TABLE_TITLES, describe_settings, named_counts
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.profiles.profile import COMBINED, KINDS

_USUAL_ROWS = 10
_COLUMNS = (Column("State"), Column("Count", is_number=True, sample="Count"))
_STORM_COLUMNS = (
    Column("Storm"),
    Column("Mansions", is_number=True, sample="Mansions"),
    Column("Mobile homes", is_number=True, sample="Mobile homes"),
)


_BLANK = "Press Generate to deal the tokens."


def show_deal_on(view: BoardView, shown: ShownDeal) -> None:
    view.show_board(
        shown.layout, lambda board, painter: board.paint_deal(painter, shown.dealt, shown.ticks), shown.describe
    )


def _token_icon(kind: int) -> QLabel:
    pixmap = QPixmap(66, 66)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_space(painter, pixmap.rect().toRectF(), kind)
    made = QLabel(pixmap=pixmap, scaledContents=True)
    made.setFixedSize(22, 22)
    return made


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
        heading = column(self.caption, self.origin, spacing=1)
        empty = column(rule(), self._empty_title, self.empty, spacing=4)
        middle = column(
            heading, self.out_of_date, self.view, self.legend, self.notes, empty, margin=(12, 2, 12, 8), spacing=4
        )
        self.middle = panel(middle)
        # The board comes first: on a short screen, the empty states scroll.
        middle.setStretchFactor(self.view, 4)
        middle.setStretchFactor(empty, 1)

        self.tables = {
            kind: Table(title, "Tick each state as you lay its pieces", _COLUMNS, ticks=True)
            for kind, title in TABLE_TITLES.items()
        }
        self.totals = {kind: label(role="soft") for kind in KINDS}
        self.storms_button = button("Storm totals", "See how many tokens each storm has", self._show_storm_totals)
        self.storms_button.setEnabled(False)
        side = self._side_layout = column(margin=10, spacing=4)
        for kind, table in self.tables.items():
            table.setSelectionMode(Table.SelectionMode.SingleSelection)
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            table.rows.tick_asked.connect(partial(self._tick, kind))
            side.addLayout(row(_token_icon(kind), label(TABLE_TITLES[kind], "heading"), STRETCH, self.totals[kind]))
            side.addWidget(table, 1)
            side.addSpacing(6)
        side.addWidget(self.storms_button)
        self.side = panel(side)
        self.link = RegionLink(self.view, [*self.tables.values(), self.empty])
        self.link.changed.connect(lambda: document.select(self.link.selected))
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        document, loaded = self._document, self._document.sources.loaded
        if (shown := document.result or (loaded and loaded.layout)) is not self._shown:
            self._shown = shown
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
        for kind, table in self.tables.items():
            table.show_rows([])
            self.totals[kind].clear()

    def _show_deal(self, shown: ShownDeal) -> None:
        dealt = shown.dealt
        show_deal_on(self.view, shown)
        self.caption.setText(describe_settings(dealt.settings))
        self.origin.setText(f"Seed {cut_short(dealt.seed, 40)}  ·  Set-up code {cut_short(setup_code(dealt), 80)}")
        self.legend.show_entries(board_legend(dealt.settings.board))
        self.notes.say(" ".join(dealt.notes[:2]))
        self.empty.show_regions([dealt.settings.board.by_code[code] for code in dealt.empty])
        self._empty_title.setText(f"{EMPTY_TITLE} ({len(dealt.empty)})")
        for kind, table in self.tables.items():
            ticked = {code for code, ticked_kind in shown.ticks if ticked_kind == kind}
            table.show_rows(named_counts(dealt, kind), ticked)
            self._side_layout.setStretchFactor(table, min(_USUAL_ROWS, len(dealt.tokens[kind])) + 1)
            laid, total = sum(dealt.tokens[kind][code] for code in ticked), dealt.settings.counts[kind]
            self.totals[kind].setText(f"{laid}/{total} laid" if laid else f"Total {total}")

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
