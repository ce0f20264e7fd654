from tests.app.pixels import pixels_of


def test_the_button_has_an_arrow_at_its_end(player):
    end = pixels_of(player.tokens.form.game_button.grab().toImage())[8:-8, -18:-6]
    assert (end != end[0, 0]).any()


def test_its_menu_leads_to_making_a_game_from_a_map(player):
    player.pick(player.tokens.games, "Make a game from a map")
    assert player.window.menu_actions["as_board"].text().replace("&", "") in player.dialog_text()
    player.press("Go to the Zone map")
    assert player.window.tab is player.zones
