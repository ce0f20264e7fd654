from pathlib import Path

import pytest
from PySide6.QtPrintSupport import QPrintDialog, QPrinterInfo

from app.painting.pages import Pages
from app.widgets import print_dialog
from app.widgets.dialogs import Dialog

# resources/installers/wine/setup.sh adds this printer.
FILE_PRINTER, PRINTED = "Groundplan file printer", Path("C:/printed.ps")
needs_file_printer = pytest.mark.skipif(
    FILE_PRINTER not in QPrinterInfo.availablePrinterNames(), reason="needs the printer that is set up under Wine"
)


@pytest.mark.slow
@pytest.mark.parametrize("tab", ["zones_tab", "tokens_tab"])
def test_with_no_printer_print_offers_the_pdf(user, tab, tmp_path, monkeypatch):
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", list)
    user.act(tab)
    user.generate()
    user.act("print")
    user.press("Print…")
    assert "no printer" in user.dialog_text()
    user.press("Save PDF…")
    user.give_file(tmp_path / "pages.pdf")
    assert (tmp_path / "pages.pdf").read_bytes().startswith(b"%PDF")


@pytest.fixture
def print_three_pages(user, monkeypatch):
    def run(choose, cancel_on_page=None):
        def paint(painter, page):
            painter.drawRect(100, 100, 500, 500)
            if page == cancel_on_page:
                user.window.jobs.cancel_lane(f"printing {id(printers[0])}")

        def answer(chooser):
            printers.append(chooser.printer())
            choose(printers[0])
            return True

        printers = []
        monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", lambda: ["any"])
        monkeypatch.setattr(QPrintDialog, "exec", answer)
        print_dialog.print_pages(Dialog(user.window, "Print"), user.window.context, Pages("x", "A4", 3, paint), list)
        user.settle()

    return run


def choose_file_printer(printer):
    PRINTED.unlink(missing_ok=True)
    printer.setPrinterName(FILE_PRINTER)


@needs_file_printer
def test_every_page_reaches_a_windows_printer(user, print_three_pages):
    print_three_pages(choose_file_printer)
    assert PRINTED.read_bytes().count(b"%%Page:") == 3
    assert user.window.statusBar().currentMessage() == "Printed 3 pages."


@needs_file_printer
@pytest.mark.qt_log_ignore("End(Page|Doc) failed", extend=True)  # Qt ends the job that is no longer there.
@pytest.mark.parametrize("page", [0, 1, 2])
def test_nothing_of_a_cancelled_job_reaches_a_windows_printer(user, print_three_pages, page):
    print_three_pages(choose_file_printer, cancel_on_page=page)
    assert not PRINTED.exists()
    assert user.window.statusBar().currentMessage().startswith("Printing is cancelled.")


def test_a_cancelled_job_that_cannot_be_taken_back_says_so(user, print_three_pages, tmp_path):
    print_three_pages(lambda printer: printer.setOutputFileName(str(tmp_path / "pages.pdf")), cancel_on_page=1)
    assert "could not be taken back" in user.dialog_text()
