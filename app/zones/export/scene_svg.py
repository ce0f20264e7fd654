"""A map in the Districts or the Town style as SVG, with a named layer for each kind of thing.

Qt's SVG generator cannot name a layer or embed a font, so the elements are written here.
"""

import base64
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely

from app.zones.export.request import MapExport
from app.zones.export.scenes import export_scene
from app.zones.export.svg import CELL
from app.zones.pictures.scene_font import font_bytes
from engine.files.writing import replacing_text
from engine.progress import Progress, portion
from engine.text.escaping import xml_text
from engine.zones.drawing.scene import Discs, Figure, Scene, Stroke
from engine.zones.drawing.text import FONT, HALO, Text
from engine.zones.town.geometry import Shapes

_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
# Some editors ignore an embedded font. Times is about as narrow.
_FONTS = f"'{FONT}', 'Times New Roman', 'Liberation Serif', serif"
# XML readers refuse a very long attribute, and editors crawl on a very long path.
_SHAPES_A_PATH = 500


def write_scene_svg(export: MapExport, path: Path, progress: Progress) -> None:
    scene = export_scene(export, portion(progress, 0, 0.6))
    with replacing_text(path) as file:
        file.writelines(f"{line}\n" for line in _lines(scene, export.title, portion(progress, 0.6, 1)))


def _lines(scene: Scene, title: str, progress: Progress) -> Iterator[str]:
    left, top, width, height = map(_length, (*scene.frame[:2], scene.frame.width, scene.frame.height))
    size = f'width="{width}" height="{height}"'
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<svg {_NAMESPACES} {size} viewBox="{left} {top} {width} {height}" font-family="{_FONTS}" '
        'text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">'
    )
    yield f"<title>{xml_text(title)}</title>"
    yield f'<defs><clipPath id="frame"><rect x="{left}" y="{top}" {size}/></clipPath><style>'
    yield from map(_font_face, sorted({text.is_italic for text in scene.texts}))
    yield "</style></defs>"
    for done, layer in enumerate(scene.layers):
        label = layer.name.replace("_", " ").capitalize()
        yield f'<g id="{layer.name}" inkscape:groupmode="layer" inkscape:label="{label}" clip-path="url(#frame)">'
        for figure in layer.figures:
            for line in _figure(figure):
                progress(done / len(scene.layers))
                yield line
        for text in layer.texts:
            yield from _text(text)
        yield "</g>"
    yield "</svg>"


def _font_face(is_italic: bool) -> str:
    style, data = "italic" if is_italic else "normal", base64.b64encode(font_bytes(is_italic)).decode()
    return f'@font-face {{ font-family: "{FONT}"; font-style: {style}; src: url(data:font/ttf;base64,{data}); }}'


def _length(on_paper: float) -> str:
    return f"{round(on_paper * CELL, 3):.10g}"


def _figure(figure: Figure) -> Iterator[str]:
    if not len(figure.shapes):
        return
    paint = f'fill="{figure.colour}"'
    if isinstance(figure, Stroke):
        paint = f'fill="none" stroke="{figure.colour}" stroke-width="{_length(figure.width)}"'
        if figure.dashes:
            paint += f' stroke-dasharray="{" ".join(_length(each * figure.width) for each in figure.dashes)}"'
    # On the group, so that shapes which overlap are no darker there.
    opacity = f' opacity="{figure.opacity:.3g}"' if figure.opacity < 1 else ""
    yield f"<g {paint}{opacity}>"
    for first in range(0, len(figure.shapes), _SHAPES_A_PATH):
        shapes = figure.shapes[first : first + _SHAPES_A_PATH]
        if isinstance(figure, Discs):
            yield "".join(f'<circle cx="{x}" cy="{y}" r="{r}"/>' for x, y, r in np.round(shapes * CELL, 2).tolist())
        else:
            yield f'<path d="{_steps(shapes)}"/>'
    yield "</g>"


def _steps(shapes: Shapes) -> str:
    """Holes run against their outer rings, so that they stay empty while overlaps are filled."""
    is_line = shapely.get_dimensions(shapes) == 1
    lines, rings = shapely.get_parts(shapes[is_line]), shapely.get_rings(shapely.orient_polygons(shapes[~is_line]))
    points, owners = shapely.get_coordinates(np.concatenate([lines, rings]), return_index=True)
    pairs = [f"{x},{y}" for x, y in np.round(points * CELL, 2).tolist()]
    starts = np.flatnonzero(np.diff(owners, prepend=-1)).tolist()
    return "".join(
        f"M{' '.join(pairs[start:end])}" if owners[start] < len(lines) else f"M{' '.join(pairs[start : end - 1])}Z"
        for start, end in pairwise([*starts, len(pairs)])
    )


def _text(text: Text) -> Iterator[str]:
    look = f'font-size="{_length(text.size)}" fill="{text.colour}"'
    if text.is_italic:
        look += ' font-style="italic"'
    if text.halo:
        look += f' stroke="{text.halo}" stroke-width="{_length(HALO * text.size)}" paint-order="stroke"'
    for line, baseline in zip(text.lines, text.baselines(), strict=True):
        yield f'<text x="{_length(text.middle[0])}" y="{_length(baseline)}" {look}>{xml_text(line)}</text>'
