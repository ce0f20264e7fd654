"""`groundplan tokens` and `groundplan profiles`."""

import json
from argparse import Namespace
from dataclasses import replace

from app.cli.idle_flags import note_idle, note_idle_export_flags, note_idle_with_odds
from app.cli.output import Exporter, chosen_paper, refuse_together
from app.cli.progress_bar import ProgressBar
from app.cli.streams import print_notes, print_result
from app.tokens.export.formats import DEAL_FORMATS, ODDS_FORMATS
from app.tokens.export.request import DealExport
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.progress import no_progress
from engine.seeds import seed_series, shown_seed
from engine.text.phrases import quoted
from engine.tokens.advice import Fix, ImpossibleRequestError
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import load_board, usa_board
from engine.tokens.boards.states import RegionNames
from engine.tokens.deal import deal_tokens
from engine.tokens.formats.deal_file import read_deal_code
from engine.tokens.formats.reports import deal_json, deal_text, odds_json, odds_text
from engine.tokens.formats.setup_code import read_setup_code
from engine.tokens.odds import token_odds
from engine.tokens.profiles.library import DEFAULT_PROFILE, load_library, load_profile
from engine.tokens.settings import TokenSettings

_NUMBER_FLAGS = ("mansions", "mobile_homes", "difference")
_DEALING_SHARE = 0.9


def _board(options: Namespace) -> Board:
    board = load_board(options.board) if options.board else usa_board()
    print_notes(board.notes)
    return board


def _code(options: Namespace) -> str | None:
    set_by_a_code = (*_NUMBER_FLAGS, "limit", "seed", "count")
    if options.source:
        refuse_together(options, "--from", (*set_by_a_code, "code"))
        return read_deal_code(options.source)
    code: str | None = options.code
    if code is not None:
        refuse_together(options, "--code", set_by_a_code)
    return code


def _request(options: Namespace) -> tuple[TokenSettings, str | None]:
    board = _board(options)
    profile = load_profile(DEFAULT_PROFILE if options.profile is None else options.profile, board)
    print_notes(profile.notes)
    if (code := _code(options)) is not None:
        profiles = [profile, *load_library(user_folders().profiles, board).profiles]
        settings, seed = read_setup_code(code, profiles, board)
        if options.profile is not None and settings.profile != profile:
            note_idle("--profile", f"on this code, which was made with {quoted(settings.profile.name)}")
        if options.board and settings.board != board:
            note_idle("--board", f"on this code, which was made on {quoted(settings.board.name)}")
        return settings, seed
    limits = frozenset(map(RegionNames(board.regions).code_of, options.limit or []))
    numbers = {name: getattr(options, name) for name in _NUMBER_FLAGS if getattr(options, name) is not None}
    return replace(TokenSettings(profile, limits=limits, board=board), **numbers), options.seed


def run_tokens(options: Namespace) -> None:
    settings, seed = _request(options)
    try:
        if options.odds:
            _count_odds(settings, options)
        else:
            _deal(settings, seed, options)
    except ImpossibleRequestError as error:
        fixes = (f"- {fix.label} ({_flags_for(fix, settings)})" for fix in error.fixes)
        raise GroundplanError("\n".join([error.cause, "Any of these works:", *fixes])) from None


def _flags_for(fix: Fix, asked: TokenSettings) -> str:
    if lifted := sorted(asked.limits - fix.settings.limits):
        return "leave out " + " ".join(f"--limit {code}" for code in lifted)
    changed = (name for name in _NUMBER_FLAGS if getattr(fix.settings, name) != getattr(asked, name))
    return " ".join(f"--{name.replace('_', '-')} {getattr(fix.settings, name)}" for name in changed)


def _count_odds(settings: TokenSettings, options: Namespace) -> None:
    exporter = Exporter(options.output, ODDS_FORMATS) if options.output else None
    note_idle_with_odds(options)
    note_idle_export_flags(options, ODDS_FORMATS)
    with ProgressBar("Counting") as bar:
        odds = token_odds(settings, progress=bar.next_stage())
    done = f"Wrote {exporter.write(odds, no_progress)}" if exporter else odds_text(odds)
    print_result(json.dumps(odds_json(odds)) if options.json else done)


def _deal(settings: TokenSettings, seed: str | None, options: Namespace) -> None:
    exporter = Exporter(options.output, DEAL_FORMATS, options.count or 1) if options.output else None
    note_idle_export_flags(options, DEAL_FORMATS)
    with ProgressBar("Dealing", options.count or 1) as bar:
        for number, each_seed in enumerate(seed_series(seed, options.count or 1)):
            dealt = deal_tokens(settings, each_seed, progress=bar.next_stage(_DEALING_SHARE))
            export = DealExport(dealt, chosen_paper(options))
            path = exporter.write(export, bar.next_stage()) if exporter else None
            if options.json:
                text = json.dumps(deal_json(dealt))
            elif path:
                text = f"Wrote {path} (seed {shown_seed(dealt.seed)})"
            else:
                text = ("\n\n" if number else "") + deal_text(dealt)
            bar.make_way()
            print_result(text, must_go_on=exporter is not None)
            bar.finish_result()


def run_profiles(options: Namespace) -> None:
    library = load_library(user_folders().profiles, _board(options))
    print_notes([*library.problems, *map(str, library.for_other_boards)])
    for profile in library.profiles:
        difference = profile.acceptable_storm_difference
        facts = {
            "name": profile.name,
            "description": profile.description,
            "acceptable_storm_difference": difference,
            "balance": profile.balance,
            "file": str(profile.path) if profile.path else None,
            "notes": profile.notes,
        }
        lines = [
            f"{profile.name} (storm difference {difference})",
            *filter(None, [profile.description, *profile.notes]),
        ]
        print_result(json.dumps(facts) if options.json else "\n    ".join(lines))
