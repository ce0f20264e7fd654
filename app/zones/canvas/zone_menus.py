"""What the menus of the selected zones hold."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from app.widgets.controls import plain_caption
from app.widgets.legend import colour_icon
from app.zones.document.handwork import Handwork

ZONE_ACTIONS = ("reroll", "merge", "delete")


def type_menu(handwork: Handwork, parent: QWidget) -> QMenu:
    def list_types() -> None:
        menu.clear()
        for kind in handwork.types():
            menu.addAction(colour_icon(kind.colour), plain_caption(kind.name), partial(handwork.change_type, kind))

    menu = QMenu("Change type", parent)
    menu.aboutToShow.connect(list_types)
    return menu
