"""The Tokens tab: lays out the widgets that watch its document, and gives the menus their commands."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QFileInfo

from app.exporting import ExportFormat
from app.services.jobs import do_nothing
from app.tokens.board.deal_pane import DealPane, present
from app.tokens.board.range_dialog import UNSAVED_RANGE, RangeDialog
from app.tokens.board.region_menu import RegionMenu
from app.tokens.board.view import BoardView
from app.tokens.column_dialog import ask_columns
from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.tokens.editor_autosave import EditorKind, Recovered
from app.tokens.export.formats import COMPARISON_FORMATS, DEAL_FORMATS, ODDS_FORMATS
from app.tokens.export.request import DealExport
from app.tokens.form.game_menu import GameButton, GameMenu
from app.tokens.form.token_form import TokenForm
from app.tokens.form.unsaved_work import UnsavedWork
from app.tokens.game_editor.saving import UNSAVED_GAME
from app.tokens.odds.view import OddsView
from app.tokens.profile_editor.editor import UNSAVED_PROFILE, ProfileEditor
from app.tokens.saved import UNSAVED_SETUP, SaveDialog, SetupsPanel
from app.widgets.actions import Command
from app.widgets.controls import STRETCH, action_button, column, panel, row, stack, tab_bar
from app.widgets.dialogs import tell
from app.widgets.lazy_page import LazyPage
from app.widgets.library.backups import BackupDialogs
from app.widgets.tab import Context, DocumentTab
from app.widgets.tool_row import ToolRow
from app.widgets.zoom import ZOOM_STEP
from engine.errors import GroundplanError
from engine.storage.labels import saved_on
from engine.text.phrases import listed, quoted
from engine.tokens.advice import ImpossibleRequestError, UndecidedRequestError
from engine.tokens.formats.reports import deal_text
from engine.tokens.games.board_csv import usa_game
from engine.tokens.settings import DealSettings

_DEAL_VIEW, _ODDS_VIEW, _SAVED_VIEW = range(3)
_LEAST_BOARD_WIDTH, _ROOMY_BOARD_WIDTH = 460, 540


class TokensTab(DocumentTab[DealDocument]):
    more_keys = (
        ("Move over a board that is zoomed in", "Arrows"),
        ("Tick the selected row", "Space"),
        ("Rename a saved set-up", "F2"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context, document := DealDocument(context.services))
        self._backups = BackupDialogs.of(self, context)
        self.deal_commands = DealCommands(document)
        self.games = GameMenu(self, lambda: self.form.tokens.edit_types())
        self.game_button = GameButton(self.games)
        resumers: dict[EditorKind, Callable[[Recovered], object]] = {
            UNSAVED_GAME: self.games.resume_game,
            UNSAVED_PROFILE: partial(self._resume_in_its_game, self.edit_profiles),
            UNSAVED_SETUP: self._resume_setup,
            UNSAVED_RANGE: partial(self._resume_in_its_game, self._resume_range),
        }
        self.unsaved_work = UnsavedWork(context.services, resumers)
        self.form: TokenForm = TokenForm(document, self.seed, self.unsaved_work, self.save, self.edit_profiles)
        self.deal_pane, self.odds = DealPane(document, self), OddsView(document, self._offer_fixes, self)
        self.saved_page = LazyPage(partial(SetupsPanel, context, document))
        self.region_menu = self._make_region_menu()
        tip = "The dealt board, the odds, or your saved set-ups"
        self.views = tab_bar("View", tip, ("Board", "Odds", "Saved"))
        middle = self._middle = stack(self.deal_pane.middle, self.odds.middle)
        side = self._side = stack(self.deal_pane.side, self.odds.side, self.saved_page)
        self.views.currentChanged.connect(self._show_view)

        names = ("back", "forward", "present", "copy_text", "code", "print")
        tools = [action_button(context.actions[name]) for name in names]
        export = action_button(context.actions["export"], with_text=True)
        bar = ToolRow(row(self.views, STRETCH, *tools, export, margin=(8, 3, 6, 0), spacing=2), tools[3:])
        table = column(
            row(self.game_button, STRETCH, margin=(12, 10, 12, 0)), column(bar, middle, grow=middle), spacing=0
        )
        table.setStretch(1, 1)
        self.lay_out(self.form, panel(table, "card"), panel(column(side), "card"), "Tables")
        self.panes.want_picture_width(_LEAST_BOARD_WIDTH, _ROOMY_BOARD_WIDTH)
        self._follow()
        self.deal_pane.lists.columns_changed.connect(self._follow)
        self.views.currentChanged.connect(self._view_chosen)
        document.changed.connect(self._follow)
        document.refused.connect(self._offer_fixes)
        document.columns_asked.connect(partial(ask_columns, self))

    def focus_generate(self) -> None:
        self.form.generate_button.setFocus()

    def openers(self) -> Mapping[str, Callable[[Path], object]]:
        return {
            "set-up": self.document.open_file,
            "profile": self.document.import_profile,
            "board": GameChoice(self.document).open_table,
            "game": self.games.open_file,
            "picture of a board": self.games.new_game,
        }

    def commands(self) -> dict[str, Command]:
        document, shown = self.document, self.document.result
        commands = super().commands() | {
            "copy_text": Command(self._copy_text, shown is not None),
            "present": Command(
                lambda: present(self, shown, document.services.jobs) if shown else None, shown is not None
            ),
            "profiles": Command(self.edit_profiles),
            "save": Command(self.save, shown is not None, text="&Save set-up…"),
            "restore": Command(self._backups.show),
            "new_game": Command(self.games.new_game),
            "edit_game": Command(self.games.edit_game),
            "region": Command(self._offer_region, bool(document.selection)),
            "zoom_in": Command(partial(self._zoom, ZOOM_STEP)),
            "zoom_out": Command(partial(self._zoom, 1 / ZOOM_STEP)),
            "fit": Command(lambda: self._visible_board().fit()),
            "unlike": Command(self.deal_commands.avoid_last_game, bool(shown or document.library.entries)),
        }
        if document.shows_odds:
            commands["export"] = Command(do_nothing, document.odds.odds is not None)
            for name in ("copy_text", "copy_code", "present", "print"):
                commands[name] = commands[name]._replace(is_enabled=False)
        return commands

    def edit_profiles(self, recovered: Recovered | None = None) -> None:
        def edit(settings: DealSettings) -> None:
            editor = ProfileEditor(self, self.context, self.document.sources, settings, recovered)
            editor.finished.connect(lambda: self._choose_edited_profile(editor))

        self.document.when_tokens_chosen(edit)

    def save(self, recovered: Recovered | None = None) -> None:
        if shown := self.document.result:
            SaveDialog(self, self.document, shown, recovered)

    def copy_code(self) -> None:
        if (shown := self.document.result) and (loaded := self.document.sources.loaded):
            profile = shown.dealt.settings.profile
            here = loaded.library.find(profile.name)
            is_starter = here is not None and here.path is None and here.rules == profile.rules
            is_own = {"profile": not is_starter, "game": not isinstance(shown.game_source, str)}
            own = [part for part in is_own if is_own[part]]
            self.share_code(shown.summary.code, f"Another machine needs your {listed(own)} too." if own else "")

    def export_formats(self) -> Sequence[ExportFormat[Any]]:
        if not self.document.shows_odds:
            return DEAL_FORMATS
        return COMPARISON_FORMATS if self.document.comparison else ODDS_FORMATS

    def export(self, export_format: ExportFormat[Any], *, is_print: bool = False) -> None:
        if not self.document.shows_odds:
            self._export_deal(export_format, is_print=is_print)
        elif odds := self.document.odds.odds:
            self.write_file(export_format, self.document.comparison or odds, _file_name(odds.settings, "odds"))

    def _export_deal(self, export_format: ExportFormat[DealExport], *, is_print: bool) -> None:
        if not (shown := self.document.result):
            return
        name, entry = self.document.setup_name, self.document.saved_entry
        date = saved_on(entry) if entry else None
        export = DealExport(shown.dealt, None, name, self.document.setup_notes, date, shown.ticks)
        file_name = name or _file_name(shown.dealt.settings, shown.seed)

        def write(chosen: DealExport) -> None:
            self.write_file(export_format, chosen, file_name)

        if export_format.has_pages:
            from app.tokens.export.print_options import offer_pages

            offer_pages(self, self.context, export, shown.layout, write, is_export=not is_print)
        else:
            write(export)

    def _make_region_menu(self) -> RegionMenu:
        menu, pane = RegionMenu(self, self.document, self.deal_commands), self.deal_pane
        for view in (pane.view, self.odds.map.view, self.odds.compared_maps.difference):
            menu.serve_board(view)
        for table in pane.region_tables:
            menu.serve_table(table, pane.link)
        pane.totals.group_clicked.connect(menu.offer_group)
        menu.serve_table(self.odds.tables.regions, self.odds.tables.link)
        menu.serve_table(self.odds.compared_tables.regions, self.odds.compared_tables.link)
        return menu

    def _visible_board(self) -> BoardView:
        return self.odds.largest_board if self.document.shows_odds else self.deal_pane.view

    def _zoom(self, factor: float) -> None:
        view = self._visible_board()
        view.zoom(factor)
        view.setFocus()  # so that the arrow keys pan

    def _offer_region(self) -> None:
        self.region_menu.offer(min(self.document.selection), self._middle.mapToGlobal(self._middle.rect().center()))

    def _show_view(self, view: int) -> None:
        """The saved set-ups stand beside the board, which shows the one that is clicked."""
        self._middle.setCurrentIndex(_ODDS_VIEW if view == _ODDS_VIEW else _DEAL_VIEW)
        self._side.setCurrentIndex(view)
        if view == _SAVED_VIEW:
            self.panes.show_side()

    def _view_chosen(self, view: int) -> None:
        self.document.show_odds(view == _ODDS_VIEW)

    def _follow(self) -> None:
        if self.document.shows_odds != (self.views.currentIndex() == _ODDS_VIEW):
            self.views.setCurrentIndex(_ODDS_VIEW if self.document.shows_odds else _DEAL_VIEW)
        if loaded := self.document.sources.loaded:
            self.game_button.show_game(loaded.game.name)
        figures = "0.0000.000+0.000000" if self.document.rival else "00.000At least 1"
        for_odds = self.fontMetrics().horizontalAdvance(f"District of Columbia{figures}") + 70
        self.panes.want_side_width(max(for_odds, self.deal_pane.side_width))

    def _resume_in_its_game(self, resume: Callable[[Recovered], object], recovered: Recovered) -> None:
        game_source = recovered.content.game_source
        is_gone = isinstance(game_source, Path) and not QFileInfo(game_source).exists()
        if is_gone or game_source in (None, self.document.form.game_source):
            resume(recovered)
        else:
            GameChoice(self.document).use(game_source, partial(resume, recovered))

    def _resume_setup(self, recovered: Recovered) -> None:
        if (shown := self.document.result) and shown.dealt == recovered.content.shown.dealt:
            self.save(recovered)
        else:
            self.document.open_deal(recovered.content.shown, partial(self.save, recovered))

    def _resume_range(self, recovered: Recovered) -> None:
        if (settings := self.document.settings) and recovered.content.code in settings.game.by_code:
            RangeDialog(self, self.document, settings, recovered.content.code, recovered)
        else:
            words = f"This game has no {quoted(recovered.title)}. Open its game, or discard it."
            tell(self, "The range cannot be set", words)

    def _choose_edited_profile(self, editor: ProfileEditor) -> None:
        if (loaded := self.document.sources.loaded) and loaded.library.find(editor.original.name):
            self.document.choose_my_profile(editor.original.name, editor.accepted_difference)

    def _offer_fixes(self, error: GroundplanError) -> None:
        if isinstance(error, ImpossibleRequestError):
            fixes = [(fix.label, partial(self.document.use_settings, fix.settings)) for fix in error.fixes]
            title = "No deal was found" if isinstance(error, UndecidedRequestError) else "No deal fits these settings"
            tell(self, title, f"{error.cause}\n\nAny of these works:", fixes)
        else:
            tell(self, "These settings cannot work", error)

    def _copy_text(self) -> None:
        if shown := self.document.result:
            self.copy(deal_text(shown.dealt), "Copied the board as text. Paste it into a chat.")


def _file_name(settings: DealSettings, ending: str) -> str:
    name = f"{settings.profile.name} {ending}"
    return name if settings.game == usa_game() else f"{settings.game.title} {name}"
