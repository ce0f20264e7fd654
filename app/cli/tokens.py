"""`groundplan tokens`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from app.cli.idle_flags import note_idle, note_idle_export_flags, note_idle_with_odds
from app.cli.output import Exporter, chosen_paper, refuse_together
from app.cli.progress_bar import ProgressBar
from app.cli.setups import show_setup
from app.cli.streams import print_notes, print_result
from app.cli.token_settings import SETTING_FLAGS, chosen_game, profile_for, refusal_with_flags, settings_from_flags
from app.tokens.export.formats import COMPARISON_FORMATS, DEAL_FORMATS, ODDS_FORMATS
from app.tokens.export.request import DealExport
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.progress import no_progress
from engine.seeds import seed_series, shown_seed
from engine.text.phrases import quoted
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.deal import deal_tokens
from engine.tokens.formats.comparison import OddsComparison, comparison_json, comparison_text
from engine.tokens.formats.deal_file import SetupFile, read_deal_file
from engine.tokens.formats.matching import MissingGameError, MissingProfileError
from engine.tokens.formats.reports import deal_json, deal_text, odds_json, odds_text
from engine.tokens.formats.setup_code import read_setup_code
from engine.tokens.games.game import Game
from engine.tokens.games.library import user_games
from engine.tokens.odds import token_odds
from engine.tokens.profiles.library import load_library, load_profile
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings

_DEALING_SHARE = 0.9


def run_tokens(options: Namespace) -> None:
    given = _code_or_setup(options)
    if isinstance(given, SetupFile):
        settings, seed = given.dealt.settings, given.dealt.seed
        for name in ("profile", "board"):
            if getattr(options, name) is not None:
                note_idle(f"--{name}", "on a set-up file, which holds its own")
    elif given is None:
        settings, seed = settings_from_flags(options, chosen_game(options)), options.seed
    else:
        settings, seed = _open_code(given, chosen_game(options), options)
    if options.odds and options.compare is not None:
        _compare_odds(settings, options)
        return
    if options.compare is not None:
        note_idle("--compare", "without --odds")
    _note_idle_difference(options, settings)
    with _fixes_as_flags(settings, options):
        if options.odds:
            _count_odds(settings, options)
        elif isinstance(given, SetupFile):
            facts = {"name": given.name, "own_notes": given.notes} if given.name or given.notes else {}
            show_setup(DealExport(given.dealt, None, given.name, given.notes, ticks=given.ticks), facts, options)
        else:
            _deal(settings, seed, options)


def _code_or_setup(options: Namespace) -> SetupFile | str | None:
    set_by_a_code = (*SETTING_FLAGS, "seed", "count")
    if options.source:
        refuse_together(options, "--from", (*set_by_a_code, "code"))
        return read_deal_file(options.source)
    code: str | None = options.code
    if code is not None:
        refuse_together(options, "--code", set_by_a_code)
    return code


def _open_code(code: str, game: Game, options: Namespace) -> tuple[DealSettings, str]:
    folders, given = user_folders(), []

    def profiles_for(found: Game) -> list[Profile]:
        if options.profile is not None:
            given.append(load_profile(options.profile, found))
            print_notes(given[0].notes)
        return [*given, *load_library(folders.profiles, found).profiles]

    try:
        settings, seed = read_setup_code(code, profiles_for, game, user_games(folders.games))
    except MissingGameError as error:
        raise GroundplanError(f"{error.cause} Ask for the set-up file, or give the game with --board FILE.") from None
    except MissingProfileError as error:
        mend = "Ask for the set-up file, or give the profile with --profile FILE."
        raise GroundplanError(f"{error.cause} {mend}") from None
    if given and settings.profile != given[0]:
        note_idle("--profile", f"on this code, which was made with {quoted(settings.profile.name)}")
    if options.board is not None and settings.game != game:
        note_idle("--board", f"on this code, which was made on {quoted(settings.game.name)}")
    return settings, seed


def _note_idle_difference(options: Namespace, *requests: DealSettings) -> None:
    if options.difference is not None and all(each.profile.spread for each in requests):
        note_idle("--difference", f"with a stacked profile, which balances no {requests[0].game.words.group.many}")


@contextmanager
def _fixes_as_flags(settings: DealSettings, options: Namespace, profile_flag: str = "--profile") -> Iterator[None]:
    try:
        yield
    except ImpossibleRequestError as error:
        whose = f"With {quoted(settings.profile.name)}: " if options.odds and options.compare is not None else ""
        raise GroundplanError(whose + refusal_with_flags(error, settings, options, profile_flag)) from None


def _count_odds(settings: DealSettings, options: Namespace) -> None:
    exporter = Exporter(options.output, ODDS_FORMATS) if options.output else None
    note_idle_with_odds(options)
    note_idle_export_flags(options, ODDS_FORMATS)
    with ProgressBar("Counting") as bar:
        odds = token_odds(settings, progress=bar.next_stage())
    done = f"Wrote {exporter.write(odds, no_progress)}" if exporter else odds_text(odds)
    print_result(json.dumps(odds_json(odds)) if options.json else done)


def _compare_odds(settings: DealSettings, options: Namespace) -> None:
    exporter = Exporter(options.output, COMPARISON_FORMATS) if options.output else None
    other = replace(settings, profile=profile_for(options.compare, settings))
    note_idle_with_odds(options)
    note_idle_export_flags(options, COMPARISON_FORMATS)
    _note_idle_difference(options, settings, other)
    with ProgressBar("Counting") as bar:
        with _fixes_as_flags(settings, options):
            first = token_odds(settings, progress=bar.next_stage(0.5))
        with _fixes_as_flags(other, options, "--compare"):
            compared = OddsComparison(first, token_odds(other, progress=bar.next_stage()))
    done = f"Wrote {exporter.write(compared, no_progress)}" if exporter else comparison_text(compared)
    print_result(json.dumps(comparison_json(compared)) if options.json else done)


def _deal(settings: DealSettings, seed: str | None, options: Namespace) -> None:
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
