"""The Tokens tab: lays out the widgets that watch its document, and answers the menus."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu, QStackedWidget

from app.exporting import ExportFormat
from app.services.jobs import do_nothing
from app.tokens.deal.pane import DealPane
from app.tokens.deal.presenter import present
from app.tokens.document.deal_document import DealDocument
from app.tokens.editors.column_question import ask_columns
from app.tokens.editors.profile_editor import ProfileEditor
from app.tokens.export.formats import DEAL_FORMATS, ODDS_FORMATS
from app.tokens.export.request import DealExport
from app.tokens.export.sheet import sheet_pages
from app.tokens.form import TokenForm
from app.tokens.odds.pane import OddsMap, OddsTables
from app.widgets.actions import Command
from app.widgets.controls import STRETCH, action_button, column, panel, row, tab_bar
from app.widgets.dialogs import tell
from app.widgets.print_dialog import PrintDialog
from app.widgets.tab import Context, DocumentTab
from app.widgets.tool_row import ToolRow
from engine.errors import GroundplanError
from engine.files.writing import write_text
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.boards.board_csv import usa_board_text
from engine.tokens.formats.reports import deal_text
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.profiles.profile import Profile

_DEAL_VIEW, _ODDS_VIEW = range(2)
_LEAST_BOARD_WIDTH, _ROOMY_BOARD_WIDTH = 460, 540
_BOARD_TEMPLATE = ExportFormat[None](".csv", "Board", lambda _, path, progress: write_text(path, usa_board_text()))


class TokensTab(DocumentTab[DealDocument]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, document := DealDocument(context.services))
        self.form = TokenForm(document, self.seed, self._board_menu(), self.edit_profiles)
        self.deal_pane, self.odds = DealPane(document, self), OddsMap(document.odds, self._offer_fixes)
        self.odds_tables = OddsTables(self.odds)
        self.views = tab_bar("View", "The dealt board, or the exact odds", ("Board", "Odds"))
        middle, side = QStackedWidget(), QStackedWidget()
        for stack, pages in (
            (middle, (self.deal_pane.middle, panel(column(self.odds, margin=(12, 0, 12, 10))))),
            (side, (self.deal_pane.side, self.odds_tables)),
        ):
            for page in pages:
                stack.addWidget(page)
            self.views.currentChanged.connect(stack.setCurrentIndex)
        tools = [
            action_button(context.actions[name])
            for name in ("back", "forward", "present", "copy_text", "code", "print")
        ]
        export = action_button(context.actions["export"], with_text=True)
        bar = ToolRow(row(self.views, STRETCH, *tools, export, margin=(8, 3, 6, 0), spacing=2), tools[3:])
        self.lay_out(self.form, panel(column(bar, middle, grow=middle), "card"), panel(column(side), "card"), "Tables")
        self.panes.want_picture_width(_LEAST_BOARD_WIDTH, _ROOMY_BOARD_WIDTH)
        self._follow()
        self.deal_pane.lists.columns_changed.connect(self._follow)
        self.views.currentChanged.connect(lambda view: document.show_odds(view == _ODDS_VIEW))
        document.changed.connect(self._follow)
        document.refused.connect(self._offer_fixes)
        document.columns_asked.connect(partial(ask_columns, self))

    def focus_generate(self) -> None:
        self.form.generate_button.setFocus()

    def openers(self) -> Mapping[str, Callable[[Path], object]]:
        return {
            "dealt board": self.document.open_export,
            "profile": self.document.import_profile,
            "board": self.document.open_table,
        }

    def commands(self) -> dict[str, Command]:
        document, shown = self.document, self.document.result
        commands = super().commands() | {
            "copy_text": Command(self._copy_text, shown is not None),
            "present": Command(lambda: present(self, shown) if shown else None, shown is not None),
            "profiles": Command(self.edit_profiles),
        }
        if document.shows_odds:
            commands["export"] = Command(do_nothing, document.odds.odds is not None)
            for name in ("copy_text", "copy_code", "present", "print"):
                commands[name] = commands[name]._replace(is_enabled=False)
        return commands

    def edit_profiles(self) -> None:
        if settings := self.document.settings:
            editor = ProfileEditor(self, self.context, self.document.sources, settings)
            editor.finished.connect(lambda: self._adopt(editor.original))

    def copy_code(self) -> None:
        if shown := self.document.result:
            self.share_code(setup_code(shown.dealt))

    def export_formats(self) -> Sequence[ExportFormat[Any]]:
        return ODDS_FORMATS if self.document.shows_odds else DEAL_FORMATS

    def export(self, export_format: ExportFormat[Any], *, is_print: bool = False) -> None:
        if self.document.shows_odds:
            if odds := self.document.odds.odds:
                self.write_file(export_format, odds, f"{odds.settings.profile.name} odds")
        elif shown := self.document.result:
            dealt = shown.dealt

            def write(paper: str | None) -> None:
                self.write_file(export_format, DealExport(dealt, paper), f"{dealt.settings.profile.name} {dealt.seed}")

            if export_format.has_pages:
                dialog = PrintDialog(
                    self, self.context, lambda paper: partial(sheet_pages, DealExport(dealt, paper)), write
                )
                dialog.open_for(is_export=not is_print)
            else:
                write(None)

    def _follow(self) -> None:
        self.views.setCurrentIndex(_ODDS_VIEW if self.document.shows_odds else _DEAL_VIEW)
        lists = self.deal_pane.lists
        for_odds = self.fontMetrics().horizontalAdvance("District of Columbia00.000At least 1") + 70
        self.panes.want_side_width(max(for_odds, lists.width_for(lists.wanted_columns) + 22))

    def _board_menu(self) -> QMenu:
        menu, use_board = QMenu(self), self.document.use_board
        choose = partial(self.context.files.to_open, self, "Load a board", "Boards (*.csv *.tsv *.txt)", use_board)
        menu.addAction("Load a board from CSV…", choose)
        menu.addAction("Use the USA board", lambda: use_board(None))
        menu.addAction(
            "Save the USA board as CSV, to edit…", lambda: self.write_file(_BOARD_TEMPLATE, None, "my board")
        )
        return menu

    def _adopt(self, profile: Profile) -> None:
        if (loaded := self.document.sources.loaded) and loaded.library.find(profile.name):
            self.document.choose_profile(profile.name)

    def _offer_fixes(self, error: GroundplanError) -> None:
        if isinstance(error, ImpossibleRequestError):
            fixes = [(fix.label, partial(self.document.use_settings, fix.settings)) for fix in error.fixes]
            tell(self, "No board fits these settings", f"{error.cause}\n\nAny of these works:", fixes)
        else:
            tell(self, "These settings cannot work", error)

    def _copy_text(self) -> None:
        if shown := self.document.result:
            self.copy(deal_text(shown.dealt), "Copied the board as text. Paste it into a chat.")
