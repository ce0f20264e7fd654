"""The zone types of the form. Each has a name, a colour, four limits, a starting place and a look."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMoveEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractSpinBox, QColorDialog, QWidget

from app.widgets.controls import (
    STRETCH,
    column,
    combo_box,
    described,
    guard_from_wheel,
    icon_button,
    label,
    row,
    set_role,
)
from app.widgets.fields import FormLine, NumberBox, report_cut_text
from app.widgets.legend import colour_icon
from app.widgets.theme import theme_colour
from engine.text.names import name_key, tidy
from engine.text.phrases import counted
from engine.zones.grid.shape import Plot
from engine.zones.looks import LOOKS, guess_look, look_of, look_setting, suited_colour
from engine.zones.players import next_player
from engine.zones.settings import (
    ANYWHERE,
    BESIDE,
    MAX_NAME_LENGTH,
    MAX_PLOTS,
    MAX_TYPES,
    PLACES,
    TYPE_LIMITS,
    ZoneType,
    type_field,
)

_PLACE_LABELS = {ANYWHERE: "Anywhere", "centre": "In the centre", "edge": "At the edge"}

_TIPS = {
    "min_zones": "The fewest zones of this type",
    "max_zones": "The most zones of this type",
    "zone_max_size": "The most plots in one zone of this type",
    "total_max_size": "The most plots in all zones of this type together",
}
_SUGGESTED_NAMES = ("Water", "Industry", "Farmland", "Mountain")


def _next_type(types: tuple[ZoneType, ...]) -> ZoneType:
    taken = {name_key(zone_type.name) for zone_type in types}
    names = (*_SUGGESTED_NAMES, *(f"Type {number}" for number in range(len(types) + 1, 2 * MAX_TYPES + 2)))
    size = min(MAX_PLOTS, 2 * min(zone_type.zone_max_size for zone_type in types))
    name = next(name for name in names if name_key(name) not in taken)
    return ZoneType(name, 1, 3, size, min(3 * size, MAX_PLOTS), suited_colour(guess_look(name), types))


class StartRow(QWidget):
    """Where a zone type starts: its place, and its pins."""

    changed = Signal()
    pin_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        # One of PLACES, or the row of the type that it starts beside, which keeps the link through a rename.
        self.choice: object = ANYWHERE
        self.pins: tuple[Plot, ...] = ()
        self._names: Mapping[object, str] = {}
        self.box = combo_box("Starts", "Where the zones of this type start")
        self.box.setMinimumContentsLength(3)  # Both buttons must fit beside it, or the whole form would be too wide.
        self.box.activated.connect(self._choose)
        self.add_pin_button = icon_button("target", "", "", self.pin_asked.emit)
        self.pins_button = icon_button("close", "", "", self._clear_pins, with_text=True)
        self.caption = label("Starts", "soft", buddy=self.box)
        self.setLayout(row(self.caption, self.box, self.add_pin_button, self.pins_button, grow=self.box))

    def place(self) -> str:
        return self.choice if isinstance(self.choice, str) else BESIDE + self._names[self.choice]

    def show_choices(self, name: str, others: Mapping[object, str]) -> None:
        if others != self._names or not self.box.count():
            self._names = others
            self.box.clear()
            self.box.addItems([_PLACE_LABELS.get(place, f"In the {place}") for place in PLACES])
            self.box.addItems([f"Beside {other}" for other in others.values()])
        choices = [*PLACES, *others]
        self.choice = self.choice if self.choice in choices else ANYWHERE  # The other type may have been removed.
        self.box.setCurrentIndex(choices.index(self.choice))
        self.box.setAccessibleName(f"{name}: Starts")
        described(self.add_pin_button, f"Start pin for {name}", f"Click the map where a zone of {name} should start")
        self.pins_button.setText(str(len(self.pins)))
        described(
            self.pins_button, f"Remove the pins of {name}", f"Remove the {counted(len(self.pins), 'pin')} of {name}"
        )
        self.pins_button.setHidden(not self.pins)

    def _choose(self, place: int) -> None:
        self.choice = [*PLACES, *self._names][place]
        self.changed.emit()

    def _clear_pins(self) -> None:
        self.box.setFocus()
        self.pins = ()
        self.changed.emit()


class LookRow(QWidget):
    """What a zone type looks like in a drawn town."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        choices = [("", ""), *((look.capitalize(), look) for look in LOOKS)]
        self.box = combo_box("Look", "How this type is drawn in a town, and what its zones are named after", choices)
        self.box.activated.connect(self._choose)
        self._name = ""
        # The look that was guessed from the name, while none is chosen. A rename keeps it.
        self._guessed = ""
        self.caption = label("Look", "soft", buddy=self.box)
        self.setLayout(row(self.caption, self.box, grow=self.box))

    def look(self) -> str:
        return str(self.box.currentData())

    def show_look(self, look: str, name: str) -> None:
        self.box.setCurrentIndex(self.box.findData(look))
        self._guessed = "" if look else guess_look(name)

    def keep_look_under(self, name: str) -> None:
        """Call it on a rename. If the new name suggests another look, the old look becomes an explicit choice."""
        if self._guessed:
            self.box.setCurrentIndex(self.box.findData(look_setting(self._guessed, name)))

    def show_name(self, name: str) -> None:
        self._name = name
        self.box.setItemText(0, f"From its name ({guess_look(name)})")
        self.box.setAccessibleName(f"{name}: Look")

    def _choose(self) -> None:
        self.show_look(self.look(), self._name)
        self.changed.emit()


class TypeRow(QWidget):
    changed = Signal(object)  # the field
    removed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.name = set_role(FormLine(maxLength=MAX_NAME_LENGTH), "title")
        report_cut_text(self.name)
        self.colour = ""
        # Just added, and neither named nor grown yet. Until then its look and its colour follow its name.
        self.is_new = False
        self.is_colour_chosen = False
        self.colour_button = icon_button("add", "", "", self._choose_colour)
        self.remove_button = icon_button("close", "", "", lambda: self.removed.emit(self))
        self.limits = {key: NumberBox("", "", lowest, highest) for key, (_, lowest, highest) in TYPE_LIMITS.items()}
        for box in self.limits.values():
            set_role(box, "bare").setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
            box.setAlignment(Qt.AlignmentFlag.AlignCenter)
            box.valueChanged.connect(partial(self.changed.emit, box))
        self.name.textEdited.connect(self._rename)
        self.name.editingFinished.connect(self._end_renaming)
        title = row(self.colour_button, self.name, self.remove_button, spacing=2, grow=self.name)
        self.start, self.look = StartRow(), LookRow()
        for more in (self.start, self.look):
            more.changed.connect(partial(self.changed.emit, None))
            more.setContentsMargins(4, 3, 0, 0)
        self.look.caption.setMinimumWidth(self.start.caption.sizeHint().width())
        self.setLayout(column(title, row(*self.limits.values(), spacing=4), self.start, self.look, spacing=1))

    def show_more(self, shows_more: bool) -> None:
        self.start.setHidden(not shows_more)
        self.look.setHidden(not shows_more)

    def zone_type(self) -> ZoneType:
        limits: dict[str, Any] = {key: box.whole() for key, box in self.limits.items()}
        name, place, look = tidy(self.name.text()), self.start.place(), self.look.look()
        return ZoneType(name, colour=self.colour, place=place, pins=self.start.pins, look=look, **limits)

    def show_type(self, zone_type: ZoneType) -> None:
        if tidy(self.name.text()) != zone_type.name:
            self.name.setText(zone_type.name)
            self.name.setCursorPosition(0)
            self.is_new = False
        self.colour, self.start.pins = zone_type.colour, zone_type.pins
        self.look.show_look(zone_type.look, zone_type.name)
        for key, box in self.limits.items():
            box.setValue(getattr(zone_type, key))
        self._describe()

    def _rename(self, name: str) -> None:
        if self.is_new:
            self.look.show_look(self.look.look(), name)
        else:
            self.look.keep_look_under(name)
        self.changed.emit(self.name)

    def _end_renaming(self) -> None:
        self.is_new = self.is_new and not self.name.isModified()
        self._describe()

    def _describe(self) -> None:
        name = tidy(self.name.text())
        described(self.name, f"{name} name", "Click to rename this zone type")
        described(self.colour_button, f"{name} colour", f"Choose the colour of {name}").setIcon(
            colour_icon(self.colour)
        )
        described(self.remove_button, f"Remove {name}", f"Remove the type {name}")
        for key, box in self.limits.items():
            described(box, f"{name}: {TYPE_LIMITS[key][0]}", f"{TYPE_LIMITS[key][0]}: {_TIPS[key].lower()}")

    def _choose_colour(self) -> None:
        dialog = QColorDialog(QColor(self.colour), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(self._recolour)
        guard_from_wheel(dialog)
        dialog.open()

    def _recolour(self, colour: QColor) -> None:
        self.is_colour_chosen = True
        self.show_colour(colour.name())
        self.changed.emit(None)

    def show_colour(self, colour: str) -> None:
        self.colour = colour
        self._describe()


class Headings(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        titles = [label(title, "column", wrap=True) for title, _, _ in TYPE_LIMITS.values()]
        for title in titles:
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            title.setText(title.text().replace(" max", "\nmax").replace(" zones", "\nzones"))
        self.setLayout(row(*titles, spacing=4, margin=(0, 0, 0, 4)))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Opaque, to hide the rows that scroll under it."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme_colour("card"))


class TypeList(QWidget):
    changed = Signal(object)  # the field that was typed in, or None
    grew = Signal()
    added = Signal()  # by the user
    pin_asked = Signal(int)  # for the type with this index

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[TypeRow] = []
        # Whether a new type is the next player.
        self.are_players = False
        self._shows_more = False
        self._rows_layout = column(spacing=6)
        self._headings, self.sticky_headings = Headings(self), Headings(self)
        self.sticky_headings.hide()
        self._scrolled = 0
        self.add_button = icon_button("add", "Add a type", "Add a zone type, such as water", self._add, with_text=True)
        adding = row(self.add_button, STRETCH, margin=(0, 4, 0, 0))
        self.setLayout(column(self._headings, self._rows_layout, adding, spacing=0))

    def follow_scroll(self, scrolled: int) -> None:
        """Once the headings have scrolled away with the form, a copy stays at the top."""
        self._scrolled = scrolled
        self.sticky_headings.setGeometry(0, scrolled - self.y(), self.width(), self._headings.height())
        self.sticky_headings.setVisible(scrolled > self.y())
        self.sticky_headings.raise_()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.follow_scroll(self._scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.follow_scroll(self._scrolled)

    def types(self) -> tuple[ZoneType, ...]:
        return tuple(each.zone_type() for each in self.rows)

    def show_types(self, types: Sequence[ZoneType]) -> None:
        while len(self.rows) > len(types):
            self._drop(self.rows[-1])
        while len(self.rows) < len(types):
            self._append()
        for each, zone_type in zip(self.rows, types, strict=True):
            with QSignalBlocker(each):
                each.show_type(zone_type)
        by_name = {name_key(zone_type.name): each for each, zone_type in zip(self.rows, types, strict=True)}
        for each, zone_type in zip(self.rows, types, strict=True):
            each.start.choice = zone_type.place if zone_type.beside is None else by_name.get(name_key(zone_type.beside))
        self._refresh()

    def show_more(self, shows_more: bool) -> None:
        self._shows_more = shows_more
        for each in self.rows:
            each.show_more(shows_more)

    def note_grown(self, names: Collection[str]) -> None:
        """The types of the map on screen, whose looks the user has seen."""
        for each in self.rows:
            if tidy(each.name.text()) in names and not each.name.hasFocus():
                each.is_new = False

    def fields(self) -> dict[str, QWidget]:
        return {
            type_field(index, key): widget
            for index, each in enumerate(self.rows)
            for key, widget in (("name", each.name), ("place", each.start.box), *each.limits.items())
        }

    def _append(self) -> None:
        added = TypeRow()
        added.show_more(self._shows_more)
        added.changed.connect(self._row_changed)
        added.start.pin_asked.connect(lambda: self.pin_asked.emit(self.rows.index(added)))
        added.removed.connect(self._remove)
        self._rows_layout.addWidget(added)
        self.rows.append(added)
        self.grew.emit()

    def _row_changed(self, field: object) -> None:
        if not self.signalsBlocked():
            self._refresh()
            for each in self.rows:
                if field is each.name and each.is_new and not (each.is_colour_chosen or self.are_players):
                    others = tuple(other.zone_type() for other in self.rows if other is not each)
                    each.show_colour(suited_colour(look_of(each.zone_type()), others))
            self.changed.emit(field)

    def _drop(self, gone: TypeRow) -> None:
        self.rows.remove(gone)
        gone.blockSignals(True)
        gone.hide()
        self._rows_layout.takeAt(self._rows_layout.indexOf(gone))  # Else PySide keeps a stale wrapper of its item.
        gone.deleteLater()

    def _add(self) -> None:
        added = (next_player if self.are_players else _next_type)(self.types())
        with QSignalBlocker(self):  # Adding it is one change, not one for each field.
            self._append()
            self.rows[-1].show_type(added)
        self.rows[-1].is_new = True
        self._refresh()
        self.grew.emit()
        self.rows[-1].name.setFocus()
        self.rows[-1].name.selectAll()
        self.changed.emit(None)
        self.added.emit()

    def _remove(self, gone: TypeRow) -> None:
        self.add_button.setFocus()
        self._drop(gone)
        self._refresh()
        self.changed.emit(None)

    def _refresh(self) -> None:
        self.add_button.setEnabled(len(self.rows) < MAX_TYPES)
        for each in self.rows:
            each.remove_button.setEnabled(len(self.rows) > 1)
            names: dict[object, str] = {other: tidy(other.name.text()) for other in self.rows}
            each.look.show_name(names[each])
            each.start.show_choices(names.pop(each), names)
