"""Two profiles' odds side by side as maps, with their difference."""

from collections.abc import Mapping

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from app.painting.legend import LegendEntry, swatch
from app.services.jobs import Jobs
from app.tokens.board.view import BoardView
from app.tokens.document.deal_document import DealDocument
from app.tokens.odds.chart import PROFILE_COLOURS
from app.tokens.pictures.colours import shade
from app.tokens.pictures.marks import range_marks
from app.tokens.pictures.painter import short_figure
from app.tokens.pictures.places import BoardLayout
from app.widgets.controls import STRETCH, column, combo_box, label, row, show_choices
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from engine.tokens.formats.comparison import OddsComparison, difference_of


def signed(change: float, places: int = 3) -> str:
    """With a true minus, which is as wide as a plus, and with no sign on a zero."""
    digits = f"{abs(change):.{places}f}"
    return ("+" if change > 0 else "−") + digits if float(digits) else digits


class RivalChoice(QWidget):
    def __init__(self, document: DealDocument) -> None:
        super().__init__()
        self._document = document
        self.box = combo_box("Compare with", "Show another profile’s odds beside these, and the difference")
        self.box.setMinimumContentsLength(18)
        self.box.activated.connect(lambda: document.compare_with(self.box.currentData()))
        self.problem = Banner("warning")
        self.setLayout(column(row(label("Compare with", buddy=self.box), self.box, STRETCH), self.problem))
        document.changed.connect(self._follow)
        document.rival_odds.sharpened.connect(self._follow)

    def _follow(self) -> None:
        document, counter = self._document, self._document.rival_odds
        names = ["", *document.sources.loaded.offered_profiles(document.rival)] if document.sources.loaded else []
        if document.form.difference is None:  # The form's own profile would only be compared with itself.
            names = [name for name in names if name != document.form.profile or name == document.rival]
        texts = {name: name or "No other profile" for name in names}
        show_choices(self.box, texts, document.rival if document.rival in names else "")
        if counter.was_cancelled:
            self.problem.say(f"The count for {document.rival} was cancelled.", "Count again", counter.count_again)
        elif counter.odds and counter.odds.notes:
            self.problem.say(f"With {document.rival}: {' '.join(counter.odds.notes)}")
        else:
            cause = getattr(counter.refusal, "cause", counter.refusal)
            self.problem.say(f"{document.rival} has no odds to compare. {cause}" if cause else "")


class ComparisonMaps(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.first, self.second, self.difference = (
            BoardView(name, jobs, shows_odds=True)
            for name in ("First profile’s odds", "Second profile’s odds", "Difference")
        )
        self._titles = [label(role="heading", wrap=True) for _ in range(3)]
        self.legend = Legend()
        for view in (self.first, self.second, self.difference):
            view.setMinimumSize(120, 60)
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        pair = column(spacing=2)
        for title, view in zip(self._titles, (self.first, self.second), strict=False):
            pair.addLayout(column(title, view, spacing=0, grow=view), 1)
        self.setLayout(layout := row(spacing=10))
        layout.addLayout(pair, 1)
        layout.addLayout(column(self._titles[2], self.difference, self.legend, spacing=2, grow=self.difference), 2)

    def show_odds(self, compared: OddsComparison, layout: BoardLayout, index: int) -> None:
        token = compared.first.settings.types[index]
        first, second = compared.first.means[index], compared.second.means[index]
        changes = difference_of(first, second)
        names = [odds.settings.profile.name for odds in (compared.first, compared.second)]
        titles = (f"A: {names[0]}", f"B: {names[1]}", f"B − A: the mean number of {token.noun.plural}")
        for title, text in zip(self._titles, titles, strict=True):
            title.setText(text)

        def describe(code: str) -> str:
            figures = f"{names[0]}: {first[code]:.3f}\n{names[1]}: {second[code]:.3f}"
            return f"{layout.game.by_code[code].name}\n{figures}\nDifference: {signed(changes[code])}"

        def fill(view: BoardView, colours: Mapping[str, str], figures: Mapping[str, str]) -> None:
            view.board = self.first.board  # One painter serves all three, as making one is slow on a large board.
            view.show_board(layout, lambda board, painter: board.paint_figures(painter, colours, figures), describe)

        most = max(*first.values(), *second.values()) or 1  # One scale for both
        for view, means in ((self.first, first), (self.second, second)):
            colours = {code: shade(token.colour, mean / most) for code, mean in means.items()}
            fill(view, colours, {})  # At this size, figures could not be read.
        widest = max(map(abs, changes.values()))
        colours = {code: _shade_of_change(change / (widest or 1)) for code, change in changes.items()}
        fill(self.difference, colours, {code: _short_change(change) for code, change in changes.items()})
        self.difference.show_marks(range_marks(compared.first.settings))
        shares = (-1, -0.3, 0, 0.3, 1) if widest else (0,)
        entries = [LegendEntry(signed(share * widest, 2), swatch(QColor(_shade_of_change(share)))) for share in shares]
        self.legend.show_entries(entries)


def _shade_of_change(share: float) -> str:
    """In the colour that the chart gives the profile that has more."""
    first, second = PROFILE_COLOURS
    return shade(second if share > 0 else first, abs(share))


def _short_change(change: float) -> str:
    return ("+" if change > 0 else "−") + short_figure(abs(change)) if round(change, 2) else "0"
