"""Small maps in each style, and a way to export them."""

from dataclasses import replace

from app.exporting import format_for
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import MapExport, MapOptions
from engine import MapSettings, generate_map
from engine.progress import no_progress
from engine.zones.appearance import Drawing, Marker, Writing
from engine.zones.settings import scaled_to

SEED = "zq7secret"
GRIDS = ["square", "hex", "hex-flat"]


def sample(style="town", grid="square", seed=SEED, size=32, **drawing):
    zone_map = generate_map(replace(scaled_to(MapSettings(), size), grid=grid, max_occupied=55), seed)
    writing = Writing(
        "Saltmarsh",
        {zone.id: f"Ward {chr(64 + zone.id)}" for zone in zone_map.zones},
        {1: "Wolves den here."},
        markers=(Marker("The Drowned Rat", (15.5, 14.5)),),
    )
    return replace(zone_map, drawing=Drawing(style, **drawing), writing=writing)


def written(zone_map, **writing):
    return replace(zone_map, writing=replace(zone_map.writing, **writing))


def export(zone_map, path, name="", progress=no_progress, **options):
    """Returns the note."""
    return format_for(path, MAP_FORMATS).write(MapExport(zone_map, name, MapOptions(**options)), path, progress)


def write(zone_map, path, name="", **options):
    export(zone_map, path, name, **options)
    return path
