"""Notes on flags that were given but change nothing."""

from argparse import Namespace
from collections.abc import Sequence
from typing import TypeVar

from app.cli.streams import print_notes
from app.exporting import ExportFormat, endings, format_for

T = TypeVar("T")

# Each name that `ExportFormat.options` can hold, and the flag that sets it.
EXPORT_FLAGS = {
    "paper": "--paper",
    "plot_pixels": "--plot-pixels",
    "plot_mm": "--plot-size",
    "patterns": "--patterns",
    "ids": "--no-ids",
}


def note_idle(flag: str, reason: str) -> None:
    print_notes([f"{flag} has no effect {reason}."])


def note_idle_export_flags(options: Namespace, formats: Sequence[ExportFormat[T]]) -> None:
    chosen = format_for(options.output, formats) if options.output else None
    for option, flag in EXPORT_FLAGS.items():
        if _is_given(options, flag) and not (chosen and option in chosen.options):
            where = f"on a {chosen.suffix} file" if chosen else "without -o"
            heeding = [each for each in formats if option in each.options]
            note_idle(flag, f"{where}. It is for {endings(heeding)}" if heeding else "on any format of this result")


def note_idle_with_odds(options: Namespace) -> None:
    for flag in ("--seed", "--count"):
        if _is_given(options, flag):
            note_idle(flag, "with --odds, which counts every possible deal and draws none")


def _is_given(options: Namespace, flag: str) -> bool:
    return getattr(options, flag.removeprefix("--").replace("-", "_"), None) not in (None, False)
