"""A line of text that stands for one part of the draft."""

from collections.abc import Callable
from typing import TypeVar

from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.draft import GameDraft, TypedNoun
from app.widgets.controls import described
from app.widgets.fields import FormLine

T = TypeVar("T")
# One part of a draft: how to read it, and how to get a draft with a new value for it.
Getter = Callable[[GameDraft], T]
Setter = Callable[[GameDraft, T], GameDraft]


class DraftLine(FormLine):
    def __init__(self, document: GameDocument, name: str, tip: str, read: Getter[str], write: Setter[str]) -> None:
        super().__init__()
        described(self, name, tip)
        self._document, self._read, self._write = document, read, write
        self.textEdited.connect(self._typed)
        self.editingFinished.connect(document.end_typing)
        document.changed.connect(self._follow)
        self._follow()

    def _typed(self, text: str) -> None:
        self._document.change(self._write(self._document.draft, text), id(self))

    def _follow(self) -> None:
        if self.text() != (text := self._read(self._document.draft)):
            self.setText(text)
            self.setCursorPosition(0)


class NounLines:
    """The plural, and the singular, which shows its guess in grey until one is typed."""

    def __init__(self, document: GameDocument, name: str, read: Getter[TypedNoun], write: Setter[TypedNoun]) -> None:
        self.many = DraftLine(
            document,
            f"{name}, plural",
            "The word for several",
            lambda draft: read(draft).many,
            lambda draft, text: write(draft, read(draft)._replace(many=text)),
        )
        self.one = DraftLine(
            document,
            f"{name}, singular",
            "The word for one. Type it if the guess is wrong.",
            lambda draft: read(draft).one,
            lambda draft, text: write(draft, read(draft)._replace(one=text)),
        )
        self.many.textChanged.connect(self._guess)
        self._guess(self.many.text())

    def _guess(self, many: str) -> None:
        self.one.setPlaceholderText(TypedNoun(many).noun.one)
