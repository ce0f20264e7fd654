"""The menus. An entry shows while the window or the current tab has a command of its name."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from app.widgets.actions import SEPARATOR, Actions, Entry, Key
from app.widgets.keys import DELETE_KEYS, FULL_SCREEN_KEY
from app.window.tabs import TABS

# fmt: off
MENUS: dict[str, tuple[Entry | None, ...]] = {
    "&File": (
        Entry("generate", "&Generate", "Make a new result from the form", ("Ctrl+G", "F5")),
        Entry("gallery", "Ga&llery…", "Pick from many maps grown from the form", ("Ctrl+Shift+G",)),
        Entry("blank", "&Blank map", "Start an empty map to sketch on", (Key.New,)),
        Entry("save", "&Save map", "Save what is on screen, or update it if it is saved", (Key.Save,)),
        Entry("save_as_new", "Save as &new", "Save the map on screen under a new ID", ("Ctrl+Shift+S",)),
        SEPARATOR,
        Entry("as_board", "&Use this map as a board", "Make a game of this map’s zones or plots, and deal tokens"),
        Entry("new_game", "Ne&w game…", "Make a game of your own, on cards or on a picture"),
        Entry("edit_game", "Edi&t this game…", "Change this game’s board, tokens and words, or a copy of it"),
        SEPARATOR,
        Entry("open", "&Open a file…", "Open a map file, a preset, a game, a profile or a board", (Key.Open,)),
        Entry("recent", "Open recent", "Open one of the last files again", is_menu=True),
        Entry("enter_code", "Enter a &code…", "Bring back a map or a board from its code", ("Ctrl+K",)),
        SEPARATOR,
        Entry("export", "&Export", "Write what is on screen to a file", icon="export", is_menu=True),
        Entry("export_map", "&Export…", "Make a picture, a handout or a file of the map", ("Ctrl+E",), "export"),
        Entry("export_all", "Export &all saved maps…", "Write each saved map to a map file"),
        Entry("print", "&Print…", "Preview and print what is on screen", (Key.Print,), "print"),
        SEPARATOR,
        Entry("restore", "&Restore from backup…", "Bring back missing maps and set-ups from an automatic backup"),
        Entry("data_folder", "Show the &data folder", "Open the folder with your maps, games, backups and profiles"),
        SEPARATOR,
        Entry("quit", "&Quit", "Close Groundplan", ("Ctrl+Q",), role=QAction.MenuRole.QuitRole),
    ),
    "&Edit": (
        Entry("back", "&Undo", "Go back a step", (Key.Undo, "Alt+Left"), "undo"),
        Entry("forward", "&Redo", "Go forward a step", ("Ctrl+Shift+Z", "Ctrl+Y", "Alt+Right"), "redo"),
        SEPARATOR,
        Entry("copy_text", "Copy as &text", "Copy the board as text for a chat", ("Ctrl+Shift+T",), "copy"),
        Entry("copy_picture", "Copy &picture", "Copy the map, to paste into a chat or a document", ("Ctrl+Shift+I",)),
        Entry("copy_code", "Copy &code", "Copy a code to send to a friend", ("Ctrl+Shift+C",), "code"),
        SEPARATOR,
        Entry("lock", "&Lock or unlock zones", "Keep the selected zones when you generate again", ("Ctrl+L",)),
        Entry("unlock_all", "U&nlock all zones", "Let every zone be regenerated", ("Ctrl+Shift+L",)),
        Entry("reroll", "Re-r&oll zones", "Grow only the selected zones again", ("Ctrl+Shift+R",)),
        Entry("merge", "&Merge zones", "Make one zone of the selected ones", ("Ctrl+Shift+M",)),
        Entry("delete", "D&elete zones", "Empty the plots of the selected zones", DELETE_KEYS, is_local=True),
        Entry("tidy", "T&idy corners", "Tidy away the plots that hang on to their zone by a corner alone"),
        Entry("pinholes", "&Fill pinholes", "Fill each empty plot that has land on every side"),
        Entry("start_pin", "&Start pin", "Click the plot where a zone should start growing", ("Alt+N",)),
        Entry("region", "P&in, veto or range…", "Hold the selected part of the board to a number", ("Ctrl+I",)),
        Entry("unlike", "&Not like the last game", "Deal again, with no token where it stood last time"),
        Entry("profiles", "Edit &profiles…", "Make, change, import and export token profiles", ("Ctrl+Shift+P",)),
        SEPARATOR,
        Entry("defaults", "Restore &defaults", "Put this tab’s form back to its defaults"),
    ),
    "&View": (
        SEPARATOR,
        Entry("zoom_in", "Zoom &in", "Look closer", ("Ctrl++", "Ctrl+=")),
        Entry("zoom_out", "Zoom &out", "See more", ("Ctrl+-",)),
        Entry("fit", "&Fit", "Fit the land or the board in the view; again for a whole map", ("Ctrl+0",), "fit"),
        Entry("patterns", "&Patterns", "Give each zone type a pattern too", is_checkable=True),
        Entry("replay", "&Replay growth", "Watch the map grow", ("Ctrl+R",), is_checkable=True),
        Entry("present", "F&ull-screen board", "Show the board large", (FULL_SCREEN_KEY,), "full-screen"),
        SEPARATOR,
        Entry("theme", "&Colours", "Choose light or dark", is_menu=True),
        Entry("cancel", "C&ancel work", "Stop the work in progress", ("Esc",)),
    ),
    "&Help": (
        Entry("manual", "&Manual", "Read how Groundplan works", ("F1",)),
        Entry("shortcuts", "&Keyboard shortcuts", "See every key of this tab", ("Ctrl+/",)),
        Entry("about", "&About Groundplan", "See the version and the licences", role=QAction.MenuRole.AboutRole),
    ),
}
# fmt: on
_CODE_MENU = Entry(
    "code", "Code", "Copy the code of this result, or enter one that you were sent", icon="code", is_menu=True
)


def make_actions(window: QMainWindow) -> Actions:
    tabs = (Entry(tab.action, f"&{tab.title}", tab.tip, (f"Ctrl+{place}",)) for place, tab in enumerate(TABS, 1))
    actions = Actions(window, MENUS | {"&View": (*tabs, *MENUS["&View"])})
    actions.add_group(_CODE_MENU, ("copy_code", "enter_code"), window)
    return actions
