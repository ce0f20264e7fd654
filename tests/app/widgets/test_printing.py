import pytest

from app.widgets import print_dialog


@pytest.mark.parametrize("tab", ["zones_tab", "tokens_tab"])
def test_with_no_printer_print_offers_the_pdf(user, tab, tmp_path, monkeypatch):
    monkeypatch.setattr(print_dialog.QPrinterInfo, "availablePrinterNames", list)
    user.act(tab)
    user.generate()
    user.act("print")
    user.press("Print…")
    assert "no printer" in user.dialog_text()
    user.press("Save PDF…")
    user.give_file(tmp_path / "pages.pdf")
    assert (tmp_path / "pages.pdf").read_bytes().startswith(b"%PDF")
