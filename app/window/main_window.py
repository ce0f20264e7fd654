"""The main window: its tabs, their menus, and what is remembered between runs."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow

from app.services.jobs import do_nothing
from app.services.services import Services
from app.widgets.actions import Command
from app.widgets.controls import column, panel, tab_pages
from app.widgets.dialogs import FileChooser, ask_text, dropped_files, show_folder, tell
from app.widgets.job_status import JobStatus
from app.widgets.keys import MenuKeysFirst
from app.widgets.tab import Context, DocumentTab
from app.widgets.theme import THEMES, apply_theme, icon
from app.window.menus import make_actions
from app.window.recent_files import RecentFiles
from app.window.tabs import TABS, TOKENS_TAB, ZONES_TAB, FileKind, TabKind, kind_of, open_filter
from engine.errors import GroundplanError
from engine.files.folders import Folders
from engine.text.codes import code_kind

USUAL_SIZE = QSize(1280, 800)
# Room for the window's frame, whose size is not known before it is shown.
_FRAME = QSize(4, 40)
_MESSAGE_MS = 12_000


class MainWindow(QMainWindow):
    def __init__(self, folders: Folders) -> None:
        super().__init__()
        self.setWindowTitle("Groundplan")
        self.setWindowIcon(icon("groundplan"))
        self.setAcceptDrops(True)
        self.services, self.menu_actions = Services(folders, self), make_actions(self)
        self.preferences, self.jobs = self.services.preferences, self.services.jobs
        self.recent_files = RecentFiles(self.menu_actions.menus["recent"], self.preferences, self.open_path)
        files = FileChooser(self.preferences, self.recent_files.add_if_own)
        self.context = Context(self.services, self.menu_actions, files)
        self.job_status = JobStatus(self.jobs)
        self.statusBar().addPermanentWidget(self.job_status)
        self.statusBar().setSizeGripEnabled(False)
        self.tabs = tab_pages("Tabs")
        self.setCentralWidget(self.tabs)
        self._pages = {kind: column() for kind in TABS}
        self._built: dict[TabKind, DocumentTab[Any]] = {}
        for kind, page in self._pages.items():
            self.tabs.setTabToolTip(self.tabs.addTab(panel(page), kind.title), self.menu_actions[kind.action].toolTip())
            if kind.name == self.services.session_folder.values.get("tab", ""):
                self.tabs.setCurrentIndex(TABS.index(kind))
        self.tabs.currentChanged.connect(self._tab_changed)
        self.services.said.connect(self._say)
        self.jobs.failed.connect(self._report_failure)
        self.jobs.changed.connect(self._offer_cancel)
        self.menu_actions.menus["export"].aboutToShow.connect(self._fill_export_menu)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        MenuKeysFirst(self)
        self._fill_theme_menu()
        self._bind_actions()
        # Last, since under a style sheet every widget is styled anew each time it gets a parent.
        self._apply_theme()
        self._restore_geometry()
        self._may_close = False
        self.tab.focus_generate()

    @property
    def tab(self) -> DocumentTab[Any]:
        return self.tab_of(TABS[self.tabs.currentIndex()])

    def tab_of(self, kind: TabKind) -> DocumentTab[Any]:
        """Built when it is first needed, which keeps the start quick."""
        if kind not in self._built:
            tab = self._built[kind] = kind.build(self.context)
            self._pages[kind].addWidget(tab)
            tab.changed.connect(self._bind_actions)
        return self._built[kind]

    def show_tab(self, kind: TabKind) -> DocumentTab[Any]:
        self.tabs.setCurrentIndex(TABS.index(kind))
        return self.tab

    def open_path(self, path: Path) -> None:
        def open_in_tab(found: tuple[TabKind, FileKind]) -> None:
            tab_kind, file_kind = found
            self.recent_files.add(path)
            self.show_tab(tab_kind).openers()[file_kind.name](path)

        self.jobs.start("Opening", lambda _: kind_of(path, TABS), open_in_tab, queue="opening")

    def save_session(self) -> None:
        """Returns once all that is open is on disk. The system asks for this before it shuts down."""
        self.jobs.finish()
        self.services.session_folder.values.set("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        for tab in self._built.values():
            tab.document.autosave_and_wait()
        self.preferences.save()

    def force_close(self) -> None:
        self._may_close = True
        self.close()

    def choose_theme(self, name: str) -> None:
        self.preferences.set("theme", name)
        self._apply_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_files(event):
            self.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_session()
        causes = [cause for tab in self._built.values() if (cause := tab.document.autosave_problem)]
        if causes and not self._may_close:
            words = f"Your unsaved work could not be kept. Mend this, or export the work first.\n\n{causes[0]}"
            tell(self, "Close and lose work?", words, [("Close anyway", self.force_close)], is_final=True)
            event.ignore()
            return
        self.hide()
        self.services.close()

    def _say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def _restore_geometry(self) -> None:
        """Qt moves a window that was on a monitor now gone back onto one that is there."""
        stored = QByteArray.fromBase64(self.services.session_folder.values.get("geometry", "").encode(errors="replace"))
        if stored.isEmpty() or not self.restoreGeometry(stored):
            room = self.screen().availableSize() - _FRAME
            self.resize(USUAL_SIZE.boundedTo(room))

    def _tab_changed(self, place: int) -> None:
        self.services.save_session_values({"tab": TABS[place].name})
        self._bind_actions()

    def _bind_actions(self) -> None:
        own = {
            "open": lambda: self.context.files.to_open(self, "Open", open_filter(TABS), self.open_path),
            "enter_code": self._ask_for_code,
            "data_folder": lambda: show_folder(self, self.services.folders.data),
            "quit": self.close,
            "theme": do_nothing,
            "recent": do_nothing,
            "shortcuts": self._show_shortcuts,
            "manual": self._show_manual,
            "about": self._show_about,
        }
        commands = {name: Command(run) for name, run in own.items()}
        commands["cancel"] = Command(self.job_status.cancel, bool(self.jobs.shown()))
        commands |= {kind.action: Command(partial(self.show_tab, kind)) for kind in TABS}
        if self.tab is self._built.get(ZONES_TAB):
            commands["as_board"] = Command(self._use_map_as_board, self.tab.document.result is not None)
        self.menu_actions.bind(commands | self.tab.commands())

    def _offer_cancel(self) -> None:
        self.menu_actions["cancel"].setEnabled(bool(self.jobs.shown()))

    def _use_map_as_board(self) -> None:
        from app.window.map_as_board import use_as_board

        def show_deals() -> Any:
            tab = self.show_tab(TOKENS_TAB)
            tab.focus_generate()
            return tab.document

        use_as_board(self, self.tab_of(ZONES_TAB).document, show_deals)

    def _show_manual(self) -> None:
        from app.window.manual import Manual

        Manual(self, TABS[self.tabs.currentIndex()].manual_page)

    def _show_shortcuts(self) -> None:
        from app.window.help_dialogs import show_shortcuts

        show_shortcuts(self.tab, TABS[self.tabs.currentIndex()].title, self.menu_actions.values(), self.tab.more_keys)

    def _show_about(self) -> None:
        from app.window.help_dialogs import show_about

        show_about(self)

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

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.get("theme", "system"))

    def _ask_for_code(self) -> None:
        def use(code: str) -> None:
            # The current tab gives the reason why a code of no kind is refused.
            kind = next((kind for kind in TABS if kind.code_kind == code_kind(code)), TABS[self.tabs.currentIndex()])
            self.tab_of(kind).document.open_code(code)
            self.show_tab(kind)

        ask_text(self, "Enter a code", "Type or paste the code of a zone map or a token board.", "Open", use)

    def _report_failure(self, title: str, error: GroundplanError) -> None:
        tell(QApplication.activeModalWidget() or self, f"{title or 'That'} did not work", error)
