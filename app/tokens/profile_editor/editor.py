"""The profile editor: a bar for the profile files, above one profile's fields and its odds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from app.tokens.board.region_link import RegionLink
from app.tokens.column_dialog import ask_columns
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.document.request import settings_to_weigh
from app.tokens.document.sources import Loaded, Sources
from app.tokens.editor_autosave import EditorAutosave, EditorKind, Recovered, game_from_text, game_text
from app.tokens.odds.odds_map import OddsMap
from app.tokens.profile_editor.profile_fields import Cell, ProfileFields
from app.widgets.controls import STRETCH, button, column, combo_box, label, panel, row, show_choices
from app.widgets.dialogs import EditorDialog, dropped_files, show_folder, tell
from app.widgets.fields import Banner
from app.widgets.keys import spelled
from app.widgets.tab import Context
from engine.errors import GroundplanError
from engine.files.writing import delete_file, write_text
from engine.text.escaping import file_stem
from engine.text.phrases import quoted
from engine.tokens.formats.deal_record import profile_from_record, profile_record
from engine.tokens.games.game import Game
from engine.tokens.games.shelf import GameSource
from engine.tokens.profiles.importing import Imported
from engine.tokens.profiles.library import check_profile, save_profile
from engine.tokens.profiles.md_writer import profile_to_md
from engine.tokens.profiles.pasting import Pasted, read_pasted
from engine.tokens.profiles.profile import Profile
from engine.tokens.profiles.sheet import Sheet
from engine.tokens.profiles.sheet_form import Choice, WhichColumnsError
from engine.tokens.settings import DealSettings

T = TypeVar("T")

_IMPORT_FILTER = "Profiles and weights (*.md *.MD *.json *.JSON *.csv *.CSV *.tsv *.xlsx *.xls *.ods)"
_MOST_REPORTS = 3


class UnsavedProfile(NamedTuple):
    game_source: GameSource | None
    profile: Profile
    original: Profile
    is_new: bool
    cell: Cell | None

    def record(self) -> dict[str, object]:
        return {
            "game": game_text(self.game_source),
            "profile": profile_record(self.profile),
            "original": profile_record(self.original),
            "file": self.original.path and str(self.original.path),
            "is_new": self.is_new,
            "cell": self.cell,
        }


def _read_unsaved(record: dict[str, Any], _picture: bytes) -> tuple[str, UnsavedProfile]:
    path, cell = record["file"] and Path(record["file"]), record["cell"] and Cell(*record["cell"])
    profile, original = (replace(profile_from_record(record[key]), path=path) for key in ("profile", "original"))
    return profile.name, UnsavedProfile(game_from_text(record["game"]), profile, original, record["is_new"], cell)


UNSAVED_PROFILE = EditorKind("profile", _read_unsaved)


class ProfileEditor(EditorDialog):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        sources: Sources,
        settings: DealSettings,
        recovered: Recovered | None = None,
    ) -> None:
        super().__init__(parent, "Profiles")
        self._context, self._sources, self._settings = context, sources, settings
        # The profile as it is on disk. For one that is not there yet, what it started as.
        self.original, self._is_new = settings.profile, False
        self._is_stale = False
        self._autosave = EditorAutosave(context.services, UNSAVED_PROFILE)
        self.choice = combo_box("Profile to edit", "The profile shown below")
        self.choice.setMinimumContentsLength(20)
        self.choice.setPlaceholderText("Not saved yet")
        self.choice.activated.connect(self._choose)
        self._counter = OddsCounter(context.services.jobs, "editor odds", self)
        self.fields, self.odds = ProfileFields(), OddsMap(self._counter)
        self.odds.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keys stay with the table.
        self.link = RegionLink(self.odds.view, [self.fields.table], clicks_add=True)
        self.link.changed.connect(self.fields.show_selection)
        self.fields.select_asked.connect(self.link.select)
        self.fields.changed.connect(self._edited)
        self.fields.cell_typed.connect(self._write_autosave)
        self.fields.target.activated.connect(self.odds.type_tabs.setCurrentIndex)
        self.fields.table.paste_asked.connect(lambda: self._paste(QGuiApplication.clipboard().text()))
        self.report = Banner("info")
        self.status = label(role="soft", wrap=True)
        self.delete_button = button("Delete", "Delete this profile’s file", self._ask_to_delete)
        tip = f"Write this profile to your profile folder ({spelled('Ctrl+S')})"
        self.save_button = button("Save", tip, self._save, "primary")
        # Not the button's own shortcut, which each change of its text would clear.
        QShortcut(QKeySequence.StandardKey.Save, self, self._press_save)
        import_tip = "Add a .md or .json profile, or weights from a spreadsheet. Dropping it here works too."
        start_new = partial(self._start, Profile("My profile"))
        bar = row(
            self.choice,
            button("New", "Start a profile with every weight at 1", partial(self._maybe_save, start_new)),
            button("Duplicate", "Start a profile from this one", self._duplicate),
            self.delete_button,
            STRETCH,
            button("Import…", import_tip, self._ask_to_import),
            button("Export…", "Write this profile to a file to share", self._export),
            button("Open folder", "Show the folder of your profiles", lambda: show_folder(self, sources.folder)),
        )
        hint = label("Weights: 2 is twice as likely as 1, and 0 is never.", "soft", wrap=True)
        fields = panel(column(self.fields, margin=(10, 6, 10, 6)), "card")
        odds = panel(column(self.odds, hint, margin=10, grow=self.odds), "card")
        digit = self.fontMetrics().horizontalAdvance("0")
        fields.setMinimumWidth(digit * 62)
        body = row(fields, odds, spacing=8, grow=odds)
        foot = row(self.status, self.save_button, button("Close", "Close the editor", self.reject), grow=self.status)
        sources.changed.connect(self._files_changed)
        self.finished.connect(lambda: self._counter.follow(None))
        mine = self._loaded.library.find(settings.profile.name)
        if mine and mine.rules == settings.profile.rules:
            self._show(mine)
        else:  # It is a set-up's own copy.
            self._start(settings.profile)
        width = 1180 + 10 * digit * max(0, len(self._played.types) - 2)
        self.open_with(bar, self.report, body, foot, grow=body, width=width, height=700)
        self.fields.table.setFocus()  # On the picker, a turn of the wheel would change the profile.
        if recovered:
            self._resume(recovered)
        else:
            self._autosave.find_recovered(self._offer)

    @property
    def _loaded(self) -> Loaded:
        assert self._sources.loaded
        return self._sources.loaded

    @property
    def _played(self) -> DealSettings:
        return settings_to_weigh(replace(self._settings, game=self._loaded.game, is_always_counted=False))

    @property
    def accepted_difference(self) -> int | None:
        """The one that the form should use with `original`."""
        return self._accepted_difference(self.original)

    def reject(self) -> None:
        def close() -> None:
            self._autosave.discard()
            super(ProfileEditor, self).reject()

        self._maybe_save(close)

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_files(event)
        self._maybe_save(lambda: self._import(*paths))

    def _is_changed(self) -> bool:
        return self.fields.profile() != self.original

    def _write_autosave(self) -> None:
        if not self.isVisible():  # It is being built, or it has closed.
            return
        if (cell := self.fields.open_cell) or self._is_changed():
            unsaved = UnsavedProfile(self._loaded.game_source, self.fields.profile(), self.original, self._is_new, cell)
            self._autosave.save(unsaved.record)
        else:
            self._autosave.discard()

    def _offer(self, found: list[Recovered]) -> None:
        """Offers unsaved work on this game only. The form offers that on other games, and switches to them."""
        recovered = next((each for each in found if each.content.game_source in (None, self._loaded.game_source)), None)
        if recovered and isValid(self) and self.isVisible():
            self._autosave.offer(self, recovered, self._resume)

    def _resume(self, recovered: Recovered) -> None:
        unsaved: UnsavedProfile = recovered.content
        self._show(unsaved.original, is_new=unsaved.is_new)
        self.fields.show_profile(unsaved.profile, self._played.game)
        self._files_changed()
        if unsaved.cell:
            self.fields.type_in(unsaved.cell)
        self._autosave.adopt(recovered)
        self._write_autosave()

    def _show(self, profile: Profile, *, is_new: bool = False) -> None:
        self.original, self._is_new, self._is_stale = profile, is_new, False
        played = self._settings.profile
        if profile.name == played.name and profile.acceptable_group_difference != played.acceptable_group_difference:
            self._settings = replace(self._settings, difference=None)  # as the form does
        self._list_profiles()
        self.fields.show_profile(profile, self._played.game)

    def _list_profiles(self) -> None:
        names = self._loaded.offered_profiles(self.original.name)
        show_choices(self.choice, {name: name for name in names}, None if self._is_new else self.original.name)

    def _files_changed(self) -> None:
        """Follows the disk, unless that would throw away what is being typed."""
        profiles, path, name = self._loaded.library.profiles, self.original.path, self.original.name
        on_disk = next((each for each in profiles if each.path == path and (path or each.name == name)), None)
        if self._is_new or self._is_changed() or on_disk == self.original:
            self._is_stale = not self._is_new and on_disk not in (None, self.original)
            self._list_profiles()
            self.fields.follow_game(self._played.game)
        else:
            self._show(on_disk or profiles[0])

    def _edited(self) -> None:
        self.report.say("")
        profile, is_starter = self.fields.profile(), self.original.path is None and not self._is_new
        is_unsaved = self._is_new or self._is_changed() or bool(self.fields.typo)
        self.save_button.setEnabled(is_unsaved)
        self.save_button.setText("Save a copy" if is_starter else "Save")
        self.delete_button.setEnabled(self.original.path is not None)
        if is_starter:
            self.status.setText("This is a starter profile. Your changes are saved as a copy.")
        else:
            self.status.setText("Not saved yet." if is_unsaved else f"Saved as {self.original.path}")
        difference = self._accepted_difference(profile)
        self.fields.show_accepted(difference)
        self._counter.follow(replace(self._played, profile=profile, difference=difference))
        self._write_autosave()

    def _accepted_difference(self, edited: Profile) -> int | None:
        """The form's override holds for the form's profile, until that gets another difference or a spread."""
        played = self._settings.profile
        is_its_copy = self._is_new and self.original.rules == played.rules
        is_played = self.original.name == played.name or is_its_copy
        is_kept = edited.acceptable_group_difference == played.acceptable_group_difference and not edited.spread
        return self._settings.difference if is_played and is_kept else None

    def _press_save(self) -> None:
        self.fields.end_typing()
        self.save_button.click()

    def _maybe_save(self, then: Callable[[], object]) -> None:
        self.fields.end_typing()
        if not self._is_changed():
            then()
            return
        self._list_profiles()
        words = f"{quoted(self.fields.profile().name)} has changes that are not saved."
        tell(self, "Save the profile?", words, [("Save", lambda: self._save(then)), ("Don’t save", then)])

    def _choose(self, place: int) -> None:
        if profile := self._loaded.library.find(self.choice.itemText(place)):
            self._maybe_save(lambda: self._show(profile))

    def _start(self, profile: Profile) -> None:
        self._show(replace(profile, name=self._loaded.library.unused_name(profile.name), path=None), is_new=True)
        self.fields.name.setFocus()
        self.fields.name.selectAll()

    def _duplicate(self) -> None:
        """The copy takes any unsaved changes with it, and is itself unsaved."""
        self._start(self.fields.profile())
        self.original = Profile("")
        self._write_autosave()

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        def take_the_file() -> None:
            self._show(self.original)
            self._files_changed()

        if typo := self.fields.typo:
            tell(self, "The profile cannot be saved", typo)
        elif self._is_stale:
            words = "Something else changed this profile while you were editing it."
            overwrite = ("Replace the file with my changes", lambda: self._write(then))
            tell(self, "The file has changed", words, [overwrite, ("Load the file instead", take_the_file)])
        else:
            self._write(then)

    def _write(self, then: Callable[[], object]) -> None:
        profile = self.fields.profile()
        if profile.path is None and not self._is_new and profile.name == self.original.name:
            profile = replace(profile, name=self._loaded.library.unused_name(f"My {profile.name}"))

        def saved(result: Profile) -> None:
            if self._accepted_difference(result) is not None:  # A copy, or a new name, takes it along.
                self._settings = replace(self._settings, profile=result)
            self._show(result)
            then()

        self._change("Saving the profile", lambda game: save_profile(profile, self._sources.folder, game), saved)

    def _ask_to_delete(self) -> None:
        def show_first(_: object) -> None:
            self._show(self._loaded.library.profiles[0])

        if path := self.original.path:
            delete = partial(self._change, "Deleting the profile", lambda _: delete_file(path), show_first)
            words = f"{quoted(self.original.name)} and its file will be gone for good."
            tell(self, "Delete the profile?", words, [("Delete", delete)], is_final=True)

    def _ask_to_import(self) -> None:
        self._maybe_save(lambda: self._context.files.to_open(self, "Import", _IMPORT_FILTER, self._import))

    def _import(self, *paths: Path) -> None:
        reports: list[str] = []

        def show(imported: Imported) -> None:
            if isValid(self):
                reports.append(imported.report)
                self._show(imported.profile)
                self.report.say("\n".join(reports[-_MOST_REPORTS:]))

        for path in paths:
            self._sources.import_profile(path, self._played.game, show, self._ask_columns)

    def _ask_columns(self, sheet: Sheet, then: Callable[[Choice], object]) -> None:
        if isValid(self):
            ask_columns(self, sheet, then)

    def _paste(self, text: str, choice: Choice | None = None) -> None:
        game, cursor = self._played.game, self.fields.cursor_in_table()

        def show(pasted: Pasted) -> None:
            if isValid(self):
                before = self.fields.profile()
                self.fields.show_weights_of(pasted.into(before))
                self.report.say(pasted.report, "Undo", lambda: self.fields.show_weights_of(before))

        def refuse(error: GroundplanError) -> None:
            if isinstance(error, WhichColumnsError):
                self._ask_columns(error.sheet, partial(self._paste, text))
            elif isValid(self):
                self.report.say("")
                self.fields.problem.say(f"Nothing was pasted. {error}")

        jobs = self._context.services.jobs
        jobs.start("Pasting", lambda _: read_pasted(text, game, cursor, choice), show, refuse, queue="pasting")

    def _export(self) -> None:
        if typo := self.fields.typo:
            tell(self, "The profile cannot be exported", typo)
            return
        profile = self.fields.profile()

        def write(path: Path) -> None:
            self._change(
                "Exporting the profile",
                lambda game: write_text(path, profile_to_md(check_profile(profile), game)),
                lambda _: self.status.setText(f"Exported to {path}"),
            )

        self._context.files.to_save(self, "Export", file_stem(profile.name, "profile"), ".md", write)

    def _change(self, title: str, work: Callable[[Game], T], then: Callable[[T], object]) -> None:
        """The editor may have been closed by the time the files are done."""
        self._sources.change(title, work, lambda result: isValid(self) and then(result))
