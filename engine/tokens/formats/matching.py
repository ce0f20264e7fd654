"""A code carries fingerprints of its game and profile. This finds the profile that it means.

Every version of the code relies on `fingerprint` and `name_print`, so those never change.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.errors import GroundplanError
from engine.text.phrases import quoted
from engine.tokens.games.game import Game
from engine.tokens.profiles.profile import Profile

ProfilesFor = Callable[[Game], Sequence[Profile]]

_ASK_FOR_THE_FILE = "Ask for the set-up file, which needs nothing else: Export ▸ Set-up file for a friend."


class MissingGameError(GroundplanError):
    def __init__(self, in_use: Game, of_that_name: Game | None = None) -> None:
        self.cause = f"This code was made on a different board from {quoted(in_use.name)}, and from your other games."
        if of_that_name:
            self.cause = (
                f"This code was made on a different board from your {quoted(of_that_name.name)}. It had that name, "
                f"but other {of_that_name.words.region.many}, neighbours, token types, values or layers."
            )
        super().__init__(f"{self.cause} {_ASK_FOR_THE_FILE}")


class MissingProfileError(GroundplanError):
    def __init__(self, of_that_name: Profile | None) -> None:
        self.cause = "This code was made with a profile that you do not have."
        if of_that_name:
            self.cause = f"Your profile {quoted(of_that_name.name)} differs from the one that this code was made with."
        super().__init__(f"{self.cause} {_ASK_FOR_THE_FILE}")


def fingerprint(facts: object, bits: int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(facts).encode()).digest()[:8], "big") >> 64 - bits


def name_print(name: str) -> int:
    return fingerprint(name.casefold(), 14)


def matching_profile(
    profiles: Sequence[Profile], game: Game, wanted_name: int, has_rules: Callable[[Profile], bool]
) -> Profile:
    same_name = [profile for profile in profiles if name_print(profile.name) == wanted_name]
    # Groundplan 1.0.0 gave a state's weight to any region with its code, and its codes still give those deals.
    by_code_alone = {f"US-{region.code}": region.code for region in game.regions}
    for candidate in (*same_name, *profiles):
        profile = candidate.for_game(game)
        for reading in (profile, replace(profile.renamed(by_code_alone), notes=())):
            if has_rules(reading):
                return reading
    raise MissingProfileError(same_name[0] if same_name else None)
