"""What the lists say of a saved map and of a draft."""

from app.widgets.library.entry_list import Caption
from engine.seeds import brief_seed
from engine.storage.drafts import DraftEntry
from engine.storage.labels import MapEntry


def map_caption(entry: MapEntry) -> Caption:
    return Caption(entry.name or _seed(entry), f"ID {entry.id}  ·  {_size(entry)}", _seed(entry))


def draft_caption(entry: DraftEntry) -> Caption:
    own_title = entry.name or entry.title or _seed(entry)
    title = f"Changes to {entry.name or f'map {entry.saved_id}'}" if entry.saved_id else own_title
    return Caption(title, _size(entry), _seed(entry))


def _seed(entry: MapEntry | DraftEntry) -> str:
    return f"Seed {brief_seed(entry.seed)}"


def _size(entry: MapEntry | DraftEntry) -> str:
    return f"{entry.width} × {entry.height}" + (" hexes" if entry.kind.startswith("hex") else "")
