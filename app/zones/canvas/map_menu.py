"""The menu of a right-click on the map: for a zone, a building, a marker, a street, a battle map or the title."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from app.widgets.actions import Actions
from app.widgets.controls import plain_caption
from app.widgets.legend import colour_icon
from app.zones.canvas.label_handler import LabelHandler
from app.zones.canvas.map_view import MapView
from app.zones.canvas.town_handler import TownHandler
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.item_commands import ItemCommands
from app.zones.document.items import PUBLIC_WORDS, SECRET_WORDS, kind_in_words, written_on
from app.zones.document.map_document import MapDocument
from app.zones.document.zone_commands import ZoneCommands
from engine.zones.battle.saved import BATTLE_MAP
from engine.zones.drawing.text import MARKER, PLACE, STREET, ZONE, Subject
from engine.zones.zone_map import ZoneMap

ZONE_ACTIONS = ("reroll", "merge", "delete")
BATTLE_MAP_HERE = "Battle map here"


def type_menu(zone_commands: ZoneCommands, parent: QWidget) -> QMenu:
    def list_types() -> None:
        menu.clear()
        for zone_type in zone_commands.types():
            menu.addAction(
                colour_icon(zone_type.colour),
                plain_caption(zone_type.name),
                partial(zone_commands.change_type, zone_type),
            )

    menu = QMenu("Change type", parent)
    menu.aboutToShow.connect(list_types)
    return menu


def add_battle_actions(menu: QMenu, document: MapDocument, item: Subject) -> None:
    """For a building, a marker or a battle map."""
    commands = BattleCommands(document)
    if item[0] == BATTLE_MAP:
        menu.addAction("Export the battle map…", partial(commands.preview, item[1]))
        menu.addAction("Print the battle map…", partial(commands.preview, item[1], is_print=True))
        menu.addAction("Remove the battle map", partial(ItemCommands(document).remove, item))
    else:
        menu.addAction(BATTLE_MAP_HERE, partial(commands.add_for, item))


class MapMenu(QMenu):
    """It is made for one click, at `pixel` of the view."""

    def __init__(self, view: MapView, document: MapDocument, labels: LabelHandler, pixel: QPointF) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._view, self._document, self._labels, self._pixel = view, document, labels, pixel
        self._zone_commands = ZoneCommands(document)  # A connection alone does not keep it alive.

    def add_battle_map_here(self, town: TownHandler) -> None:
        self.addAction(BATTLE_MAP_HERE, partial(town.add_battle_map, self._pixel))
        self.addSeparator()

    def add_zone_actions(self, zone_map: ZoneMap, zone_id: int, actions: Actions) -> None:
        commands = self._zone_commands
        if zone_id in self._document.selection:
            self.addAction("Unlock" if commands.is_selection_locked else "Lock", commands.toggle_lock)
            self.addMenu(type_menu(commands, self))
            self.addActions([actions[name] for name in ZONE_ACTIONS])
            self.addSeparator()
            self.addAction("Rename", partial(self._labels.rename, (ZONE, zone_id), self._pixel))
            self.addAction("Suggest another name", partial(commands.reroll_name, zone_id))
            if self._view.picture.scene:
                self.addAction("Show the name" if commands.are_names_hidden else "Hide the name", commands.toggle_names)
            if zone_id in zone_map.writing.label_spots:
                self.addAction("Put the label back", partial(commands.move_label, zone_id, None))
        self._add_marker_action()

    def add_title_actions(self) -> None:
        self.addAction("Rename", partial(self._labels.rename, ("title", 0), self._pixel))
        self.addAction("Suggest another title", self._zone_commands.reroll_title)

    def add_item_actions(self, zone_map: ZoneMap, item: Subject, zone_id: int, town: TownHandler) -> None:
        commands, (kind, number) = ItemCommands(self._document), item
        if kind == BATTLE_MAP:
            add_battle_actions(self, self._document, item)
            return
        if kind != STREET:
            self._add_secrecy_actions(item, written_on(zone_map, item).is_secret)
        self.addAction("Rename", partial(self._labels.rename, item, self._pixel))
        self.addAction("Suggest another name", partial(commands.reroll_name, item))
        if kind == MARKER:
            self.addAction("Remove marker", partial(commands.remove, item))
            return
        if kind == PLACE:
            self.addAction(f"Remove this {kind_in_words(zone_map, item).lower()}", partial(commands.remove, item))
        elif number in zone_map.street_names:
            self.addAction("Hide the name", partial(commands.show_street_name, number, False))
        if town.is_street(item):
            spot = self._view.spot_at(self._pixel)
            self.addAction("Remove this stretch", partial(town.commands.remove_street, number, spot))
        self.addSeparator()
        if zone_id:
            # Districts do not follow their plots exactly, so a house in the town may stand on a wood's plot.
            words = f"Select the zone under it ({zone_map.names[zone_id]})"
            self.addAction(plain_caption(words), partial(self._document.select, [zone_id]))
        self._add_marker_action()

    def _add_marker_action(self) -> None:
        if self._view.picture.scene:
            self.addAction("Add a marker here", partial(self._labels.add_marker, self._pixel))

    def _add_secrecy_actions(self, item: Subject, is_secret_now: bool) -> None:
        group, change = QActionGroup(self), ItemCommands(self._document).change
        for words, is_secret in ((PUBLIC_WORDS, False), (SECRET_WORDS, True)):
            action = group.addAction(self.addAction(words, partial(change, item, is_secret=is_secret)))
            action.setCheckable(True)
            action.setChecked(is_secret == is_secret_now)
        self.addSeparator()
