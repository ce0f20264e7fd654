"""The manual, in a window of its own. It works offline."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument, QTextLength, QTextTable
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from app.widgets.controls import STRETCH, described, row
from app.widgets.dialogs import Dialog
from app.widgets.theme import RESOURCES, theme_colour
from engine.text.names import squash

MANUAL_PAGES = {
    "zone-maps.md": "Grow a map",
    "editing-maps.md": "Edit a map",
    "shaping-maps.md": "Shape a map",
    "drawn-maps.md": "Draw a town",
    "realms.md": "Draw a realm",
    "names.md": "Add names and notes",
    "to-the-table.md": "Print or export a map",
    "battle-maps.md": "Make a battle map",
    "tokens.md": "Deal tokens",
    "odds.md": "See and change the odds",
    "games.md": "Play other games",
    "game-editor.md": "Make your own game",
    "the-window.md": "Use the window",
    "your-data.md": "Keep your work safe",
    "whats-new.md": "What is new",
    "installing.md": "Installing",
    "map-rules.md": "Map rules",
    "the-count.md": "The count and the shuffle",
    "profiles.md": "Profile files",
    "game-files.md": "Game files",
    "files.md": "Map files and exports",
    "command-line.md": "Commands and Python",
    "benchmarks.md": "Speed and size",
    "architecture.md": "Architecture",
}
_FIRST_REFERENCE = "map-rules.md"


def manual_folder() -> Path:
    """Installed copies carry the manual among the resources. A checkout has it in docs/."""
    installed = RESOURCES / "manual"
    return installed if (installed / "tokens.md").exists() else RESOURCES.parent / "docs"


class Manual(Dialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Groundplan manual")
        self.contents = described(QListWidget(), "Contents", "The pages of the manual")
        self.contents.setSpacing(2)
        self._rows: dict[str, int] = {}
        for name, title in MANUAL_PAGES.items():
            if name == _FIRST_REFERENCE:
                self.contents.addItem(_divider("Reference"))
            self._rows[name] = self.contents.count()
            self.contents.addItem(title)
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 30)
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.anchorClicked.connect(self._follow_link)
        self.contents.currentRowChanged.connect(self._show)
        self._open_page(page)
        body = row(self.contents, self.page, spacing=10, grow=self.page)
        self.open_with(body, row(STRETCH, self.stay_button("Close", self.accept)), grow=body, width=960, height=680)

    def _open_page(self, name: str) -> None:
        if name in self._rows:
            self.contents.setCurrentRow(self._rows[name])

    def _follow_link(self, link: QUrl) -> None:
        """Qt gives the headings of Markdown no anchors, so they are found by their words."""
        self._open_page(link.fileName())
        document = self.page.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel() and squash(block.text()) == squash(link.fragment()):
                top = document.documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))

    def _show(self, place: int) -> None:
        name = next(name for name, own_place in self._rows.items() if own_place == place)
        source = QUrl.fromLocalFile(manual_folder() / name)
        self.page.setSource(source, QTextDocument.ResourceType.MarkdownResource)
        _add_spacing(self.page.document())


def _divider(title: str) -> QListWidgetItem:
    item = QListWidgetItem(title.upper())
    item.setFlags(Qt.ItemFlag.NoItemFlags)
    item.setSizeHint(QSize(0, 34))
    item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
    return item


def _add_spacing(document: QTextDocument) -> None:
    """Qt lays out Markdown with almost no margins."""
    document.setDocumentMargin(18)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            style = frame.format()
            style.setCellPadding(5)
            style.setBorderCollapse(True)
            style.setBorder(1)
            style.setBorderBrush(theme_colour("edge"))
            style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
            style.setTopMargin(6)
            style.setBottomMargin(10)
            frame.setFormat(style)
    for number in range(document.blockCount()):
        cursor = QTextCursor(document.findBlockByNumber(number))
        block = cursor.blockFormat()
        if block.headingLevel():
            block.setTopMargin(20 if number else 0)
            block.setBottomMargin(6)
        elif block.nonBreakableLines():
            block.setNonBreakableLines(False)
            block.setBackground(theme_colour("window"))
        cursor.setBlockFormat(block)
