"""A tab or a format is added by registering it, and nothing else."""

from dataclasses import replace

from app.exporting import ExportFormat
from app.window import main_window, menus
from app.window.tabs import TABS, FileKind
from app.zones.export.dialog import export_dialog


def test_a_registered_tab_gets_its_page_its_shortcut_and_its_files(launch, monkeypatch, tmp_path):
    opened = []

    def build(context):
        tab = TABS[1].build(context)
        tab.openers = lambda: {"roster": opened.append}
        return tab

    third = replace(TABS[1], name="crews", title="Crews", file_kinds=(FileKind("roster", (".crew",)),), build=build)
    for module in (main_window, menus):
        monkeypatch.setattr(module, "TABS", (*TABS, third))
    user = launch()
    user.drop(tmp_path / "night.crew")
    assert (user.window.tabs.currentIndex(), opened) == (2, [tmp_path / "night.crew"])
    assert user.window.menu_actions["crews_tab"].shortcut().toString() == "Ctrl+3"


def test_a_registered_data_format_gets_its_button(user, monkeypatch, tmp_path):
    def write(export, path, progress):
        path.write_text(export.zone_map.seed)

    monkeypatch.setattr(export_dialog, "MAP_FORMATS", (ExportFormat(".dots", "Dots", write),))
    user.export("Dots")
    user.give_file(tmp_path / "map")
    assert (tmp_path / "map.dots").read_text() == user.map.seed
