"""Named settings: the built-in ones, and the user's own as one small file each."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.json_text import JsonLimits, check_version, known_fields, parse_json
from engine.files.reading import MB, read_text
from engine.files.writing import make_folder, write_text
from engine.text.escaping import file_stem, unused_path
from engine.text.names import is_plain, name_key, tidy
from engine.text.phrases import quoted
from engine.zones.formats.settings_json import settings_from_json, settings_to_json
from engine.zones.settings import (
    DEFAULT_TYPES,
    MAX_NAME_LENGTH,
    SCATTERED,
    MapSettings,
    ZoneType,
    check_settings,
)

_VERSION = 1


@dataclass(frozen=True)
class Preset:
    name: str
    settings: MapSettings
    path: Path | None = None


def _standard_types(*limits: tuple[int, int, int, int]) -> tuple[ZoneType, ...]:
    return tuple(ZoneType(kind.name, *row, kind.colour) for kind, row in zip(DEFAULT_TYPES, limits, strict=True))


_WATER = ZoneType("Water", 2, 3, 700, 1100, "#5aa9e6")
_INDUSTRY = ZoneType("Industry", 3, 5, 90, 320, "#9aa0a6")
_CITY = _standard_types((5, 9, 130, 700), (18, 24, 130, 2200), (10, 14, 60, 600))

BUILT_IN_PRESETS = (
    Preset("Standard", MapSettings()),
    Preset(
        "Village battle mat", MapSettings(24, types=_standard_types((3, 4, 90, 240), (3, 4, 30, 90), (1, 2, 12, 20)))
    ),
    Preset("Dense city", MapSettings(types=_CITY)),
    Preset("Harbour town", MapSettings(types=(*DEFAULT_TYPES, _WATER, _INDUSTRY))),
    Preset(
        "Archipelago",
        MapSettings(96, 80, SCATTERED, _standard_types((12, 18, 160, 1900), (7, 9, 70, 500), (4, 6, 30, 150))),
    ),
    Preset(
        "Edge to edge",
        MapSettings(
            48,
            100,
            SCATTERED,
            tuple(replace(kind, min_zones=5, zone_max_size=2304, total_max_size=2304) for kind in DEFAULT_TYPES),
        ),
    ),
)


def load_presets(folder: Path) -> tuple[list[Preset], list[str]]:
    """The user's presets, and a message for each file that is not one."""
    presets, problems = [], []
    for path in sorted(folder.glob("*.json")):
        try:
            presets.append(_read_preset(path))
        except GroundplanError as error:
            problems.append(str(error))
    return presets, problems


def _read_preset(path: Path) -> Preset:
    document = parse_json(read_text(path, MB), path.name, JsonLimits())
    try:
        check_version(document.get("version"), _VERSION)
        fields = known_fields(document, "The preset", ("version", "name", "settings"), ())
        return Preset(str(fields["name"]), settings_from_json(fields["settings"]), path)
    except GroundplanError as error:
        raise FileError(path.name, str(error)) from None


def check_preset(name: str, settings: MapSettings) -> None:
    check_settings(settings)
    if not 0 < len(tidy(name)) <= MAX_NAME_LENGTH or not is_plain(name):
        raise GroundplanError(f"A preset needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    if any(name_key(preset.name) == name_key(name) for preset in BUILT_IN_PRESETS):
        raise GroundplanError(f"{quoted(name)} is a built-in preset. Choose another name.")


def save_preset(folder: Path, name: str, settings: MapSettings) -> None:
    """Add a preset, or replace the user's preset of that name."""
    check_preset(name := tidy(name), settings)
    same_name = (preset.path for preset in load_presets(folder)[0] if name_key(preset.name) == name_key(name))
    path = next(same_name, None) or unused_path(make_folder(folder), file_stem(name, "preset"), ".json")
    document = {"version": _VERSION, "name": name, "settings": settings_to_json(settings)}
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
