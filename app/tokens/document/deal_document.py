"""The Tokens tab's document: the form, the deal on screen and the odds, and the commands that change them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal

from app.services.document import SAME_SEED_MESSAGE, Document, Step
from app.services.jobs import OnError, do_nothing
from app.services.services import Services
from app.tokens.document.autosave import DealAutosave, DealStep, OtherGames
from app.tokens.document.library_link import LibraryLink
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.document.request import Request, settings_to_weigh
from app.tokens.document.snapshot import DealSnapshot, SaveState
from app.tokens.document.sources import Loaded, Sources
from app.tokens.pictures.layout import board_layout
from engine.errors import GroundplanError, SettingsError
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
    """The cached settings, and what they were built from."""

    form: Request
    loaded: Loaded
    settings: DealSettings


class DealDocument(Document[Request, DealSnapshot]):
    # Asks which columns of a spreadsheet to use. Carries the question, and a function to call with the answer.
    columns_asked = Signal(object, object)
    # Asks what to deal on a board that names no tokens. Carries a function to call once the form says so.
    tokens_asked = Signal(object)

    def __init__(self, services: Services) -> None:
        values = services.session_folder.values
        super().__init__(services, "tokens", Request.from_session(values))
        self.shows_odds = values.get("tokens.odds", False)
        self.sources = Sources(services, self.form.game_source, self)
        self._link = LibraryLink(services, self)
        self.library = self._link.library
        self.autosave = DealAutosave(services)
        self.other_games = OtherGames(services)
        self.odds = OddsCounter(services.jobs, "odds", self)
        # The name of the profile that the form's is compared with, and its odds.
        self.rival = ""
        self.rival_odds = OddsCounter(services.jobs, "rival odds", self)
        self._built: _Built | None = None
        # Whether the last session's game has no file, and exists only inside its deal.
        self._resumes_own_game = values.get("tokens.has_own_game", False)

        self.seed.edited.connect(self._notify)
        self.sources.changed.connect(self._sources_changed)
        self.sources.game_edited.connect(self.deal_on_new_board)
        for part in (self.odds, self.rival_odds, self.library):
            part.changed.connect(self.changed)
        self.autosave_timer.due.connect(self._write_autosave)
        title = "Bringing back the last board"
        self.edits.run(title, lambda _: self.autosave.read_last_deal(), self._resume, self._fail_to_resume)

    # The form, the selection and the odds

    @property
    def settings(self) -> DealSettings | None:
        """None until the board and the profiles have loaded."""
        form, loaded, built = self.form, self.sources.current, self._built
        if not loaded:
            return None
        # Cached, since every widget asks at each change. By identity, since equality ignores a game's name.
        if not (built and built.form is form and built.loaded is loaded):
            built = self._built = _Built(form, loaded, form.settings(loaded))
        return built.settings

    @property
    def has_no_types(self) -> bool:
        """Whether neither the game, the form nor the deal on screen says which token types there are."""
        loaded, shown = self.sources.current, self.result
        if not loaded or (shown and shown.dealt.settings.types == loaded.game.types):
            return False
        return self.form.names_no_types(loaded.game)

    @property
    def has_nothing_to_deal(self) -> bool:
        return self.has_no_types and not (self.settings and self.settings.players)

    @property
    def game_to_weigh(self) -> Game:
        """With the form's players or types as its own. Use it only once the game has loaded."""
        assert self.settings
        return settings_to_weigh(self.settings).game

    @property
    def comparison(self) -> OddsComparison | None:
        first, second = self.odds.odds, self.rival_odds.odds
        return OddsComparison(first, second) if first and second else None

    def edit_form(self, form: Request, field: Hashable = None) -> None:
        if form != self.form:
            is_same_field = field is not None and field == self.history.current.field
            step = Step(replace(form, is_always_counted=False), self._deal_kept_for(form), field)
            self._record(step, merge=is_same_field)

    def _deal_kept_for(self, form: Request) -> DealSnapshot | None:
        """A deal leaves the screen when other players or types are asked for, unless pieces are ticked off on it."""
        shown, before, loaded = self.result, self.settings, self.sources.current
        if not shown or shown.ticks or not before or not loaded or form.game_source != self.form.game_source:
            return shown
        names = set(form.settings(loaded).tokens)
        return shown if names in (set(before.tokens), set(shown.dealt.settings.tokens)) else None

    def choose_profile(self, name: str, difference: int | None = None) -> None:
        """The form's `difference` overrides one profile's, so it is set anew for another."""
        if name != self.form.profile:
            self.edit_form(replace(self.form, profile=name, difference=difference), "profile")

    def choose_my_profile(self, name: str, difference: int | None = None) -> None:
        """Choose the user's own profile, even if the opened set-up has a copy with the same name."""
        if (own := self.form.own_profile) and name_key(own.name) == name_key(name):
            mine = self.sources.loaded.library.find(name) if self.sources.loaded else None
            is_kept = mine and mine.acceptable_group_difference == own.acceptable_group_difference
            difference = self.form.difference if is_kept else None
            self.edit_form(replace(self.form, own_profile=None, difference=difference), "profile")
        self.choose_profile(name, difference)

    def change_settings(self, settings: DealSettings) -> None:
        earlier = self.form
        form = Request.of(settings, earlier.game_source, earlier.own_profile)
        if settings.players:  # The form keeps its token types and their rules, for when the user goes back to them.
            form = form.with_types_of(earlier, settings)
        elif self.has_no_types and self.settings and settings.tokens == self.settings.tokens:
            form = replace(form, counts=())  # To add a rule is not to ask for the USA's types.
        self.edit_form(form)

    def choose_players(self, players: int) -> None:
        """0 deals the token types."""
        if (settings := self.settings) and players != settings.players:
            self.typos = []
            self.edit_form(replace(self.form, players=None if players == settings.game.players else players), "players")

    def choose_usa_types(self) -> None:
        """For a board that names no tokens."""
        if settings := self.settings:
            self.edit_form(replace(self.form, counts=tuple(sorted(settings.tokens.items()))))

    def when_tokens_chosen(self, then: Callable[[DealSettings], object]) -> None:
        """Call `then` with the form's settings. On a board that names no tokens, first ask what to deal."""
        if self.has_nothing_to_deal:
            self.tokens_asked.emit(partial(self.when_tokens_chosen, then))
        elif settings := self.settings:
            then(settings)

    def use_settings(self, settings: DealSettings) -> None:
        """Change the settings, and deal at once."""
        self.change_settings(settings)
        if not self.shows_odds:
            self.deal_once(settings if settings.one_off else None)

    def import_profile(self, path: Path) -> None:
        def choose(imported: Imported) -> None:
            self.choose_my_profile(imported.profile.name)
            self.services.say(imported.report)

        def start() -> None:
            self.sources.import_profile(path, self.game_to_weigh, choose, self.columns_asked.emit)

        self.sources.when_current(start)

    def restore_defaults(self) -> None:
        self.typos = []
        self.seed.set_kept(False)
        self.edit_form(Request(game_source=self.form.game_source))

    def switch_game(self, game_source: GameSource, game: Game, then: Callable[[], object]) -> None:
        """Bring back the form and the deal that this game was left with. Call it through `edits.then`."""

        def first_step() -> DealStep:
            # The deal on screen stays if it is of this very game, as when a set-up's copy has just been saved.
            if (shown := self.result) and shown.is_of_game(game):
                form = Request.of(shown.dealt.settings, game_source, self.form.own_profile)
                return Step(form, replace(shown, game_source=game_source))
            return Step(Request(game_source=game_source), None)

        def done(stored: DealStep | None) -> None:
            self.edits.cancel_load()
            self.typos, self.rival = [], ""
            self._record(stored or first_step())
            then()

        self.edits.run("", lambda _: self.other_games.load(game_source), done)

    def select(self, codes: Iterable[Hashable]) -> None:
        if (selection := frozenset(codes)) != self.selection:
            self.selection = selection
            self.changed.emit()

    def show_odds(self, shows_odds: bool) -> None:
        self.shows_odds = shows_odds
        self._notify()
        if shows_odds and self.has_nothing_to_deal:
            self.tokens_asked.emit(partial(self.show_odds, True))

    def compare_with(self, name: str) -> None:
        self.rival = name
        self._notify()

    # Dealing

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

    def generate(self) -> None:
        self.deal_once(None, may_ask=True)

    def deal_once(self, settings: DealSettings | None, message: str = "", *, may_ask: bool = False) -> None:
        """Deal with these settings, and leave the form as it is. None takes the form's settings."""

        def deal() -> None:
            if self.typos:
                self.refused.emit(SettingsError(self.typos))
            elif may_ask and self.has_nothing_to_deal:
                self.tokens_asked.emit(self.generate)
            elif chosen := settings or self.settings:
                self._deal(chosen, self.seed.for_next_result, message)

        self.edits.then(partial(self.sources.when_current, deal))

    def deal_on_new_board(self, message: str = "") -> None:
        """Deal again after the game has been edited, unless players have begun to tick off pieces."""
        shown, settings = self.result, self.settings
        is_busy = self.shows_odds or self.services.jobs.is_busy(self.name)
        if shown and settings and not shown.ticks and shown.dealt.settings.game != settings.game and not is_busy:
            self.deal_once(None, message)

    def toggle_tick(self, code: str, *type_indexes: int) -> None:
        """Several types are ticked, unless they all are."""
        if shown := self.result:
            self.selection, ticks = frozenset([code]), {(code, each) for each in type_indexes}
            toggled = shown.ticks - ticks if ticks <= shown.ticks else shown.ticks | ticks
            self._record(Step(self.form, replace(shown, ticks=toggled)))

    def _deal(self, settings: DealSettings, seed: str | None, message: str) -> None:
        game_source = self.form.game_source

        def deal(progress: Progress) -> DealSnapshot:
            dealt = deal_tokens(settings, seed, progress=progress)
            return DealSnapshot(dealt, board_layout(settings.game), game_source)

        def show(shown: DealSnapshot) -> None:
            earlier = self.result
            self.services.say(message)
            self._show(replace(shown, ticks=earlier.ticks_that_hold(shown.dealt)) if earlier else shown, self.form)
            if earlier and not earlier.ticks and earlier.dealt == shown.dealt:
                self.services.say(SAME_SEED_MESSAGE)

        self.services.say("")
        self.edits.load("Dealing", deal, show, self.refused.emit)

    # Opening a deal

    def open_code(self, code: str) -> None:
        CodeReader(TOKEN_CODE, code)  # A mistyped code is refused while it can still be corrected.
        self.sources.when_current(partial(self._deal_code, code))

    def open_file(self, path: Path) -> None:
        def read(_: Progress) -> DealSnapshot | str:
            if isinstance(found := read_deal_file(path), str):
                return found
            game, save_state = found.dealt.settings.game, SaveState(name=found.name, notes=found.notes)
            game_source = source_of(game, self.sources.games_folder, self.form.game_source)
            return DealSnapshot(found.dealt, board_layout(game), game_source, found.ticks, save_state)

        def show(found: DealSnapshot | str) -> None:
            if isinstance(found, str):
                self.open_code(found)
            else:
                self.open_deal(found)

        self.services.jobs.start("Opening the set-up", read, show)

    def open_deal(self, shown: DealSnapshot, then: Callable[[], object] = do_nothing) -> None:
        self.edits.cancel_load()
        self.edits.then(partial(self._show_opened, shown, then))

    def open_saved(self, setup_id: int) -> None:
        entry, shown = self.saved_entry, self.result
        if entry and shown and (entry.id, entry.revision) == (setup_id, shown.save_state.revision):
            return  # It is on screen already, perhaps with ticks that are not saved.
        load = partial(self.edits.load, "Loading the set-up", lambda _: self._link.load(setup_id), self._show_opened)
        self.edits.then(load)

    def _deal_code(self, code: str) -> None:
        loaded, sources = self.sources.current, self.sources
        assert loaded

        def profiles_for(game: Game) -> Sequence[Profile]:
            return load_library(sources.folder, game).profiles

        def deal(progress: Progress) -> DealSnapshot:
            settings, seed = read_setup_code(code, profiles_for, loaded.game, user_games(sources.games_folder))
            game = settings.game
            game_source = loaded.game_source if game is loaded.game else source_of(game, sources.games_folder)
            return DealSnapshot(deal_tokens(settings, seed, progress=progress), board_layout(game), game_source)

        self.services.say("")
        self.edits.then(partial(self.edits.load, "Opening the board", deal, self._show_opened))

    def _show_opened(self, shown: DealSnapshot, then: Callable[[], object] = do_nothing) -> None:
        settings, is_other_game = shown.dealt.settings, shown.game_source != self.form.game_source

        def look(_: Progress) -> tuple[DealStep | None, Profile | None]:
            mine = load_library(self.sources.folder, settings.game).find(settings.profile.name)
            own_profile = None if mine and mine.rules == settings.profile.rules else settings.profile
            return self.other_games.load(shown.game_source) if is_other_game else None, own_profile

        def show(found: tuple[DealStep | None, Profile | None]) -> None:
            replaced, own_profile = found
            self.typos = []
            if is_other_game:
                self.rival = ""
            if replaced:  # So that Undo brings back what that game was left with.
                self._record(replaced)
            self._show(shown, Request.of(settings, shown.game_source, own_profile), replaces_seed=True)
            then()

        self.edits.run("", look, show)

    # The library

    @property
    def saved_entry(self) -> SetupEntry | None:
        """The library's entry for the deal on screen."""
        setup_id = self.result and self.result.save_state.setup_id
        return self.library.entries.get(setup_id) if setup_id else None

    @property
    def setup_name(self) -> str:
        """The name of the deal on screen, if it is saved or came in a set-up file."""
        if entry := self.saved_entry:
            return entry.name
        return self.result.save_state.name if self.result else ""

    @property
    def setup_notes(self) -> str:
        save_state = self.result.save_state if self.result else SaveState()
        is_deleted = save_state.setup_id and not self.saved_entry
        return "" if is_deleted else save_state.notes

    def save(
        self, shown: DealSnapshot, name: str, notes: str, *, as_new: bool, then: Callable[[], object], on_error: OnError
    ) -> None:
        def done(message: str) -> None:
            self.services.say(message)
            self._notify()
            then()

        self.library.write("Saving", lambda _: self._link.save(shown, name, notes, as_new=as_new), done, on_error)

    # Undo

    def can_step(self, by: int) -> bool:
        return self.history.can_move(by)

    def step(self, by: int) -> None:
        def move() -> None:
            if self.history.can_move(by):
                self.edits.cancel_load()
                earlier, self.typos = self.history.current, []
                self.history.move(by)
                self.services.say("")
                self._step_changed(earlier, replaces_seed=True)

        self.edits.then(move)

    def _show(self, shown: DealSnapshot, form: Request, *, replaces_seed: bool = False) -> None:
        earlier, earlier_game, self.shows_odds = self.result, self.form.game_source, False
        is_stored_with_its_game = form.game_source != earlier_game and not isinstance(earlier_game, Game)
        self._record(Step(form, shown), replaces_seed=replaces_seed)
        if earlier and earlier.ticks - shown.ticks and not is_stored_with_its_game:
            self.services.say("This replaced a board with ticks. Undo brings it back.")

    def _record(self, step: DealStep, *, merge: bool = False, replaces_seed: bool = False) -> None:
        earlier = self.history.current
        self.history.add(step, merge=merge)
        self._step_changed(earlier, replaces_seed=replaces_seed)

    def _step_changed(self, earlier: DealStep, *, replaces_seed: bool = False) -> None:
        """Runs after every change of the current step. `earlier` is the step that was current before it."""
        if earlier.form.game_source != self.form.game_source:
            self._game_changed(earlier)
        if earlier.identity is not self.history.current.identity:
            self.selection = frozenset()
            if self.result:
                self.seed.show(self.result.seed, replaces_kept=replaces_seed)
        self._notify()

    def _game_changed(self, earlier: DealStep) -> None:
        """Each game has its own form, deal and kept seed. Undo, a code or a set-up can change the game too."""
        deal_moved_over = earlier.identity is self.history.current.identity
        self.other_games.store(Step(earlier.form, None) if deal_moved_over else earlier, self.seed.for_next_result)
        kept_seed = self.other_games.kept_seeds.get(self.form.game_source)
        self.seed.text = kept_seed or (self.result.seed if self.result else None)
        self.seed.is_kept = kept_seed is not None

    def _sources_changed(self) -> None:
        """A profile that is given a new difference is meant to use it, so the form's `difference` is reset."""
        built, settings = self._built, self.settings
        if built and built.form is self.form and settings:
            before, after = (each.profile.acceptable_group_difference for each in (built.settings, settings))
            if before != after and self.form.difference is not None:
                self.edit_form(replace(self.form, difference=None))
        self._notify()

    def _notify(self) -> None:
        self.sources.follow_game(self.form.game_source)
        if self.shows_odds and self.has_nothing_to_deal:
            self.shows_odds = False
        settings, loaded = self.settings if self.shows_odds else None, self.sources.current
        rival = self.form.find_profile(self.rival, loaded) if loaded and self.rival else None
        self.odds.follow(settings)
        # The form's `difference` overrides its own profile only.
        self.rival_odds.follow(
            replace(settings, profile=rival, difference=None, is_always_counted=False) if settings and rival else None
        )
        self.autosave_timer.schedule()
        self.changed.emit()

    # Autosave

    def _write_autosave(self) -> None:
        self.autosave.save(self.result)
        own = {"tokens.seed": self.seed.for_next_result or "", "tokens.odds": self.shows_odds}
        self.services.save_session_values(self.form.session_values() | own)

    def _resume(self, shown: DealSnapshot | None) -> None:
        if shown:
            self.autosave.mark_written(shown)
            form = replace(self.form, game_source=shown.game_source) if self._resumes_own_game else self.form
            if form.asks_for(shown.dealt.settings):  # Version 2.0.0 did not store `is_always_counted` with the form.
                form = replace(form, is_always_counted=shown.dealt.settings.is_always_counted)
            self.history.reset(Step(form, shown))
            self._step_changed(Step(form, None))
        self.library.open_after(self.name)

    def _fail_to_resume(self, error: GroundplanError) -> None:
        self.services.jobs.failed.emit("Bringing back the last board", error)
        self._resume(None)
