"""The main window: two tabs, their menus, and what is remembered between runs."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget

from app.services.jobs import Jobs
from app.services.preferences import Preferences
from app.widgets.actions import Actions, Command
from app.widgets.controls import column, panel
from app.widgets.dialogs import FileChooser, ask_text, dropped_files, show_folder, tell
from app.widgets.job_status import JobStatus
from app.widgets.tab import Context, GeneratorTab
from app.widgets.theme import THEMES, apply_theme, icon
from app.window.help import Manual, show_about
from app.window.opening import OPEN_FILTER, FileKind, kind_of
from app.zones.tab import ZoneMapTab
from engine.errors import GroundplanError
from engine.files.folders import Folders
from engine.text.codes import TOKEN_CODE, code_kind

if TYPE_CHECKING:
    from app.tokens.tab import TokensTab

Tab = TypeVar("Tab", bound=GeneratorTab[Any])

ZONES, TOKENS = range(2)
_TABS = (
    ("Zone map", "Grow a map of zones (Ctrl+1)"),
    ("Tokens", "Deal mansions and mobile homes to the states (Ctrl+2)"),
)
USUAL_SIZE = QSize(1280, 800)
# The window manager has not drawn its frame yet, so this much is left for it.
_FRAME = QSize(4, 40)
_MESSAGE_MS = 12_000


class MainWindow(QMainWindow):
    def __init__(self, folders: Folders) -> None:
        super().__init__()
        self.setWindowTitle("Groundplan")
        self.setWindowIcon(icon("groundplan"))
        self.setAcceptDrops(True)
        self.preferences = Preferences(folders.config)
        self.jobs, self.menu_actions = Jobs(self), Actions(self)
        self.context = Context(
            folders, self.preferences, self.jobs, self.menu_actions, FileChooser(self.preferences), self.say
        )
        self.job_status = JobStatus(self.jobs)
        self.statusBar().addPermanentWidget(self.job_status)
        self.statusBar().setSizeGripEnabled(False)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Tabs")
        self.setCentralWidget(self.tabs)
        self._pages = [column() for _ in _TABS]
        for page, (title, tip) in zip(self._pages, _TABS, strict=True):
            self.tabs.setTabToolTip(self.tabs.addTab(panel(page), title), tip)
        self._built: list[GeneratorTab[Any]] = []
        self.zones = self._install(ZONES, ZoneMapTab(self.context))
        self.tabs.setCurrentIndex(TOKENS if self.preferences.get("tab", "") == "tokens" else ZONES)
        self.tabs.currentChanged.connect(self._bind_actions)
        self.jobs.failed.connect(self._report_failure)
        self.menu_actions.menus["export"].aboutToShow.connect(self._fill_export_menu)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._fill_theme_menu()
        self._bind_actions()
        # Last, since under a style sheet every widget is styled anew each time it gets a parent.
        self._apply_theme()
        self._restore_geometry()
        self._may_close = False
        (self.zones if self.tab is self.zones else self.tokens).form.generate_button.setFocus()

    @property
    def tab(self) -> GeneratorTab[Any]:
        return self.tokens if self.tabs.currentIndex() == TOKENS else self.zones

    @cached_property
    def tokens(self) -> "TokensTab":
        """Built when it is first needed, which keeps the start quick."""
        from app.tokens.tab import TokensTab

        return self._install(TOKENS, TokensTab(self.context))

    def _install(self, place: int, tab: Tab) -> Tab:
        self._pages[place].addWidget(tab)
        self._built.append(tab)
        tab.changed.connect(self._bind_actions)
        return tab

    def say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def open_path(self, path: Path) -> None:
        def hand_over(kind: FileKind) -> None:
            self.tabs.setCurrentIndex(ZONES if kind == FileKind.MAP else TOKENS)
            if kind == FileKind.MAP:
                self.zones.open_file(path)
            elif kind == FileKind.PROFILE:
                self.tokens.import_profile(path)
            else:
                self.tokens.open_board(path)

        self.jobs.start("Opening", lambda _: kind_of(path), hand_over, queue="files")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_files(event):
            self.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and self.zones.saver.ask_about_unsaved_work(self._close_anyway):
            event.ignore()
            return
        for tab in self._built:
            tab.remember()
        self.preferences.set("tab", "tokens" if self.tabs.currentIndex() == TOKENS else "zones")
        self.preferences.set("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        self.preferences.save()
        self.hide()
        self.jobs.close()

    def close_unasked(self) -> None:
        """When the system ends the app, nobody is there to answer: unsaved work is saved."""
        self.zones.saver.save(self.zones.saver.unsaved())
        self._close_anyway()
        QApplication.exit()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _restore_geometry(self) -> None:
        """Qt moves a window that was on a monitor now gone back onto one that is there."""
        stored = QByteArray.fromBase64(self.preferences.get("geometry", "").encode(errors="replace"))
        if stored.isEmpty() or not self.restoreGeometry(stored):
            room = self.screen().availableSize() - _FRAME
            self.resize(USUAL_SIZE.boundedTo(room))

    def _bind_actions(self) -> None:
        page = "tokens.md" if self.tabs.currentIndex() == TOKENS else "zone-maps.md"
        own = {
            "open": lambda: self.context.files.to_open(self, "Open", OPEN_FILTER, self.open_path),
            "enter_code": self._ask_for_code,
            "restore": self.zones.library.offer_backups,
            "data_folder": lambda: show_folder(self, self.context.folders.data),
            "quit": self.close,
            "zones_tab": lambda: self.tabs.setCurrentIndex(ZONES),
            "tokens_tab": lambda: self.tabs.setCurrentIndex(TOKENS),
            "theme": lambda: None,
            "cancel": self.job_status.cancel,
            "manual": lambda: Manual(self, page),
            "about": lambda: show_about(self),
        }
        self.menu_actions.bind({name: Command(run) for name, run in own.items()} | self.tab.commands())

    def _fill_export_menu(self) -> None:
        menu = self.menu_actions.menus["export"]
        menu.clear()
        for export_format in self.tab.export_formats():
            menu.addAction(f"{export_format.label}…", partial(self.tab.export, export_format))

    def _fill_theme_menu(self) -> None:
        group = QActionGroup(self)
        for name, text in THEMES.items():
            action = self.menu_actions.menus["theme"].addAction(text, partial(self.choose_theme, name))
            action.setCheckable(True)
            action.setChecked(name == self.preferences.get("theme", "system"))
            group.addAction(action)

    def choose_theme(self, name: str) -> None:
        self.preferences.set("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.get("theme", "system"))

    def _ask_for_code(self) -> None:
        def use(code: str) -> None:
            is_tokens = code_kind(code) == TOKEN_CODE
            (self.tokens if is_tokens else self.zones).open_code(code)
            self.tabs.setCurrentIndex(TOKENS if is_tokens else ZONES)

        ask_text(self, "Enter a code", "Type or paste the code of a zone map or a token board.", "Open", use)

    def _report_failure(self, title: str, error: GroundplanError) -> None:
        tell(QApplication.activeModalWidget() or self, f"{title or 'That'} did not work", error)
