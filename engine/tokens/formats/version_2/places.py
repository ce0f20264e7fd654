"""A set of regions in a code, by their places on the board: a few as gaps, and many as a bit for each region."""

from collections.abc import Collection
from itertools import pairwise

from engine.text.codes import CodeReader, CodeWriter

# A number of so many bits takes one byte.
_BITS = 7


def write_places(writer: CodeWriter, places: Collection[int], regions: int) -> None:
    starts = range(0, regions, _BITS)
    if len(places) > len(starts):
        writer.number(0)
        for start in starts:
            writer.number(sum(1 << bit for bit in range(_BITS) if start + bit in places))
    else:
        writer.number(len(places) + 1)
        for earlier, place in pairwise([-1, *sorted(places)]):
            writer.number(place - earlier - 1)


def read_places(reader: CodeReader, regions: int) -> list[int]:
    places: list[int] = []
    if header := reader.number(regions + 1):
        for _ in range(header - 1):
            start = places[-1] + 1 if places else 0
            places.append(start + reader.number(regions - 1 - start))
    else:
        for start in range(0, regions, _BITS):
            bits = reader.number(2 ** min(_BITS, regions - start) - 1)
            places += [start + bit for bit in range(_BITS) if bits >> bit & 1]
    return places
