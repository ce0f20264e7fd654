"""Finding, saving and deleting profiles: the starters, and those in the user's folder."""

import os
import re
from dataclasses import dataclass, replace
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.folders import FolderError, check_folder, files_in, is_wanted_file, user_folders
from engine.files.reading import KB, decode, read_noted
from engine.files.tables import WORKBOOK_SUFFIXES
from engine.files.writing import delete_file, make_folder, unused_path, write_text
from engine.text.escaping import file_stem
from engine.text.names import is_plain, name_key
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import MAX_GROUPS, Game
from engine.tokens.games.token_types import Noun, Words
from engine.tokens.games.us_states import is_usa
from engine.tokens.profiles.builder import ProfileBuilder, checked_text
from engine.tokens.profiles.json_form import read_json
from engine.tokens.profiles.md_form import read_md
from engine.tokens.profiles.md_writer import profile_to_md
from engine.tokens.profiles.profile import (
    FULLY_RANDOM,
    MAX_DESCRIPTION_LENGTH,
    MAX_DIFFERENCE,
    MAX_NAME_LENGTH,
    Profile,
)
from engine.tokens.profiles.sheet import read_sheet
from engine.tokens.profiles.sheet_form import Choice, read_weights, read_weights_table

DEFAULT_PROFILE = FULLY_RANDOM.name
MAX_FILE_BYTES = 128 * KB
PROFILE_SUFFIXES = (".md", ".json")
# These are imported as .md on request. In the profile folder they could be boards, and are left alone.
SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
# Follows the name of a user's profile that is named as a starter is.
MINE = "(mine)"


class OtherGameError(FileError):
    """A valid profile, for another game than the one in play."""

    def __init__(self, refusal: FileError, name: str, lenient: ProfileBuilder, game: Game) -> None:
        self.name = name
        is_about_regions = lenient.is_for_another_game()
        names = lenient.unknown_regions if is_about_regions else lenient.foreign_words
        noun = game.words.region if is_about_regions else Noun("word", "words")
        unknown = listed(map(quoted, names), most=4)
        super().__init__(
            str(refusal).removesuffix(f": {refusal.cause}"),
            f"{unknown} {f'are not known {noun.many}' if len(names) > 1 else f'is not a known {noun.one}'} "
            f"on the board {game.name}. If {quoted(name)} is for another board, load that board to use it.",
        )


@dataclass(frozen=True)
class ProfileLibrary:
    profiles: tuple[Profile, ...]
    problems: tuple[str, ...]
    for_other_games: tuple[OtherGameError, ...] = ()

    def find(self, name: str) -> Profile | None:
        return next((profile for profile in self.profiles if name_key(profile.name) == name_key(name)), None)

    def find_elsewhere(self, name: str) -> OtherGameError | None:
        return next((other for other in self.for_other_games if name_key(other.name) == name_key(name)), None)

    def reasons_not_offered(self, game: Game) -> list[str]:
        """Why each of the user's own profiles that does not suit this game is left out."""
        unfit = [each for each in self.profiles if each.path and not each.fits(game)]
        too_few = f"This game has too few {game.words.group.many} for its spread."
        no_match = "Its weights are for places or tokens that this game does not have."
        reasons = list(map(str, self.for_other_games))
        for each in unfit:
            reasons.append(f"{quoted(each.name)}: {too_few if replace(each, spread=None).fits(game) else no_match}")
        return reasons

    def unused_name(self, name: str) -> str:
        candidate, number = name, 1
        while self.find(candidate) or self.find_elsewhere(candidate):
            number += 1
            candidate = f"{name[: MAX_NAME_LENGTH - 5].rstrip()} {number}"
        return candidate

    def name_beside(self, name: str) -> str:
        """A free name for a profile that is being added."""
        namesake = self.find(name)
        return self.unused_name(f"{name} {MINE}" if namesake and namesake.path is None else name)


def parse_profile(text: str, source: str, game: Game, choice: Choice | None = None) -> Profile:
    """`choice` says which columns of a spreadsheet hold the weights."""

    def read(builder: ProfileBuilder) -> Profile:
        if source.lower().endswith(SHEET_SUFFIXES):
            builder.set_name("".join(filter(is_plain, Path(source).stem))[:MAX_NAME_LENGTH])
            read_weights(read_sheet(text, source, builder), builder, choice)
            builder.note_unweighted()
        else:
            (read_json if source.lower().endswith(".json") else read_md)(text, source, builder)
        return builder.finish(Path(source).stem)

    try:
        return read(ProfileBuilder(game))
    except FileError as error:
        lenient = ProfileBuilder(game, lenient=True)
        try:
            name = read(lenient).name
        except FileError:
            raise error from None
        if lenient.is_for_another_game() or lenient.foreign_words:
            raise OtherGameError(error, name, lenient, game) from None
        raise


def read_profile(path: Path, game: Game, choice: Choice | None = None) -> Profile:
    if path.suffix.lower() not in PROFILE_SUFFIXES + SHEET_SUFFIXES:
        raise FileError(path.name, "A profile’s file name ends in .md, .json, .csv or .xlsx. Save it as one of those.")
    is_sheet = path.suffix.lower() in SHEET_SUFFIXES
    file = read_weights_table(path, game) if is_sheet else read_noted(path, MAX_FILE_BYTES)
    return replace(file.parsed(lambda text: parse_profile(text, path.name, game, choice)), path=path)


def _read_starter(entry: Traversable, game: Game) -> Profile:
    profile, group = _parse_starter(entry, game), game.words.group
    if not game.groups and "storm" in profile.description:
        is_plain = profile.description.startswith("Random with no care")
        about = f"Random, with no {game.words.region.one} favoured."
        return replace(profile, description=about if is_plain else "For games with groups. This one has none.")
    if group == Words().group:
        return profile
    words = {"storm type": group.one, "storm types": group.many, "storm": group.one, "storms": group.many}
    description = re.sub(r"\bstorm(?: type)?s?\b", lambda found: words[found[0]], profile.description)
    return replace(profile, description=description)


def _parse_starter(entry: Traversable, game: Game) -> Profile:
    text = decode(entry.read_bytes(), entry.name)
    if is_usa(game.regions):
        return replace(parse_profile(text, entry.name, game), names_us_states=True)
    try:
        return replace(parse_profile(text, entry.name, usa_game()), names_us_states=True).for_game(game)
    except OtherGameError:
        return parse_profile(text, entry.name, game)


def load_library(folder: Path, game: Game) -> ProfileLibrary:
    """Every profile that loads, starters first, and a message for each file that does not."""
    found: dict[str, tuple[Profile, str]] = {}
    problems, for_other_games, named_as_starters = [], [], []

    def add(profile: Profile, file_name: str) -> None:
        earlier, earlier_file = found.setdefault(name_key(profile.name), (profile, file_name))
        if profile.path and not earlier.path:
            named_as_starters.append(profile)
        elif earlier is not profile:
            cause = f"Two profiles are named {quoted(profile.name)}: this and {earlier_file}. Rename one."
            raise FileError(file_name, cause)

    starters = sorted(files("profiles").iterdir(), key=lambda entry: entry.name)
    try:
        own = files_in(folder)
    except FolderError as error:
        own = []
        problems.append(str(error))
    for entry in (*starters, *own):
        try:
            if entry.name.lower().endswith(".txt") and is_wanted_file(entry.name[:-4], PROFILE_SUFFIXES):
                raise FileError(entry.name, "An editor has added .txt to this name. Rename the file without it.")
            if not is_wanted_file(entry.name, PROFILE_SUFFIXES):
                continue
            if isinstance(entry, Path) and entry in own:
                add(read_profile(entry, game), entry.name)
            else:
                add(_read_starter(entry, game), entry.name)
        except OtherGameError as error:
            for_other_games.append(error)
        except GroundplanError as error:
            problems.append(str(error))
    profiles = [profile for profile, _ in found.values()]
    for profile in named_as_starters:
        name = ProfileLibrary(tuple(profiles), (), tuple(for_other_games)).name_beside(profile.name)
        note = f"Its file calls it {quoted(profile.name)}, which is a starter’s name."
        profiles.append(replace(profile, name=name, notes=(note, *profile.notes)))
    profiles.sort(key=lambda each: (each.path is not None, each.name != DEFAULT_PROFILE, name_key(each.name)))
    return ProfileLibrary(tuple(profiles), tuple(problems), tuple(for_other_games))


def load_profile(name_or_file: str | os.PathLike[str] = DEFAULT_PROFILE, board: Game | None = None) -> Profile:
    """A starter or user profile by name, or a profile file. The game `board` makes its own regions and types known."""
    game, wanted = board or usa_game(), os.fspath(name_or_file)
    library = load_library(user_folders().profiles, game)
    if isinstance(name_or_file, str) and (profile := library.find(wanted) or library.find(wanted.replace("_", " "))):
        try:
            check_folder(user_folders().profiles)
        except FolderError as error:
            return replace(profile, notes=(*profile.notes, str(error)))
        return profile
    if wanted.lower().endswith(PROFILE_SUFFIXES + SHEET_SUFFIXES) or os.path.isfile(wanted):  # noqa: PTH113 - never raises
        return read_profile(Path(wanted), game)
    if elsewhere := library.find_elsewhere(wanted):
        raise elsewhere
    names = [profile.name for profile in library.profiles]
    advice = did_you_mean(wanted, names) or f" Choose {listed(names, 'or')}."
    raise GroundplanError("\n".join([f"There is no profile named {quoted(wanted)}.{advice}", *library.problems]))


def check_profile(profile: Profile) -> Profile:
    """The profile as a file would hold it, or a refusal of what would not load back."""
    name = checked_text(profile.name, "name", MAX_NAME_LENGTH)
    description = checked_text(profile.description, "description", MAX_DESCRIPTION_LENGTH)
    parse_whole(profile.acceptable_group_difference, "The difference", 0, MAX_DIFFERENCE)
    if profile.spread:
        parse_whole(profile.spread.groups, "The spread", 1, MAX_GROUPS)
    if not name:
        raise GroundplanError("The profile has no name. Give it one.")
    return replace(profile, name=name, description=description)


def save_profile(profile: Profile, folder: Path, game: Game) -> Profile:
    """Write to the user's folder as .md: over the profile's own file if it has one, else to a new file."""
    profile = check_profile(profile)
    name = profile.name
    library = load_library(folder, game)
    if library.find_elsewhere(name):
        raise GroundplanError(f"A profile for another board is named {quoted(name)}. Choose a different name.")
    namesake = library.find(name)
    if namesake and (namesake.path is None or namesake.path != profile.path):
        raise GroundplanError(f"Another profile is named {quoted(namesake.name)}. Choose a different name.")
    path = profile.path
    if path is None or path.suffix.lower() != ".md":
        path = unused_path(make_folder(folder), file_stem(name.lower().replace(" ", "_"), "profile"), ".md")
    write_text(path, profile_to_md(profile, game))
    if profile.path and profile.path != path:
        delete_file(profile.path)
    return read_profile(path, game)
