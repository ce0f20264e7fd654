"""The Tokens tab's document: the request, the deal on screen with its ticks, and the odds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal

from app.services.document import Document, Step
from app.services.jobs import do_nothing
from app.services.library import library_of_setups
from app.services.services import AUTOSAVE_QUEUE, Services
from app.tokens.document.autosave import GameState, OtherGames
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.document.request import Request
from app.tokens.document.shown_deal import SaveState, ShownDeal
from app.tokens.document.sources import Loaded, Sources
from app.tokens.pictures.layout import board_layout
from engine.errors import GroundplanError, SettingsError
from engine.files.writing import delete_file
from engine.progress import Progress
from engine.storage.labels import SetupEntry
from engine.text.codes import TOKEN_CODE, CodeReader
from engine.text.names import name_key
from engine.text.phrases import quoted
from engine.tokens.deal import deal_tokens
from engine.tokens.formats.comparison import OddsComparison
from engine.tokens.formats.deal_file import read_deal_file
from engine.tokens.formats.setup_code import read_setup_code
from engine.tokens.games.game import Game
from engine.tokens.games.library import user_games
from engine.tokens.games.shelf import GameSource, source_of
from engine.tokens.profiles.importing import Imported
from engine.tokens.profiles.library import load_library
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings


class _Built(NamedTuple):
    form: Request
    loaded: Loaded
    settings: DealSettings


class DealDocument(Document[Request, ShownDeal]):
    # A spreadsheet, and what to call with the columns that hold its weights.
    columns_asked = Signal(object, object)

    def __init__(self, services: Services) -> None:
        super().__init__(services, "tokens", Request.from_session(services.session_folder.values))
        self.shows_odds: bool = self._recall("odds", False)
        self.sources = Sources(services, self.form.game_source, self)
        self.library = library_of_setups(services, self)
        self.odds = OddsCounter(services.jobs, "odds", self)
        # The profile whose odds stand beside those of the form's, and its count.
        self.rival = ""
        self.rival_odds = OddsCounter(services.jobs, "rival odds", self)
        self._file = services.session_folder.folder / "tokens.deal"
        self._in_session_folder: tuple[ShownDeal, SaveState] | None = None
        self._built: _Built | None = None
        self.other_games = OtherGames(services)
        self._has_own_game: bool = self._recall("has_own_game", False)
        # The step that was last on screen. None until the last deal is back, which may bring its own game.
        self._last_seen: GameState | None = None
        self.sources.changed.connect(self._announce)
        self.sources.game_edited.connect(self.deal_on_new_board)
        for part in (self.odds, self.rival_odds, self.library):
            part.changed.connect(self.changed)
        self.edits.run("Bringing back the last board", self._read_last_deal, self._resume, self._fail_to_resume)

    @property
    def settings(self) -> DealSettings | None:
        """None until the board and the profiles have loaded."""
        form, loaded, built = self.form, self.sources.current, self._built
        if not loaded:
            return None
        # Every watcher asks at every change. Equal is not enough: two boards of different names can be equal.
        if not (built and built.form is form and built.loaded is loaded):
            built = self._built = _Built(form, loaded, form.settings(loaded))
        return built.settings

    @property
    def out_of_date(self) -> str:
        """Why the deal on screen could not be dealt from today's files, if it could not."""
        shown, loaded = self.result, self.sources.current
        if not shown or not loaded:
            return ""
        dealt = shown.dealt.settings
        if dealt.game != loaded.game and dealt.game.name != loaded.game.name:
            return f"This was dealt for the game {quoted(dealt.game.name)}, not for {quoted(loaded.game.name)}."
        if dealt.game != loaded.game:
            return f"The game {quoted(dealt.game.name)} has changed since this was dealt."
        if not (profile := self.form.find_profile(dealt.profile.name, loaded)):
            return f"The profile {quoted(dealt.profile.name)} has gone since this was dealt."
        if profile.rules != dealt.profile.rules:
            return f"The profile {quoted(profile.name)} has changed since this was dealt."
        return ""

    @property
    def comparison(self) -> OddsComparison | None:
        first, second = self.odds.odds, self.rival_odds.odds
        return OddsComparison(first, second) if first and second else None

    @property
    def saved_entry(self) -> SetupEntry | None:
        """The listed set-up that the deal on screen is."""
        setup_id = self.result and self.result.save_state.setup_id
        return self.library.entries.get(setup_id) if setup_id else None

    @property
    def setup_name(self) -> str:
        """Of the deal on screen, if it is saved or came in a set-up file."""
        if entry := self.saved_entry:
            return entry.name
        return self.result.save_state.name if self.result else ""

    @property
    def setup_notes(self) -> str:
        save_state = self.result.save_state if self.result else SaveState()
        is_deleted = save_state.setup_id and not self.saved_entry
        return "" if is_deleted else save_state.notes

    def switch_game(self, game_source: GameSource, game: Game, then: Callable[[], object]) -> None:
        """To the form and the deal that the game was left with. For an action whose turn has come in `edits`."""

        def first_region() -> GameState:
            """The deal on screen comes along if it is of this very game, as when a set-up's copy has been saved."""
            if (shown := self.result) and shown.is_on(game):
                return Step(
                    Request.of(shown.dealt.settings, game_source, self.form.own_profile),
                    replace(shown, game_source=game_source),
                )
            return Step(Request(game_source=game_source), None)

        def arrive(state: GameState | None) -> None:
            self._stop_rolling()
            self.typos, self.rival = [], ""
            self._record(state or first_region())
            then()

        self.edits.run("", lambda _: self.other_games.fetch(game_source), arrive)

    def compare_with(self, name: str) -> None:
        self.rival = name
        self._announce()

    def choose_profile(self, name: str) -> None:
        """A larger difference was a fix for one profile, and does not carry over to another."""
        if name != self.form.profile:
            self.edit_form(replace(self.form, profile=name, difference=None), "profile")

    def choose_my_profile(self, name: str) -> None:
        """Not a set-up's copy of the same name."""
        if (own := self.form.own_profile) and name_key(own.name) == name_key(name):
            self.edit_form(replace(self.form, own_profile=None), "profile")
        self.choose_profile(name)

    def change_settings(self, settings: DealSettings) -> None:
        self.edit_form(Request.of(settings, self.form.game_source, self.form.own_profile))

    def use_settings(self, settings: DealSettings) -> None:
        """Change them, and deal at once."""
        self.change_settings(settings)
        if not self.shows_odds:
            self.deal_once(settings if settings.one_off else None)

    def import_profile(self, path: Path) -> None:
        def choose(imported: Imported) -> None:
            self.choose_my_profile(imported.profile.name)
            self.services.say(imported.report)

        self.sources.import_profile(path, choose, self.columns_asked.emit)

    def restore_defaults(self) -> None:
        self.typos = []
        self.keep_seed(False)
        self.edit_form(Request(game_source=self.form.game_source))

    def show_odds(self, shows_odds: bool) -> None:
        self.shows_odds = shows_odds
        self._announce()

    def generate(self) -> None:
        self.deal_once(None)

    def deal_once(self, settings: DealSettings | None, message: str = "") -> None:
        """With settings that hold for this deal alone, and leave the form as it is. None takes the form's."""

        def deal() -> None:
            if self.typos:
                self.refused.emit(SettingsError(self.typos))
            elif chosen := settings or self.settings:
                self._deal(chosen, self.wanted_seed, message)

        self.edits.then(partial(self.sources.when_current, deal))

    def open_code(self, code: str) -> None:
        CodeReader(TOKEN_CODE, code)  # A mistyped code is refused while it can still be corrected.
        self.sources.when_current(partial(self._deal_code, code))

    def open_file(self, path: Path) -> None:
        def read(_: Progress) -> ShownDeal | str:
            if isinstance(found := read_deal_file(path), str):
                return found
            game, save_state = found.dealt.settings.game, SaveState(name=found.name, notes=found.notes)
            game_source = source_of(game, self.sources.games_folder, self.form.game_source)
            return ShownDeal(found.dealt, board_layout(game), game_source, found.ticks, save_state)

        def show(found: ShownDeal | str) -> None:
            if isinstance(found, str):
                self.open_code(found)
            else:
                self.open_deal(found)

        self.services.jobs.start("Opening the set-up", read, show)

    def open_deal(self, shown: ShownDeal, then: Callable[[], object] = do_nothing) -> None:
        self._stop_rolling()
        self.edits.then(partial(self._show_opened, shown, then))

    def open_saved(self, setup_id: int) -> None:
        def read(_: Progress) -> ShownDeal:
            setup, entry = self.library.store.load(setup_id)
            save_state = SaveState(setup_id, entry.revision, setup.notes, lineage=setup.lineage)
            return ShownDeal.from_record(setup.record, setup.picture, save_state, self.sources.games_folder)

        entry, shown = self.saved_entry, self.result
        # The one on screen may have ticks that are not saved.
        if not (entry and shown and (entry.id, entry.revision) == (setup_id, shown.save_state.revision)):
            self.edits.then(partial(self._roll, "Loading the set-up", read, self._show_opened))

    def note_saved(self) -> None:
        self._announce()

    def toggle_tick(self, code: str, type_index: int) -> None:
        if shown := self.result:
            self.selection = frozenset([code])
            self._record(Step(self.form, replace(shown, ticks=shown.ticks ^ {(code, type_index)})))

    def _read_last_deal(self, _: Progress) -> ShownDeal | None:
        return ShownDeal.read(self._file, self.sources.games_folder) if self._file.exists() else None

    def _resume(self, shown: ShownDeal | None) -> None:
        if shown:
            self._in_session_folder = shown, replace(shown.save_state)
            form = replace(self.form, game_source=shown.game_source) if self._has_own_game else self.form
            self.history.start_over(Step(form, shown))
            self._arrive(None)
        self._last_seen = self.history.current
        self.library.open_after(self.name)

    def _fail_to_resume(self, error: GroundplanError) -> None:
        self.services.jobs.failed.emit("Bringing back the last board", error)
        self._resume(None)

    def deal_on_new_board(self, message: str = "") -> None:
        """The picture follows a designer's board. Players who have begun to lay pieces keep their deal."""
        shown, settings = self.result, self.settings
        is_busy = self.shows_odds or self.services.jobs.is_busy(self.name)
        if shown and settings and not shown.ticks and shown.dealt.settings.game != settings.game and not is_busy:
            self.deal_once(None, message)

    def _deal(self, settings: DealSettings, seed: str | None, message: str) -> None:
        game_source = self.form.game_source

        def deal(progress: Progress) -> ShownDeal:
            return ShownDeal(deal_tokens(settings, seed, progress=progress), board_layout(settings.game), game_source)

        def show(shown: ShownDeal) -> None:
            earlier = self.result
            self.services.say(message)
            self._show(replace(shown, ticks=earlier.ticks_that_hold(shown.dealt)) if earlier else shown, self.form)
            if earlier and not earlier.ticks and earlier.dealt == shown.dealt:
                self._say_repeated()

        self.services.say("")
        self._roll("Dealing", deal, show, self.refused.emit)

    def _deal_code(self, code: str) -> None:
        loaded, sources = self.sources.current, self.sources
        assert loaded

        def profiles_for(game: Game) -> Sequence[Profile]:
            return load_library(sources.folder, game).profiles

        def deal(progress: Progress) -> ShownDeal:
            settings, seed = read_setup_code(code, profiles_for, loaded.game, user_games(sources.games_folder))
            game = settings.game
            game_source = loaded.game_source if game is loaded.game else source_of(game, sources.games_folder)
            return ShownDeal(deal_tokens(settings, seed, progress=progress), board_layout(game), game_source)

        self.services.say("")
        self.edits.then(partial(self._roll, "Opening the board", deal, self._show_opened))

    def _show_opened(self, shown: ShownDeal, then: Callable[[], object] = do_nothing) -> None:
        settings, is_other_game = shown.dealt.settings, shown.game_source != self.form.game_source

        def look(_: Progress) -> tuple[GameState | None, Profile | None]:
            mine = load_library(self.sources.folder, settings.game).find(settings.profile.name)
            own_profile = None if mine and mine.rules == settings.profile.rules else settings.profile
            return self.other_games.fetch(shown.game_source) if is_other_game else None, own_profile

        def show(found: tuple[GameState | None, Profile | None]) -> None:
            replaced, own_profile = found
            self.typos = []
            if is_other_game:
                self.rival = ""
            if replaced:  # So that Undo brings back what that game was left with.
                self._record(replaced)
            self._show(shown, Request.of(settings, shown.game_source, own_profile), shows_seed=True)
            then()

        self.edits.run("", look, show)

    def _show(self, shown: ShownDeal, form: Request, *, shows_seed: bool = False) -> None:
        earlier, self.shows_odds = self.result, False
        is_put_away = form.game_source != self.form.game_source and not isinstance(self.form.game_source, Game)
        self._record(Step(form, shown), shows_seed=shows_seed)
        if earlier and earlier.ticks - shown.ticks and not is_put_away:
            self.services.say("This replaced a board with ticks. Undo brings it back.")

    def _arrive(self, earlier: ShownDeal | None, *, shows_seed: bool = False) -> None:
        if (left := self._last_seen) and left.form.game_source != self.form.game_source:
            seeds = self.other_games.kept_seeds
            seeds[left.form.game_source], kept = self.wanted_seed, seeds.get(self.form.game_source)
            self.seed, self.keeps_seed = kept or (self.result.seed if self.result else None), kept is not None
        super()._arrive(earlier, shows_seed=shows_seed)

    def _announce(self) -> None:
        # Here, since Undo, a code and a set-up change the game too.
        if left := self._last_seen:
            self._last_seen = self.history.current
            if left.form.game_source != self.form.game_source:
                came_along = left.result and self.result and left.result.dealt is self.result.dealt
                self.other_games.put_away(Step(left.form, None) if came_along else left)
        self.sources.follow_game(self.form.game_source)
        settings, loaded = self.settings if self.shows_odds else None, self.sources.current
        rival = self.form.find_profile(self.rival, loaded) if loaded and self.rival else None
        self.odds.follow(settings)
        # A larger difference was a fix for the form's profile alone.
        self.rival_odds.follow(replace(settings, profile=rival, difference=None) if settings and rival else None)
        super()._announce()

    def _values_to_keep(self) -> dict[str, object]:
        return super()._values_to_keep() | self.form.session_values() | {"odds": self.shows_odds}

    def _keep_result(self) -> None:
        shown = self.result
        if (state := (shown, replace(shown.save_state)) if shown else None) == self._in_session_folder:
            return

        def write(_: Progress) -> None:
            if shown:
                shown.write(self._file)
            else:
                delete_file(self._file)

        def done(_: None) -> None:
            self._in_session_folder = state

        def fail(error: GroundplanError) -> None:
            self.services.say(f"This board will not come back after closing. {error}")

        self.services.jobs.start("", write, done, fail, queue=AUTOSAVE_QUEUE)
