"""A map as SVG. The Plots style has a named shape for each zone, and the others a named layer for each kind of thing.

Qt's SVG generator cannot name a shape, fill it with these patterns or embed a font, so the elements are written here.
"""

import base64
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from math import atan2, degrees
from pathlib import Path

import numpy as np
import shapely

from app.painting.text import INK, ink_on
from app.zones.export.battle_picture import export_battle_scene
from app.zones.export.plots_picture import PlotsLayout
from app.zones.export.request import USUAL_PIXELS, MapExport
from app.zones.export.scene_picture import export_scene
from app.zones.pictures.art import BORDER_COLOUR, BORDER_ON_DARK, MapArt, PlotOptions
from app.zones.pictures.painter import ZONE_LABEL_PIXELS, zone_labels
from app.zones.pictures.patterns import pattern_of, solid_ink
from app.zones.pictures.scene_font import font_bytes, measure
from engine.files.writing import replacing_text
from engine.progress import Progress, portion
from engine.seeds import shown_seed
from engine.text.escaping import xml_text
from engine.zones.drawing.geometry import Points, Shapes, direction_along, point_along, turned
from engine.zones.drawing.scene import DetailLayer, Discs, Figure, Stroke
from engine.zones.drawing.text import BASELINE, FONT, HALO, SANS_FONT, Text
from engine.zones.grid.outlines import Ring, zone_outlines
from engine.zones.grid.shape import Rectangle, Shape
from engine.zones.grid.square_shape import SquareShape

CELL = 16  # SVG units across a plot

_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
# Some editors ignore an embedded font. Times is about as narrow.
_FONTS = f"'{FONT}', 'Times New Roman', 'Liberation Serif', serif"
# XML readers refuse a very long attribute, and editors crawl on a very long path.
_SHAPES_A_PATH = 500
# A drawn map's points are rounded to this share of an SVG unit, which in a town is 2.5 cm.
_STEPS_A_UNIT = 50
# Latin, Greek and Cyrillic letters, and punctuation. Others may join up, combine, or run from right to left.
_SEPARATE_LETTERS = re.compile(r"[ -\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027]+")


def write_map_svg(export: MapExport, path: Path, progress: Progress) -> None:
    lines = _plots_lines(export, progress) if export.is_plots else _scene_lines(export, progress)
    with replacing_text(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def _plots_lines(export: MapExport, progress: Progress) -> Iterator[str]:
    art, plot_options, layout = (
        MapArt(export.zone_map),
        PlotOptions(),
        PlotsLayout.of(export, has_legend=export.has_legend()),
    )
    left, top, width, height = map(_length, (*layout.frame[:2], layout.frame.width, layout.frame.height))
    size = f'width="{width}" height="{height}"'
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{left} {top} {width} {height}">'
    yield f"<title>{xml_text(export.title)}</title>"
    if export.options.secrets:
        yield f"<desc>Seed {xml_text(shown_seed(export.zone_map.seed))}</desc>"
    if export.options.patterns:
        yield "<defs>"
        yield from (
            _pattern(index, colour, plot_options.pattern_period(CELL)) for index, colour in enumerate(art.colours)
        )
        yield "</defs>"
    if export.options.background:
        corner = f' x="{left}" y="{top}"' if layout.frame.left or layout.frame.top else ""
        yield f'<rect id="paper"{corner} {size} fill="{plot_options.paper}"/>'
    border = plot_options.border_width(CELL)
    yield f'<g id="zones" stroke="{BORDER_COLOUR}" stroke-width="{border}" fill-rule="evenodd">'
    for zone_id, rings in zone_outlines(art.shape, art.grid, progress):
        zone = art.zones[zone_id]
        fill = _fill(export, int(art.type_numbers[zone.id]))
        name, steps = xml_text(zone.type), "".join(map(_ring, rings))
        title = f"<title>{name} {zone.id}</title>"
        stroke = f' stroke="{BORDER_ON_DARK}"' if art.is_dark[zone.id] else ""
        yield f'<path id="zone-{zone.id}" data-type="{name}" fill="{fill}"{stroke} d="{steps}">{title}</path>'
    yield "</g>"
    if export.has_grid_lines:
        grid = _square_grid(art.shape) if isinstance(art.shape, SquareShape) else _hex_grid(art.shape, progress)
        yield from _above_legend(grid, layout) if layout.legend else grid
    if export.options.ids:
        yield from _labels(art)
    if layout.legend:
        yield from _legend(export, layout)
    yield "</svg>"


def _fill(export: MapExport, type_number: int) -> str:
    if export.options.patterns:
        return f"url(#type-{type_number})"
    return export.zone_map.settings.types[type_number - 1].colour


def _box(box: Rectangle) -> str:
    return f'x="{_length(box.left)}" y="{_length(box.top)}" width="{_length(box.width)}" height="{_length(box.height)}"'


def _above_legend(lines: Iterator[str], layout: PlotsLayout) -> Iterator[str]:
    yield f'<clipPath id="body"><rect {_box(layout.body)}/></clipPath><g clip-path="url(#body)">'
    yield from lines
    yield "</g>"


def _legend(export: MapExport, layout: PlotsLayout) -> Iterator[str]:
    yield f'<g id="legend" font-family="sans-serif" font-size="{_length(layout.font_size)}" fill="{INK}">'
    for number, (name, swatch, label) in enumerate(layout.legend, 1):
        outline = f'stroke="{BORDER_COLOUR}" stroke-width="{_length(swatch.height / 16)}"'
        yield f'<rect {_box(swatch)} fill="{_fill(export, number)}" {outline}/>'
        baseline = (label.top + label.bottom) / 2 + 0.36 * layout.font_size
        yield f'<text x="{_length(label.left)}" y="{_length(baseline)}">{xml_text(name)}</text>'
    yield "</g>"


def _square_grid(shape: Shape) -> Iterator[str]:
    yield '<g id="grid" stroke="#000000" stroke-opacity="0.1" transform="translate(0.5 0.5)">'
    yield from _grid_lines(shape)
    yield "</g>"


def _hex_grid(shape: Shape, progress: Progress) -> Iterator[str]:
    """One repeating pattern inside the map's outline, which is far smaller than lines for each hex."""
    # The grid repeats after two plots. The pattern is the second repeat, which has lines on all its sides.
    width, height = map(_length, np.subtract(shape.centre((2, 2)), shape.centre((0, 0))).tolist())
    yield f'<defs><pattern id="hexes" width="{width}" height="{height}" patternUnits="userSpaceOnUse">'
    yield f'<g stroke="#000000" stroke-opacity="0.14" transform="translate(-{width} -{height})">'
    yield from _grid_lines(replace(shape, width=5, height=5, is_hexagon=False))
    yield "</g></pattern></defs>"
    [(_, [outline])] = zone_outlines(shape, shape.inside.astype(np.uint16), portion(progress, 1, 1))
    corners = " ".join(f"{_length(x)},{_length(y)}" for x, y in outline)
    yield f'<g id="grid"><polygon fill="url(#hexes)" stroke="#000000" stroke-opacity="0.1" points="{corners}"/></g>'


def _grid_lines(shape: Shape) -> Iterator[str]:
    for (x1, y1), (x2, y2) in shape.grid_lines():
        yield f'<line x1="{_length(x1)}" x2="{_length(x2)}" y1="{_length(y1)}" y2="{_length(y2)}"/>'


@lru_cache(16_384)
def _length(plots: float) -> str:
    """Cached, as millions of corners share a few thousand values."""
    return f"{plots * CELL:.7g}"


def _ring(ring: Ring) -> str:
    steps = [f"M{_length(ring[0][0])} {_length(ring[0][1])}"]
    for (last_x, last_y), (x, y) in pairwise(ring):
        if y == last_y:
            steps.append(f"H{_length(x)}")
        elif x == last_x:
            steps.append(f"V{_length(y)}")
        else:
            steps.append(f"L{_length(x)} {_length(y)}")
    return "".join(steps) + "Z"


def _pattern(type_index: int, colour: str, period: int) -> str:
    pattern = pattern_of(type_index, colour)
    side = period * pattern.scale
    lines = "".join(
        f'<line x1="{x1 * side:g}" y1="{y1 * side:g}" x2="{x2 * side:g}" y2="{y2 * side:g}"/>'
        for x1, y1, x2, y2 in pattern.lines
    )
    return (
        f'<pattern id="type-{type_index + 1}" width="{side}" height="{side}" patternUnits="userSpaceOnUse">'
        f'<rect width="{side}" height="{side}" fill="{colour}"/><g stroke="{solid_ink(pattern, colour).name()}" '
        f'stroke-width="{pattern.width * side:g}" stroke-linecap="round">{lines}</g></pattern>'
    )


def _labels(art: MapArt) -> Iterator[str]:
    unit = max(1.5, art.shape.longest_side / 64) if len(art.zones) < 200 else 1.5
    size = ZONE_LABEL_PIXELS * unit
    yield f'<g id="labels" font-family="sans-serif" font-size="{size:g}" font-weight="bold" text-anchor="middle">'
    for zone_id, x, y in zone_labels(art, CELL, unit).tolist():
        ink = ink_on(art.colour_of(int(zone_id)))
        yield f'<text x="{x:g}" y="{y + size * 0.36:g}" fill="{ink}">{int(zone_id)}</text>'
    yield "</g>"


def _scene_lines(export: MapExport, progress: Progress) -> Iterator[str]:
    build = export_battle_scene if export.options.area else export_scene
    scene, writing = build(export, portion(progress, 0, 0.6)), portion(progress, 0.6, 1)
    left, top, width, height = map(_scene_length, (*scene.frame[:2], scene.frame.width, scene.frame.height))
    size = f'width="{width}" height="{height}"'
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<svg {_NAMESPACES} {size} viewBox="{left} {top} {width} {height}" font-family="{_FONTS}" '
        'text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">'
    )
    yield f"<title>{xml_text(export.title)}</title>"
    yield f'<defs><clipPath id="frame"><rect x="{left}" y="{top}" {size}/></clipPath><style>'
    yield from (_font_face(*face) for face in sorted({(text.is_italic, text.is_sans) for text in scene.texts}))
    yield "</style></defs>"
    for done, layer in enumerate(scene.layers):
        label = layer.name.replace("_", " ").capitalize()
        yield f'<g id="{layer.name}" inkscape:groupmode="layer" inkscape:label="{label}" clip-path="url(#frame)">'
        if isinstance(layer, DetailLayer):
            layer = layer.within(scene.frame, USUAL_PIXELS / max(scene.frame.width, scene.frame.height))
        for figure in layer.figures:
            for line in _figure(figure):
                writing(done / len(scene.layers))
                yield line
        for text in layer.texts:
            yield from _text(text)
        yield "</g>"
    yield "</svg>"


def _font_face(is_italic: bool, is_sans: bool) -> str:
    style, data = "italic" if is_italic else "normal", base64.b64encode(font_bytes(is_italic, is_sans=is_sans)).decode()
    family = SANS_FONT if is_sans else FONT
    return f'@font-face {{ font-family: "{family}"; font-style: {style}; src: url(data:font/ttf;base64,{data}); }}'


def _scene_length(plots: float) -> str:
    return f"{round(plots * CELL, 3):.10g}"


def _figure(figure: Figure) -> Iterator[str]:
    if not len(figure.shapes):
        return
    paint = f'fill="{figure.colour}"'
    if isinstance(figure, Stroke):
        paint = f'fill="none" stroke="{figure.colour}" stroke-width="{_scene_length(figure.width)}"'
        if figure.dashes:
            paint += f' stroke-dasharray="{" ".join(_scene_length(each * figure.width) for each in figure.dashes)}"'
    # On the group, so that shapes which overlap are no darker there.
    opacity = f' opacity="{figure.opacity:.3g}"' if figure.opacity < 1 else ""
    yield f"<g {paint}{opacity}>"
    for first in range(0, len(figure.shapes), _SHAPES_A_PATH):
        shapes = figure.shapes[first : first + _SHAPES_A_PATH]
        if isinstance(figure, Discs):
            yield "".join(f'<circle cx="{x}" cy="{y}" r="{r}"/>' for x, y, r in np.round(shapes * CELL, 2).tolist())
        else:
            yield f'<path d="{_path_data(shapes)}"/>'
    yield "</g>"


def _path_data(shapes: Shapes) -> str:
    """Holes run against their outer rings, so that they stay empty while overlaps are filled."""
    is_line = shapely.get_dimensions(shapes) == 1
    lines, rings = shapely.get_parts(shapes[is_line]), shapely.get_rings(shapely.orient_polygons(shapes[~is_line]))
    points, owners = shapely.get_coordinates(np.concatenate([lines, rings]), return_index=True)
    # Each point but a shape's first is a step from the last, which halves the file.
    points, is_first = np.rint(points * CELL * _STEPS_A_UNIT), np.diff(owners, prepend=-1) != 0
    steps = np.where(is_first[:, None], points, np.diff(points, axis=0, prepend=points[:1])).astype(int).tolist()
    pairs = [f"{_short(x)} {_short(y)}" for x, y in steps]
    data = "".join(
        f"M{pairs[start]}l{' '.join(pairs[start + 1 : end])}"
        if owners[start] < len(lines)
        else f"M{pairs[start]}l{' '.join(pairs[start + 1 : end - 1])}z"
        for start, end in pairwise([*np.flatnonzero(is_first).tolist(), len(pairs)])
    )
    return data.replace(" -", "-")


@lru_cache(16_384)
def _short(steps: int) -> str:
    return re.sub(r"\b0\.", ".", f"{steps / _STEPS_A_UNIT:.10g}")


def _curved_text(text: Text, style: str) -> Iterator[str]:
    """Some viewers leave out a textPath, so each letter is turned by itself, or the whole name if it is straight."""
    curve, name = shapely.LineString(text.curve), unicodedata.normalize("NFC", text.shown_lines[0])
    if shapely.get_num_points(curve.simplify(0.2 * text.size)) == 2 or not _SEPARATE_LETTERS.fullmatch(name):
        way = direction_along(curve, curve.length / 2, curve.length / 2)[0]
        yield _turned_text(name, np.mean(text.curve, axis=0), way, text.size, f" {style}")
        return
    width = partial(measure, is_italic=text.is_italic, is_sans=text.is_sans)
    ends = np.array([width(name[: index + 1]) + index * text.spacing for index in range(len(name))])
    halves = np.array([width(letter) / 2 for letter in name])
    distances = curve.length / 2 + (ends - halves - ends[-1] / 2) * text.size
    places = zip(name, point_along(curve, distances), direction_along(curve, distances, 0.6 * text.size), strict=True)
    letters = "".join(_turned_text(*place, text.size) for place in places)
    # The letters are drawn again without their halos, each of which would bite into the letter before.
    yield f'<g {style}><title>{xml_text(name)}</title><g letter-spacing="0" aria-hidden="true">{letters}</g>'
    yield f'<g letter-spacing="0" stroke="none">{letters}</g></g>'


def _turned_text(words: str, middle: Points, way: Points, size: float, style: str = "") -> str:
    x, y = map(_scene_length, (middle + turned(way) * BASELINE * size).tolist())
    turn = f"rotate({degrees(atan2(way[1], way[0])):.1f} {x} {y})"
    return f'<text x="{x}" y="{y}" transform="{turn}"{style}>{xml_text(words)}</text>'


def _text(text: Text) -> Iterator[str]:
    style = f'font-size="{_scene_length(text.size)}" fill="{text.colour}"'
    if text.is_sans:
        style += f' font-family="{SANS_FONT}, Helvetica, Arial, sans-serif"'
    if text.is_italic:
        style += ' font-style="italic"'
    if text.halo:
        style += f' stroke="{text.halo}" stroke-width="{_scene_length(HALO * text.size)}" paint-order="stroke"'
    if text.is_plain:
        style += ' font-family="sans-serif"'
    if text.is_capitals or text.is_plain:
        style += ' font-weight="bold"'
    if text.spacing:
        style += f' letter-spacing="{_scene_length(text.spacing * text.size)}"'
    if text.curve:
        yield from _curved_text(text, style)
        return
    for line, baseline in zip(text.shown_lines, text.baselines(), strict=True):
        yield f'<text x="{_scene_length(text.middle[0])}" y="{_scene_length(baseline)}" {style}>{xml_text(line)}</text>'
