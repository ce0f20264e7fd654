"""`groundplan saved`. As in library.py, what needs the database is imported inside the functions."""

import json
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.idle_flags import note_idle_export_flags
from app.cli.library import WHEN_NEWER, backup_path, opened_library, opened_maps
from app.cli.map_drawing import drawn_as_asked
from app.cli.map_report import report_map
from app.cli.output import Exporter
from app.cli.progress_bar import ProgressBar
from app.cli.streams import print_notes, print_result
from app.zones.export.formats import MAP_FORMATS
from engine.storage.labels import saved_on, size_in_words

if TYPE_CHECKING:
    from engine.storage.library_file import LibraryFile


def run_list(options: Namespace) -> None:
    with opened_maps(options.backup) as library:
        entries = library.entries()[::-1]
    sizes = [size_in_words(entry.width, entry.height, entry.kind).replace(" × ", "×") for entry in entries]
    width = max([9, *map(len, sizes)])
    for entry, size in zip(entries, sizes, strict=True):
        line = f"{entry.id:>5}  {saved_on(entry) or 'Date unknown'}  {size:>{width}}  {entry.name}"
        fields = {"id": entry.id, "name": entry.name, "created": entry.created, "size": entry.size, "seed": entry.seed}
        print_result(json.dumps(fields) if options.json else line)
    if not entries and not options.json:
        print_result("There are no saved maps yet. `groundplan map --save` saves one.")


def run_show(options: Namespace) -> None:
    exporter = Exporter(options.output, MAP_FORMATS) if options.output else None
    note_idle_export_flags(options, MAP_FORMATS)
    with opened_maps(options.backup) as library:
        zone_map, entry = library.load(options.id)
    with ProgressBar("Exporting") as bar:
        zone_map = drawn_as_asked(zone_map, options, exporter.format if exporter else None, bar)
        report_map(zone_map, {"id": entry.id, "name": entry.name, "created": entry.created}, options, exporter, bar)


def run_backups(options: Namespace) -> None:
    from engine.storage.restore import read_offers

    with opened_library() as library:
        found = read_offers(library.file)
    print_notes([f"{found.obstacle}\n{WHEN_NEWER}"] if found.obstacle else [])
    for offer, caption in zip(found.offers, found.captions(), strict=True):
        facts = {
            "backup": offer.backup.path.name,
            "made": offer.backup.made.isoformat(),
            "before_upgrade": offer.backup.before_upgrade,
            "damaged": offer.is_damaged,
            "maps": offer.held["map"],
            "missing": None if found.obstacle else offer.missing["map"],
            "setups": offer.held["set-up"],
            "missing_setups": None if found.obstacle else offer.missing["set-up"],
        }
        print_result(json.dumps(facts) if options.json else f"{offer.backup.path.name}  {caption}")
    if not found.offers and not options.json:
        print_result("There is no backup that can be read. One is made after each save.")


def run_restore(options: Namespace) -> None:
    from engine.storage.backups import in_words
    from engine.storage.restore import restore_backup

    with opened_library() as library:
        file = library.file
        backup = _backup_with_lost_work(file) if options.backup is None else backup_path(file, options.backup)
        added = restore_backup(file, backup) if backup else Counter[str]()
        if report := file.rescue_report():  # Restoring answers it.
            print_notes([report])
            file.dismiss_report()
    if not backup:
        text = "No backup has anything that was lost. To bring back what you deleted, name one of `saved backups`."
    else:
        text = f"Brought back {in_words(added)} from {backup.name}." if added else "That backup has nothing to add."
    facts = {"backup": backup and backup.name, "maps": added["map"], "setups": added["set-up"]}
    print_result(json.dumps(facts) if options.json else text)


def _backup_with_lost_work(file: "LibraryFile") -> Path | None:
    from engine.storage.database import NewerDatabaseError
    from engine.storage.restore import read_offers

    found = read_offers(file)
    if found.obstacle:
        raise NewerDatabaseError(file.path)
    offer = found.for_lost_work()
    return offer.backup.path if offer else None
