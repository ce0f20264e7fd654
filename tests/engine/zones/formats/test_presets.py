from engine import MapSettings
from engine.zones.appearance import Drawing
from engine.zones.formats.presets import add_preset_file, load_presets, save_preset
from tests.support import AWKWARD_NAMES


def test_a_preset_with_grouped_digits_is_read_as_meant_or_refused(tmp_path):
    save_preset(tmp_path, "Mine", MapSettings())
    text = (path := tmp_path / "Mine.json").read_text()
    path.write_text(text.replace(": 500", ': "1.200"'))
    assert load_presets(tmp_path)[0][0].settings.types[0].zone_max_size == 1200
    path.write_text(text.replace(": 500", ': "3.000"'))
    assert "could mean 3 or 3000" in load_presets(tmp_path)[1][0]


def test_presets_keep_any_name_and_outlive_a_broken_neighbour(tmp_path):
    for name in AWKWARD_NAMES * 2:
        save_preset(tmp_path, name, MapSettings(8))
    (tmp_path / "broken.json").write_text("{")
    presets, problems = load_presets(tmp_path)
    assert sorted((preset.name, preset.settings.size) for preset in presets) == sorted(
        (name, 8) for name in AWKWARD_NAMES
    )
    assert [problem.split(":")[0] for problem in problems] == ["broken.json, line 1"]


def test_a_preset_keeps_its_style_surround_wall_river_and_names_through_a_copy(tmp_path):
    drawing = Drawing("town", "ink", "countryside", has_river=True, names="german")
    save_preset(tmp_path / "theirs", "Port", MapSettings(8), drawing)
    save_preset(tmp_path / "mine", "Port", MapSettings(8))
    added = [add_preset_file(tmp_path / "mine", tmp_path / "theirs" / "Port.json") for _ in range(2)]
    kept = {"style": "town", "surround": "countryside", "has_wall": False, "has_river": True, "era": "medieval"}
    kept |= {"plot_length": 6, "in_kilometres": False, "names": "german"}
    assert [(each.name, each.drawing) for each in added] == [("Port 2", kept)] * 2
    assert {each.name: each.drawing for each in load_presets(tmp_path / "mine")[0]} == {"Port": {}, "Port 2": kept}
