"""The dialog that prints a deal: as a set-up sheet, or as a board at real size."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from app.painting.pages import Pages
from app.tokens.export.real_size import deal_pages, space_noun, spaces_across
from app.tokens.export.request import DealExport
from app.tokens.pictures.places import BoardLayout
from app.widgets.controls import column, combo_box, grid, label, labelled, panel
from app.widgets.fields import NumberBox
from app.widgets.print_dialog import PrintDialog
from app.widgets.tab import Context
from engine.errors import GroundplanError
from engine.tokens.games.token_types import capitalised

_SMALLEST_SPACE, _LARGEST_SPACE = 2, 150  # millimetres
_USUAL_PLOT, _USUAL_SPACE = 30, 15


class SizeOptions(QWidget):
    """The size of a space and the board's width follow each other, so the user may give either."""

    changed = Signal()

    def __init__(self, layout: BoardLayout) -> None:
        super().__init__()
        self._across, noun = spaces_across(layout), space_noun(layout).one
        self._space_mm: float = _USUAL_PLOT if layout.has_plots else _USUAL_SPACE
        choices = (("Set-up sheet", False), ("Board at real size", True))
        self.kind = combo_box("Print", "A sheet to set up from, or a board to cut out, join and play on", choices)
        space_name = f"{capitalised(noun)} size"
        tip = f"The width of one {noun} in millimetres, from side to side"
        self.space = NumberBox(space_name, tip, _SMALLEST_SPACE, _LARGEST_SPACE, decimals=1)
        widths = (round(self._across * mm) for mm in (_SMALLEST_SPACE, _LARGEST_SPACE))
        self.board = NumberBox("Board width", "The width of the whole board in millimetres", *widths)
        self.space.setValue(self._space_mm)
        self.board.setValue(round(self._space_mm * self._across))
        boxes = ((label(each.accessibleName(), buddy=each), each, label("mm")) for each in (self.space, self.board))
        advice = label("Print at 100%, cut at the marks, and join the pages as their footers say.", "soft", wrap=True)
        self._sizes = panel(column(grid(*boxes), advice))
        # As wide as the dialog's caption above it, so that the two boxes line up.
        kind = labelled("Print", self.kind, self.fontMetrics().size(0, "Paper").width())
        self.setLayout(column(kind, self._sizes, spacing=10))
        self._sizes.hide()
        self.kind.currentIndexChanged.connect(self._choose_kind)
        self.space.valueChanged.connect(self._follow_space)
        self.board.valueChanged.connect(self._follow_board)

    @property
    def space_mm(self) -> float | None:
        """None for the set-up sheet."""
        return self._space_mm if self.kind.currentData() else None

    @property
    def problem(self) -> str:
        return (self.space.problem or self.board.problem) if self.kind.currentData() else ""

    def _choose_kind(self) -> None:
        self._sizes.setVisible(self.kind.currentData())
        self.changed.emit()

    def _follow_space(self) -> None:
        self._space_mm = self.space.value()
        self._show(self.board, round(self._space_mm * self._across))

    def _follow_board(self) -> None:
        self._space_mm = self.board.value() / self._across
        self._show(self.space, round(self._space_mm, 1))

    def _show(self, box: NumberBox, value: float) -> None:
        with QSignalBlocker(box):
            box.setValue(value)
        self.changed.emit()


def offer_pages(
    parent: QWidget,
    context: Context,
    export: DealExport,
    layout: BoardLayout,
    save_pdf: Callable[[DealExport], object],
    *,
    is_export: bool,
) -> None:
    options = SizeOptions(layout)

    def chosen(paper: str) -> DealExport:
        return replace(export, paper=paper, space_mm=options.space_mm)

    def plan(paper: str) -> Callable[[], Pages]:
        return partial(_checked_pages, chosen(paper), options.problem)

    dialog = PrintDialog(parent, context, plan, lambda paper: save_pdf(chosen(paper)))
    options.changed.connect(dialog.refresh)
    dialog.open_for(options, is_export=is_export)


def _checked_pages(export: DealExport, problem: str) -> Pages:
    if problem:
        raise GroundplanError(problem)
    return deal_pages(export)
