"""Makes the standard controls, each with an accessible name and a tooltip, and with text kept as text."""

import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar, cast

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QInputEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QStackedWidget,
    QStyledItemDelegate,
    QTabBar,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.widgets.theme import TOOL_ICON_SIDE, tool_icon

_TURNED_BY_THE_WHEEL = (QAbstractSpinBox, QComboBox, QSlider, QTabBar)


W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)

STRETCH = None
Item = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]


def plain_tip(text: str) -> str:
    """Qt would read a tooltip that looks like HTML as HTML."""
    style = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space:{style}">{html.escape(text)}</p>' if text else ""


def plain_caption(text: str) -> str:
    """For buttons and menus, where an ampersand marks a shortcut."""
    return text.replace("&", "&&")


def has_ctrl_or_shift(event: QInputEvent) -> bool:
    return bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name.replace("&", "").removesuffix("…"))
    widget.setAccessibleDescription(tip)
    widget.setToolTip(plain_tip(tip))
    return widget


def set_role(widget: W, role: str) -> W:
    return restyle(widget, "role", role)


def restyle(widget: W, name: str, value: object) -> W:
    if (old := widget.property(name)) != value:
        widget.setProperty(name, value)
        # To the style sheet, a property that was never set is as good as false.
        if (old or value) and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False, buddy: QWidget | None = None) -> QLabel:
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    if buddy:
        made.setBuddy(buddy)
    if wrap:  # One long word must not widen the window.
        made.setMinimumWidth(40)
    return set_role(made, role)


def selectable(made: QLabel) -> QLabel:
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def button(text: str, tip: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    made = described(QPushButton(text, autoDefault=False), text, tip)
    made.clicked.connect(lambda: on_click())
    return set_role(made, role)


def _tool_button(with_text: bool) -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(TOOL_ICON_SIDE, TOOL_ICON_SIDE))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def icon_button(
    icon_name: str, name: str, tip: str, on_click: Callable[[], object], *, with_text: bool = False
) -> QToolButton:
    made = described(_tool_button(with_text), name, tip)
    made.setIcon(tool_icon(icon_name))
    made.setText(name)
    made.clicked.connect(lambda: on_click())
    return made


def menu_button(name: str, tip: str, menu: QMenu) -> QToolButton:
    made = icon_button("more", name, tip, lambda: None)
    made.setMenu(menu)
    open_at_once(made, menu)
    return made


def open_at_once(made: QToolButton, menu: QMenu) -> None:
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # The pointer leaves unnoticed while the menu is open.
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))


def action_button(action: QAction, *, with_text: bool = False) -> QToolButton:
    made = _tool_button(with_text)
    made.setDefaultAction(action)
    made.setAccessibleName(action.iconText())
    if action.menu():
        open_at_once(made, cast(QMenu, action.menu()))
    return made


class _WheelGuard(QObject):
    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(control, QWidget) and not control.hasFocus():
            event.ignore()  # so that what is behind it scrolls
            return True
        return False


def guard_from_wheel(root: QWidget) -> None:
    """Scrolling past a control must not change it, so this widget's controls take the wheel only with the focus."""
    for control in (root, *root.findChildren(QWidget)):
        if isinstance(control, _TURNED_BY_THE_WHEEL):
            if control.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(_WheelGuard(control))


def check_box(text: str, tip: str) -> QCheckBox:
    return described(QCheckBox(text), text, tip)


class ComboBox(QComboBox):
    def showPopup(self) -> None:
        """The list shows its entries whole, even where the box is narrower."""
        view = self.view()
        view.setTextElideMode(Qt.TextElideMode.ElideRight)  # where the screen is too narrow. Qt would cut the middle.
        view.setMinimumWidth(view.sizeHintForColumn(0) + view.verticalScrollBar().sizeHint().width() + 4)
        super().showPopup()


def combo_box(name: str, tip: str, items: Iterable[tuple[str, object]] = ()) -> QComboBox:
    made = described(ComboBox(maxVisibleItems=20), name, tip)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(8)
    guard_from_wheel(made)
    made.setItemDelegate(QStyledItemDelegate(made))  # The usual one ignores the style sheet.
    for text, value in items:
        made.addItem(text, value)
    return made


def show_choices(box: QComboBox, texts: Mapping[str, str], current: str | None) -> None:
    """`texts` has the text for each value. The box is refilled only if they have changed, and sends no signal."""
    with QSignalBlocker(box):
        if list(texts.items()) != [(box.itemData(place), box.itemText(place)) for place in range(box.count())]:
            box.clear()
            for value, text in texts.items():
                box.addItem(text, value)
        box.setCurrentIndex(box.findData(current))


def tab_bar(name: str, tip: str, titles: Iterable[str]) -> QTabBar:
    made = described(QTabBar(drawBase=False, expanding=False), name, tip)
    for title in titles:
        made.addTab(title)
    guard_from_wheel(made)
    return made


def tab_pages(name: str) -> QTabWidget:
    made = QTabWidget()
    made.tabBar().setAccessibleName(name)
    guard_from_wheel(made)
    return made


def _filled(layout: L, items: Iterable[Item], margin: Margin, spacing: int, grow: Item) -> L:
    layout.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is grow))
        else:
            layout.addLayout(item, int(item is grow))
    return layout


def row(*items: Item, margin: Margin = 0, spacing: int = 6, grow: Item = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: Margin = 0, spacing: int = 6, grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing, grow)


def grid(*rows: Sequence[QWidget | None]) -> QGridLayout:
    made = QGridLayout()
    for down, widgets in enumerate(rows):
        for across, widget in enumerate(widgets):
            if widget:
                made.addWidget(widget, down, across)
    return made


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def delete_widgets(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def labelled(text: str, field: QWidget, label_width: int = 0) -> QHBoxLayout:
    """With a label width the field fills the row; without one, it keeps its size at the right."""
    caption = label(text, buddy=field)
    caption.setMinimumWidth(label_width)
    return row(caption, field, grow=field if label_width else caption)


def panel(layout: QLayout, role: str = "bare") -> QFrame:
    made = set_role(QFrame(), role)
    made.setLayout(layout)
    return made


def rule() -> QFrame:
    return set_role(QFrame(), "rule")


def order_tabs(root: QWidget) -> None:
    """Make Tab follow the layout, and not the order in which the controls were made."""

    def controls(item: QWidget | QLayout | None) -> Iterator[QWidget]:
        if isinstance(item, QLayout):
            for child in filter(None, map(item.itemAt, range(item.count()))):
                yield from controls(child.widget() or child.layout())
        elif isinstance(item, QScrollArea):
            yield from controls(item.widget())
        elif item and item.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield item
        elif item:
            yield from controls(item.layout())

    for first, second in pairwise(controls(root)):
        QWidget.setTabOrder(first, second)


class _VerticalScroll(QScrollArea):
    def minimumSizeHint(self) -> QSize:
        """As wide as its content, which never scrolls sideways."""
        content = self.widget()
        return QSize(content.minimumSizeHint().width() + 10 if content else 0, super().minimumSizeHint().height())


def content_height(area: QScrollArea) -> int:
    """At which it does not scroll."""
    content = area.widget()
    layout = content.layout() if content else None
    if not layout:
        return 0
    return layout.totalHeightForWidth(area.width()) if layout.hasHeightForWidth() else layout.totalSizeHint().height()


def scrolling(layout: QLayout) -> QScrollArea:
    made = _VerticalScroll(widgetResizable=True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setWidget(content := panel(layout))
    content.setAutoFillBackground(False)
    return made
