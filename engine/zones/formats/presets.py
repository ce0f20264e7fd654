"""The user's own named settings, as one small file each."""

import json
from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from engine.errors import FileError, GroundplanError
from engine.files.folders import FolderError, files_in
from engine.files.json_text import JsonLimits, check_version, parse_json
from engine.files.models import read_model, to_keyed_json
from engine.files.reading import MB, read_text
from engine.files.writing import make_folder, unused_path, write_text
from engine.text.escaping import file_stem
from engine.text.names import is_plain, name_key, plain_line, tidy
from engine.text.phrases import quoted
from engine.zones.appearance import Drawing
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS, Preset
from engine.zones.formats.settings_json import settings_to_json
from engine.zones.looks import with_english_guesses
from engine.zones.problems import check_settings
from engine.zones.settings import MAX_NAME_LENGTH, MapSettings

__all__ = ["BUILT_IN_PRESETS", "Preset", "add_preset_file", "check_preset", "load_presets", "save_preset"]

VERSION = 3

# The fields of a drawing that a preset keeps, by their keys in the file. The theme and the extras stay the user's.
_DRAWING_FIELDS = {
    "style": "style",
    "surround": "surround",
    "wall": "has_wall",
    "river": "has_river",
    "era": "era",
    "names": "names",
    "plot_length": "plot_length",
    "kilometres": "in_kilometres",
}


class PresetFile(Struct):
    version: int
    name: str
    settings: MapSettings
    drawing: Drawing | None = None


def load_presets(folder: Path) -> tuple[list[Preset], list[str]]:
    """The user's presets, and a message for each file that is not one."""
    try:
        paths = files_in(folder, ".json")
    except FolderError as error:
        return [], [str(error)]
    presets, problems = [], []
    for path in paths:
        try:
            presets.append(_read_preset(path))
        except GroundplanError as error:
            problems.append(str(error))
    return presets, problems


def _read_preset(path: Path) -> Preset:
    document = parse_json(read_text(path, MB), path.name, JsonLimits())
    try:
        check_version(document.get("version"), VERSION)
        file = read_model(document, PresetFile, "The preset")
        check_settings(file.settings)
        drawing = {name: getattr(file.drawing, name) for name in _DRAWING_FIELDS.values()} if file.drawing else {}
        settings = file.settings if file.version >= 3 else with_english_guesses(file.settings)
        return Preset(file.name, settings, path, drawing)
    except GroundplanError as error:
        raise FileError(path.name, str(error)) from None


def check_preset(name: str, settings: MapSettings) -> None:
    check_settings(settings)
    if not 0 < len(tidy(name)) <= MAX_NAME_LENGTH or not is_plain(name):
        raise GroundplanError(f"A preset needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    if any(name_key(preset.name) == name_key(name) for preset in BUILT_IN_PRESETS):
        raise GroundplanError(f"{quoted(name)} is a built-in preset. Choose another name.")


def save_preset(folder: Path, name: str, settings: MapSettings, drawing: Drawing | None = None) -> None:
    """Add a preset, or replace the user's preset of that name. One with no drawing leaves the drawing as it is."""
    check_preset(name := tidy(name), settings)
    same_name = (preset.path for preset in load_presets(folder)[0] if name_key(preset.name) == name_key(name))
    path = next(same_name, None) or unused_path(make_folder(folder), file_stem(name, "preset"), ".json")
    document = {"version": VERSION, "name": name, "settings": settings_to_json(settings)}
    if drawing:
        document["drawing"] = {key: to_keyed_json(drawing)[key] for key in _DRAWING_FIELDS}
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def add_preset_file(folder: Path, path: Path) -> Preset:
    """Copies a preset into the user's own. It replaces none: where its name is taken, it gets a number."""
    new = _read_preset(path)
    taken = {name_key(preset.name): preset for preset in (*BUILT_IN_PRESETS, *load_presets(folder)[0])}
    wanted = (plain_line(new.name) or plain_line(path.stem))[:MAX_NAME_LENGTH]
    numbered = (f"{wanted[: MAX_NAME_LENGTH - 4]} {number}" for number in count(2))
    for name in map(tidy, chain([wanted], numbered)):
        if not (known := taken.get(name_key(name))):
            save_preset(folder, name, new.settings, Drawing(**new.drawing) if new.drawing else None)
            break
        if known.settings == new.settings and new.drawing.items() <= known.drawing.items():
            return known
    return Preset(name, new.settings, drawing=new.drawing)
