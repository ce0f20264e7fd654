"""Hand-made maps that are not saved, a file each.

Each is a ZIP file (see `write_parcel`) of a thumbnail, the map's header and its grid.
A file is named by its map's digest and never rewritten, so two windows cannot overwrite each other's work.
There is no limit to their number, since only the user can tell which are worth keeping.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import FileError
from engine.files.folders import files_in
from engine.files.parcels import read_parcel, write_parcel
from engine.files.writing import delete_file
from engine.storage.labels import timestamp
from engine.storage.stored_map import stored_header, stored_map, stored_plots
from engine.zones.appearance import BattleMap, Marker, Place
from engine.zones.formats.settings_json import settings_to_json
from engine.zones.zone_map import ZoneMap

_VERSION = 2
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
    # It is the saved map, and only shown in another style or theme.
    is_only_restyled: bool = False
    # Of one that was read: the digest that its file among the drafts is named by.
    filed_as: str = field(default="", compare=False)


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


def land_digest(zone_map: ZoneMap) -> str:
    """Of the map's "land": its settings, seed, zones and plots, which typing and choosing a style never change."""
    zones = [(zone.id, zone.type, zone.stopped, zone.locked) for zone in zone_map.zones]
    facts = [settings_to_json(zone_map.settings), zone_map.seed, zone_map.edited, sorted(zone_map.kept), zones]
    return _digest(json.dumps(facts).encode() + stored_plots(zone_map))


def map_digest(zone_map: ZoneMap, land: str = "") -> str:
    """Of the whole map. Given its `land_digest` as `land`, it is quick enough to work out at each key."""
    writing = zone_map.writing
    words = [zone_map.title, writing.title, list(zone_map.names.values()), sorted(writing.names), writing.notes]
    labels = [writing.label_spots, writing.hidden_names, [_fields(marker) for marker in writing.markers]]
    places = {key: _fields(place) for key, place in writing.places.items()}
    town = [zone_map.town and zone_map.town.digest, places, writing.street_names, *map(_fields, writing.battle_maps)]
    facts = [land or land_digest(zone_map), asdict(zone_map.drawing), words, labels, town]
    return _digest(json.dumps(facts, sort_keys=True, default=sorted).encode())


def _fields(thing: Marker | Place | BattleMap) -> list[object]:
    """Far quicker than `asdict`, which copies each value."""
    return [getattr(thing, name) for name in thing.__dataclass_fields__]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def write_draft(draft: Draft, path: Path) -> None:
    from engine.zones.drawing.thumbnail import thumbnail  # The window starts without the themes.

    zone_map = draft.zone_map
    facts = {
        "digest": map_digest(zone_map),
        "name": draft.name,
        "created": timestamp(),
        "seed": zone_map.seed,
        "width": int(zone_map.shape.width),
        "height": int(zone_map.shape.height),
        "kind": zone_map.shape.listed_kind,
        "saved_as": draft.saved_as,
        "is_expendable": draft.is_expendable,
        "is_only_restyled": draft.is_only_restyled,
    }
    parts = {
        "thumbnail": thumbnail(zone_map).tobytes(),
        "header.json": stored_header(zone_map),
        "grid": stored_plots(zone_map),
    }
    write_parcel(path, _VERSION, facts, parts)


def read_draft(path: Path) -> Draft:
    facts, (header, plots) = read_parcel(path, _VERSION, "header.json", "grid")
    zone_map = stored_map(header, plots)
    filed_as = facts.get("digest") or _digest(header)  # In version 2.0.0, a map's digest was that of its header.
    saved_as = SavedAs(*facts["saved_as"]) if facts["saved_as"] else None
    # The map was just as it had been saved. It still is, though digests may now be worked out differently.
    if saved_as and saved_as.digest == filed_as:
        saved_as = saved_as._replace(digest=map_digest(zone_map))
    return Draft(
        zone_map, facts["name"], saved_as, facts["is_expendable"], facts.get("is_only_restyled", False), filed_as
    )


class _Titled(msgspec.Struct):
    """Decoding a header as this skips its town."""

    title: str = ""


def _read_entry(path: Path) -> DraftEntry:
    facts, (pixels, header) = read_parcel(path, _VERSION, "thumbnail", "header.json")
    saved_id = facts["saved_as"] and SavedAs(*facts["saved_as"]).id
    listed = (facts[key] for key in _LISTED_FACTS)
    return DraftEntry._make([path.stem, *listed, pixels, saved_id, msgspec.json.decode(header, type=_Titled).title])


class DraftFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # A file never changes, so each is read for the list only once.
        self._listed: dict[Path, DraftEntry] = {}

    def entries(self) -> list[DraftEntry]:
        """Newest first. A damaged one is listed too, and says so when it is opened."""
        sound, damaged = {}, []
        for path in files_in(self.folder, _SUFFIX):
            try:
                sound[path] = self._listed.get(path) or _read_entry(path)
            except (FileError, KeyError, ValueError, msgspec.DecodeError):
                if os.path.lexists(path):  # Otherwise another window has just replaced it.
                    damaged.append(DraftEntry(path.stem, "Unreadable draft", "", 0, 0, "", "", b""))
        self._listed = sound
        return sorted([*sound.values(), *damaged], key=lambda entry: entry.created, reverse=True)

    def load(self, digest: str) -> Draft:
        return read_draft(self._path(digest))

    def add(self, digest: str, draft: Draft) -> None:
        if not os.path.exists(self._path(digest)):  # noqa: PTH110 - never raises
            write_draft(draft, self._path(digest))

    def remove(self, digests: Iterable[str]) -> None:
        for digest in digests:
            delete_file(self._path(digest))

    def _path(self, digest: str) -> Path:
        return self.folder / f"{digest}{_SUFFIX}"
