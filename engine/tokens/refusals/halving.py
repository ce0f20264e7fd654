"""Searches by halves, where adding or tightening a rule can only make a request harder."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def most_that_work(rules: Sequence[T], works: Callable[[list[T]], bool]) -> list[T]:
    """Rules that work together, and to which no other can be added. Earlier rules come first."""

    def add(kept: list[T], more: Sequence[T]) -> list[T]:
        if not more or works([*kept, *more]):
            return [*kept, *more]
        half = len(more) // 2
        return add(add(kept, more[:half]), more[half:]) if half else kept

    return add([], rules)


def fewest_that_fail(rules: Sequence[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Of rules that fail together, some that still do, and of which none can be left out."""

    def needed(given: list[T], among: Sequence[T]) -> list[T]:
        if len(among) <= 1:
            return list(among)
        first, second = among[: len(among) // 2], among[len(among) // 2 :]
        of_second = [] if fails([*given, *first]) else needed([*given, *first], second)
        of_first = [] if of_second and fails([*given, *of_second]) else needed([*given, *of_second], first)
        return of_first + of_second

    return needed([], rules)


def first_that_works(choices: Sequence[T], works: Callable[[T], bool]) -> T | None:
    """Of choices that run from tight to loose. It is mostly an early one, so those are tried first."""
    if not choices or not works(choices[-1]):
        return None
    end = 1
    while end < len(choices) and not works(choices[end - 1]):
        end *= 2
    return choices[bisect_left(choices, True, end // 2, min(end, len(choices)) - 1, key=works)]
