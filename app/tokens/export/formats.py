"""The formats of a token board and of its odds. Those that paint import Qt only when they are used."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from app.exporting import ExportFormat
from app.tokens.export.request import DealExport
from engine.files.writing import write_text
from engine.progress import Progress
from engine.tokens.formats.comparison import OddsComparison, comparison_csv, comparison_json, comparison_text
from engine.tokens.formats.deal_file import SETUP_SUFFIX, SetupFile, setup_file_text
from engine.tokens.formats.reports import deal_csv, deal_text, odds_csv, odds_json, odds_text
from engine.tokens.odds import TokenOdds

T = TypeVar("T")


def _pdf(export: DealExport, path: Path, progress: Progress) -> None:
    from app.painting.pages import write_pdf
    from app.tokens.export.real_size import deal_pages

    write_pdf(deal_pages(export), path, progress)


def _png(export: DealExport, path: Path, progress: Progress) -> None:
    from app.tokens.export.poster import write_deal_png

    write_deal_png(export.dealt, path, progress)


def _svg(export: DealExport, path: Path, _progress: Progress) -> None:
    from app.tokens.export.poster import write_deal_svg

    write_deal_svg(export.dealt, path)


def _setup_file(export: DealExport) -> str:
    return setup_file_text(SetupFile(export.dealt, export.name, export.notes, export.ticks))


def _text(suffix: str, label: str, as_text: Callable[[T], str]) -> ExportFormat[T]:
    return ExportFormat(suffix, label, lambda subject, path, _: write_text(path, as_text(subject)))


DEAL_FORMATS: tuple[ExportFormat[DealExport], ...] = (
    _text(SETUP_SUFFIX, "Set-up file for a friend", _setup_file),
    ExportFormat(".pdf", "PDF set-up sheet or board", _pdf, is_picture=True, options=("paper",)),
    ExportFormat(".png", "PNG picture", _png, is_picture=True),
    ExportFormat(".svg", "SVG drawing", _svg, is_picture=True),
    _text(".csv", "CSV table", lambda export: deal_csv(export.dealt)),
    _text(".json", "JSON", _setup_file),
    _text(".txt", "Plain text", lambda export: deal_text(export.dealt) + "\n"),
)

ODDS_FORMATS: tuple[ExportFormat[TokenOdds], ...] = (
    _text(".csv", "CSV table", odds_csv),
    _text(".json", "JSON", lambda odds: json.dumps(odds_json(odds)) + "\n"),
    _text(".txt", "Plain text", lambda odds: odds_text(odds) + "\n"),
)

COMPARISON_FORMATS: tuple[ExportFormat[OddsComparison], ...] = (
    _text(".csv", "CSV table", comparison_csv),
    _text(".json", "JSON", lambda compared: json.dumps(comparison_json(compared)) + "\n"),
    _text(".txt", "Plain text", lambda compared: comparison_text(compared) + "\n"),
)
