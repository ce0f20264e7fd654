import pytest
from PySide6.QtGui import QPainter

from app.exporting import format_for
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import MapExport, MapOptions
from engine import MapSettings, generate_map
from engine.progress import no_progress


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize(
    ("name", "plot_mm", "call"),
    [
        ("m.png", None, "fillPath"),
        ("m.tmx", None, "setPen"),
        ("m.pdf", None, "fillPath"),
        ("m.pdf", None, "drawRoundedRect"),
        ("m.pdf", 25, "fillPath"),
    ],
)
def test_ctrl_c_while_painting_leaves_qt_nothing_to_complain_of(
    qapp, qtlog, monkeypatch, tmp_path, grid, name, plot_mm, call
):
    def interrupt(*_):
        raise KeyboardInterrupt

    export = MapExport(generate_map(MapSettings(9, grid=grid), "stop"), "", MapOptions(plot_mm=plot_mm))
    monkeypatch.setattr(QPainter, call, interrupt)
    with pytest.raises(KeyboardInterrupt):
        format_for(tmp_path / name, MAP_FORMATS).write(export, tmp_path / name, no_progress)
    assert [record.message for record in qtlog.records] == []
