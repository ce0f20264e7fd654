"""The game's own words for a region and for a group."""

from dataclasses import replace

from PySide6.QtWidgets import QGridLayout, QWidget

from app.tokens.game_editor.draft_line import NounLines
from app.tokens.game_editor.session import Session
from app.widgets.controls import STRETCH, column, label

_ADVICE = "Every label, message and printed sheet uses these words. The USA game says “states” and “storms”."


class WordsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.nouns = {
            "region": NounLines(
                session,
                "Regions",
                lambda draft: draft.region_word,
                lambda draft, noun: replace(draft, region_word=noun),
            ),
            "group": NounLines(
                session, "Groups", lambda draft: draft.group_word, lambda draft, noun: replace(draft, group_word=noun)
            ),
        }
        grid = QGridLayout()
        grid.addWidget(label("Several", "column"), 0, 1)
        grid.addWidget(label("One", "column"), 0, 2)
        captions = ("The board’s parts are", "They are grouped in")
        for place, (caption, lines) in enumerate(zip(captions, self.nouns.values(), strict=True), 1):
            grid.addWidget(label(caption, buddy=lines.many), place, 0)
            grid.addWidget(lines.many, place, 1)
            grid.addWidget(lines.one, place, 2)
        self.setLayout(column(label(_ADVICE, "soft", wrap=True), grid, STRETCH, margin=(4, 8, 4, 0), spacing=10))
