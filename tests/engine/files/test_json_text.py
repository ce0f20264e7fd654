import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import GroundplanError
from engine.files.json_text import MAX_DEPTH, JsonLimits, parse_json


def nested(depth):
    return '{"a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def use_from_further_down(document, calls=50):
    """As the settings are: read at launch, and compared or written from deep inside the window's calls."""
    if calls:
        return use_from_further_down(document, calls - 1)
    return json.loads(json.dumps(document, indent=1)) == document


def accepted_depths():
    accepted = []
    for depth in range(2, sys.getrecursionlimit() + 10):
        try:
            document = parse_json(nested(depth), "file", JsonLimits())
        except GroundplanError:
            continue
        assert use_from_further_down(document)
        accepted.append(depth)
    return accepted


def test_whatever_nesting_is_accepted_can_be_used_later_on_any_thread():
    with ThreadPoolExecutor(1) as worker:
        assert worker.submit(accepted_depths).result() == accepted_depths() == list(range(2, MAX_DEPTH + 1))


def test_brackets_in_text_are_not_nesting():
    name = '\\"' + "[" * 100
    assert parse_json(json.dumps({"name": name}), "file", JsonLimits()) == {"name": name}


def test_too_deep_a_file_is_refused_with_its_line():
    with pytest.raises(GroundplanError, match=r"line 2: .*16 levels"):
        parse_json("\n" + nested(MAX_DEPTH + 1), "file", JsonLimits())
