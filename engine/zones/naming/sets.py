"""The name sets that there are: ours in resources/names, and the user's in the data folder.

A set goes by its file's name without the ending, in any letter case.
"""

import os
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.folders import files_in, is_wanted_file, user_folders
from engine.files.reading import KB, read_text
from engine.files.writing import make_folder, unused_path, write_text
from engine.text.names import is_plain, name_key, tidy
from engine.text.phrases import did_you_mean, listed, quoted
from engine.zones.appearance import ENGLISH_NAMES, MODERN_NAMES, Drawing
from engine.zones.naming.name_set import NameSet
from engine.zones.naming.set_file import BASED_ON, Line, read_sections

BUILT_IN_SETS = {
    ENGLISH_NAMES: "English",
    "spanish": "Spanish",
    "german": "German",
    "fantasy": "Fantasy",
    MODERN_NAMES: "Modern",
}
MAX_FILE_BYTES = 256 * KB

_ENDING = ".txt"


def names_for(drawing: Drawing) -> NameSet:
    """If its file is missing or faulty, the era's own set stands in, so that the map still opens and can be edited."""
    try:
        return load_set(drawing.name_set, is_modern=drawing.is_modern)
    except GroundplanError:
        return _built_in(drawing.usual_name_set, drawing.is_modern)


def set_labels() -> dict[str, str]:
    """By key, ours and then the user's."""
    return BUILT_IN_SETS | {key: label for key, (label, _) in _own_files().items()}


def check_set(key: str) -> None:
    """Refuses a set that is missing, or faulty in either era."""
    for is_modern in (False, True):
        load_set(key, is_modern=is_modern)


def load_set(key: str, *, is_modern: bool) -> NameSet:
    if key in BUILT_IN_SETS:
        return _built_in(key, is_modern)
    if key not in (own := _own_files()):
        known = [*BUILT_IN_SETS, *own]
        mend = did_you_mean(key, known) or f" Choose {listed(known, 'or', most=20)}."
        folder = user_folders().names
        raise GroundplanError(f"There is no name set {quoted(key)}.{mend} Your own are {_ENDING} files in {folder}.")
    path = own[key][1]
    return _own(read_text(path, MAX_FILE_BYTES), path.name, is_modern)


def copy_for_editing(key: str) -> Path:
    """Puts a copy of one of our sets among the user's own."""
    path = unused_path(make_folder(user_folders().names), f"My {BUILT_IN_SETS[key]}", _ENDING)
    write_text(path, _built_in_text("how_to_edit") + "\n" + _built_in_text(key))
    return path


def _own_files() -> dict[str, tuple[str, Path]]:
    """By key, each one's label and path. A copy that still has the name of one of ours is listed as "My …"."""
    found = {}
    for path in files_in(user_folders().names, _ENDING):
        if is_wanted_file(path.name, (_ENDING,)) and is_plain(path.name) and os.path.isfile(path):  # noqa: PTH113
            # Windows hides endings, so people add a second one.
            label = tidy(path.stem.removesuffix(_ENDING))
            label = f"My {label}" if name_key(label) in BUILT_IN_SETS else label
            found[name_key(label)] = label, path
    found.pop("", None)
    return found


def _built_in_text(key: str) -> str:
    return files("resources").joinpath("names", key + _ENDING).read_text(encoding="utf-8")


@cache
def _built_in(key: str, is_modern: bool) -> NameSet:
    source = key + _ENDING
    sections = read_sections(_built_in_text(key), source)
    base = _built_in(_base_key(sections, source), is_modern) if BASED_ON in sections else None
    return NameSet(sections, source, is_modern=is_modern, base=base)


@lru_cache(maxsize=4)
def _own(text: str, source: str, is_modern: bool) -> NameSet:
    sections = read_sections(text, source)
    key = _base_key(sections, source)
    base = _built_in(MODERN_NAMES if is_modern and key == ENGLISH_NAMES else key, is_modern)
    return NameSet(sections, source, is_modern=is_modern, base=base)


def _base_key(sections: dict[str, list[Line]], source: str) -> str:
    first, *others = sections.get(BASED_ON, [Line(0, ENGLISH_NAMES)])
    if others or name_key(first.text) not in BUILT_IN_SETS:
        cause = f"Under [{BASED_ON}], write just one of {listed(BUILT_IN_SETS.values(), 'or')}."
        raise FileError(source, cause, first.number)
    return name_key(first.text)
