"""The least and the most tokens of one region."""

from itertools import chain
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.tokens.editor_autosave import EditorAutosave, EditorKind, Recovered, game_from_text, game_text
from app.widgets.controls import STRETCH, column, grid, label, scrolling
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner, NumberBox
from engine.text.phrases import counted
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.shelf import GameSource
from engine.tokens.games.token_types import capitalised
from engine.tokens.settings import DealSettings


class UnsavedRange(NamedTuple):
    game_source: GameSource | None
    code: str
    # What was typed for the least and the most, by type name.
    texts: dict[str | None, list[str]]


def _read_unsaved(record: dict[str, Any], _picture: bytes) -> tuple[str, UnsavedRange]:
    return record["name"], UnsavedRange(game_from_text(record["game"]), record["code"], dict(record["texts"]))


UNSAVED_RANGE = EditorKind("range", _read_unsaved)


class RangeDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        document: DealDocument,
        settings: DealSettings,
        code: str,
        recovered: Recovered | None = None,
    ) -> None:
        region = settings.game.by_code[code]
        super().__init__(parent, f"A range for {region.name}")
        self._region, self._document = region, document
        self._autosave = EditorAutosave(document.services, UNSAVED_RANGE)
        types = [settings.types[index] for index in settings.listed_indexes]
        titles: dict[str | None, str] = {None: "All tokens together"} if len(types) > 1 else {}
        titles |= {each.name: capitalised(each.noun.many) for each in types}
        # By type name, and None for all together.
        self.boxes: dict[str | None, tuple[NumberBox, NumberBox]] = {}
        in_region = [each for each in settings.ranges if each.region == code]
        for token, title in titles.items():
            own = [each for each in in_region if each.token == token or len(titles) == 1]
            least, most = self.boxes[token] = self._box(title, "at least"), self._box(title, "at most")
            least.setValue(min(region.spaces, max((each.least for each in own), default=0)))
            most.setValue(min([region.spaces, *(each.most for each in own)]))
        rows = ((label(title, wrap=True), *self.boxes[token]) for token, title in titles.items())
        table = grid((None, label("At least", "soft"), label("At most", "soft")), *rows)
        table.setColumnStretch(0, 1)
        self.problem = Banner("error")
        about = f"It has {counted(region.spaces, 'space')}. Every deal and the odds will keep to this."
        buttons = self.button_row(self.stay_button("Set", self._confirm, is_default=True))
        table.setContentsMargins(0, 0, 0, 0)
        lines = scrolling(column(table, STRETCH))
        self.open_with(label(about, "soft", wrap=True), lines, self.problem, buttons, grow=lines, width=420)
        self.fit_to(lines)
        first = next(iter(self.boxes.values()))[0]
        first.setFocus()
        first.selectAll()
        if recovered:
            self._resume(recovered)
        for box in chain(*self.boxes.values()):
            box.valueChanged.connect(self._write_autosave)

    def reject(self) -> None:
        self._autosave.discard()
        super().reject()

    def _write_autosave(self) -> None:
        texts = [[token, [box.text() for box in boxes]] for token, boxes in self.boxes.items()]
        game_source, region = game_text(self._document.form.game_source), self._region
        self._autosave.save(lambda: {"game": game_source, "code": region.code, "name": region.name, "texts": texts})

    def _resume(self, recovered: Recovered) -> None:
        self._autosave.adopt(recovered)
        for token, boxes in self.boxes.items():
            for box, text in zip(boxes, recovered.content.texts.get(token, ()), strict=False):
                box.lineEdit().selectAll()
                box.lineEdit().insert(text)

    def _box(self, title: str, end: str) -> NumberBox:
        return NumberBox(f"{title}, {end}", f"{title}: {end} so many", 0, self._region.spaces)

    def _confirm(self) -> None:
        if problem := next(filter(None, (self._fault(*pair) for pair in self.boxes.values())), ""):
            self.problem.say(problem)
            self.make_room()
            return
        code, whole_range = self._region.code, (0, self._region.spaces)
        ranges = [TokenRange(code, least.whole(), most.whole(), token) for token, (least, most) in self.boxes.items()]
        self._autosave.discard()
        self.accept()
        DealCommands(self._document).set_ranges(
            code, [each for each in ranges if (each.least, each.most) != whole_range]
        )

    @staticmethod
    def _fault(least: NumberBox, most: NumberBox) -> str:
        if not (problem := least.problem or most.problem) and least.whole() > most.whole():
            return f"{least.accessibleName()} {least.whole()}, is more than at most {most.whole()}. Change one of them."
        return problem
