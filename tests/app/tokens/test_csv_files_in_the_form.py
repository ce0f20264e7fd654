from engine.tokens.profiles.profile import Weights
from tests.support import usa_weights

WORLD = "code,name,spaces,storms\nCA,Canada,20,Snow\nFR,France,20,Hail\n"


def test_a_dropped_csv_of_weights_becomes_a_profile(player, tmp_path):
    (path := tmp_path / "Years.csv").write_text("State,2010,2020\nOhio,2,3\nUtah,4,5\n")
    player.drop(path)
    player.press("Use these")
    settings = player.tokens.document.settings
    assert (settings.game.name, settings.profile.name) == ("USA", "Years")
    assert usa_weights(settings.profile) == (Weights.of(1, {"OH": 2, "UT": 4}), Weights.of(1, {"OH": 3, "UT": 5}))


def test_californias_limit_does_not_pass_to_canada(player, tmp_path):
    (path := tmp_path / "world.csv").write_text(WORLD)
    player.click(player.tokens.form.limits["CA"])
    player.drop(path)
    assert player.tokens.document.settings.limits == frozenset()
    assert not any(box.isVisible() for box in player.tokens.form.limits.values())


def test_a_profile_for_another_board_is_explained_and_offered_there(player, folders, tmp_path):
    form = player.tokens.form
    (folders.profiles / "far.md").write_text("Name: Far\nMansions: Canada at 2")
    player.wait(form.other_games.isVisible)
    assert not form.file_problems.isVisible()
    player.click(form.other_games.button)
    assert "“Canada” is not a known state on the board USA" in player.dialog_text()
    player.press("OK")
    (path := tmp_path / "world.csv").write_text(WORLD)
    player.drop(path)
    player.choose(form.profile_box, "Far")
    assert usa_weights(player.tokens.document.settings.profile)[0]["CA"] == 2
    assert not form.other_games.isVisible()
