"""Shows the pages and their number first, and then prints them or hands them on to be saved."""

import ctypes
import sys
from collections.abc import Callable

import shiboken6
from PySide6.QtGui import QImage, QPageLayout, QPaintEngine
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PySide6.QtWidgets import QWidget

from app.exporting import PAPERS
from app.painting.pages import DOTS_AN_INCH, Pages, page_image, page_size, paint_pages, usual_paper
from app.widgets.controls import STRETCH, Item, column, combo_box, guard_from_wheel, icon_button, label, panel, row
from app.widgets.dialogs import Dialog, tell
from app.widgets.fields import Banner
from app.widgets.preview import Preview
from app.widgets.tab import Context
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.text.phrases import counted

_LANE = "preview"
_PREVIEW_HEIGHT = 1500

# Reads the dialog's options for a paper, and returns the work that lays out the pages.
Planner = Callable[[str], Callable[[], Pages]]

# For aborting a print job on Windows. If the name stood in the ctypes call, PyInstaller would bundle the DLL twice.
_LIBRARY = "Qt6PrintSupport.dll"
# QWin32PrintEngine::getDC, which PySide does not wrap.
_GET_DC = "?getDC@QWin32PrintEngine@@QEBAPEAUHDC__@@XZ"


class PrintDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, plan: Planner, save_pdf: Callable[[str], object]) -> None:
        super().__init__(parent, "Print or save as PDF")
        self._context, self._plan, self._save_pdf = context, plan, save_pdf
        self._pages: Pages | None = None
        self._page = 0
        self.paper = combo_box("Paper", "The size of paper to print on", ((name, name) for name in PAPERS))
        self.paper.setCurrentText(usual_paper())
        self.paper.setCurrentText(context.services.preferences.get("paper", ""))
        self.paper.currentIndexChanged.connect(self.refresh)
        self.preview, self.count, self.problem = Preview("Page preview"), label(role="heading"), Banner("error")
        self._place = label(role="soft")
        self._previous = icon_button("previous", "Previous page", "Preview the page before", lambda: self._turn(-1))
        self._next = icon_button("next", "Next page", "Preview the next page", lambda: self._turn(1))
        self.finished.connect(self._closed)

    def open_for(self, *options: Item, is_export: bool) -> None:
        self._action_buttons = [
            self.stay_button("Print…", self._choose_printer, is_default=not is_export),
            self.choice_button("Save PDF…", lambda: self._save_pdf(self.paper.currentText()), is_default=is_export),
        ]
        paper = row(label("Paper", buddy=self.paper), self.paper, grow=self.paper)
        side = panel(column(paper, *options, self.count, self.problem, STRETCH, spacing=10))
        side.setFixedWidth(270)
        pager = row(STRETCH, self._previous, self._place, self._next, STRETCH)
        preview = column(self.preview, pager, grow=self.preview)
        body = row(side, preview, spacing=18, grow=preview)
        self.refresh()
        self.open_with(body, self.button_row(*self._action_buttons), grow=body, width=760, height=640)

    def refresh(self) -> None:
        self._page = 0
        self._set_pages(None)
        self._render(self._plan(self.paper.currentText()))

    def _turn(self, by: int) -> None:
        if (pages := self._pages) and 0 <= self._page + by < pages.count:
            self._page += by
            self._render(lambda: pages)

    def _render(self, lay_out: Callable[[], Pages]) -> None:
        page = self._page

        def work(_: Progress) -> tuple[Pages, QImage]:
            pages = lay_out()
            return pages, page_image(pages, page, _PREVIEW_HEIGHT)

        self._context.services.jobs.start("", work, lambda result: self._show(*result), self._refuse, lane=_LANE)

    def _show(self, pages: Pages | None, image: QImage, problem: str = "") -> None:
        self._set_pages(pages)
        self.problem.say(problem)
        self.count.setText(counted(pages.count, "page") if pages else "")
        self._place.setText(f"Page {self._page + 1} of {pages.count}" if pages else "")
        self.preview.show_image(image)

    def _refuse(self, error: GroundplanError) -> None:
        self._show(None, QImage(), str(error))

    def _set_pages(self, pages: Pages | None) -> None:
        self._pages = pages
        for each in self._action_buttons:
            each.setEnabled(pages is not None)
        self._previous.setEnabled(pages is not None and self._page > 0)
        self._next.setEnabled(pages is not None and self._page < pages.count - 1)

    def _closed(self) -> None:
        self._context.services.jobs.cancel_lane(_LANE)
        self._context.services.preferences.set("paper", self.paper.currentText())

    def _choose_printer(self) -> None:
        if self._pages:
            print_pages(self, self._context, self._pages, self._action_buttons[1].click)


def print_pages(
    dialog: Dialog, context: Context, pages: Pages, save_pdf: Callable[[], object], queue: str | None = None
) -> None:
    """Asks for a printer, and closes the dialog once the printing has begun."""
    if not QPrinterInfo.availablePrinterNames():  # Windows would then show no dialog at all.
        words = "This computer has no printer set up. Save the pages as a PDF, and print that anywhere."
        tell(dialog, "There is no printer", words, [("Save PDF…", save_pdf)])
        return
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setResolution(DOTS_AN_INCH)
    printer.setPageSize(page_size(pages.paper))
    printer.setDocName(pages.title)
    chooser = QPrintDialog(printer, dialog)
    guard_from_wheel(chooser)
    chooser.setMinMax(1, pages.count)
    if not chooser.exec():
        return
    layout = printer.pageLayout()
    is_upright = layout.orientation() == QPageLayout.Orientation.Portrait
    if not is_upright or not layout.pageSize().isEquivalentTo(page_size(pages.paper)):
        advice = f"These pages are laid out for upright {pages.paper}. Choose the same paper here and in the printer."
        tell(dialog, "The printer has other paper", advice)
        return
    printer.setFullPage(True)
    chosen = range(printer.fromPage() - 1, min(printer.toPage(), pages.count)) if printer.fromPage() else None
    _start_printing(dialog.parentWidget() or dialog, context, pages, printer, chosen, queue)
    dialog.accept()


def _start_printing(
    window: QWidget, context: Context, pages: Pages, printer: QPrinter, chosen: range | None, queue: str | None
) -> None:
    is_with_printer = False

    def work(progress: Progress) -> None:
        def abort_if_cancelled(fraction: float) -> None:
            nonlocal is_with_printer
            is_with_printer = True
            try:
                progress(fraction)
            except Exception:
                is_with_printer = not _abort_print_job(printer)
                raise

        paint_pages(pages, printer, abort_if_cancelled, chosen)

    def cancelled() -> None:
        if is_with_printer:
            advice = "The pages already sent could not be taken back. To stop them, cancel the job on the printer."
            tell(window, "Some pages may still print", advice)
        else:
            context.services.say("Printing is cancelled. The printer may finish any pages that it already has.")

    def done(_: None) -> None:
        context.services.say(f"Printed {counted(len(chosen or range(pages.count)), 'page')}.")

    # A queued job with no lane would hold up the closing of the window.
    context.services.jobs.start(
        "Printing", work, done, on_cancel=cancelled, lane=f"printing {id(printer)}", queue=queue
    )


def _abort_print_job(printer: QPrinter) -> bool:
    """Call it before the painter ends. Returns whether the system has dropped the job."""
    engine = printer.paintEngine()
    # On Windows, QPrinter.abort does nothing.
    if sys.platform == "win32" and engine.type() == QPaintEngine.Type.Windows:
        try:
            get_dc = ctypes.CDLL(_LIBRARY)[_GET_DC]
        except (OSError, AttributeError):  # It is not in Qt's public interface.
            return False
        get_dc.restype = ctypes.c_void_p
        context = get_dc(ctypes.c_void_p(shiboken6.getCppPointer(engine)[0]))
        return bool(ctypes.windll.gdi32.AbortDoc(ctypes.c_void_p(context)) > 0)
    return printer.abort()
