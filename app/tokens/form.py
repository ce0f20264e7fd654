"""The Tokens tab's form."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QSizePolicy

from app.tokens.sources import Loaded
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
from app.widgets.fields import Banner, NumberBox, SeedField, mark_fields
from engine.text.phrases import counted, cut_short
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DEFAULT_TOKENS, MAX_TOKENS, USUAL_LIMITS, TokenSettings, find_problems


class TokenForm(QFrame):
    changed = Signal()
    generate_asked = Signal()
    editor_asked = Signal()

    def __init__(self, seed: SeedField, board_menu: QMenu) -> None:
        super().__init__()
        self._loaded: Loaded | None = None
        self._difference: int | None = None
        self.wanted_profile = ""
        self.profile_box = combo_box("Profile", "Decides which states are likely to get which token")
        self.description, self.notes = label(wrap=True), label(role="soft", wrap=True)
        self.description.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.limits: dict[str, QCheckBox] = {}
        self._limits_layout = column(spacing=2)
        for code in USUAL_LIMITS:
            self._add_limit(code)
        self.mansions = NumberBox("Number of mansions", "How many mansions to deal", 0, MAX_TOKENS)
        self.mobile_homes = NumberBox("Number of mobile homes", "How many mobile homes to deal", 0, MAX_TOKENS)
        self.generate_button = button("Generate", "Deal a new board (Ctrl+G)", self.generate_asked.emit, "primary")
        self.difference_note, self.problems = Banner("info", stacked=True), Banner("error")
        self.file_problems = Banner("warning", stacked=True)
        self.editor_button = button(
            "Edit profiles…", "Make, change, import and export profiles", self.editor_asked.emit
        )
        self.board_button = button("Board: USA", "Play on a board of your own", lambda: None)
        self.board_button.setMenu(board_menu)
        self.board_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        numbers = []
        for box in (self.mansions, self.mobile_homes):
            box.setValue(DEFAULT_TOKENS)
            box.setFixedWidth(self.fontMetrics().horizontalAdvance("000") + 38)
            box.valueChanged.connect(self._edited)
            numbers.append(labelled(box.accessibleName(), box))
        self.profile_box.currentTextChanged.connect(self.choose_profile)
        content = column(
            label("Profile", "heading", buddy=self.profile_box),
            self.profile_box,
            self.description,
            self.notes,
            rule(),
            self._limits_layout,
            rule(),
            *numbers,
            self.difference_note,
            self.problems,
            self.generate_button,
            row(label("Seed", buddy=seed), seed, grow=seed),
            STRETCH,
            self.file_problems,
            rule(),
            label("For designers", "soft"),
            self.editor_button,
            self.board_button,
            margin=12,
            spacing=8,
        )
        set_role(self, "card").setLayout(column(scrolling(content)))

    def profile(self) -> Profile | None:
        profiles = self._loaded.library.profiles if self._loaded else ()
        return profiles[self.profile_box.currentIndex()] if profiles else None

    def settings(self) -> TokenSettings | None:
        """None until the profiles have loaded."""
        if not self._loaded or not (profile := self.profile()):
            return None
        board = self._loaded.board
        limits = frozenset(code for code in self.ticked_limits() if code in board.by_code)
        return TokenSettings(profile, self.mansions.whole(), self.mobile_homes.whole(), limits, board, self._difference)

    def ticked_limits(self) -> list[str]:
        return [code for code, box in self.limits.items() if box.isChecked()]

    def show_sources(self, loaded: Loaded) -> None:
        self._loaded, library = loaded, loaded.library
        with QSignalBlocker(self.profile_box):
            self.profile_box.clear()
            self.profile_box.addItems([profile.name for profile in library.profiles])
        self.board_button.setText(plain_caption(f"Board: {cut_short(loaded.board.name, 22)}"))
        problems = [*filter(None, [loaded.board_problem]), *library.problems]
        show = partial(tell, self, "Files that did not load", "\n\n".join(problems[:8]))
        summary = problems[0] if len(problems) == 1 else f"{counted(len(problems), 'file')} did not load."
        self.file_problems.say(summary if problems else "", "Show why" if problems[1:] else "", show)
        self.choose_profile(self.wanted_profile)

    def choose_profile(self, name: str) -> None:
        """A larger difference was a fix for one profile, and does not carry over to another."""
        if name != self.wanted_profile:
            self.wanted_profile, self._difference = name, None
        with QSignalBlocker(self.profile_box):
            self.profile_box.setCurrentIndex(max(0, self.profile_box.findText(name)))
        self._edited()

    def show_request(self, name: str, counts: tuple[int, int], limits: Collection[str], difference: int | None) -> None:
        with QSignalBlocker(self):
            self.mansions.setValue(counts[0])
            self.mobile_homes.setValue(counts[1])
            for code in {*limits, *self.limits}:
                (self.limits.get(code) or self._add_limit(code)).setChecked(code in limits)
        self.wanted_profile, self._difference = name, difference
        self.choose_profile(name)

    def show_settings(self, settings: TokenSettings) -> None:
        self.show_request(settings.profile.name, settings.counts, settings.limits, settings.difference)

    def _add_limit(self, code: str) -> QCheckBox:
        """A code from the command line can limit any state."""
        box = self.limits[code] = check_box(
            f"Limit {code} to 1 of each", f"{code} gets at most one mansion and one mobile home"
        )
        box.toggled.connect(self._edited)
        self._limits_layout.addWidget(box)
        return box

    def _reset_difference(self) -> None:
        self._difference = None
        self._edited()

    def _edited(self) -> None:
        if not (settings := self.settings()):
            return
        profile = settings.profile
        self.description.setText(profile.description)
        self.notes.setText("\n".join((*profile.notes[:3], *settings.board.notes[:3])))
        self.notes.setVisible(bool(self.notes.text()))
        for code, box in self.limits.items():
            box.setEnabled(code in settings.board.by_code)
        wider = f"The storm difference is {self._difference}, not this profile’s {profile.acceptable_storm_difference}."
        self.difference_note.say("" if self._difference is None else wider, "Reset", self._reset_difference)
        problems = find_problems(settings)
        mark_fields({"mansions": self.mansions, "mobile_homes": self.mobile_homes}, problems)
        self.problems.say("\n".join(problem.message for problem in problems))
        self.changed.emit()
