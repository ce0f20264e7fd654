import json
import re
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
import pytest

from engine import GroundplanError
from engine.files.models import read_model, rule, to_json, to_keyed_json


@dataclass(frozen=True)
class House:
    door: tuple[float, float]
    floors: Annotated[int, rule(title="The number of floors", span=(1, 9))] = 1
    use: Annotated[str, rule(choices=("home", "corn mill"))] = "home"
    is_secret: Annotated[bool, rule(key="secret")] = True


class Street(msgspec.Struct):
    street_name: Annotated[str, rule(clean=str.strip)]
    houses: Annotated[tuple[House, ...], rule(title="The houses", each="House", most=2)] = ()
    tags: tuple[str, ...] = ()
    tolls: dict[str, int] | None = None


def test_a_model_comes_back_from_its_json_even_with_numpy_numbers():
    street = Street("High", tags=("a", "b"), tolls={"cart": np.int64(2)})
    assert read_model(json.loads(json.dumps(to_json(street))), Street, "The street") == street


def test_a_field_is_written_under_the_key_in_its_rule():
    assert to_keyed_json(House((1, 2))) == {"door": (1, 2), "floors": 1, "use": "home", "secret": True}


def test_a_default_that_a_file_left_out_is_written_again():
    assert to_json(read_model({"door": [1, 2]}, House, "The house")) == to_json(House((1, 2)))


def test_spelling_is_forgiven_and_a_missing_or_null_key_gets_its_default():
    house = {"DOOR": ["1,5", 2], "floors": "2.0", "use": "Corn_Mill", "Secret": "False"}
    document = {"Street name": " High ", "houses": [house, {"door": [0, 0], "use": None}], "tags": "old"}
    houses = (House((1.5, 2), 2, "corn mill", False), House((0, 0)))
    assert read_model(document, Street, "The street") == Street("High", houses, ("old",))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"street_name": None}, "“street_name” must be text, in quotes."),
        ({"huoses": []}, "The street has the unknown key “huoses”. Did you mean “houses”?"),
        ({"houses": {}}, "The houses must be a list"),
        ({"houses": [{}] * 3}, "The houses are 3; the limit is 2."),
        ({"houses": [7]}, "House 1 must be an object"),
        ({"houses": [{}]}, "House 1 lacks the key “door”."),
        ({"houses": [{"door": [1]}]}, "House 1: “door” must be a list of 2 numbers"),
        ({"houses": [{"door": [1, "x"]}]}, "House 1: “door”: “x” is not a number."),
        ({"houses": [{"door": [1, 1], "floors": 10}]}, "House 1: The number of floors is “10”. Make it a whole"),
        ({"houses": [{"door": [1, 1], "use": "inn"}]}, "House 1: “use” “inn” is unknown. Use home or corn mill."),
        ({"tolls": {"cart": []}}, "The street has a value of the wrong kind"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(changes, message):
    with pytest.raises(GroundplanError, match=f"^{re.escape(message)}"):
        read_model({"street_name": "High"} | changes, Street, "The street")


def test_no_rule_holds_for_what_groundplan_stored_itself():
    street = Street(" High ", (House((0, 0), 99, "inn"),) * 3)
    assert msgspec.convert(to_json(street), Street) == street
