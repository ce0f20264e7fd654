"""A set-up as one file, which opens where its game and its profile are missing or different."""

import json
from dataclasses import replace

import pytest

from app.main import main
from app.tokens.document.game_choice import GameChoice
from engine import GroundplanError, TokenSettings, deal_tokens
from engine.tokens.formats.deal_file import SetupFile, read_deal_file, setup_file_text
from engine.tokens.formats.reports import deal_json
from engine.tokens.games.appearance import ZONE_MAP
from engine.tokens.games.game_file import write_game
from engine.tokens.profiles.profile import Profile, Weights
from tests.app.tokens.games import TYPES, game
from tests.support import FIXTURES


@pytest.fixture
def setup(qapp):
    profile = Profile("Hoard", "Gold in one place").with_weights(TYPES[0].noun, Weights.of(1.0, {"R1": 9.5, "R2": 0.0}))
    dealt = deal_tokens(TokenSettings(profile, board=game(ZONE_MAP, 9, types=2)), "friday")
    return SetupFile(dealt, "<b>Friday</b>", "Ann won\nBring piñatas", frozenset({(min(dealt.tokens[0]), 0)}))


@pytest.fixture
def sent(setup, tmp_path):
    (path := tmp_path / "sent.groundplan-setup").write_text(setup_file_text(setup))
    return path


def on_screen(player):
    document = player.tokens.document
    return SetupFile(player.dealt, document.setup_name, document.setup_notes, document.result.ticks)


@pytest.mark.slow
@pytest.mark.parametrize(("label", "name"), [("Set-up file", "a.groundplan-setup"), ("JSON", "a.json")])
def test_it_opens_whole_without_its_game_and_profile_and_can_be_passed_on(launch, setup, sent, tmp_path, label, name):
    friend = launch()
    friend.drop(sent)
    assert (on_screen(friend), friend.dialogs(), friend.tokens.document.out_of_date) == (setup, [], "")
    pane = friend.tokens.deal_pane
    assert (pane.saved_as.text(), pane.saved_notes.text()) == ("<b>Friday</b>", "Ann won  ·  Bring piñatas")
    friend.window.close()
    friend = launch()
    assert on_screen(friend) == setup
    friend.export(label)
    friend.give_file(tmp_path / name)
    friend.generate()
    assert friend.dealt.settings == setup.dealt.settings
    friend.drop(tmp_path / name)
    assert on_screen(friend) == setup
    friend.act("save")
    friend.press("Save")
    assert (friend.tokens.document.saved_entry.name, on_screen(friend)) == (setup.name, setup)


def test_a_game_and_a_profile_of_the_same_names_are_neither_used_nor_changed(launch, folders, setup, sent):
    for folder in (folders.profiles, folders.games):
        folder.mkdir(parents=True)
    (folders.profiles / "hoard.md").write_text("Name: Hoard\nDifference: 3")
    write_game(game(types=2, spaces=2), folders.games / "Isles.groundplan-game")
    files = {path: path.read_bytes() for path in (*folders.profiles.iterdir(), *folders.games.iterdir())}
    friend = launch()
    friend.drop(sent)
    assert (on_screen(friend), friend.tokens.document.out_of_date) == (setup, "")
    friend.choose(friend.tokens.form.profile_box, "Fully Random")
    friend.generate()
    friend.window.close()
    friend = launch()
    friend.choose(friend.tokens.form.profile_box, "Hoard")
    assert friend.tokens.document.settings == setup.dealt.settings
    friend.press("Use my profile", friend.tokens)
    assert friend.tokens.document.settings.group_difference == 3
    friend.press("Use my game", friend.tokens)
    assert friend.dealt.settings.game.spaces == 24
    assert files == {path: path.read_bytes() for path in (*folders.profiles.iterdir(), *folders.games.iterdir())}


@pytest.mark.slow
def test_its_profile_and_game_can_be_kept_and_the_deal_stays(player, setup, sent):
    player.drop(sent)
    player.act("profiles")
    player.press("Save")
    player.press("Close")
    player.act("edit_game")
    player.press("Save and play")
    form, document = player.tokens.form, player.tokens.document
    assert (form.own_game.isVisible(), form.own_profile.isVisible()) == (False, False)
    path = document.form.game_source
    for game_source in ("USA", path):
        GameChoice(document).use(game_source)
        player.settle()
    assert (on_screen(player), document.settings) == (setup, setup.dealt.settings)


def test_the_commands_open_it_count_its_odds_and_write_it_again(setup, sent, tmp_path, capsys):
    again = tmp_path / "again.json"
    assert main(["tokens", "--from", str(sent), "--json", "-o", str(again), "--board", "no such game"]) == 0
    printed, documented = capsys.readouterr(), json.loads(json.dumps(deal_json(setup.dealt)))
    assert json.loads(printed.out) == documented | {"name": setup.name, "own_notes": setup.notes}
    assert "--board has no effect" in printed.err
    assert (read_deal_file(again), json.loads(again.read_text()).items() > documented.items()) == (setup, True)
    assert main(["tokens", "--from", str(sent), "--odds", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["tokens"]["treasures"]["R2"] == 0


def test_it_opens_after_another_program_has_rewritten_its_json(setup, sent):
    def as_javascript(digits):
        return int(number) if (number := float(digits)).is_integer() else number

    content = json.loads(sent.read_text(), parse_float=as_javascript)
    content["setup"]["notes"] = "Bob won"
    rewritten = sent.with_suffix(".json")
    rewritten.write_text(json.dumps(content, indent=2, sort_keys=True), encoding="utf-16", newline="\r\n")
    assert read_deal_file(rewritten) == setup._replace(notes="Bob won")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-500], "damaged or cut short"),
        (lambda text: "", "damaged or cut short"),
        (lambda text: text.replace('"exceptions": {"R1": 9.5', '"exceptions": {"R1": "x"'), "damaged or cut short"),
        (lambda text: text.replace('"setup": {"version": 1', '"setup": {"version": 2'), "newer Groundplan"),
        (lambda text: text.replace("Ann won", "x" * 2001), "Shorten it to 2,000"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_cause(sent, spoil, cause):
    sent.write_text(spoil(sent.read_text()))
    with pytest.raises(GroundplanError, match=cause):
        read_deal_file(sent)


def test_a_game_past_the_limits_is_refused(setup, sent):
    too_large = replace(setup.dealt.settings, game=game(types=2, spaces=200))
    sent.write_text(setup_file_text(SetupFile(replace(setup.dealt, settings=too_large))))
    with pytest.raises(GroundplanError, match="the limit is 2,000"):
        read_deal_file(sent)


def test_an_export_of_version_2_0_0_opens_by_its_code(player, folders):
    corpus = FIXTURES / "version-2" / "corpus"
    (folders.profiles / "hoard.md").write_bytes((corpus / "home" / "profiles" / "hoard.md").read_bytes())
    player.drop(corpus / "files" / "deal.json")
    assert player.dealt.by_type == json.loads((corpus / "files" / "deal.json").read_bytes())["tokens"]
