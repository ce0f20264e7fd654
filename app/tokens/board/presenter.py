"""The board alone, as large as the screen allows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from app.tokens.board.deal_pane import show_deal_on
from app.tokens.board.view import BoardView
from app.tokens.document.shown_deal import ShownDeal
from app.tokens.pictures.legend import board_legend
from app.widgets.controls import column, label, row
from app.widgets.dialogs import Dialog
from app.widgets.keys import FULL_SCREEN_KEY
from app.widgets.legend import Legend
from engine.tokens.formats.reports import describe_settings, spread_line


def present(parent: QWidget, deal: ShownDeal) -> None:
    dialog, view, legend = Dialog(parent, describe_settings(deal.dealt.settings)), BoardView("Board"), Legend()
    show_deal_on(view, deal)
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
