from dataclasses import replace

import pytest

from app.tokens.game_editor.draft import DraftRow, GameDraft, TypedNoun
from app.tokens.game_editor.neighbours import Neighbours, with_pair_toggled
from app.tokens.game_editor.pasting import with_paste
from app.tokens.game_editor.reading import read_draft
from app.tokens.game_editor.saving import listed_codes, name_of_copy, save_game
from engine import generate_map
from engine.errors import GroundplanError
from engine.map_game import game_of_plots
from engine.tokens.games.appearance import PICTURE, ZONE_MAP
from engine.tokens.games.board_csv import usa_board_text, usa_game
from engine.tokens.games.colour_words import GROUND_COLOURS, PIECE_COLOURS
from engine.tokens.games.game import Region
from engine.tokens.games.library import built_in_games, list_games
from engine.tokens.games.region_table import read_pasted
from engine.tokens.games.rules import Apart, TokenRange
from engine.tokens.games.token_types import ICONS, MAX_TYPES
from tests.app.tokens.games import full_game, game, plain_picture

ISLE = GameDraft(
    rows=(
        DraftRow("", "Bay", "2", "Coast", "#112233", has_limit=True, spot=(0.1, 0.2)),
        DraftRow("OW", "Old Wood", "3", "forest + Coast", spot=(0.5, 0.5)),
    )
)
FOR_PLAYERS = replace(game(count=9), players=3, rules=(TokenRange("R1", 1, 2, "Red"),))


def paste(draft, text, rows=(0,), column="name", **options):
    return with_paste(draft, read_pasted(text, draft.words, column), rows, **options)


@pytest.mark.parametrize(
    "original",
    [*built_in_games(), game(ZONE_MAP, 9), game(PICTURE, 9), full_game(), FOR_PLAYERS],
    ids=lambda each: each.name,
)
def test_a_game_that_is_not_edited_stays_as_it_is(original):
    reading = read_draft(GameDraft.of(original))
    assert reading.game == original
    assert reading.mistakes == ()


@pytest.mark.slow
def test_a_board_of_plots_that_is_not_edited_stays_as_it_is():
    original = game_of_plots(generate_map(seed="isle"))
    assert read_draft(GameDraft.of(original)).game == original


def test_rows_are_listed_as_people_count():
    isles = game(count=12)
    for order in ((), sorted(isles.by_code)):
        assert [row.code for row in GameDraft.of(isles, order).rows][8:] == ["R8", "R9", "R10", "R11"]


@pytest.mark.parametrize(
    ("text", "codes"),
    [('{"Regions": [{"Code": " b"}, {"code": 7}]}', ["B", "7"]), ('{"regions": [3]}', []), ("[]", []), ("{", [])],
)
def test_the_order_of_a_file_that_was_written_by_hand(tmp_path, text, codes):
    (path := tmp_path / "a.groundplan-game").write_text(text)
    assert listed_codes(path) == codes


def test_a_name_alone_makes_a_game_and_keeps_its_spelling():
    reading = read_draft(GameDraft().with_row(3, name="bay"))
    assert reading.game.regions == (Region("BAY", "bay", 1, ()),)
    assert reading.mistakes == ()


def test_a_zones_spot_and_border_follow_a_new_code_and_go_with_its_row():
    original = game(ZONE_MAP, 4)
    look = read_draft(GameDraft.of(original).with_row(0, code="new").without_rows({1})).game.look
    assert (look.drawing, look.picture) == (ZONE_MAP, original.look.picture)
    assert dict(look.borders)["NEW"] == dict(original.look.borders)["R0"]
    assert dict(look.spots)["NEW"] == dict(original.look.spots)["R0"]
    assert list(dict(look.borders)) == ["NEW", "R2", "R3"]


def test_another_picture_keeps_the_spots_but_not_the_borders():
    original = game(ZONE_MAP, 4)
    look = read_draft(GameDraft.of(original).with_picture(plain_picture(50, 50))).game.look
    assert (look.drawing, look.spots, look.borders) == (PICTURE, original.look.spots, ())


def test_nothing_is_left_of_a_deleted_region_or_its_group():
    reading = read_draft(ISLE.with_group_colour("forest", "#00ff00").without_rows({0, 1}).with_row(0, name="Tor"))
    assert (reading.game.look.group_colours, reading.game.look.spots, reading.game.limit_codes) == ((), (), ())
    assert reading.mistakes == ()


def test_the_usas_checkboxes_keep_their_order_and_florida_can_lose_its_colour():
    draft = GameDraft.of(usa_game())
    florida = next(place for place, row in enumerate(draft.rows) if row.code == "FL")
    edited = read_draft(draft.with_row(0, has_limit=True).with_row(florida, colour="")).game
    assert edited.limit_codes == ("FL", "TX", "CA", "AL")
    assert edited.look.region_colours == ()


@pytest.mark.parametrize(
    ("new", "colours"),
    [
        ("Shops, inns", {"Shops, inns": "#0000ff", "forest": "#00ff00"}),
        ("COAST", {"COAST": "#0000ff", "forest": "#00ff00"}),
        ("Forest", {"Forest": "#00ff00"}),
    ],
)
def test_a_renamed_group_keeps_its_colour_unless_it_joins_another(new, colours):
    draft = ISLE.with_group_colour("Coast", "#0000ff").with_group_colour("forest", "#00ff00")
    reading = read_draft(draft.with_group_renamed("Coast", new))
    assert dict(reading.game.look.group_colours) == colours
    assert reading.game.by_code["BAY"].groups == (new,)
    assert reading.mistakes == ()


@pytest.mark.parametrize("new", ["", "A+B", "x" * 41])
def test_a_group_keeps_its_name_if_the_new_one_cannot_be(new):
    with pytest.raises(GroundplanError, match="keeps its name"):
        ISLE.with_group_renamed("Coast", new)


@pytest.mark.parametrize(("spaces", "counts"), [("1", [1] * 4), ("36", [3] * 4), ("400", [10] * 4)])
def test_new_types_differ_and_their_counts_suit_the_board(spaces, counts):
    draft = GameDraft().with_type(0, name=TypedNoun("skulls")).with_new_type().with_new_type().with_new_type()
    reading = read_draft(draft.with_row(0, name="Bay", spaces=spaces))
    assert [each.count for each in reading.game.types] == counts
    assert len({each.colour for each in reading.game.types}) == 4
    assert reading.mistakes == ()


def test_more_tokens_than_spaces_get_a_note():
    assert "9 tokens need 9 spaces, and the board has 5" in read_draft(ISLE.with_type(0, count="9")).notes[0]


def test_a_table_with_a_header_updates_what_it_names_and_adds_the_rest():
    draft, report = paste(ISLE, "Name\tSpaces\nTor\t1\nbay\t7")
    assert draft.rows == (replace(ISLE.rows[0], name="bay", spaces="7"), ISLE.rows[1], DraftRow("", "Tor", "1"))
    assert report == "Added 1 region. Updated 1 region."


def test_a_table_pasted_over_everything_replaces_it_and_spots_stay_with_their_names():
    draft, report = paste(ISLE, "Tor\t1\nOld Wood\t4", range(6), "code", replaces=True)
    assert draft.rows == (replace(ISLE.rows[1], spaces="4"), DraftRow("", "Tor", "1"))
    assert report.endswith("Removed 1 region.")


def test_a_block_goes_down_from_the_cursor_and_one_cell_fills_the_selection():
    assert [row.spaces for row in paste(ISLE, "8\n9", [1], "spaces")[0].rows] == ["2", "8", "9"]
    assert [row.groups for row in paste(ISLE, "Hills", [0, 1], "groups")[0].rows] == ["Hills", "Hills"]


def test_the_usas_csv_pasted_in_a_new_game_is_the_usa():
    pasted = read_draft(paste(GameDraft(), usa_board_text())[0]).game
    assert (pasted.regions, pasted.look) == (usa_game().regions, usa_game().look)


def test_a_saved_game_takes_no_other_games_name_or_file(folders):
    isle = read_draft(ISLE).game
    paths = [save_game(replace(isle, name=name), folders.games, None) for name in ("usa", "../A:b", "../A:b")]
    assert [entry.name for entry in list_games(folders.games).entries if entry.path] == [
        "../A:b",
        "../A:b (2)",
        "usa (2)",
    ]
    assert sorted(folders.games.iterdir()) == sorted(paths)


@pytest.mark.parametrize(("name", "copy"), [("USA", "My USA"), ("europe.CSV", "europe"), ("Rushmouth", "Rushmouth")])
def test_the_name_of_a_game_with_no_file_of_its_own(name, copy):
    assert name_of_copy(name) == copy


def test_a_type_follows_the_colour_in_its_name_unless_it_was_given_another():
    red = GameDraft().with_type(0, name=TypedNoun("Red"))
    assert red.types[0].colour == PIECE_COLOURS["Red"]
    assert red.with_type(0, name=TypedNoun("Redoubts")).types[0].colour == GameDraft().types[0].colour
    assert red.with_type(0, colour="#123456").with_type(0, name=TypedNoun("Green")).types[0].colour == "#123456"


def test_a_group_that_is_renamed_after_a_colour_takes_it():
    draft = ISLE.with_group_colour("Coast", "#0000ff").with_group_renamed("Coast", "Red")
    assert dict(read_draft(draft).game.look.group_colours)["Red"] == GROUND_COLOURS["Red"]


def test_each_new_type_gets_a_name_colour_and_icon_of_its_own():
    draft = GameDraft()
    for _ in ICONS[1:]:
        draft = draft.with_new_type()
    for part in ("name", "colour", "icon"):
        assert len({getattr(each, part) for each in draft.types}) == len(ICONS)


def test_a_new_type_shares_an_icon_if_the_last_free_one_is_another_types_name():
    draft = GameDraft().with_type(0, name=TypedNoun(f"{ICONS[-1]}s"))
    for _ in ICONS[1:]:
        draft = draft.with_new_type()
    assert len({each.name for each in draft.types}) == len(ICONS)


def test_neighbours_and_rules_follow_new_names():
    draft = GameDraft.of(full_game()).with_row(0, code="", name="").with_row(0, name="Cove")
    reading = read_draft(draft.with_type(0, name=TypedNoun("6 cubes")).with_group_renamed("Sea 2", "Gulf"))
    assert reading.game.neighbours["R1"] == ("COVE", "R2")
    assert reading.game.rules[:4] == (
        *(TokenRange("COVE", 0, 1, "6 cubes"), Apart(("6 cubes", "6")), Apart()),
        TokenRange("Gulf", 0, 3, is_group=True, is_each=True),
    )
    assert reading.mistakes == ()


def test_what_is_deleted_leaves_no_neighbour_or_rule_to_what_takes_its_name():
    draft = GameDraft.of(full_game())
    again = draft.without_rows({0}).with_row(5, code="R0", name="Old Quay", groups="Sea 1")
    edited = read_draft(with_pair_toggled(again, 5, 4)).game
    assert (edited.neighbours["R0"], edited.rules) == (("R5",), full_game().rules[1:])
    assert read_draft(draft.without_type(0)).game.rules[:2] == (Apart(("6",)), Apart())
    assert read_draft(draft.without_type(0).without_type(0)).game.rules == full_game().rules[2:]


def test_a_rule_for_a_group_that_is_gone_is_a_mistake():
    draft = GameDraft.of(full_game()).without_rows({1, 5})
    assert [(each.part, each.place) for each in read_draft(draft).mistakes] == [("rule", 3)]


def test_pasted_neighbours_are_named_once_and_replace_those_of_their_rows():
    text = 'Name,Borders\nBay,"Washington, D.C.; Atlantis"\n"Washington, D.C.",\nTor,bay'
    draft = paste(with_pair_toggled(ISLE, 0, 1), text)[0]
    cells = ["Washington, D.C.; Tor; Atlantis", "", "Bay", "Bay"]
    assert [Neighbours(draft).cell(place) for place in range(4)] == cells
    reading = read_draft(draft)
    assert (reading.mistakes, [each.place for each in reading.unknown_neighbours]) == ((), [0])


@pytest.mark.parametrize("text", ["Old Wood; Tor", "Old Wood, Tor", "Old Wood; Tor\nBay; Bay"])
def test_a_list_that_is_pasted_in_the_neighbours_column_stays_in_its_cell(text):
    draft = paste(ISLE.with_row(2, name="Tor"), text, column="neighbours")[0]
    assert Neighbours(draft).of(0) == [1, 2]


def test_both_layers_can_be_filled_and_the_second_shares_what_is_not_bare():
    draft = GameDraft().with_row(0, name="Bay", spaces="72").with_type(0, is_bare=True).with_new_disc()
    for _ in range(MAX_TYPES - 1):
        draft = draft.with_new_type().with_new_disc()
    reading = read_draft(draft)
    assert (reading.mistakes, reading.notes) == ((), ())
    assert [each.count for each in reading.game.types if each.is_on_top] == [2] * 10 + [1] * 2
    assert "second layer has 30 tokens" in read_draft(draft.with_type(1, count="30")).notes[0]
