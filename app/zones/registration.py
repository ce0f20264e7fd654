"""The Zone map tab, as the window knows it."""

from typing import Any

from app.widgets.tab import Context, DocumentTab
from app.widgets.tab_kind import FileKind, TabKind
from engine.text.codes import MAP_CODE
from engine.zones.formats.map_json import MAP_SUFFIX


def _build(context: Context) -> DocumentTab[Any]:
    from app.zones.tab import ZoneMapTab

    return ZoneMapTab(context)


ZONES_TAB = TabKind(
    name="zones",
    title="Zone map",
    tip="Grow a map of zones",
    manual_page="zone-maps.md",
    code_kind=MAP_CODE,
    file_kinds=(FileKind("map", (MAP_SUFFIX, ".json"), "grid|zones|format"),),
    build=_build,
)
