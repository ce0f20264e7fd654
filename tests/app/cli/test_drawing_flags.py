from engine import generate_map, write_map
from engine.zones.editing.annotate import set_note


def style_of(made):
    return made[0]["drawing"]["style"], made[0]["drawing"]["theme"]


def test_a_map_keeps_its_own_drawing_unless_a_flag_is_given(objects):
    assert style_of(objects("map")) == ("plots", "colour")
    assert style_of(objects("map --style Town --theme ink --save -o town.groundplan")) == ("town", "ink")
    for source in ("map --from town.groundplan", "saved show 1"):
        assert style_of(objects(f"{source} --style districts")) == ("districts", "ink")
        assert style_of(objects(source)) == ("town", "ink")


def test_names_and_notes_are_printed(run, objects):
    zone_map = set_note(generate_map(), 1, "Wolves")
    write_map(zone_map, "noted.groundplan")
    assert {zone["id"]: zone["name"] for zone in objects("map --from noted.groundplan")[0]["zones"]} == zone_map.names
    printed = run("map --from noted.groundplan")[1]
    for text in (*zone_map.names.values(), "Wolves", f"Title: {zone_map.title}", "Code: M0", "The code leaves out"):
        assert text in printed
