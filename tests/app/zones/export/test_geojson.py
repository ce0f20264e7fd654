import json

import numpy as np
import pytest
import shapely
from shapely.geometry import shape

from app.main import main
from engine.zones.appearance import Marker, Place
from engine.zones.editing.town import with_town
from engine.zones.town.shapes import TownShapes
from tests.app.zones.export.samples import sample, write, written


def features(path, kind=None):
    collection = json.loads(path.read_text())
    assert collection["type"] == "FeatureCollection"
    found = [(each["properties"], shape(each["geometry"])) for each in collection["features"]]
    return [each for each in found if kind in (None, each[0]["kind"])]


def test_it_is_the_stored_town_in_metres_with_y_north(tmp_path):
    zone_map = with_town(sample(has_wall=True, has_river=True, surround="countryside"))
    path, town = write(zone_map, tmp_path / "m.geojson"), zone_map.town
    kinds = {"building": town.buildings, "street": town.streets, "river": [town.river], "bridge": town.bridges}
    for kind, things in (kinds | {"wall": town.walls, "gate": town.gates, "block": town.blocks}).items():
        assert [properties["id"] for properties, _ in features(path, kind)] == [each.id for each in things] != []
    ids = [properties["id"] for properties, _ in features(path)]
    assert len(set(ids)) == len(ids)
    wanted = shapely.transform(TownShapes(town).buildings, lambda points: points * (20, -20))
    for (properties, outline), building, own in zip(features(path, "building"), town.buildings, wanted, strict=True):
        assert outline.hausdorff_distance(own) < 0.01
        assert outline.exterior.distance(shapely.Point(properties["door"])) < 0.005
        assert properties["door"] == pytest.approx(np.multiply(building.door, (20, -20)), abs=0.5)
        assert (properties["use"], properties["name"]) == (building.use, building.name or None)
    for _, outline in features(path, "building") + features(path, "river"):
        assert outline.is_valid
        assert outline.exterior.is_ccw


def test_it_has_the_sea_and_says_what_is_secret(tmp_path):
    zone_map = with_town(sample(size=12))
    cellar = next(each.id for each in zone_map.town.buildings if not each.name)
    places, markers = {cellar: Place("Cellar ø", "temple", "A cult.")}, (Marker("Well", (2, 3), False, "Dry."),)
    path = write(written(zone_map, places=places, markers=markers), tmp_path / "m.geojson")
    [secret] = [properties for properties, _ in features(path, "building") if properties["secret"]]
    assert [secret[key] for key in ("id", "name", "use", "note")] == [cellar, "Cellar ø", "temple", "A cult."]
    [(marker, spot)] = features(path, "marker")
    assert (marker["name"], marker["note"], marker["secret"], spot.coords[0]) == ("Well", "Dry.", False, (40, -60))
    assert features(path, "water")


def test_a_command_writes_the_town_of_a_map_in_any_style(tmp_path):
    for style in ("plots", "town"):
        flags = ["--size", "12", "--seed", "1", "--style", style]
        assert main(["map", *flags, "-o", str(tmp_path / f"{style}.geojson")]) == 0
    assert features(tmp_path / "plots.geojson") == features(tmp_path / "town.geojson") != []
