"""What the menus of the selected zones hold."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from app.widgets.controls import plain_caption
from app.widgets.legend import colour_icon
from app.zones.document.zone_commands import ZoneCommands

ZONE_ACTIONS = ("reroll", "merge", "delete")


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
