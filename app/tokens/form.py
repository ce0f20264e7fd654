"""The Tokens tab's form."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QSizePolicy

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.sources import Loaded
from app.tokens.editors.other_boards import OtherBoardsNote
from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    label,
    labelled,
    plain_caption,
    row,
    rule,
    scrolling,
    set_role,
)
from app.widgets.dialogs import tell
from app.widgets.fields import Banner, NumberBox, SeedField, typos_in
from engine.text.phrases import counted, cut_short
from engine.tokens.boards.token_types import MAX_TOKENS
from engine.tokens.settings import USUAL_LIMITS, TokenSettings

_DESCRIPTION_LINES = 4


class TokenForm(QFrame):
    def __init__(
        self, document: DealDocument, seed: SeedField, board_menu: QMenu, edit_profiles: Callable[[], object]
    ) -> None:
        super().__init__()
        self._document = document
        self._loaded: Loaded | None = None
        self.profile_box = combo_box("Profile", "Decides which states are likely to get which token")
        self.description, self.notes = label(wrap=True), label(role="soft", wrap=True)
        # Of a fixed height, so that nothing below it moves from one profile to the next.
        about = scrolling(column(self.description, STRETCH, spacing=0))
        about.setFixedHeight(_DESCRIPTION_LINES * self.fontMetrics().lineSpacing() + 4)
        self.limits: dict[str, QCheckBox] = {}
        self._limits_layout, self._limits_rule = column(spacing=2), rule()
        for code in USUAL_LIMITS:
            self._add_limit(code)
        self.mansions = NumberBox("Number of mansions", "How many mansions to deal", 0, MAX_TOKENS)
        self.mobile_homes = NumberBox("Number of mobile homes", "How many mobile homes to deal", 0, MAX_TOKENS)
        self.generate_button = button("Generate", "Deal a new board (Ctrl+G)", document.generate, "primary")
        self.difference_note, self.problems = Banner("info", stacked=True), Banner("error")
        self.file_problems = Banner("warning", stacked=True)
        self.other_boards = OtherBoardsNote()
        self.editor_button = button("Edit profiles…", "Make, change, import and export profiles", edit_profiles)
        self.board_button = button("Board: USA", "Play on a board of your own", lambda: None)
        self.board_button.setMenu(board_menu)
        self.board_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        numbers = []
        for box in (self.mansions, self.mobile_homes):
            box.setFixedWidth(self.fontMetrics().horizontalAdvance("000") + 38)
            numbers.append(labelled(box.accessibleName(), box))
        self._counts = {"mansions": self.mansions, "mobile_homes": self.mobile_homes}
        for field, box in self._counts.items():
            box.valueChanged.connect(partial(self._count_typed, field))
        self.profile_box.currentTextChanged.connect(document.choose_profile)
        content = column(
            label("Profile", "heading", buddy=self.profile_box),
            self.profile_box,
            about,
            rule(),
            self._limits_layout,
            self._limits_rule,
            *numbers,
            self.generate_button,
            row(label("Seed", buddy=seed), seed, grow=seed),
            self.problems,
            self.difference_note,
            self.notes,
            STRETCH,
            self.file_problems,
            self.other_boards,
            rule(),
            label("For designers", "soft"),
            self.editor_button,
            self.board_button,
            margin=12,
            spacing=8,
        )
        set_role(self, "card").setLayout(column(scrolling(content)))
        document.changed.connect(self._follow)
        self._follow()

    def _edit(self, field: str, value: Any) -> None:
        self._document.edit_form(replace(self._document.form, **{field: value}), field)

    def _count_typed(self, field: str) -> None:
        box, typos = self._counts[field], typos_in(self._counts)
        if box.problem:  # First, or following the edit would wipe the text.
            self._document.set_typos(typos)
        self._edit(field, box.whole())
        self._document.set_typos(typos)

    def _toggle_limit(self, code: str) -> None:
        request = self._document.form
        self._document.edit_form(replace(request, limits=request.limits ^ {code}))

    def _add_limit(self, code: str) -> None:
        tip = f"{code} gets at most one mansion and one mobile home"
        box = self.limits[code] = check_box(f"Limit {code} to 1 of each", tip)
        box.clicked.connect(lambda: self._toggle_limit(code))
        self._limits_layout.addWidget(box)

    def _follow(self) -> None:
        request, loaded = self._document.form, self._document.sources.loaded
        mistyped = {field for typo in self._document.typos for field in typo.fields}
        for field in self._counts.keys() - mistyped:
            with QSignalBlocker(self._counts[field]):
                self._counts[field].setValue(getattr(request, field))
        if not loaded:
            return
        if loaded is not self._loaded:
            self._show_sources(loaded)
        settings = request.settings(loaded)
        # A code can limit any region.
        for code in sorted(settings.limits - set(self.limits)):
            self._add_limit(code)
        for code, tick in self.limits.items():
            tick.setChecked(code in request.limits)
            tick.setEnabled(code in settings.board.by_code)
            tick.setVisible(code in settings.offered_limits)
        self._limits_rule.setVisible(bool(settings.offered_limits))
        self._show_settings(settings)

    def _show_sources(self, loaded: Loaded) -> None:
        self._loaded, library = loaded, loaded.library
        with QSignalBlocker(self.profile_box):
            self.profile_box.clear()
            self.profile_box.addItems([profile.name for profile in library.profiles])
        self.board_button.setText(plain_caption(f"Board: {cut_short(loaded.board.name, 22)}"))
        self.other_boards.follow(library)
        problems = [*filter(None, [loaded.board_problem]), *library.problems]
        show = partial(tell, self, "Files that did not load", "\n\n".join(problems[:8]))
        summary = problems[0] if len(problems) == 1 else f"{counted(len(problems), 'file')} did not load."
        self.file_problems.say(summary if problems else "", "Show why" if problems[1:] else "", show)

    def _show_settings(self, settings: TokenSettings) -> None:
        profile, difference = settings.profile, settings.difference
        with QSignalBlocker(self.profile_box):
            self.profile_box.setCurrentIndex(self.profile_box.findText(profile.name))
        self.description.setText(profile.description)
        self.notes.setText("\n".join((*profile.notes[:3], *settings.board.notes[:3])))
        self.notes.setVisible(bool(self.notes.text()))
        wider = f"The storm difference is {difference}, not this profile’s {profile.acceptable_storm_difference}."
        self.difference_note.say("" if difference is None else wider, "Reset", lambda: self._edit("difference", None))
        self.problems.say("\n".join(typo.message for typo in self._document.typos))
