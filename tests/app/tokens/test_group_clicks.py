from PySide6.QtCore import QPoint, Qt

from app.tokens.pictures.legend import board_legend
from app.widgets.legend import Legend
from tests.app.tokens.games import game


def test_of_a_legends_entries_only_the_groups_can_be_clicked(qtbot):
    qtbot.addWidget(legend := Legend())
    legend.show_entries(board_legend(game(), game().types))
    legend.resize(1500, 30)
    clicks = []
    legend.clicked.connect(lambda group, _: clicks.append(group))
    for x in range(0, 1500, 10):
        qtbot.mouseClick(legend, Qt.MouseButton.LeftButton, pos=QPoint(x, 8))
    assert list(dict.fromkeys(clicks)) == ["Sea 1", "Sea 2", "Sea 3", "Sea 4"]
