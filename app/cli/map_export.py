"""The flags that say how a map is exported."""

import re
from argparse import Namespace
from pathlib import Path

from app.cli.output import chosen_paper
from app.zones.export.request import MAX_PLOT_MM, MIN_PLOT_MM, MapOptions
from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.numbers import parse_number
from engine.text.phrases import quoted

_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4}


def parse_length(text: str) -> float:
    found = re.fullmatch(rf"(.+?) *({'|'.join(_MILLIMETRES)})", text.strip().lower())
    if found and MIN_PLOT_MM <= (length := float(parse_number(found[1])) * _MILLIMETRES[found[2]]) <= MAX_PLOT_MM:
        return length
    raise GroundplanError(f"{quoted(text)} is not a length of {MIN_PLOT_MM} to {MAX_PLOT_MM} mm. Write 25mm or 1in.")


def parse_tile_image(text: str) -> tuple[str, Path]:
    name, _, path = text.partition("=")
    if not name.strip() or not path:
        raise GroundplanError(f"{quoted(text)} needs a type and a picture’s file, such as Nature=grass.png.")
    return tidy(name), Path(path).expanduser()


def export_options(options: Namespace) -> MapOptions:
    return MapOptions(
        patterns=bool(options.patterns),
        ids=not options.no_ids,
        plot_pixels=options.plot_pixels,
        paper=chosen_paper(options),
        plot_mm=options.plot_size,
        grid_lines=options.grid_lines,
        legend=options.legend,
        markers=options.markers is not False,
        secrets=options.markers is True,
        background=not options.no_background,
        crop=options.crop,
        pixels=options.pixels,
        edition=options.edition,
        tabletop=options.tabletop,
        squares=options.squares,
        square_pixels=options.square_pixels,
        tile_pixels=options.tile_pixels,
        tile_images=tuple(options.tile_image or ()),
    )
