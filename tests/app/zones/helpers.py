"""Draws the map in the window, and reads what is seen."""

from engine.zones.drawing.themes import theme_named
from engine.zones.formats.presets import BUILT_IN_PRESETS

HARBOUR = next(preset.settings for preset in BUILT_IN_PRESETS if preset.name == "Harbour town")

SEA, SELECTED = theme_named("colour").sea, "#0b5cff"


def draw(user, style="town"):
    user.click(user.zones.canvas.styles.buttons[style])
    sharp(user)
    return user.zones.canvas.view


def sharp(user):
    view = user.zones.canvas.view
    view.viewport().repaint()
    user.wait(lambda: view.picture.is_sharp)
    user.settle()


def seen(view):
    return view.viewport().grab().toImage()
