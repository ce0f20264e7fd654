import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from app.widgets.picture_cache import Rendering
from app.zones.canvas.renderings import Sheet
from app.zones.pictures.paths import points_of
from app.zones.pictures.scene_art import SceneArt
from app.zones.pictures.scene_font import measure
from engine.progress import no_progress
from engine.zones.build_scene import build_scene
from tests.engine.zones.town.towns import ODD_ONES, drawn

PLOTS = QRectF(0, 0, 16, 16)


def pixels(rendering):
    return np.frombuffer(rendering.image.constBits(), np.uint8).astype(int)


@pytest.mark.usefixtures("qapp")
def test_a_town_from_afar_looks_like_its_export_and_has_every_detail_once_zoomed_in():
    scene = build_scene(drawn(ODD_ONES["8 by 8"]), measure)
    sheet, art = Sheet(scene, scene.layers, scene.paper), SceneArt(scene)

    def differences(cell):
        rect = QRectF(PLOTS.topLeft(), PLOTS.size() * cell)
        exact = Rendering.of(rect, cell, lambda painter: art.paint(painter, PLOTS, cell), scene.paper)
        return np.abs(pixels(sheet.render(rect, cell, no_progress)) - pixels(exact))

    assert 0 < differences(12).mean() < 0.5
    assert not differences(40).any()


def test_a_path_that_only_moves_has_no_points():
    path = QPainterPath(QPointF(3, 4))
    assert len(points_of(path)[0]) == 0
    path.lineTo(5, 6)
    assert points_of(path)[0].tolist() == [[3, 4], [5, 6]]
