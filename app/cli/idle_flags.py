"""Notes on flags that were given but change nothing."""

from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from app.cli.streams import print_notes
from app.exporting import ExportFormat, endings, format_for
from engine.text.names import name_key
from engine.text.phrases import quoted

T = TypeVar("T")

# Each name that `ExportFormat.options` can hold, and the flag that sets it.
EXPORT_FLAGS = {
    "paper": "--paper",
    "plot_pixels": "--plot-pixels",
    "plot_mm": "--plot-size",
    "patterns": "--patterns",
    "ids": "--no-ids",
    "grid_lines": "--grid-lines",
    "legend": "--legend",
    "markers": "--no-markers",
    "secrets": "--markers",
    "background": "--no-background",
    "crop": "--crop",
    "pixels": "--pixels",
    "edition": "--edition",
    "tabletop": "--tabletop",
    "squares": "--squares",
    "square_pixels": "--square-pixels",
    "area": "--area",
    "roofs": "--roofs",
    "tile_pixels": "--tile-pixels",
    "tile_images": "--tile-image",
}


def note_idle(flag: str, reason: str) -> None:
    print_notes([f"{flag} has no effect {reason}."])


def note_repeats(flag: str, names: Iterable[str]) -> None:
    """For a flag that is given once for each name."""
    seen = set()
    for name in names:
        if name_key(name) in seen:
            note_idle(f"An earlier {flag}", f"on {quoted(name)}, as the last one counts")
        seen.add(name_key(name))


def note_idle_export_flags(options: Namespace, formats: Sequence[ExportFormat[T]]) -> None:
    chosen = format_for(options.output, formats) if options.output else None
    for option, flag in EXPORT_FLAGS.items():
        if _is_given(options, flag) and not (chosen and option in chosen.options):
            where = f"on a {chosen.suffix} file" if chosen else "without -o"
            heeding = [each for each in formats if option in each.options]
            note_idle(
                _as_typed(options, flag),
                f"{where}. It is for {endings(heeding)}" if heeding else "on any format of this result",
            )


def note_idle_if_given(options: Namespace, flag: str, reason: str) -> None:
    if _is_given(options, flag):
        note_idle(_as_typed(options, flag), reason)


def note_idle_options(options: Namespace, reasons: Mapping[str, str]) -> None:
    """For options that the format has, but that change nothing in this file."""
    for option, reason in reasons.items():
        note_idle_if_given(options, EXPORT_FLAGS[option], reason)


def note_idle_with_odds(options: Namespace) -> None:
    for flag in ("--seed", "--count"):
        note_idle_if_given(options, flag, "with --odds, which shows no single deal")


def _value(options: Namespace, flag: str) -> object:
    if flag in ("--markers", "--no-markers"):  # One argument, whose two forms set different options
        return getattr(options, "markers", None) is (flag == "--markers") or None
    return getattr(options, flag.removeprefix("--").replace("-", "_"), None)


def _is_given(options: Namespace, flag: str) -> bool:
    return _value(options, flag) is not None


def _as_typed(options: Namespace, flag: str) -> str:
    return flag.replace("--", "--no-") if _value(options, flag) is False else flag
