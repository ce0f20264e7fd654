import shutil

from PySide6.QtWidgets import QLabel

from tests.support import FIXTURES


def test_a_map_that_version_1_saved_counts_as_saved_and_save_leaves_it_alone(launch, folders):
    folders.data.mkdir(parents=True, exist_ok=True)
    shutil.copy(FIXTURES / "version-1" / "maps.db", folders.data)
    user = launch()
    document = user.zones.document
    entries, maps = document.library.store.entries(), user.saved()
    assert len(maps) > 1
    for map_id, stored in maps.items():
        document.open_saved(map_id)
        user.settle()
        assert user.map == stored
        assert document.is_saved
        captions = " ".join(label.text() for label in user.zones.canvas.findChildren(QLabel))
        assert f"Saved with the ID {map_id}" in captions
        assert not user.zones.form.save_new_button.isVisible()
        user.act("save")
        assert (document.saved_id, document.is_saved) == (map_id, True)
    assert document.library.store.entries() == entries
    assert user.saved() == maps
    assert user.drafts() == []
