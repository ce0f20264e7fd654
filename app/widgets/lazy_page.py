"""A page that is built when it is first shown, which keeps the start quick."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.widgets.controls import column

W = TypeVar("W", bound=QWidget)


class LazyPage(QWidget, Generic[W]):
    def __init__(self, build: Callable[[], W]) -> None:
        super().__init__()
        self._build, self._layout = build, column()
        self.setLayout(self._layout)

    @cached_property
    def content(self) -> W:
        self._layout.addWidget(built := self._build())
        return built

    def showEvent(self, event: QShowEvent) -> None:
        self.content.show()
