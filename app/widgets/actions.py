"""The menus, as data. The window and the current tab say what each action does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from app.widgets.controls import plain_tip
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
    role: QAction.MenuRole = QAction.MenuRole.NoRole


SEPARATOR = None

# fmt: off
MENUS: dict[str, tuple[Entry | None, ...]] = {
    "&File": (
        Entry("generate", "&Generate", "Make a new result from the form", ("Ctrl+G", "F5")),
        Entry("save", "&Save map", "Add the map on screen to the saved maps", (Key.Save,)),
        SEPARATOR,
        Entry("open", "&Open a file…", "Open a map file, a profile or a board", (Key.Open,)),
        Entry("enter_code", "Enter a &code…", "Bring back a map or a board from its code", ("Ctrl+K",)),
        SEPARATOR,
        Entry("export", "&Export", "Write what is on screen to a file", icon="export", is_menu=True),
        Entry("export_all", "Export &all saved maps…", "Write each saved map to a map file"),
        Entry("print", "&Print…", "Preview and print what is on screen", (Key.Print,), "print"),
        SEPARATOR,
        Entry("restore", "&Restore from backup…", "Bring back missing maps from an automatic backup"),
        Entry("data_folder", "Show the &data folder", "Open the folder with your maps, backups and profiles"),
        SEPARATOR,
        Entry("quit", "&Quit", "Close Groundplan", ("Ctrl+Q",), role=QAction.MenuRole.QuitRole),
    ),
    "&Edit": (
        Entry("back", "&Undo", "Go back a step", (Key.Undo, "Alt+Left"), "undo"),
        Entry("forward", "&Redo", "Go forward a step", ("Ctrl+Shift+Z", "Ctrl+Y", "Alt+Right"), "redo"),
        SEPARATOR,
        Entry("copy_text", "Copy as &text", "Copy the board as text for a chat", ("Ctrl+Shift+T",), "copy"),
        Entry("copy_code", "Copy &code", "Copy a code that brings this back on any machine", ("Ctrl+Shift+C",), "code"),
        SEPARATOR,
        Entry("lock", "&Lock or unlock zones", "Keep the selected zones when you generate again", ("Ctrl+L",), "lock"),
        Entry("unlock_all", "U&nlock all zones", "Let every zone be regenerated", ("Ctrl+Shift+L",)),
        Entry("pinholes", "&Fill pinholes", "Fill each empty plot that has land on all four sides", icon="pinholes"),
        Entry("profiles", "Edit &profiles…", "Make, change, import and export token profiles", ("Ctrl+Shift+P",)),
        SEPARATOR,
        Entry("defaults", "Restore &defaults", "Put this tab’s form back to its defaults"),
    ),
    "&View": (
        Entry("zones_tab", "&Zone map", "Show the Zone map tab", ("Ctrl+1",)),
        Entry("tokens_tab", "&Tokens", "Show the Tokens tab", ("Ctrl+2",)),
        SEPARATOR,
        Entry("zoom_in", "Zoom &in", "Look closer at the map", ("Ctrl++", "Ctrl+=")),
        Entry("zoom_out", "Zoom &out", "See more of the map", ("Ctrl+-",)),
        Entry("fit", "&Fit", "Fit the land in the view; again for the whole map", ("Ctrl+0",), "fit"),
        Entry("patterns", "&Patterns", "Give each zone type a pattern too", icon="patterns", is_checkable=True),
        Entry("replay", "&Replay growth", "Watch the map grow", ("Ctrl+R",), "play", is_checkable=True),
        Entry("present", "F&ull-screen board", "Show the board large, for the whole table", ("F11",), "full-screen"),
        SEPARATOR,
        Entry("theme", "&Colours", "Choose light or dark", is_menu=True),
        Entry("cancel", "C&ancel work", "Stop the work in progress", ("Esc",)),
    ),
    "&Help": (
        Entry("manual", "&Manual", "Read how Groundplan works", ("F1",)),
        Entry("about", "&About Groundplan", "See the version and the licences", role=QAction.MenuRole.AboutRole),
    ),
}
# fmt: on
_CODE_MENU = Entry(
    "code", "Code", "Copy the code of this result, or enter one that you were sent", icon="code", is_menu=True
)


class Actions(dict[str, QAction]):
    """Fills a window's menu bar, and binds its actions to whichever commands are current."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command] = {}
        self._entries: dict[str, Entry] = {}
        for title, entries in MENUS.items():
            window.menuBar().addMenu(menu := QMenu(title, window))
            for entry in entries:
                if entry is SEPARATOR:
                    menu.addSeparator()
                else:
                    menu.addAction(self._make(entry, window))

        # For the tool bars only, where one button stands for both.
        self._make(_CODE_MENU, window)
        self.menus["code"].addActions([self["copy_code"], self["enter_code"]])

    def bind(self, commands: dict[str, Command]) -> None:
        """An action with no command belongs to the other tab, and is hidden."""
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
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(f"{entry.tip} ({keys})" if keys else entry.tip))
        action.setStatusTip(entry.tip)
        action.setCheckable(entry.is_checkable)
        action.setMenuRole(entry.role)
        action.setIconVisibleInMenu(False)
        if entry.icon:
            action.setIcon(tool_icon(entry.icon))
        self[entry.name], self._entries[entry.name] = action, entry
        return action
