"""Bringing a profile's file into the user's folder."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.files.tables import read_table
from engine.text.names import name_key
from engine.text.phrases import quoted
from engine.tokens.games.game import Game
from engine.tokens.games.region_table import holds_regions
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.library import MINE, SHEET_SUFFIXES, load_library, read_profile, save_profile
from engine.tokens.profiles.profile import MAX_NAME_LENGTH, Profile
from engine.tokens.profiles.sheet_form import Choice, holds_weights


class Imported(NamedTuple):
    profile: Profile
    # What was done, and the notes on the file.
    report: str


def is_weights_file(path: Path, game: Game) -> bool:
    """Boards and weights both come as spreadsheets. The file that the game in play came from is a board."""

    def is_weights(text: str) -> bool:
        return holds_weights(text, path.name, ProfileBuilder(game))

    if path.suffix.lower() not in SHEET_SUFFIXES or path.name == game.name:
        return False
    return is_weights(read_table(path, lambda text: is_weights(text) or holds_regions(text)).text)


def import_profile(path: Path, folder: Path, game: Game, choice: Choice | None = None) -> Imported:
    """Copy a profile into the user's folder, unless it is there already. No other profile is replaced."""
    profile = read_profile(path, game, choice)
    library = load_library(folder, game)
    if copy := next((other for other in library.profiles if _is_copy(other, profile)), None):
        return Imported(copy, f"You already have {path.name} as the profile {quoted(copy.name)}, so nothing was added.")
    saved = save_profile(replace(profile, name=library.name_beside(profile.name), path=None), folder, game)
    done = f"Imported the profile {quoted(saved.name)}."
    if saved.name != profile.name:
        done = f"Imported the profile as {quoted(saved.name)}, since a different one is named {quoted(profile.name)}."
    return Imported(saved, " ".join([done, *profile.notes]))


def _is_copy(other: Profile, profile: Profile) -> bool:
    """The same, under its own name or one that an earlier import gave it."""
    name = re.escape(name_key(profile.name))
    shortened = re.escape(name_key(profile.name[: MAX_NAME_LENGTH - 5]))
    names = rf"{name}|(?:{shortened}|{name} {re.escape(MINE)})(?: \d+)?"
    is_same = (other.rules, other.description) == (profile.rules, profile.description)
    return is_same and bool(re.fullmatch(names, name_key(other.name)))
