"""The Tokens tab: joins the form, the dealt board, the odds and the designer's tools."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar

from app.exporting import ExportFormat
from app.services.history import History
from app.tokens.deal.pane import DealPane, ShownDeal
from app.tokens.deal.presenter import present
from app.tokens.editors.profile_editor import ProfileEditor
from app.tokens.export.formats import DEAL_FORMATS, ODDS_FORMATS
from app.tokens.export.request import DealExport
from app.tokens.export.sheet import sheet_pages
from app.tokens.form import TokenForm
from app.tokens.odds.pane import OddsMap, OddsTables
from app.tokens.pictures.layout import board_layout
from app.tokens.sources import Loaded, Sources
from app.widgets.actions import Command
from app.widgets.controls import STRETCH, action_button, column, described, panel, row
from app.widgets.dialogs import tell
from app.widgets.print_dialog import PrintDialog
from app.widgets.tab import Context, GeneratorTab
from app.widgets.tool_row import ToolRow
from engine.errors import GroundplanError
from engine.files.writing import write_text
from engine.progress import Progress
from engine.text.codes import TOKEN_CODE, CodeReader
from engine.text.phrases import counted, quoted
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import usa_board_text
from engine.tokens.deal import deal_tokens
from engine.tokens.formats.reports import deal_text
from engine.tokens.formats.setup_code import read_setup_code, setup_code
from engine.tokens.profiles.library import DEFAULT_PROFILE, import_profile
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DEFAULT_TOKENS, MAX_TOKENS, USUAL_LIMITS, TokenSettings

LANE = "tokens"
BOARD, ODDS = range(2)

_BOARD_TEMPLATE = ExportFormat[None](".csv", "Board", lambda _, path, progress: write_text(path, usa_board_text()))


class TokensTab(GeneratorTab[ShownDeal]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, LANE, History())
        self.sources = Sources(context, self)
        self._board: Board | None = None
        self.form = TokenForm(self.seed, self._board_menu())
        self.deal_pane, self.odds = DealPane(self), OddsMap(context.jobs, "odds", self._offer_fixes)
        self.odds_tables = OddsTables(self.odds)
        self.views = described(QTabBar(drawBase=False, expanding=False), "View", "The dealt board, or the exact odds")
        self.views.addTab("Board")
        self.views.addTab("Odds")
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
        side_width = self.fontMetrics().horizontalAdvance("District of Columbia00.000At least 1") + 70
        self.lay_out(
            self.form, panel(column(bar, middle, grow=middle), "card"), panel(column(side), "card"), side_width
        )

        self.sources.changed.connect(self._show_sources)
        self.form.generate_asked.connect(self.generate)
        self.form.editor_asked.connect(self.edit_profiles)
        self.form.changed.connect(self._follow_form)
        self.views.currentChanged.connect(self._follow_form)
        self.odds.shown.connect(self.changed)
        get = context.preferences.get
        counts = get("tokens.mansions", DEFAULT_TOKENS), get("tokens.mobile_homes", DEFAULT_TOKENS)
        counts = counts if all(0 <= count <= MAX_TOKENS for count in counts) else (DEFAULT_TOKENS, DEFAULT_TOKENS)
        limits = [code for code in USUAL_LIMITS if code in get("tokens.limits", list[str]())]
        self.form.show_request(get("tokens.profile", DEFAULT_PROFILE), counts, limits, None)
        self.sources.reload()

    def commands(self) -> dict[str, Command]:
        commands, deal = super().commands(), self.history.current
        own = {
            "back": commands["back"]._replace(text="Pre&vious board"),
            "forward": commands["forward"]._replace(text="&Next board"),
            "copy_text": Command(self._copy_text, deal is not None),
            "present": Command(lambda: present(self, deal) if deal else None, deal is not None),
            "profiles": Command(self.edit_profiles),
        }
        if self._shows_odds():
            own["export"] = Command(lambda: None, self.odds.odds is not None)
            for name in ("copy_text", "copy_code", "present", "print"):
                own[name] = (commands | own)[name]._replace(is_enabled=False)
        return commands | own

    def remember(self) -> None:
        super().remember()
        for key, value in (
            ("profile", self.form.wanted_profile),
            ("mansions", self.form.mansions.whole()),
            ("mobile_homes", self.form.mobile_homes.whole()),
            ("limits", self.form.ticked_limits()),
            ("board", str(self.sources.board_path or "")),
        ):
            self.context.preferences.set(f"tokens.{key}", value)

    def restore_defaults(self) -> None:
        self.seed.restore("")
        self.form.show_request(DEFAULT_PROFILE, (DEFAULT_TOKENS, DEFAULT_TOKENS), (), None)
        self.sources.use_board(None)

    def display(self, step: ShownDeal, *, fill_form: bool) -> None:
        self.views.setCurrentIndex(BOARD)
        self.deal_pane.show_deal(step)
        if fill_form:
            self.form.show_settings(step.dealt.settings)
            if step.board_path != self.sources.board_path:
                self.sources.use_board(step.board_path)
        self.seed.follow(step.dealt.seed, even_if_kept=fill_form)

    def generate(self) -> None:
        if settings := self.form.settings():
            self._deal(settings, self.seed.wanted())
        elif not self.sources.loaded:
            self.sources.reload(self.generate)

    def open_code(self, code: str) -> None:
        if loaded := self.sources.loaded:
            settings, seed = read_setup_code(code, loaded.library.profiles, loaded.board)
            self._deal(settings, seed, fill_form=True)
            return

        def open_now() -> None:
            try:
                self.open_code(code)
            except GroundplanError as error:
                tell(self, "The code cannot be opened", error)

        CodeReader(TOKEN_CODE, code)  # A mistyped code is refused while it can still be corrected.
        self.sources.reload(open_now)

    def open_board(self, path: Path) -> None:
        def report() -> None:
            if loaded := self.sources.loaded:
                facts = f"{counted(loaded.board.spaces, 'space')} and {counted(len(loaded.board.storms), 'storm')}"
                self.context.say(f"Loaded {loaded.board.name}: {facts}.")

        self.sources.use_board(path, report)

    def import_profile(self, path: Path) -> None:
        def choose(profile: Profile) -> None:
            self.form.choose_profile(profile.name)
            self.context.say(" ".join([f"Imported the profile {quoted(profile.name)}.", *profile.notes]))

        self.sources.change("Importing the profile", partial(import_profile, path, self.sources.folder), choose)

    def edit_profiles(self) -> None:
        if settings := self.form.settings():
            editor = ProfileEditor(self, self.context, self.sources, settings)
            editor.finished.connect(lambda: self._adopt(editor.original))

    def copy_code(self) -> None:
        if deal := self.history.current:
            self.share_code(setup_code(deal.dealt))

    def export_formats(self) -> Sequence[ExportFormat[Any]]:
        return ODDS_FORMATS if self._shows_odds() else DEAL_FORMATS

    def export(self, export_format: ExportFormat[Any], *, is_print: bool = False) -> None:
        if export_format in ODDS_FORMATS and (odds := self.odds.odds):
            self.write_file(export_format, odds, f"{odds.settings.profile.name} odds")
        elif deal := self.history.current:
            dealt = deal.dealt

            def write(paper: str | None) -> None:
                self.write_file(export_format, DealExport(dealt, paper), f"{dealt.settings.profile.name} {dealt.seed}")

            if export_format.has_pages:
                dialog = PrintDialog(
                    self, self.context, lambda paper: partial(sheet_pages, DealExport(dealt, paper)), write
                )
                dialog.open_for(is_export=not is_print)
            else:
                write(None)

    def _board_menu(self) -> QMenu:
        menu = QMenu(self)
        choose = partial(
            self.context.files.to_open, self, "Load a board", "Boards (*.csv *.tsv *.txt)", self.open_board
        )
        menu.addAction("Load a board from CSV…", choose)
        menu.addAction("Use the USA board", lambda: self.sources.use_board(None))
        menu.addAction(
            "Save the USA board as CSV, to edit…", lambda: self.write_file(_BOARD_TEMPLATE, None, "my board")
        )
        return menu

    def _shows_odds(self) -> bool:
        return self.views.currentIndex() == ODDS

    def _adopt(self, profile: Profile) -> None:
        if self.sources.loaded and self.sources.loaded.library.find(profile.name):
            self.form.choose_profile(profile.name)

    def _show_sources(self) -> None:
        if loaded := self.sources.loaded:
            self.form.show_sources(loaded)
            if loaded.board != self._board:
                self._board = loaded.board
                self._show_new_board(loaded)

    def _show_new_board(self, loaded: Loaded) -> None:
        """The map follows the board. A deal on the earlier one stays a step back."""
        if (deal := self.history.current) is None:
            self.deal_pane.show_blank(loaded.layout)
        elif deal.layout.board != loaded.board and not self._shows_odds() and not self.context.jobs.is_busy(LANE):
            self.generate()

    def _follow_form(self) -> None:
        if self._shows_odds() and (settings := self.form.settings()):
            self.odds.follow(settings)
        else:
            self.odds.stop()
        self.changed.emit()

    def _deal(self, settings: TokenSettings, seed: str | None, *, fill_form: bool = False) -> None:
        board_path = self.sources.board_path if settings.board == self._board else None

        def deal(progress: Progress) -> ShownDeal:
            return ShownDeal(deal_tokens(settings, seed, progress=progress), board_layout(settings.board), board_path)

        def add(result: ShownDeal) -> None:
            earlier = self.history.current
            self.add_step(result, fill_form=fill_form)
            if earlier and not fill_form and earlier.dealt == result.dealt:
                self.say_repeated()

        self.context.jobs.start("Dealing", deal, add, self._offer_fixes, lane=LANE)

    def _offer_fixes(self, error: GroundplanError) -> None:
        def apply(settings: TokenSettings) -> None:
            self.form.show_settings(settings)
            if not self._shows_odds():
                self.generate()

        if isinstance(error, ImpossibleRequestError):
            fixes = [(fix.label, partial(apply, fix.settings)) for fix in error.fixes]
            tell(self, "No board fits these settings", f"{error.cause}\n\nAny of these works:", fixes)
        else:
            tell(self, "These settings cannot work", error)

    def _copy_text(self) -> None:
        if deal := self.history.current:
            self.copy(deal_text(deal.dealt), "Copied the board as text. Paste it into a chat.")
