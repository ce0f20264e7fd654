"""The Zone map tab, as the window knows it."""

from typing import Any

from app.widgets.tab import Context, DocumentTab
from app.widgets.tab_kind import FileKind, TabKind
from engine.text.codes import MAP_CODE
from engine.zones.formats.map_json import MAP_SUFFIX


def _build_zones_tab(context: Context) -> DocumentTab[Any]:
    from app.zones.tab import ZoneMapTab

    return ZoneMapTab(context)


ZONES_TAB = TabKind(
    name="zones",
    title="Zone map",
    tip="Grow a map of zones",
    manual_page="zone-maps.md",
    code_kind=MAP_CODE,
    file_kinds=(
        # A map has a preset's keys too, so it is looked for first. A preset's "grid" is a word, and a map's a list.
        FileKind("map", (MAP_SUFFIX, ".json"), r'zones|grid(?="\s*:\s*\[)|format(?="\s*:\s*"groundplan-map)'),
        FileKind("preset", (".json",), "max_occupied|zone_max_size"),
    ),
    build=_build_zones_tab,
)
