"""Hand-made maps that are not saved, a file each.

A file is named by its map's digest and never rewritten, so two windows cannot overwrite each other's work.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.errors import FileError
from engine.files.folders import files_in
from engine.files.parcels import read_parcel, write_parcel
from engine.files.writing import delete_file
from engine.storage.labels import timestamp
from engine.storage.stored_map import stored_header, stored_map, stored_plots
from engine.zones.thumbnail import thumbnail
from engine.zones.zone_map import ZoneMap

MAX_DRAFTS = 50

_VERSION = 1
_SUFFIX = ".draft"
_LISTED_FACTS = ("name", "created", "width", "height", "kind", "seed")


class SavedAs(NamedTuple):
    """The saved map that a map came from or went to, as it was then."""

    id: int
    revision: int
    digest: str


@dataclass(frozen=True)
class Draft:
    zone_map: ZoneMap
    name: str = ""
    saved_as: SavedAs | None = None
    # It came from a map file as it is, or the user discarded it.
    is_expendable: bool = False


class DraftEntry(NamedTuple):
    id: str
    name: str
    created: str
    width: int
    height: int
    kind: str
    seed: str
    thumbnail: bytes
    # The saved map that it is a change to.
    saved_id: int | None = None
    title: str = ""


def map_digest(zone_map: ZoneMap) -> str:
    """The header has a fingerprint of the grid, so this covers the whole map."""
    return hashlib.sha256(stored_header(zone_map)).hexdigest()[:32]


def write_draft(draft: Draft, path: Path) -> None:
    zone_map = draft.zone_map
    facts = {
        "name": draft.name,
        "created": timestamp(),
        "seed": zone_map.seed,
        "width": int(zone_map.shape.width),
        "height": int(zone_map.shape.height),
        "kind": zone_map.shape.kind,
        "saved_as": draft.saved_as,
        "is_expendable": draft.is_expendable,
    }
    parts = {
        "thumbnail": thumbnail(zone_map).tobytes(),
        "header.json": stored_header(zone_map),
        "grid": stored_plots(zone_map),
    }
    write_parcel(path, _VERSION, facts, parts)


def read_draft(path: Path) -> Draft:
    facts, (header, plots) = read_parcel(path, _VERSION, "header.json", "grid")
    saved_as = SavedAs(*facts["saved_as"]) if facts["saved_as"] else None
    return Draft(stored_map(header, plots), facts["name"], saved_as, facts["is_expendable"])


class DraftFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # By digest. A title is in the header, which is slow to read for a map of many zones.
        self._titles: dict[str, str] = {}

    def entries(self) -> list[DraftEntry]:
        """Newest first. A damaged one is listed too, and says so when it is opened."""
        entries = []
        for path in files_in(self.folder, _SUFFIX):
            try:
                facts, (pixels,) = read_parcel(path, _VERSION, "thumbnail")
                saved_id = facts["saved_as"] and SavedAs(*facts["saved_as"]).id
                listed = (facts[key] for key in _LISTED_FACTS)
                entries.append(DraftEntry._make([path.stem, *listed, pixels, saved_id, self._title(path)]))
            except (FileError, KeyError, ValueError):
                if os.path.lexists(path):  # Otherwise another window has just replaced it.
                    entries.append(DraftEntry(path.stem, "Unreadable draft", "", 0, 0, "", "", b""))
        return sorted(entries, key=lambda entry: entry.created, reverse=True)

    def load(self, digest: str) -> Draft:
        return read_draft(self._path(digest))

    def add(self, digest: str, draft: Draft) -> None:
        if not os.path.exists(self._path(digest)):  # noqa: PTH110 - never raises
            write_draft(draft, self._path(digest))

    def remove(self, digests: Iterable[str]) -> None:
        for digest in digests:
            delete_file(self._path(digest))

    def thin(self) -> tuple[list[DraftEntry], list[DraftEntry]]:
        """Removes the oldest beyond the limit. Returns those that stay, and those that went."""
        entries = self.entries()
        self.remove(entry.id for entry in entries[MAX_DRAFTS:])
        return entries[:MAX_DRAFTS], entries[MAX_DRAFTS:]

    def _title(self, path: Path) -> str:
        if path.stem not in self._titles:
            _, (header,) = read_parcel(path, _VERSION, "header.json")
            self._titles[path.stem] = json.loads(header).get("title", "")
        return self._titles[path.stem]

    def _path(self, digest: str) -> Path:
        return self.folder / f"{digest}{_SUFFIX}"
