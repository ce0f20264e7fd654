"""A map as CSV: the grid itself, or a table of its zones."""

import csv
from pathlib import Path

import numpy as np

from engine.files.writing import replacing_text
from engine.progress import Progress
from engine.text.escaping import csv_text
from engine.zones.zone_map import ZoneMap


def write_grid_csv(zone_map: ZoneMap, path: Path, progress: Progress) -> None:
    """A field outside a hexagon is blank."""
    shape = zone_map.shape
    with replacing_text(path) as file:
        for index, row in enumerate(zone_map.grid):
            progress(index / len(zone_map.grid))
            csv.writer(file).writerow(
                (np.where(shape.inside[index], row.astype(object), "") if shape.is_hexagon else row).tolist()
            )


def write_zones_csv(zone_map: ZoneMap, path: Path) -> None:
    with replacing_text(path, "utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "type", "plots", "stopped", "neighbours", "name", "note"])
        for zone in zone_map.zones:
            # With spaces alone, a spreadsheet could read two IDs as one number or as a date.
            neighbours = "; ".join(map(str, zone_map.neighbours[zone.id]))
            name, note = csv_text(zone_map.names[zone.id]), csv_text(zone_map.writing.notes.get(zone.id, ""))
            writer.writerow([zone.id, csv_text(zone.type), zone.plots, zone.stopped, neighbours, name, note])
