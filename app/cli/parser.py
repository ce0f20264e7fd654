"""The commands and their flags."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from app.cli import CHECK_FLAG, map_report, maps, saved, setups, token_listings, token_settings, tokens
from app.cli.idle_flags import note_idle
from app.exporting import PAPERS, endings
from app.tokens.export.formats import DEAL_FORMATS, ODDS_FORMATS
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import (
    GAME_MASTER,
    HANDOUT,
    LAND,
    MAX_PNG_SIDE,
    MAX_SQUARES,
    MAX_TILE_PIXELS,
    MIN_PNG_SIDE,
    MIN_TILE_PIXELS,
    WHOLE,
)
from app.zones.export.tabletops import TABLETOPS
from engine import native
from engine.errors import GroundplanError
from engine.text.numbers import parse_number, parse_whole
from engine.tokens.games.rules import MAX_VALUE_DIFFERENCE
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES
from engine.tokens.profiles.profile import MAX_DIFFERENCE
from engine.version import __version__
from engine.zones.appearance import ERAS, LONGEST_PLOT, STYLES, SURROUNDS, THEMES
from engine.zones.settings import GRIDS, LAYOUTS, PLACES

T = TypeVar("T")

MAX_COUNT = 1_000_000


def _checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    def convert(text: str) -> T:
        try:
            return parse(text)
        except GroundplanError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _whole(what: str, lowest: int, highest: int) -> Callable[[str], int]:
    return _checked(lambda text: parse_whole(text, what, lowest, highest))


class _StoreLast(argparse.Action):
    def __call__(self, _parser: object, options: argparse.Namespace, value: object, flag: str | None = None) -> None:
        if getattr(options, self.dest, None) not in (None, value):
            note_idle(f"An earlier {flag}", "when it is given again, as the last one counts")
        setattr(options, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        super().__init__(**details)
        self.register("action", None, _StoreLast)
        # Otherwise argparse takes a value such as -1.5,2,30,20 for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise GroundplanError(f"{message[0].upper()}{message[1:]}\nFor help, run: {self.prog} --help")


def build_parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
        prog="groundplan",
        description="Zone maps and token boards for tabletop games.",
        epilog="With no arguments, or with the name of a map file, Groundplan opens its window.",
        allow_abbrev=False,
    )
    loop = "compiled" if native.is_compiled() else "Python"
    parser.add_argument("--version", action="version", version=f"groundplan {__version__} ({loop} growth loop)")
    parser.add_argument(CHECK_FLAG, action="store_true", help="open the window, try both tabs, and close it")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        group: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, run: object, purpose: str
    ) -> argparse.ArgumentParser:
        added = group.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.", allow_abbrev=False)
        added.set_defaults(run=run)
        added.add_argument("--json", action="store_true", help="print one JSON object a line")
        return added

    _add_map_flags(command(commands, "map", maps.run_map, "grow a zone map"))
    _add_token_flags(command(commands, "tokens", tokens.run_tokens, "deal a token board, or count its odds"))
    stored = commands.add_parser("saved", help="use the saved maps").add_subparsers(required=True, metavar="ACTION")
    listing = command(stored, "list", saved.run_list, "list the saved maps")
    show = command(stored, "show", saved.run_show, "show or export a saved map")
    show.add_argument("id", metavar="ID", type=_whole("The ID", 1, 10**18))
    _add_map_export_flags(show)
    stored_setups = commands.add_parser("setups", help="use the saved set-ups").add_subparsers(
        required=True, metavar="ACTION"
    )
    setup_listing = command(stored_setups, "list", setups.run_list, "list the saved set-ups")
    setup_show = command(stored_setups, "show", setups.run_show, "show or export a saved set-up")
    setup_show.add_argument("id", metavar="ID", type=_whole("The ID", 1, 10**18))
    _add_export_flags(setup_show, endings(DEAL_FORMATS))
    for reader in (listing, show, setup_listing, setup_show):
        reader.add_argument("--backup", help="read this backup, not the library")
    command(stored, "backups", saved.run_backups, "list the backups")
    restore = command(stored, "restore", saved.run_restore, "bring back missing maps and set-ups from a backup")
    restore.add_argument("backup", metavar="BACKUP", nargs="?", help="default: the newest that has something lost")
    profiles = command(commands, "profiles", token_listings.run_profiles, "list the token profiles")
    profiles.add_argument("--board", metavar="FILE|NAME", help="know the regions and token types of this game too")
    command(commands, "games", token_listings.run_games, "list the built-in games and your own")
    return parser


def _add_seed_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="TEXT", help="the same seed and settings give the same result")
    parser.add_argument("--count", metavar="N", type=_whole("The count", 1, MAX_COUNT), help="make N results")
    parser.add_argument("--code", help="bring back a result from its code, or from text that holds it")


def _add_export_flags(parser: argparse.ArgumentParser, choices: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=f"write a file: {choices}")
    papers = [name.lower() for name in PAPERS]
    parser.add_argument(
        "--paper", type=str.lower, choices=papers, help="for PDF (default: the usual one where you are)"
    )


def _add_map_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help="start from a preset instead of the defaults")
    size = _checked(maps.parse_size)
    parser.add_argument("--size", metavar="N|WIDTHxHEIGHT", type=size, help="in plots (default: 64)")
    side = _checked(maps.parse_hexagon)
    parser.add_argument(
        "--hexagon", metavar="SIDE", type=side, help="make the map a hexagon, with this many hexes a side"
    )
    parser.add_argument("--grid", type=str.lower, choices=list(GRIDS), help="the plots' shape (default: square)")
    percent = _checked(lambda text: float(parse_number(text.removesuffix("%"))))
    parser.add_argument("--max-occupied", metavar="PERCENT", type=percent, help="of the map's area (default: 80)")
    parser.add_argument("--layout", type=str.lower, choices=list(LAYOUTS), help="where zones start (default: focus)")
    parser.add_argument(
        "--zone",
        metavar="TYPE=MIN,MAX,ZONE_MAX,TOTAL_MAX",
        action="append",
        type=_checked(maps.parse_zone),
        help="change a zone type, or add one",
    )
    parser.add_argument(
        "--place",
        metavar="TYPE=PLACE",
        action="append",
        type=_checked(maps.parse_place),
        help=f"where a type starts: {', '.join(PLACES)} or beside:TYPE",
    )
    parser.add_argument(
        "--pin",
        metavar="TYPE=COLUMN,ROW",
        action="append",
        type=_checked(maps.parse_pin),
        help="start one of a type's zones on this plot, counting from 1",
    )
    _add_seed_flags(parser)
    parser.add_argument("--from", dest="source", metavar="FILE", type=Path, help="read a map file instead of growing")
    parser.add_argument("--save", action="store_true", help="add the map to the saved maps")
    _add_map_export_flags(parser)


def _add_map_export_flags(parser: argparse.ArgumentParser) -> None:
    _add_export_flags(parser, endings(MAP_FORMATS))
    # A flag that is not given stays None, so that one with no effect can be noted.
    look = parser.add_argument_group("how a picture looks").add_argument
    usual = "(default: {}, or the map's or preset's own)"
    look("--style", type=str.lower, choices=list(STYLES), help=f"how to draw it {usual.format('plots')}")
    look(
        "--theme",
        type=str.lower,
        choices=list(THEMES),
        help="for all but Plots (default: colour, or the map's own)",
    )
    look("--era", type=str.lower, choices=list(ERAS), help=f"of a Town, with its theme {usual.format('medieval')}")
    look("--surround", type=str.lower, choices=list(SURROUNDS), help=f"what empty plots are {usual.format('sea')}")
    look("--wall", action=argparse.BooleanOptionalAction, help=f"around a Town {usual.format('none')}")
    look("--river", action=argparse.BooleanOptionalAction, help=f"through a Town or a Realm {usual.format('none')}")
    look(
        "--names",
        metavar="SET",
        help=f"english, spanish, german, fantasy, modern or a set of your own {usual.format('as suits the era')}",
    )
    look("--feet", action=argparse.BooleanOptionalAction, help="on the scale bar, in place of metres")
    look(
        "--plot-length",
        metavar="N",
        type=_whole("A plot’s length", 1, LONGEST_PLOT),
        help="miles across a plot of a Realm (default: 6, or the map's own)",
    )
    look("--kilometres", action=argparse.BooleanOptionalAction, help="in a Realm, in place of miles")
    look("--patterns", action="store_true", default=None, help="give each zone type a pattern")
    look("--no-ids", action="store_true", default=None, help="leave the zone IDs out of pictures")
    look("--grid-lines", action=argparse.BooleanOptionalAction, help="between the plots (default: in the Plots style)")
    look("--legend", action=argparse.BooleanOptionalAction, help="of the zone types")
    look("--markers", action=argparse.BooleanOptionalAction, help="add the secret ones, or have none (default: public)")
    look("--no-background", action="store_true", default=None, help="leave the sea or the paper transparent")
    look("--crop", type=str.lower, choices=(LAND, WHOLE), help="(default: whole in the Plots style, or else land)")
    battle = parser.add_argument_group("battle maps").add_argument
    battle(
        "--area",
        metavar="X,Y,COLUMNS,ROWS",
        type=_checked(map_report.parse_area),
        help="a part of the town: its top left corner in plots, and its size in squares of 1.5 m",
    )
    battle("--roofs", action="store_true", default=None, help="show the roofs in place of the rooms")
    png = parser.add_argument_group("PNG and Universal VTT").add_argument
    png(
        "--pixels", metavar="N", type=_whole("The longest side", MIN_PNG_SIDE, MAX_PNG_SIDE), help="of the longest side"
    )
    png("--plot-pixels", metavar="N", type=_whole("Pixels a plot", 1, 10**9), help="across one plot")
    png("--tabletop", type=str.lower, choices=list(TABLETOPS), help="fit a PNG to this program's grid")
    png("--squares", metavar="N", type=_whole("Squares a plot", 1, MAX_SQUARES), help="of that grid, across one plot")
    png("--square-pixels", metavar="N", type=_whole("Pixels a square", 1, MAX_PNG_SIDE), help="across a square or hex")
    pdf = parser.add_argument_group("PDF").add_argument
    pdf(
        "--edition",
        type=str.lower,
        choices=(HANDOUT, GAME_MASTER),
        help="with no seed or statistics; the game master's has numbers, a key and the notes",
    )
    pdf(
        "--plot-size",
        metavar="LENGTH",
        type=_checked(map_report.parse_length),
        help="tile a PDF over pages, at a plot size such as 25mm or 1in",
    )
    tmx = parser.add_argument_group("Tiled").add_argument
    tmx(
        "--tile-pixels", metavar="N", type=_whole("Pixels a tile", MIN_TILE_PIXELS, MAX_TILE_PIXELS), help="default: 32"
    )
    tmx(
        "--tile-image",
        metavar="TYPE=FILE",
        action="append",
        type=_checked(map_report.parse_tile_image),
        help="your own picture for a type's tile",
    )


def _add_rule_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--players",
        metavar="N",
        type=_whole("The number of players", 0, MAX_TYPES),
        help="share all the spaces among N players, in place of the game's types; 0 for none",
    )
    parser.add_argument(
        "--apart",
        metavar="TYPE[,TYPE]...|each",
        action="append",
        help="keep these types, or each on its own, from lying in one region or in neighbouring ones",
    )
    parser.add_argument(
        "--no-whole-group", action="store_true", default=None, help="let no type hold every space of a group"
    )
    parser.add_argument(
        "--proportional",
        metavar="SLACK",
        type=_whole("The slack", 0, MAX_TOKENS),
        help="spread each type over the groups in proportion to their spaces, give or take SLACK",
    )
    parser.add_argument(
        "--value",
        metavar="TYPE=N",
        action="append",
        type=_checked(token_settings.parse_value),
        help="set what a token of this type is worth",
    )
    parser.add_argument(
        "--even-values",
        metavar="N",
        type=_whole("The difference between values", 0, MAX_VALUE_DIFFERENCE),
        help="let the groups' total values differ by at most N",
    )
    parser.add_argument("--no-usual-rules", action="store_true", default=None, help="lift the rules of the game's file")


def _add_token_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="NAME|FILE", help="default: Fully Random")
    for flag, what in (("--mansions", "Number of mansions"), ("--mobile-homes", "Number of mobile homes")):
        parser.add_argument(flag, metavar="N", type=_whole(what, 0, MAX_TOKENS), help="default: the game's own")
    parser.add_argument(
        "--token",
        metavar="NAME=COUNT",
        action="append",
        type=_checked(token_settings.parse_token),
        help="change the count of a token type, or add a type",
    )
    parser.add_argument("--limit", metavar="REGION", action="append", help="allow this region 1 of each token")
    parser.add_argument(
        "--range",
        metavar="REGION|GROUP[:TOKEN|each]=LEAST,MOST",
        action="append",
        type=_checked(token_settings.parse_range),
        help="bound the tokens in a region or a group: of all types together, of one, or of each on its own",
    )
    _add_rule_flags(parser)
    parser.add_argument(
        "--difference",
        metavar="N",
        type=_whole("The difference", 0, MAX_DIFFERENCE),
        help="use this acceptable storm difference, not the profile's",
    )
    parser.add_argument(
        "--board", metavar="FILE|NAME", help="a game's name or file, or a board's CSV file or workbook (default: USA)"
    )
    _add_seed_flags(parser)
    parser.add_argument(
        "--from", dest="source", metavar="FILE", type=Path, help="open a set-up file, or a deal's .json or .txt export"
    )
    parser.add_argument("--odds", action="store_true", help="give the odds instead of dealing")
    parser.add_argument("--compare", metavar="PROFILE", help="with --odds: show this profile's beside them")
    _add_export_flags(parser, f"{endings(DEAL_FORMATS)}; for the odds, {endings(ODDS_FORMATS)}")
