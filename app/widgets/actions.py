"""Menu entries as data, and their actions. The window and the current tab say what each action does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from app.widgets.controls import plain_tip
from app.widgets.keys import spelled
from app.widgets.theme import tool_icon

Key = QKeySequence.StandardKey


class Command(NamedTuple):
    run: Callable[[], object]
    is_enabled: bool = True
    is_checked: bool = False
    text: str = ""


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    tip: str
    keys: tuple[str | Key, ...] = ()
    icon: str = ""
    is_checkable: bool = False
    is_menu: bool = False
    # Whether its keys work only in the widgets that add the action to themselves.
    is_local: bool = False
    role: QAction.MenuRole = QAction.MenuRole.NoRole


SEPARATOR = None


class Actions(dict[str, QAction]):
    """Fills a window's menu bar, and binds its actions to whichever commands are current."""

    def __init__(self, window: QMainWindow, menus: Mapping[str, Sequence[Entry | None]]) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command] = {}
        self._entries: dict[str, Entry] = {}
        for title, entries in menus.items():
            window.menuBar().addMenu(menu := QMenu(title, window))
            for entry in entries:
                if entry is SEPARATOR:
                    menu.addSeparator()
                else:
                    menu.addAction(self._make(entry, window))

    def add_group(self, entry: Entry, names: Sequence[str], window: QMainWindow) -> None:
        """For tool rows, where one button stands for several actions."""
        self._make(entry, window)
        self.menus[entry.name].addActions([self[name] for name in names])

    def bind(self, commands: dict[str, Command]) -> None:
        """An action with no command belongs to another tab, and is hidden."""
        self._commands = commands
        for name, action in self.items():
            command = commands.get(name)
            action.setVisible(command is not None)
            action.setEnabled(command is not None and command.is_enabled)
            if command:
                action.setChecked(command.is_checked)
                action.setText(command.text or self._entries[name].text)

    def _make(self, entry: Entry, window: QMainWindow) -> QAction:
        if entry.is_menu:
            self.menus[entry.name] = QMenu(entry.text, window)
            action = self.menus[entry.name].menuAction()
        else:
            action = QAction(entry.text, window)
            action.triggered.connect(lambda: self._commands[entry.name].run())
        action.setShortcuts([QKeySequence(key) for key in entry.keys])
        keys = spelled(action.shortcut())
        action.setToolTip(plain_tip(f"{entry.tip} ({keys})" if keys else entry.tip))
        if entry.is_local:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setStatusTip(entry.tip)
        action.setCheckable(entry.is_checkable)
        action.setMenuRole(entry.role)
        action.setIconVisibleInMenu(False)
        if entry.icon:
            action.setIcon(tool_icon(entry.icon))
        self[entry.name], self._entries[entry.name] = action, entry
        return action
