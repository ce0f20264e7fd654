"""Asks which columns of a spreadsheet hold the weights."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from app.widgets.controls import STRETCH, combo_box, label, plain_caption, row
from app.widgets.dialogs import Dialog
from engine.text.phrases import cut_short
from engine.tokens.boards.token_types import capitalised
from engine.tokens.profiles.sheet import Sheet, is_label_column
from engine.tokens.profiles.sheet_form import Choice

_NONE = -1


def ask_columns(parent: QWidget, sheet: Sheet, then: Callable[[Choice], object]) -> None:
    dialog, fields = Dialog(parent, "Which columns hold the weights?"), QFormLayout()
    options = [*((_sample(sheet, place), place) for place in sheet.figure_columns), ("None of these", _NONE)]
    boxes: dict[int, QComboBox] = {}
    for kind in sheet.types.in_game:
        token = sheet.types.noun(kind)
        name = f"{capitalised(token.one)} weights"
        box = boxes[kind] = combo_box(name, f"The column that weighs {token.many}", options)
        box.setCurrentIndex(box.findData(_likeliest(sheet, kind)))
        fields.addRow(label(plain_caption(name), buddy=box), box)

    def choice() -> Choice:
        return {kind: box.currentData() for kind, box in boxes.items() if box.currentData() != _NONE}

    def confirm() -> None:
        chosen = choice()
        dialog.accept()
        then(chosen)

    use = dialog.stay_button("Use these", confirm, is_default=True)
    for box in boxes.values():
        box.currentIndexChanged.connect(lambda: use.setEnabled(bool(choice())))
    shared = f" One column may serve {'both' if len(boxes) == 2 else 'several'} tokens." if len(boxes) > 1 else ""
    prompt = label(f"The table has several columns of numbers.{shared}", wrap=True)
    dialog.open_with(prompt, fields, STRETCH, row(STRETCH, use, dialog.stay_button("Cancel", dialog.reject)))


def _sample(sheet: Sheet, place: int) -> str:
    cells = [entry.cell(place) for entry in sheet.rows if entry.cell(place)]
    return cut_short(f"{cut_short(sheet.title(place), 24) or f'Column {place + 1}'}: {'; '.join(cells[:3])}", 56)


def _likeliest(sheet: Sheet, kind: int) -> int:
    titled = [place for place in sheet.figure_columns if kind in sheet.kinds(place)]
    places = [place for place in sheet.figure_columns if not is_label_column(sheet, place)] or sheet.figure_columns
    return titled[0] if titled else places[min(kind, len(places) - 1)]
