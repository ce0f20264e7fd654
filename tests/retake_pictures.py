"""Retakes the pictures of the README and the manual from the real window. It needs a display of 1280 × 800."""

import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.main import main as groundplan
from app.tokens.document.game_choice import GameChoice
from app.window.main_window import MainWindow
from app.window.tabs import TOKENS_TAB, ZONES_TAB
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.text_fields import Typing, note_field
from app.zones.document.zone_commands import ZoneCommands
from app.zones.export.formats import PNG
from app.zones.export.request import MapExport, MapOptions
from app.zones.pictures.scene_art import SceneArt
from engine import generate_map
from engine.files.folders import Folders
from engine.progress import no_progress
from engine.zones.appearance import Drawing
from engine.zones.battle.placing import frame_for
from engine.zones.battle.saved import resized
from engine.zones.drawing.text import PLACE
from engine.zones.editing.town import with_town
from engine.zones.formats.presets import BUILT_IN_PRESETS
from engine.zones.town.shapes import outline_of
from engine.zones.town_model import INN
from tests.support import ROOT

PICTURES = ROOT / "docs" / "pictures"
PRESETS = {preset.name: preset for preset in BUILT_IN_PRESETS}
# The Help window does not scale pictures, and its page has room for this many pixels.
WIDTH = 640
README_WIDTH = 1400
README_SEED = "2"
JPEG_QUALITY = 86


def save(image, name, width=WIDTH):
    if image.width() > width:
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    image.save(str(PICTURES / f"{name}.jpg"), quality=JPEG_QUALITY)


def pause(milliseconds):
    """Unlike QTest.qWait, this lets the workers run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle(window):
    pause(200)
    while window.jobs.running:
        pause(50)
    pause(500)


def take(window, name, *parts):
    """The smallest rectangle around these parts of the window."""
    settle(window)
    area = QRect()
    for part in parts:
        area |= QRect(part.mapTo(window, QPoint()), part.size())
    save(window.grab(area).toImage(), name)


def take_dialog(window, name):
    settle(window)
    dialog = QApplication.activeModalWidget()
    save(dialog.grab().toImage(), name)
    dialog.reject()


def choose(window, action):
    settle(window)
    window.menu_actions[action].trigger()
    settle(window)


def generate(window, seed):
    settle(window)
    window.tab.document.seed.type_in(seed)
    window.tab.document.generate()
    settle(window)


def grow(window, settings, seed, style):
    window.tab.document.edit_form(settings)
    generate(window, seed)
    window.tab.document.set_drawing(Drawing(style, has_wall=style == "town", has_river=style == "town"))
    settle(window)


def use_preset(window, name, seed):
    """With the preset's own drawing."""
    settle(window)
    window.tab.document.use_preset(PRESETS[name].settings, PRESETS[name].drawing)
    generate(window, seed)


def take_themes():
    zone_map = generate_map(seed="lantern")
    drawings = (
        Drawing("town", "colour", "countryside", has_wall=True),
        Drawing("town", "parchment"),
        Drawing("town", "ink", has_wall=True),
    )
    arts = [SceneArt.of(replace(zone_map, drawing=drawing)) for drawing in drawings]
    frame, cell = arts[0].frame, 7
    image = QImage(round(3 * frame.width() * cell), round(frame.height() * cell), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.translate(-frame.topLeft() * cell)
        for art in arts:
            art.paint(painter, frame, cell)
            painter.translate(frame.width() * cell, 0)
    save(image, "themes")


def take_readme(folder):
    """Exports, which the README can show larger than the Help window could."""
    preset = PRESETS["River city"]
    city = with_town(replace(generate_map(preset.settings, README_SEED), drawing=Drawing(**preset.drawing)))
    inn = max((each for each in city.town.buildings if each.use == INN), key=lambda each: outline_of(each.parts).area)
    frame = resized(frame_for(city.town, inn.id), 32, 20)
    PNG.write(MapExport(city, "", MapOptions(pixels=2 * README_WIDTH)), folder / "river-city.png", no_progress)
    PNG.write(MapExport(city, "", MapOptions(area=frame)), folder / "inn.png", no_progress)
    groundplan(["tokens", "--board", "Warring Shores", "--seed", "3", "-o", str(folder / "warring-shores.png")])
    for path in folder.glob("*.png"):
        save(QImage(str(path)), path.stem, README_WIDTH)


def take_plots(window):
    tab = window.tab
    grow(window, PRESETS["Standard"].settings, "riverbend", "plots")
    take(window, "zone-map", tab.form, tab.canvas)
    choose(window, "save")

    grow(window, PRESETS["Village battle mat"].settings, "mill", "plots")
    ZoneCommands(tab.document).set_locked(frozenset({1, 6}), True)
    tab.side.setCurrentWidget(tab.zones_page)
    take(window, "locks", tab.canvas, tab.side)
    choose(window, "unlock_all")

    grow(window, replace(PRESETS["Four-player board"].settings, grid="hex"), "council", "districts")
    take(window, "fair-board", tab.form, tab.canvas)
    choose(window, "save")


def take_town(window):
    tab = window.tab
    grow(window, PRESETS["Harbour town"].settings, "harbour", "town")
    take(window, "town", tab.form, tab.canvas)

    tab.side.setCurrentWidget(tab.zones_page)
    Typing(tab.document, note_field(3)).type("Smugglers land here at the new moon.")
    tab.document.select({3})
    take(window, "names", tab.canvas, tab.side)
    tab.document.select(())
    choose(window, "save")

    choose(window, "export_map")
    QApplication.activeModalWidget().purposes.setCurrentRow(2)
    take_dialog(window, "export")


def take_realm(window):
    use_preset(window, "Hex realm", "1")
    take(window, "realm", window.tab.canvas)


def take_modern(window):
    use_preset(window, "Modern city", "1")
    take(window, "modern", window.tab.canvas)


def take_battle(window):
    use_preset(window, "River city", README_SEED)
    document = window.tab.document
    inn = next(key for key, place in document.result.zone_map.places.items() if place.use == INN)
    BattleCommands(document).add_for((PLACE, inn))
    take_dialog(window, "battle")


def take_games(window):
    choose(window, "as_board")
    QTest.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Return)
    settle(window)
    tab = window.tab
    generate(window, "raid")
    take(window, "map-as-board", tab.form, tab.deal_pane.middle)

    GameChoice(tab.document).use("Treasure Isle")
    choose(window, "edit_game")
    QApplication.activeModalWidget().resize(1240, 680)
    take_dialog(window, "game-editor")


def take_tokens(window):
    tab = window.show_tab(TOKENS_TAB)
    GameChoice(tab.document).use("USA")
    settle(window)
    tab.document.choose_profile("Coastal Elites")
    generate(window, "game night")
    take(window, "tokens", tab.form, tab.deal_pane.middle)

    tab.document.show_odds(True)
    settle(window)
    tab.odds.question.place_box.setCurrentText("Hurricane")
    tab.odds.question.least.setValue(3)
    take(window, "odds", tab.odds.middle, tab.odds.side)


def take_window(window):
    window.show_tab(ZONES_TAB)
    choose(window, "restore")
    QApplication.activeModalWidget().resize(540, 280)
    take_dialog(window, "restore")

    window.choose_theme("dark")
    window.statusBar().clearMessage()
    take(window, "dark", window)


def main():
    application = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    take_themes()
    with tempfile.TemporaryDirectory() as home:
        take_readme(Path(home))
        window = MainWindow(Folders(*[Path(home)] * 3))
        window.choose_theme("light")
        window.resize(1280, 740)
        window.show()
        for take_some in (take_plots, take_town, take_games, take_tokens, take_window):
            take_some(window)
        window.choose_theme("light")
        for take_one in (take_realm, take_modern, take_battle):
            take_one(window)
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
