"""The small editor for the selected building, marker, street, river or battle map."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from app.widgets.controls import (
    button,
    check_box,
    column,
    combo_box,
    described,
    icon_button,
    label,
    panel,
    row,
    set_role,
    show_choices,
)
from app.zones.canvas.text_edits import NoteEdit, StandingTextEdit
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.item_commands import ItemCommands
from app.zones.document.items import PUBLIC_WORDS, SECRET_WORDS, kind_in_words, written_on
from app.zones.document.map_document import MapDocument
from app.zones.document.text_fields import item_name_field, item_note_field
from engine.zones.appearance import Drawing
from engine.zones.battle.saved import BATTLE_MAP, in_squares, names_of
from engine.zones.drawing.text import MARKER, PLACE, STREET, Subject
from engine.zones.town_model import INN, MILL, MODERN_USES, TOWER, USES


def _use_choices(drawing: Drawing, kind: str, present_use: str) -> dict[str, str]:
    """The era's own uses, and the one that the item has. A marker may also have none."""
    of_other_era = (MILL, TOWER) if drawing.is_modern else MODERN_USES
    uses = [use for use in USES if use not in of_other_era or use == present_use]
    choices = {use: drawing.use_in_words(use).capitalize() for use in (["", *uses] if kind == MARKER else uses)}
    return choices if drawing.is_modern_town else choices | {INN: "Inn or tavern"}


class ItemEditor(QWidget):
    def __init__(self, document: MapDocument) -> None:
        super().__init__()
        self._document, commands = document, ItemCommands(document)
        self._item: Subject = (PLACE, 0)
        self.name = described(StandingTextEdit(document), "Name", "What it is called, on the map and in the key")
        self.reroll_button = icon_button(
            "dice", "Suggest a name", "Suggest a name that suits it", lambda: commands.reroll_name(self._item)
        )
        self.use = combo_box("Use", "What it is. That gives its icon.")
        self.remove_button = icon_button(
            "delete", "Remove", "Take it off the map (Delete)", lambda: commands.remove(self._item), with_text=True
        )
        self.public = described(QRadioButton(PUBLIC_WORDS), "Public", "Players see its name and icon, never your note")
        self.secret = described(QRadioButton(SECRET_WORDS), "Secret", "Nothing that players get shows it")
        secrecy = QButtonGroup(self)
        for choice in (self.public, self.secret):
            secrecy.addButton(choice)
            choice.clicked.connect(partial(self._set_secret, choice is self.secret))
        self.audience = panel(column(self.public, self.secret, margin=(5, 3, 5, 3), spacing=2))
        self.note = NoteEdit(document, "Your note. Players never see it.")
        self.note.text.setPlaceholderText("Add a note. Players never see it.")
        self.heading = label(role="heading")
        self.shows_name = check_box("Show its name", "Write the name along it on the map")
        self._use_row = panel(row(label("Use", buddy=self.use), self.use, self.remove_button, grow=self.use))
        self._details = panel(column(self.audience, self.note))
        name_row = row(self.name, self.reroll_button, spacing=2, grow=self.name)
        self._battle_details = self._battle_map_panel()
        details = self.shows_name, self._details, self._battle_details
        fields = column(self._use_row, self.heading, name_row, *details, margin=7)
        self.setLayout(column(panel(fields, "info")))
        self.use.activated.connect(lambda: commands.change(self._item, use=self.use.currentData()))
        self.shows_name.clicked.connect(lambda is_shown: commands.show_street_name(self._item[1], is_shown))
        document.changed.connect(self._refresh)
        self._refresh()

    def _battle_map_panel(self) -> QWidget:
        preview, remove = BattleCommands(self._document).preview, ItemCommands(self._document).remove
        buttons = row(
            button("Export…", "For a virtual tabletop, or as a picture", lambda: preview(self._item[1]), "primary"),
            button("Print…", "A mat at one inch a square", lambda: preview(self._item[1], is_print=True)),
            button("Remove", "Take its frame off the map (Delete)", lambda: remove(self._item)),
        )
        hint = "Drag it to move it, a corner to resize it, or the knob to turn it."
        return panel(column(label(hint, "soft", wrap=True), buttons))

    def _set_secret(self, is_secret: bool, *_: object) -> None:
        ItemCommands(self._document).change(self._item, is_secret=is_secret)

    def _refresh(self) -> None:
        shown, item = self._document.result, self._document.selected_item
        self.setVisible(item is not None)
        if not shown or not item:
            return
        if item != self._item:
            self._show_item(item)
        if item[0] == BATTLE_MAP:
            self.heading.setText(f"Battle map of {in_squares(shown.zone_map.writing.battle_maps[item[1]])}")
            self.name.setPlaceholderText(names_of(shown.zone_map)[item[1]])
        elif item[0] == STREET:
            self.heading.setText(kind_in_words(shown.zone_map, item))
            self.shows_name.setChecked(item[1] in shown.zone_map.street_names)
        else:
            written = written_on(shown.zone_map, item)
            show_choices(self.use, _use_choices(shown.zone_map.drawing, item[0], written.use), written.use)
            (self.secret if written.is_secret else self.public).setChecked(True)
            # It lights up at the first letter of a name, where the user is looking.
            is_held_back = written.is_secret and bool(item_name_field(item).read(shown.zone_map))
            set_role(self.audience, "warning" if is_held_back else "bare")

    def _show_item(self, item: Subject) -> None:
        self._item, kind = item, item[0]
        self.name.show_field(item_name_field(item))
        self.name.setPlaceholderText("Type a name to make it a place" if kind == PLACE else "Type a name")
        if has_details := kind in (PLACE, MARKER):
            self.note.show_field(item_note_field(item))
        for widget in (self._use_row, self._details):
            widget.setVisible(has_details)
        self.heading.setVisible(not has_details)
        self._battle_details.setVisible(kind == BATTLE_MAP)
        self.reroll_button.setVisible(kind != BATTLE_MAP)
        self.shows_name.setVisible(kind == STREET)
