"""A list of what is saved in one table, with its search, rename, delete and undo."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from app.services.library import Library
from app.widgets.controls import column, described, label, menu_button, row
from app.widgets.fields import Banner
from app.widgets.keys import DELETE_KEYS
from app.widgets.library.entry_list import Caption, EntryList
from engine.storage.labels import AnyEntry
from engine.text.names import search_key
from engine.text.phrases import counted, quoted

E = TypeVar("E", bound=AnyEntry)


class SavedPanel(QWidget, Generic[E]):
    def __init__(
        self,
        library: Library[Any, E],
        caption_of: Callable[[E], Caption],
        search_tip: str,
        commands: Sequence[tuple[str, Callable[[list[E]], object]]] = (),
    ) -> None:
        """Each of the `commands` is a text for the menu, and what it does with the selected entries."""
        super().__init__()
        self._library, noun = library, library.noun
        # The searchable text of each ID. It is fetched when a search first needs them, and after the library changes.
        self._texts: dict[int, str] = {}
        self._are_texts_stale, self._is_fetching = True, False
        self.search = described(QLineEdit(clearButtonEnabled=True), "Search", search_tip)
        self.search.setPlaceholderText("Search")
        self.list = EntryList(f"Saved {noun}s", noun, caption_of)
        self.list.setEditTriggers(EntryList.EditTrigger.DoubleClicked)
        self.list.add_command("Rename", ["F2"], lambda: self.list.edit(self.list.currentIndex()))
        for text, run in commands:
            self.list.add_command(text, [], partial(self._run_on_selected, run))
        self.list.add_command("Delete", DELETE_KEYS, lambda: library.delete(self.list.selected()))
        self.list.menu.addSeparator()
        self.hint, self.problem, self.undo = label(role="soft", wrap=True), Banner("error"), Banner("info")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setContentsMargins(8, 24, 8, 0)
        more = menu_button(f"Saved {noun} actions", f"Rename, delete and more, for saved {noun}s", self.list.menu)
        top = row(self.search, more, spacing=2)
        self.setLayout(column(top, self.problem, self.hint, self.list, self.undo, margin=8, grow=self.list))

        self.search.textChanged.connect(self._filter)
        self.list.rows.thumbnails_wanted.connect(self._fetch_thumbnails)
        self.list.rows.rename_asked.connect(library.rename)
        self.list.name_typed.connect(library.save_typed_name)
        library.changed.connect(self._follow_library)
        if library.is_loaded or library.problem:  # A panel may be built only when it is first shown.
            self._follow_library()

    def matches(self, entry: E, word: str) -> bool:
        """`word` has been through `search_key`."""
        name = entry.name.casefold().replace("’", "'")
        return word in self._texts.get(entry.id, "") or word in name or word == str(entry.id)

    def _run_on_selected(self, run: Callable[[list[E]], object]) -> None:
        run(self.list.selected())

    def _follow_library(self) -> None:
        library = self._library
        self.problem.say(library.problem, "Retry", library.refresh)
        deleted = library.deletions[-1] if library.deletions else []
        what = quoted(deleted[0].name) if len(deleted) == 1 else counted(len(deleted), library.noun)
        self.undo.say(f"Deleted {what}." if deleted else "", "Undo", library.undelete)
        self._are_texts_stale = True
        self._filter()

    def _filter(self) -> None:
        entries, noun = list(self._library.entries.values()), self._library.noun
        words = search_key(self.search.text()).split()
        if words and self._are_texts_stale:
            self._are_texts_stale, self._is_fetching = False, True
            self._library.fetch_search_texts(self._take_texts)
        for word in words:
            entries = [entry for entry in entries if self.matches(entry, word) or entry.id == self.list.renamed_id]
        self.list.show_entries(entries)
        none_found = "Searching…" if self._is_fetching else f"No saved {noun} matches."
        self.hint.setText(none_found if self._library.entries else f"{noun.capitalize()}s that you save appear here.")
        self.hint.setVisible(self._library.is_loaded and not entries)

    def _take_texts(self, texts: dict[int, str]) -> None:
        self._texts, self._is_fetching = texts, False
        self._filter()

    def _fetch_thumbnails(self, entries: set[E]) -> None:
        def show(pixels: dict[int, bytes | None]) -> None:
            self.list.rows.add_thumbnails({entry: pixels.get(entry.id) for entry in entries})

        self._library.fetch_thumbnails([entry.id for entry in entries], show)
