"""The Tokens tab's document: the request, the deal on screen with its ticks, and the odds."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from app.services.document import Document, Step
from app.services.services import KEEPING, Services
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.document.request import Request
from app.tokens.document.shown_deal import ShownDeal
from app.tokens.document.sources import Sources
from app.tokens.pictures.layout import board_layout
from engine.errors import GroundplanError, SettingsError
from engine.files.writing import delete_file
from engine.progress import Progress
from engine.text.codes import TOKEN_CODE, CodeReader
from engine.text.phrases import counted, quoted
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import usa_board
from engine.tokens.deal import deal_tokens
from engine.tokens.formats.deal_file import read_deal_code
from engine.tokens.formats.setup_code import read_setup_code
from engine.tokens.profiles.importing import Imported, is_weights_file
from engine.tokens.settings import TokenSettings


class DealDocument(Document[Request, ShownDeal]):
    # A spreadsheet, and what to call with the columns that hold its weights.
    columns_asked = Signal(object, object)

    def __init__(self, services: Services) -> None:
        super().__init__(services, "tokens", Request.recalled(services.desk.values))
        self.shows_odds: bool = self._recall("odds", False)
        self.sources = Sources(services, self.form.board_path, self)
        self.odds = OddsCounter(services.jobs, "odds", self)
        self._file = services.desk.folder / "tokens.deal"
        self._on_desk: ShownDeal | None = None
        self.sources.changed.connect(self._announce)
        self.sources.board_edited.connect(self._deal_on_new_board)
        self.odds.changed.connect(self.changed)
        self.edits.run("Bringing back the last board", self._read_last_deal, self._resume)

    @property
    def settings(self) -> TokenSettings | None:
        """None until the board and the profiles have loaded."""
        return self.form.settings(loaded) if (loaded := self.sources.current) else None

    @property
    def out_of_date(self) -> str:
        """Why the deal on screen could not be dealt from today's files, if it could not."""
        shown, loaded = self.result, self.sources.current
        if not shown or not loaded:
            return ""
        dealt = shown.dealt.settings
        if dealt.board != loaded.board and shown.board_path != loaded.board_path:
            return f"This was dealt on the board {quoted(dealt.board.name)}, not on {quoted(loaded.board.name)}."
        if dealt.board != loaded.board:
            return f"The board {quoted(dealt.board.name)} has changed since this was dealt."
        if not (profile := loaded.library.find(dealt.profile.name)):
            return f"The profile {quoted(dealt.profile.name)} has gone since this was dealt."
        if profile.rules != dealt.profile.rules:
            return f"The profile {quoted(profile.name)} has changed since this was dealt."
        return ""

    def choose_profile(self, name: str) -> None:
        """A larger difference was a fix for one profile, and does not carry over to another."""
        if name != self.form.profile:
            self.edit_form(replace(self.form, profile=name, difference=None), "profile")

    def use_settings(self, settings: TokenSettings) -> None:
        """Take one of the fixes that a refusal offers."""
        self.edit_form(Request.of(settings, self.form.board_path))
        if not self.shows_odds:
            self.generate()

    def use_board(self, path: Path | None) -> None:
        def report() -> None:
            if settings := self.settings:
                board = settings.board
                facts = f"{counted(board.spaces, 'space')} and {counted(len(board.storms), 'storm')}"
                self.services.say(f"Loaded {board.name}: {facts}.")
            self._deal_on_new_board()

        def adopt(board: Board) -> None:
            old = self.sources.loaded.board if self.sources.loaded else board
            self.edit_form(self.form.moved(old, board, path and path.absolute()))
            self.sources.when_current(report)

        self.sources.check_board(path, adopt)

    def import_profile(self, path: Path) -> None:
        def choose(imported: Imported) -> None:
            self.choose_profile(imported.profile.name)
            self.services.say(imported.report)

        self.sources.import_profile(path, choose, self.columns_asked.emit)

    def open_table(self, path: Path) -> None:
        """A CSV file holds a board, or the weights of a profile."""

        def open_as(is_weights: bool) -> None:
            (self.import_profile if is_weights else self.use_board)(path)

        self.sources.change("Opening", partial(is_weights_file, path), open_as)

    def restore_defaults(self) -> None:
        self.typos = []
        self.keep_seed(False)
        self.edit_form(Request())
        self.sources.when_current(self._deal_on_new_board)

    def show_odds(self, shows_odds: bool) -> None:
        self.shows_odds = shows_odds
        self._announce()

    def generate(self) -> None:
        def deal() -> None:
            if self.typos:
                self.refused.emit(SettingsError(self.typos))
            elif settings := self.settings:
                self._deal(settings, self.wanted_seed)

        self.edits.then(partial(self.sources.when_current, deal))

    def open_code(self, code: str) -> None:
        if loaded := self.sources.current:
            settings, seed = read_setup_code(code, loaded.library.profiles, loaded.board)
            self.edits.then(partial(self._deal, settings, seed, fills_form=True))
        else:
            CodeReader(TOKEN_CODE, code)  # A mistyped code is refused while it can still be corrected.
            self._open_when_loaded(code)

    def open_export(self, path: Path) -> None:
        self.services.jobs.start("Opening the board", lambda _: read_deal_code(path), self._open_when_loaded)

    def _open_when_loaded(self, code: str) -> None:
        def open_now() -> None:
            try:
                self.open_code(code)
            except GroundplanError as error:
                self.services.jobs.failed.emit("Opening the board", error)

        self.sources.when_current(open_now)

    def toggle_tick(self, code: str, kind: int) -> None:
        if shown := self.result:
            self.selection = frozenset([code])
            self._record(Step(self.form, replace(shown, ticks=shown.ticks ^ {(code, kind)})))

    def _read_last_deal(self, _: Progress) -> ShownDeal | None:
        return ShownDeal.read(self._file) if self._file.exists() else None

    def _resume(self, shown: ShownDeal | None) -> None:
        if shown:
            self._on_desk = shown
            self.history.start_over(Step(self.form, shown))
            self._arrive(None)

    def _deal_on_new_board(self) -> None:
        """The picture follows a designer's board. Players who have begun to lay pieces keep their deal."""
        shown, settings = self.result, self.settings
        is_busy = self.shows_odds or self.services.jobs.is_busy(self.name)
        if shown and settings and not shown.ticks and shown.dealt.settings.board != settings.board and not is_busy:
            self.generate()

    def _deal(self, settings: TokenSettings, seed: str | None, *, fills_form: bool = False) -> None:
        is_built_in = fills_form and settings.board is usa_board()
        board_path = None if is_built_in else self.form.board_path

        def deal(progress: Progress) -> ShownDeal:
            return ShownDeal(deal_tokens(settings, seed, progress=progress), board_layout(settings.board), board_path)

        def show(shown: ShownDeal) -> None:
            earlier, self.shows_odds = self.result, False
            self.typos = [] if fills_form else self.typos
            form = Request.of(settings, board_path) if fills_form else self.form
            self._record(Step(form, shown), shows_seed=fills_form)
            if earlier and earlier.ticks:
                self.services.say("This replaced a board with ticks. Undo brings it back.")
            elif earlier and not fills_form and earlier.dealt == shown.dealt:
                self._say_repeated()

        self.services.say("")
        self._roll("Dealing", deal, show, self.refused.emit)

    def _announce(self) -> None:
        self.sources.follow_board(self.form.board_path)
        self.odds.follow(self.settings if self.shows_odds else None)
        super()._announce()

    def _values_to_keep(self) -> dict[str, object]:
        return super()._values_to_keep() | self.form.values_to_keep() | {"odds": self.shows_odds}

    def _keep_result(self) -> None:
        if (shown := self.result) is self._on_desk:
            return

        def write(_: Progress) -> None:
            if shown:
                shown.write(self._file)
            else:
                delete_file(self._file)

        def done(_: None) -> None:
            self._on_desk = shown

        def fail(error: GroundplanError) -> None:
            self.services.say(f"This board will not come back after closing. {error}")

        self.services.jobs.start("", write, done, fail, queue=KEEPING)
