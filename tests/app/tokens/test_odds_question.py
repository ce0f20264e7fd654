from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from app.tokens.odds.chart import spans_of
from app.tokens.odds.wording import answer, percent
from engine import NoWholeGroup, TokenSettings, load_profile
from engine.tokens import sampling
from engine.tokens.histograms import Histogram, Place
from tests.app.driver import LEFT
from tests.engine.tokens.shuffling.boards import board, types_of

RANDOM = load_profile("Fully Random")


def titles(*histograms, most_bars=8):
    return [str(span) for span in spans_of([Histogram(each) for each in histograms], most_bars)]


def test_the_bars_are_single_numbers_where_there_is_room():
    assert titles((1.0,)) == ["0"]
    assert titles((0.9, 0.1)) == ["0", "1"]
    assert titles((0.9, 0.1, 0, 0, 0, 0)) == ["0", "1", "2", "3+"]
    assert titles((0.9, 0.1, 0, 0, 0), (0, 0, 0, 0.5, 0.5)) == ["0", "1", "2", "3", "4"]
    assert titles((0,) * 40 + (0.25,) * 4 + (0,) * 9) == ["≤40", "41", "42", "43+"]
    assert titles((0.05,) * 20, most_bars=4) == ["≤4", "5–9", "10–14", "15+"]
    assert titles((0.01, 0.05, 0.3, 0.3, 0.2, 0.1, 0.04), most_bars=6) == ["≤1", "2", "3", "4", "5", "6"]


@pytest.mark.parametrize("width", range(1, 40, 3))
def test_the_bars_hold_every_deal_once(width):
    histogram = Histogram((0,) * 7 + (1 / width,) * width + (0,) * 3)
    spans = spans_of([histogram], 6)
    assert len(spans) <= 6
    assert sum(histogram.between(*span) for span in spans) == pytest.approx(1)


def test_a_rare_thing_is_not_rounded_to_never():
    assert [percent(each) for each in (0, 1e-6, 0.1234, 0.99999, 1)] == ["0%", "<0.1%", "12.3%", ">99.9%", "100%"]


def test_answers_read_as_sentences():
    def said(settings, type_index, least):
        return answer(settings, Place("X", True), type_index, least, [("", Histogram((0.5, 0.4999, 0.0001)))])

    game = board("XXYY", [], types_of(1))
    cubes = TokenSettings(RANDOM, board=game, tokens={"3 cubes": 2})
    assert said(cubes, 1, 2) == "X gets 2 “3 cubes” tokens or more in under 0.1% of deals."
    assert said(cubes, None, 0) == "X gets no tokens in 50.0% of deals."
    assert (
        said(TokenSettings(RANDOM, board=game, players=2), 1, 1) == "Blue gets 1 space or more of X in 50.0% of deals."
    )


@pytest.fixture
def odds(player, monkeypatch):
    monkeypatch.setattr(sampling, "ENOUGH_DEALS", 100)
    monkeypatch.setattr(sampling, "_FIRST_STEPS", 1)
    player.tokens.views.setCurrentIndex(1)
    player.wait(player.tokens.odds.question.answer.text)
    return player.tokens.odds


def test_two_clicks_ask_how_often_hurricane_gets_three_mansions(player, odds):
    question, counter = odds.question, odds.map.counter
    assert question.answer.text().startswith("California gets 1 mansion or more in ")
    assert (question.how_sure.text(), odds.question.sharpen_button.isVisible()) == (
        "Counted exactly, not simulated.",
        False,
    )
    player.choose(player.tokens.form.profile_box, "Coastal Elites")
    player.wait(lambda: counter.odds and counter.odds.settings.profile.name == "Coastal Elites")
    player.click_cell(odds.tables.groups, odds.tables.groups.keys().index("Hurricane"))
    player.wait(lambda: "from 100 deals" in question.how_sure.text())
    spans = [span.least for span in question.chart.spans()]
    QTest.mouseClick(question.chart, LEFT, pos=QPoint(question.chart.width() * spans.index(3) // len(spans) + 9, 20))
    share = counter.odds.histograms.of(Place("Hurricane", True), 0).between(3)
    assert question.answer.text() == f"Hurricane gets 3 mansions or more in {percent(share)} of deals."
    assert odds.map.caption.text().endswith("The map is counted exactly.")

    player.choose(question.type_box, "mobile homes")
    assert odds.map.type_tabs.currentIndex() == 1
    player.choose(question.type_box, "of any type")
    player.choose(question.place_box, "Hail")
    player.choose(odds.rival.box, "Fully Random")
    player.wait(lambda: len(question.chart.histograms) == 2)
    assert question.answer.text().startswith("Hail gets 3 tokens or more in ")
    assert question.answer.text().endswith(" with Fully Random.")
    assert question.how_sure.text() == "Counted exactly, not simulated."


def test_sampled_odds_sharpen_only_in_sight_and_can_be_stopped(player, odds):
    document, button, jobs = player.tokens.document, odds.question.sharpen_button, player.window.jobs
    odds.middle.hide()
    document.odds.changed.disconnect(document.changed)
    document.odds.follow(replace(document.settings, rules=[NoWholeGroup()]))
    player.wait(lambda: document.odds.odds)
    assert (document.odds.odds.deals, jobs.is_busy("odds")) == (8, False)
    rough = document.odds.odds.margin

    odds.middle.show()
    assert button.text() == "Stop"
    player.window.job_status.cancel()
    player.wait(lambda: button.text() == "Sharpen")
    assert odds.map.odds.deals < 100
    assert odds.tables.regions.keys()

    button.click()
    player.wait(lambda: "from 100 deals" in odds.map.caption.text() and not jobs.running)
    assert odds.map.odds.margin < rough / 2
    assert [row[2] for row in odds.tables.regions.rows.rows if row[0] == "CA"] == [odds.map.odds.mansions["CA"]]
    button.click()
    button.click()
    assert not jobs.is_busy("odds")
    button.click()
    player.wait(lambda: odds.map.odds.deals >= 400 and not jobs.running)


def test_a_profile_is_not_offered_for_comparison_with_itself(player):
    box = player.tokens.odds.rival.box
    player.tokens.document.choose_profile("Balanced Random")
    assert (box.findText("Balanced Random"), box.findText("Fully Random") > 0) == (-1, True)
