"""`groundplan games` and `groundplan profiles`."""

import json
from argparse import Namespace
from typing import Any

from app.cli.streams import print_notes, print_result
from app.cli.token_settings import chosen_game
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.text.phrases import counted, listed
from engine.tokens.formats.reports import spread_json
from engine.tokens.games.game import Game
from engine.tokens.games.library import GameEntry, list_games
from engine.tokens.games.rule_json import rule_to_json
from engine.tokens.profiles.library import load_library
from engine.tokens.profiles.spread_words import spread_words


def run_games(options: Namespace) -> None:
    games = list_games(user_folders().games)
    print_notes([games.problem] if games.problem else [])
    for entry in games.entries:
        try:
            game = entry.load()
        except GroundplanError as error:
            print_notes([str(error)])
            continue
        print_result(json.dumps(_game_facts(entry, game)) if options.json else _game_text(entry, game))


def _game_facts(entry: GameEntry, game: Game) -> dict[str, Any]:
    return {
        "name": entry.name,
        "file": str(entry.path) if entry.path else None,
        "regions": len(game.regions),
        "spaces": game.spaces,
        "groups": game.groups,
        "tokens": {each.name: each.count for each in game.types},
        "players": game.players,
        "rules": [rule_to_json(each) for each in game.rules],
        "notes": game.notes,
    }


def _game_text(entry: GameEntry, game: Game) -> str:
    regions = game.words.region.counted(len(game.regions))
    groups = f", {game.words.group.counted(len(game.groups))}" if game.groups else ""
    tokens = listed(each.noun.counted(each.count) for each in game.types)
    facts = f"{regions}, {counted(game.spaces, 'space')}{groups}; "
    facts += counted(game.players, "player") if game.players else tokens
    facts += f"; {counted(len(game.rules), 'usual rule')}" if game.rules else ""
    return "\n    ".join([f"{entry.name} ({entry.path or 'built in'})", facts, *game.notes])


def run_profiles(options: Namespace) -> None:
    game = chosen_game(options)
    library, group = load_library(user_folders().profiles, game), game.words.group
    print_notes([*library.problems, *library.reasons_not_offered(game)])
    for profile in (each for each in library.profiles if each.fits(game)):
        difference = profile.acceptable_group_difference
        facts = {
            "name": profile.name,
            "description": profile.description,
            "acceptable_storm_difference": difference,
            "balance": profile.balance,
            "spread": spread_json(profile.spread),
            "file": str(profile.path) if profile.path else None,
            "notes": profile.notes,
        }
        rule = spread_words(profile.spread, group) if profile.spread else f"{group.one} difference {difference}"
        lines = [f"{profile.name} ({rule})", *filter(None, [profile.description, *profile.notes])]
        print_result(json.dumps(facts) if options.json else "\n    ".join(lines))
