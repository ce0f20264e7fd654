"""`groundplan setups list` and `groundplan setups show`."""

import json
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace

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
    with opened_setups(options.backup) as setups:
        setup, entry = setups.load(options.id)
    dealt = deal_from_record(setup.record["deal"], setup.picture or None)
    ticks = frozenset((code, index) for code, index in setup.record["ticks"])
    facts = {"id": entry.id, "name": entry.name, "created": entry.created, "own_notes": setup.notes}
    show_setup(DealExport(dealt, None, entry.name, setup.notes, saved_on(entry), ticks), facts, options)


def show_setup(export: DealExport, facts: Mapping[str, object], options: Namespace) -> None:
    """As it was stored, with no new deal. `facts` are further keys of its JSON."""
    exporter = Exporter(options.output, DEAL_FORMATS) if options.output else None
    note_idle_export_flags(options, DEAL_FORMATS)
    path = exporter.write(replace(export, paper=chosen_paper(options)), no_progress) if exporter else None
    if options.json:
        print_result(json.dumps({**deal_json(export.dealt), **facts}))
    elif path:
        print_result(f"Wrote {path}")
    else:
        print_result("\n".join(filter(None, [export.name, export.notes, deal_text(export.dealt)])))
