"""The editor's table: a row for each region, and a weight column for each of the game's token types."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from app.tokens.board.columns import use_columns
from app.widgets.tables import Column, SortableTable
from app.widgets.theme import letter_height
from engine.text.numbers import plain_number
from engine.text.phrases import cut_short
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles.profile import Profile

FIRST_WEIGHT_COLUMN = 2
_LONGEST_TITLE = 14
_LONGEST_GROUPS = 19


class WeightsTable(SortableTable):
    paste_asked = Signal()

    def __init__(self) -> None:
        super().__init__("Weights", "Double-click a weight, type over it, or paste", ())
        self.verticalHeader().setDefaultSectionSize(letter_height(self.font()) + 3)
        # Where the screen is too narrow, the table scrolls sideways and the names stay readable.
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0") * 9)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste_asked.emit()
        else:
            super().keyPressEvent(event)

    def show_weights(self, profile: Profile, game: Game) -> None:
        use_columns(self, self._columns(game))
        self.updateGeometry()
        by_type = [profile.weights_of(each.noun) for each in game.types]
        rows = [
            (region.code, region.name, " + ".join(region.groups), *(weights[region.code] for weights in by_type))
            for region in sorted(game.regions, key=lambda region: region.name)
        ]
        self.show_rows(rows)

    def sizeHint(self) -> QSize:
        """With room for the regions' names and a scroll bar."""
        fixed = sum(self.columnWidth(place) for place in range(1, len(self.rows.columns)))
        names = self.fontMetrics().horizontalAdvance("District of Columbia")
        return QSize(fixed + names + 36, super().sizeHint().height())

    def _columns(self, game: Game) -> list[Column]:
        def widest(*texts: str) -> str:
            return max(texts, key=self.fontMetrics().horizontalAdvance)

        region, group, *tokens = (
            cut_short(capitalised(noun.one), _LONGEST_TITLE)
            for noun in (game.words.region, game.words.group, *(each.noun for each in game.types))
        )
        groups = (cut_short(" + ".join(each.groups), _LONGEST_GROUPS) for each in game.regions)
        return [
            Column(region),
            Column(group, sample=widest(group, *groups) + "0"),
            *(
                Column(title, plain_number, is_number=True, is_editable=True, sample=widest(title + "0", "00.000000"))
                for title in tokens
            ),
        ]
