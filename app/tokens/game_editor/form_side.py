"""The editor's left side: the name, regions, groups, tokens, rules and words, with their mistakes."""

from dataclasses import replace
from operator import attrgetter

from PySide6.QtWidgets import QLineEdit, QWidget

from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.draft_line import DraftLine, NounLines
from app.tokens.game_editor.groups_page import GroupsPage
from app.tokens.game_editor.region_model import NAME
from app.tokens.game_editor.region_table import RegionTableView
from app.tokens.game_editor.rules_page import RulesPage
from app.tokens.game_editor.tokens_page import TokensPage
from app.widgets.controls import (
    STRETCH,
    column,
    grid,
    icon_button,
    label,
    panel,
    plain_caption,
    restyle,
    row,
    stack,
    tab_bar,
)
from app.widgets.fields import Banner
from app.widgets.keys import spelled
from engine.text.phrases import counted, cut_short
from engine.tokens.games.columns import TABLE_COLUMNS
from engine.tokens.games.mistakes import GAME, GROUP, REGION, RULE, TYPE, WORD, Mistake, distinct
from engine.tokens.games.token_types import capitalised

REGIONS_PAGE, GROUPS_PAGE, TOKENS_PAGE, RULES_PAGE, WORDS_PAGE = range(5)
_PAGES = {REGION: REGIONS_PAGE, GROUP: GROUPS_PAGE, TYPE: TOKENS_PAGE, RULE: RULES_PAGE, WORD: WORDS_PAGE}
_LONGEST_TITLE, _LONGEST_MESSAGE = 14, 400

_WORDS_ADVICE = "Every label, message and printed sheet uses these words. The USA game says “states” and “storms”."


class WordsPage(QWidget):
    """The game's own words for a region and for a group."""

    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self.nouns = {
            "region": NounLines(
                document, "Regions", attrgetter("region_word"), lambda draft, noun: replace(draft, region_word=noun)
            ),
            "group": NounLines(
                document, "Groups", attrgetter("group_word"), lambda draft, noun: replace(draft, group_word=noun)
            ),
        }
        region, group = self.nouns.values()
        table = grid(
            (None, label("Several", "column"), label("One", "column")),
            (label("The board’s parts are", buddy=region.many), region.many, region.one),
            (label("They are grouped in", buddy=group.many), group.many, group.one),
        )
        self.setLayout(column(label(_WORDS_ADVICE, "soft", wrap=True), table, STRETCH, margin=(4, 8, 4, 0), spacing=10))


class FormSide(QWidget):
    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self._document = document
        self.name = DraftLine(
            document,
            "The game’s name",
            "What the game is called in the list of games",
            lambda draft: draft.name,
            lambda draft, text: replace(draft, name=text),
        )
        self.problem, self.note, self.report = Banner("error"), Banner("warning"), Banner("info")
        self.table, self.groups = RegionTableView(document), GroupsPage(document, self.report.say)
        self.tokens, self.rules, self.words = TokensPage(document), RulesPage(document), WordsPage(document)
        self.tabs = tab_bar("Parts of the game", "", ("Regions", "Groups", "Tokens", "Rules", "Words"))
        self.size_label = label(role="soft")
        pages = stack(self._regions_page(), self.groups, self.tokens, self.rules, self.words)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        name = row(label("Game", "heading", buddy=self.name), self.name, spacing=10, grow=self.name)
        titles = row(self.tabs, STRETCH, self.size_label)
        banners = (self.report, self.problem, self.note)
        self.setLayout(column(name, titles, pages, *banners, spacing=4, grow=pages))
        self._lines: dict[tuple[str, object, str], QLineEdit] = {(GAME, None, "name"): self.name}
        for place, lines in self.words.nouns.items():
            self._lines |= {(WORD, place, "many"): lines.many, (WORD, place, "one"): lines.one}
        self.table.moved.connect(self._show_mistake)
        document.changed.connect(self._follow)
        document.preview_changed.connect(self._mark)
        self._follow()

    def _regions_page(self) -> QWidget:
        table, paste_tip = self.table, f"Paste a whole table, or a few cells ({spelled('Ctrl+V')})"
        tools = (
            ("add", "Add a row", "Start a new row at the end", table.add_row),
            ("delete", "Delete", "Delete the selected rows", table.delete_rows),
            ("copy", "Paste from a spreadsheet", paste_tip, table.paste_asked.emit),
        )
        buttons = row(*(icon_button(*tool, with_text=True) for tool in tools), STRETCH, spacing=2)
        return panel(column(table, buttons, spacing=2, grow=table))

    def show_regions(self) -> None:
        self.tabs.setCurrentIndex(REGIONS_PAGE)

    def type_name(self, place: int) -> None:
        self.show_regions()
        self.table.type_name(place)

    def end_typing(self) -> None:
        self.table.end_typing()
        self.groups.end_typing()

    def go_to(self, mistake: Mistake) -> None:
        self.tabs.setCurrentIndex(_PAGES.get(mistake.part, self.tabs.currentIndex()))
        if mistake.part == REGION:
            place = mistake.place if isinstance(mistake.place, int) else 0
            is_cell = mistake.column in TABLE_COLUMNS and bool(self._document.draft.rows)
            self.table.go_to(place, TABLE_COLUMNS.index(mistake.column) if is_cell else NAME)
            self.table.setFocus()
        elif mistake.part == TYPE:
            self.tokens.go_to(mistake)
        elif mistake.part == RULE and isinstance(mistake.place, int):
            self.rules.sentences.setCurrentRow(mistake.place)
        if line := self._lines.get((mistake.part, mistake.place, mistake.column)):
            line.setFocus()
            line.selectAll()

    def _follow(self) -> None:
        self.report.say("")
        words = self._document.draft.words
        for page, noun in ((REGIONS_PAGE, words.region), (GROUPS_PAGE, words.group)):
            self.tabs.setTabText(page, plain_caption(capitalised(cut_short(noun.many, _LONGEST_TITLE))))

    def _mark(self) -> None:
        assert self._document.preview
        reading = self._document.preview.reading
        wrong = {(each.part, each.place, each.column) for each in self._document.mistakes}
        for key, line in self._lines.items():
            restyle(line, "wrong", key in wrong)
        self.size_label.setText(counted(reading.game.spaces, "space") if reading.game.regions else "")
        self.note.say("" if wrong else cut_short(" ".join(reading.notes), _LONGEST_MESSAGE))
        self._show_mistake()

    def _show_mistake(self) -> None:
        """Shows the current row's mistake if it has one, and else the first."""
        mistakes, row_now = self._document.mistakes, self._document.row
        if not mistakes:
            self.problem.say("")
            return
        here = [each for each in mistakes if (each.part, each.place) == (REGION, row_now)]
        column_now = TABLE_COLUMNS[self.table.currentIndex().column()]
        mistake = next((each for each in here if each.column == column_now), (here or mistakes)[0])
        others = len(distinct(mistakes)) - 1
        more = f" ({counted(others, 'more mistake')})" if others else ""
        self.problem.say(mistake.located("Row") + more, "Show", lambda: self.go_to(mistake))
