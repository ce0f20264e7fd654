"""`groundplan setups list` and `groundplan setups show`."""

import json
from argparse import Namespace

from app.cli.idle_flags import note_idle_export_flags
from app.cli.library import opened_setups
from app.cli.output import Exporter, chosen_paper
from app.cli.streams import print_result
from app.tokens.export.formats import DEAL_FORMATS
from app.tokens.export.request import DealExport
from engine.progress import no_progress
from engine.storage.labels import saved_on
from engine.tokens.formats.deal_record import deal_from_record
from engine.tokens.formats.reports import deal_json, deal_text


def run_list(options: Namespace) -> None:
    with opened_setups(options.backup) as setups:
        entries = setups.entries()
    for entry in entries:
        line = f"{entry.id:>4}  {saved_on(entry) or 'Date unknown'}  {entry.name}  ({entry.summary})"
        print_result(json.dumps(entry._asdict()) if options.json else line)
    if not entries and not options.json:
        print_result("No set-up is saved. Save one on the Tokens tab.")


def run_show(options: Namespace) -> None:
    exporter = Exporter(options.output, DEAL_FORMATS) if options.output else None
    note_idle_export_flags(options, DEAL_FORMATS)
    with opened_setups(options.backup) as setups:
        setup, entry = setups.load(options.id)
    dealt = deal_from_record(setup.record["deal"], setup.picture or None)
    export = DealExport(dealt, chosen_paper(options), entry.name, setup.notes, saved_on(entry))
    path = exporter.write(export, no_progress) if exporter else None
    if options.json:
        facts = {"id": entry.id, "name": entry.name, "created": entry.created, "own_notes": setup.notes}
        print_result(json.dumps(deal_json(dealt) | facts))
    else:
        print_result(f"Wrote {path}" if path else "\n".join(filter(None, [entry.name, setup.notes, deal_text(dealt)])))
