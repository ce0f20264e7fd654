"""Prints the CPU time of one slow request, and a digest of its outcome. It runs on version 1.0.0 too."""

import csv
import hashlib
import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from engine import GroundplanError, TokenSettings, deal_tokens, load_board, load_profile, token_odds


def large_usa():
    _, *rows = csv.reader((Path(__file__).parents[2] / "resources/boards/usa.csv").read_text("utf-8").splitlines())
    return [(code, name, 4 * int(spaces), groups) for code, name, spaces, groups in rows]


def chain():
    """Eight groups, each of which shares a region with the next."""
    groups = ("Fire", "Snow", "Hail", "Flood", "Wind", "Quake", "Dust", "Fog")
    regions = [*((8, group) for group in groups), *((4, "+".join(pair)) for pair in pairwise(groups))]
    return [(f"R{number}", f"Region {number}", *region) for number, region in enumerate(regions)]


def deal(settings):
    try:
        return deal_tokens(settings, "bench").mansions
    except GroundplanError as refusal:
        return str(refusal)


def odds(settings):
    return [round(mean, 9) for mean in token_odds(settings).mansions.values()]


# The board, profile, counts, difference and work, and how many times faster than version 1.0.0 it should be.
CASES = {
    "Dealing 50 + 40 tokens on 388 spaces": (large_usa, "Coastal Elites", (50, 40), None, deal, 1),
    "Counting the odds of 50 + 40 tokens on 388 spaces": (large_usa, "Coastal Elites", (50, 40), None, odds, 5),
    "Refusing 999 + 999 tokens on 388 spaces, with a fix": (large_usa, "Coastal Elites", (999, 999), None, deal, 5),
    "Dealing 30 + 30 tokens on a chain of 8 storms": (chain, "Balanced Random", (30, 30), 3, deal, 5),
}


def main():
    rows, profile, counts, difference, work, _ = CASES[sys.argv[1]]
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "board.csv")).open("w", newline="") as file:
            csv.writer(file).writerows([("code", "name", "spaces", "storms"), *rows()])
        settings = TokenSettings(load_profile(profile), *counts, board=load_board(path), difference=difference)
    start = process_time()
    outcome = work(settings)
    print((process_time() - start) * 1000, hashlib.sha256(repr(outcome).encode()).hexdigest())


if __name__ == "__main__":
    main()
