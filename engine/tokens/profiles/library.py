"""Finding, saving and deleting profiles: the starters, and those in the user's folder."""

import os
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.folders import user_folders
from engine.files.reading import KB, decode, read_text
from engine.files.writing import delete_file, make_folder, unused_path, write_text
from engine.text.escaping import file_stem
from engine.text.names import name_key
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import usa_board
from engine.tokens.profiles.builder import ProfileBuilder, checked_text
from engine.tokens.profiles.json_form import read_json
from engine.tokens.profiles.md_form import profile_to_md, read_md
from engine.tokens.profiles.profile import MAX_DESCRIPTION_LENGTH, MAX_DIFFERENCE, MAX_NAME_LENGTH, Profile

DEFAULT_PROFILE = "Fully Random"
MAX_FILE_BYTES = 128 * KB
PROFILE_SUFFIXES = (".md", ".json")


@dataclass(frozen=True)
class ProfileLibrary:
    profiles: tuple[Profile, ...]
    problems: tuple[str, ...]

    def find(self, name: str) -> Profile | None:
        return next((profile for profile in self.profiles if name_key(profile.name) == name_key(name)), None)

    def unused_name(self, name: str) -> str:
        candidate, number = name, 1
        while self.find(candidate):
            number += 1
            candidate = f"{name[: MAX_NAME_LENGTH - 5].rstrip()} {number}"
        return candidate


def _is_profile_file(name: str) -> bool:
    # Editors and macOS leave hidden companions beside a file.
    return name.lower().endswith(PROFILE_SUFFIXES) and not name.startswith((".", "~$"))


def parse_profile(text: str, source: str, board: Board) -> Profile:
    builder = ProfileBuilder(board)
    reader = read_json if source.lower().endswith(".json") else read_md
    reader(text, source, builder)
    return builder.finish(Path(source).stem)


def read_profile(path: Path, board: Board) -> Profile:
    if path.suffix.lower() not in PROFILE_SUFFIXES:
        raise FileError(path.name, "A profile’s file name ends in .md or .json. Rename it, or choose another file.")
    return replace(parse_profile(read_text(path, MAX_FILE_BYTES), path.name, board), path=path)


def load_library(folder: Path, board: Board) -> ProfileLibrary:
    """Every profile that loads, starters first, and a message for each file that does not."""
    found: dict[str, tuple[Profile, str]] = {}
    problems = []

    def add(profile: Profile, file_name: str) -> None:
        earlier, earlier_file = found.setdefault(name_key(profile.name), (profile, file_name))
        if earlier is not profile:
            owner = earlier_file if earlier.path else "a starter profile"
            raise FileError(file_name, f"Two profiles are named {quoted(profile.name)}: this and {owner}. Rename one.")

    starters = sorted(files("profiles").iterdir(), key=lambda entry: entry.name)
    try:
        own = sorted(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        own = []
        problems.append(f"{folder}: The folder cannot be read ({error.strerror}). Check that you may open it.")
    for entry in (*starters, *own):
        try:
            if entry.name.lower().endswith(".txt") and _is_profile_file(entry.name[:-4]):
                raise FileError(entry.name, "An editor has added .txt to this name. Rename the file without it.")
            if not _is_profile_file(entry.name):
                continue
            if isinstance(entry, Path) and entry in own:
                add(read_profile(entry, board), entry.name)
            else:
                add(parse_profile(decode(entry.read_bytes(), entry.name), entry.name, board), entry.name)
        except GroundplanError as error:
            problems.append(str(error))
    profiles = sorted(
        (profile for profile, _ in found.values()),
        key=lambda profile: (profile.path is not None, profile.name != DEFAULT_PROFILE, name_key(profile.name)),
    )
    return ProfileLibrary(tuple(profiles), tuple(problems))


def load_profile(name_or_file: str | os.PathLike[str] = DEFAULT_PROFILE, board: Board | None = None) -> Profile:
    """A starter or user profile by name, or a profile file. `board` makes its own regions known."""
    board, wanted = board or usa_board(), os.fspath(name_or_file)
    library = load_library(user_folders().profiles, board)
    if isinstance(name_or_file, str) and (profile := library.find(wanted) or library.find(wanted.replace("_", " "))):
        return profile
    if wanted.lower().endswith(PROFILE_SUFFIXES) or os.path.isfile(wanted):  # noqa: PTH113 - never raises
        return read_profile(Path(wanted), board)
    names = [profile.name for profile in library.profiles]
    advice = did_you_mean(wanted, names) or f" Choose {listed(names, 'or')}."
    raise GroundplanError("\n".join([f"There is no profile named {quoted(wanted)}.{advice}", *library.problems]))


def check_profile(profile: Profile) -> Profile:
    """The profile as a file would hold it, or a refusal of what would not load back."""
    name = checked_text(profile.name, "name", MAX_NAME_LENGTH)
    description = checked_text(profile.description, "description", MAX_DESCRIPTION_LENGTH)
    parse_whole(profile.acceptable_storm_difference, "The storm difference", 0, MAX_DIFFERENCE)
    if not name:
        raise GroundplanError("The profile has no name. Give it one.")
    return replace(profile, name=name, description=description)


def save_profile(profile: Profile, folder: Path, board: Board) -> Profile:
    """Write to the user's folder as .md: over the profile's own file if it has one, else to a new file."""
    profile = check_profile(profile)
    name = profile.name
    namesake = load_library(folder, board).find(name)
    if namesake and (namesake.path is None or namesake.path != profile.path):
        raise GroundplanError(f"Another profile is named {quoted(namesake.name)}. Choose a different name.")
    path = profile.path
    if path is None or path.suffix.lower() != ".md":
        path = unused_path(make_folder(folder), file_stem(name.lower().replace(" ", "_"), "profile"), ".md")
    write_text(path, profile_to_md(profile))
    if profile.path and profile.path != path:
        delete_file(profile.path)
    return read_profile(path, board)


def import_profile(path: Path, folder: Path, board: Board) -> Profile:
    """Copy a profile into the user's folder. One whose name is taken gets a number."""
    profile = read_profile(path, board)
    library = load_library(folder, board)
    if profile in library.profiles:
        return library.profiles[library.profiles.index(profile)]
    saved = save_profile(replace(profile, name=library.unused_name(profile.name), path=None), folder, board)
    return replace(saved, notes=profile.notes)
