"""Asks how often a region or a group gets so many tokens, and answers in a sentence and a chart."""

from typing import cast

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QListView

from app.painting.legend import LegendEntry, swatch
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.odds.chart import PROFILE_COLOURS, Chart
from app.tokens.odds.wording import answer, chance_asked, how_sure, place_name
from app.widgets.controls import STRETCH, button, column, combo_box, label, row, selectable, show_choices
from app.widgets.fields import NumberBox
from app.widgets.legend import Legend
from engine.text.phrases import cut_short
from engine.tokens.games.game import MAX_SPACES, Game
from engine.tokens.histograms import Place
from engine.tokens.odds import TokenOdds
from engine.tokens.settings import DealSettings

_ALL = "all"
_LONGEST_PROFILE = 24


class Question(QFrame):
    type_chosen = Signal(int)

    def __init__(self, counter: OddsCounter, rival: OddsCounter) -> None:
        super().__init__()
        self._counters = counter, rival
        self._game: Game | None = None
        self._places: list[Place] = []
        self.place_box = combo_box("Place", "Whose chances to show. A click on the map or in a table chooses too.")
        self.place_box.setMinimumContentsLength(12)
        cast(QListView, self.place_box.view()).setUniformItemSizes(True)
        self.least = NumberBox("Number of tokens", "So many or more. 0 asks how often it gets none.", 0, MAX_SPACES)
        self.least.setValue(1)
        self.type_box = combo_box("Token type", "Which tokens to count")
        self.type_box.setMinimumContentsLength(11)
        self._or_more = label("or more", "heading")
        self.answer, self.how_sure = selectable(label(wrap=True)), label(role="soft", wrap=True)
        self.chart, self.legend = Chart(), Legend()
        self.sharpen_button = button("Sharpen", "Sample more deals for a smaller margin, or stop", self._toggle)
        self.sharpen_button.hide()
        words = label("How often does", "heading", buddy=self.place_box), label("get", "heading", buddy=self.least)
        asking = row(words[0], self.place_box, words[1], self.least, self._or_more, self.type_box, STRETCH)
        asking.addWidget(self.sharpen_button)
        for box in (self.place_box, self.type_box):  # They give way in a narrow window.
            box.setMinimumWidth(60)
        answering = row(spacing=14)
        answering.addLayout(column(self.answer, self.how_sure, self.legend, STRETCH, spacing=2), 2)
        answering.addWidget(self.chart, 3)
        self.answer.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(asking, answering))

        self.place_box.currentIndexChanged.connect(self._answer)
        self.type_box.currentIndexChanged.connect(self._type_changed)
        self.least.valueChanged.connect(self._answer)
        self.chart.chosen.connect(self.least.setValue)
        for each in self._counters:
            each.changed.connect(self._follow)
            each.sharpened.connect(self._answer)

    @property
    def place(self) -> Place:
        return self._places[self.place_box.currentIndex()]

    @property
    def type_index(self) -> int | None:
        return None if (value := self.type_box.currentData()) == _ALL else int(value)

    def ask_about(self, place: Place) -> None:
        if place in self._places:
            self.place_box.setCurrentIndex(self._places.index(place))

    def ask_about_type(self, type_index: int) -> None:
        if (found := self.type_box.findData(str(type_index))) >= 0:
            self.type_box.setCurrentIndex(found)

    def _is_sharpening(self) -> bool:
        return any(each.is_sharpening for each in self._counters)

    def _toggle(self) -> None:
        change = OddsCounter.stop_sharpening if self._is_sharpening() else OddsCounter.sharpen
        for counter in self._counters:
            change(counter)

    def _type_changed(self) -> None:
        if self.type_index is not None:
            self.type_chosen.emit(self.type_index)
        self._answer()

    def _follow(self) -> None:
        if odds := self._counters[0].odds:
            self._offer_places(odds.settings)
            self._offer_types(odds.settings)
        self._answer()

    def _offer_places(self, settings: DealSettings) -> None:
        if (game := settings.game) is self._game:
            return
        regions = sorted(game.regions, key=lambda region: region.name)
        places = [*(Place(group, is_group=True) for group in game.groups), *(Place(each.code) for each in regions)]
        # To begin with, one that can hold several tokens.
        largest = max(regions, key=lambda region: region.spaces)
        chosen = Place(largest.code) if largest.spaces > 1 else places[0]
        if self._places and self.place in places:
            chosen = self.place
        self._game, self._places = game, places
        with QSignalBlocker(self.place_box):
            self.place_box.clear()
            self.place_box.addItems([place_name(settings, place) for place in places])
            self.place_box.setCurrentIndex(places.index(chosen))

    def _offer_types(self, settings: DealSettings) -> None:
        texts = {str(index): each.noun.plural for index, each in enumerate(settings.types)}
        last = str(len(texts) - 1)
        if len(texts) > 1:
            texts[_ALL] = "of any type" if len(settings.layers) == 1 else "of the first layer"
        # The map's tabs also keep their place, or else move to the last.
        chosen = self.type_box.currentData() or "0"
        show_choices(self.type_box, texts, chosen if chosen in texts else last)

    def _answer(self) -> None:
        counter, rival = self._counters
        self.sharpen_button.setText(action := "Stop" if self._is_sharpening() else "Sharpen")
        self.sharpen_button.setAccessibleName(action)
        self.sharpen_button.setVisible(any(each.is_sampled for each in self._counters))
        self._or_more.setVisible(self.least.whole() > 0)
        # While the odds are counted anew, the last answer stays in sight but faded, so that nothing flickers.
        for part in (self.answer, self.how_sure, self.chart):
            part.setEnabled(not counter.is_counting)
        if not counter.odds or counter.odds.settings.game is not self._game:
            if not counter.is_counting:
                self._show_nothing("")
            return
        for each in self._counters:
            each.set_needs_sample(bool(each.odds and self.place not in each.odds.histograms.exact_places))
        is_compared = rival.odds and rival.odds.settings.game is self._game
        self._show([counter.odds, rival.odds] if rival.odds and is_compared else [counter.odds])

    def _show(self, all_odds: list[TokenOdds]) -> None:
        least, names = self.least.whole(), [odds.settings.profile.name for odds in all_odds]
        histograms = [each for odds in all_odds if (each := odds.histograms.of(self.place, self.type_index))]
        if len(histograms) < len(all_odds):
            is_busy = self._is_sharpening()
            self._show_nothing("Sampling…" if is_busy else "The sampling was stopped. Press Sharpen to go on.")
            return
        by_profile = list(zip(names, histograms, strict=True))
        self.answer.setText(answer(all_odds[0].settings, self.place, self.type_index, least, by_profile))
        margin, deals = max((each.margin(chance_asked(each, least)), each.deals) for each in histograms)
        is_unlike_map = deals and not any(each.deals for each in all_odds)
        self.how_sure.setText(("This answer is sampled. " if is_unlike_map else "") + how_sure(margin, deals))
        self.chart.show_histograms(histograms, least)
        entries = [
            LegendEntry(cut_short(name, _LONGEST_PROFILE), swatch(QColor(colour)))
            for name, colour in zip(names, PROFILE_COLOURS, strict=False)
        ]
        self.legend.show_entries(entries)
        self.legend.setVisible(len(entries) > 1)

    def _show_nothing(self, reason: str) -> None:
        self.answer.clear()
        self.how_sure.setText(reason)
        self.chart.show_histograms((), 0)
        self.legend.hide()
