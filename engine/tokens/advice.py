"""Why a request is impossible, and the nearest requests that are not."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from engine.errors import GroundplanError
from engine.progress import Progress, held_at
from engine.text.phrases import counted, listed
from engine.tokens.boards.board import Region
from engine.tokens.counting.count import DealCount
from engine.tokens.profiles.profile import COMBINED, KIND_NAMES, KINDS, MANSION, MOBILE_HOME
from engine.tokens.settings import TokenSettings

Counts = tuple[int, ...]


@dataclass(frozen=True)
class Fix:
    label: str
    settings: TokenSettings


class ImpossibleRequestError(GroundplanError):
    """No legal deal exists. Each of `fixes` has been checked to have one."""

    def __init__(self, cause: str, fixes: tuple[Fix, ...]) -> None:
        self.cause = cause
        self.fixes = fixes
        super().__init__("\n".join([cause, "Any of these works:", *(f"- {fix.label}" for fix in fixes)]))


def refusal(settings: TokenSettings, progress: Progress) -> ImpossibleRequestError:
    progress = held_at(progress, 0)
    smaller = DealCount(settings, progress).possible_counts()
    cause = _lack_of_room(settings) or _lack_of_balance(settings, smaller, progress)
    fixes = (_fewer_tokens(settings, smaller), *_lifted_limits(settings, progress), *_wider(settings, progress))
    return ImpossibleRequestError(cause, fixes)


def _noun(kinds: tuple[int, ...]) -> str:
    return KIND_NAMES[kinds[0]] if len(kinds) == 1 else "token"


def _room(settings: TokenSettings, regions: list[Region], kinds: tuple[int, ...]) -> int:
    return sum(settings.room(region, kinds) for region in regions)


def _what_shrinks(settings: TokenSettings, regions: list[Region], kinds: tuple[int, ...]) -> str:
    unlimited = replace(settings, limits=frozenset())
    limited = [region.code for region in regions if settings.room(region, kinds) < unlimited.room(region, kinds)]
    barred = [region.code for region in regions if not settings.room(region, kinds)]
    reasons = [f"the limit on {listed(limited)}"] if limited else []
    reasons += [f"a weight of 0 in {listed(barred, most=5)}"] if barred else []
    return f", because of {' and '.join(reasons)}" if reasons else ""


def _lack_of_room(settings: TokenSettings) -> str | None:
    regions, wanted = list(settings.board.regions), sum(settings.counts)
    if wanted > settings.board.spaces:
        return f"The board has {counted(settings.board.spaces, 'space')}, too few for {counted(wanted, 'token')}."
    for kinds in ((MANSION,), (MOBILE_HOME,), KINDS):
        wanted, room = sum(settings.counts[kind] for kind in kinds), _room(settings, regions, kinds)
        if wanted > room:
            reason = _what_shrinks(settings, regions, kinds)
            return f"The board has room for only {counted(room, _noun(kinds))}, not {wanted}{reason}."
    return None


def _lack_of_balance(settings: TokenSettings, smaller: list[Counts], progress: Progress) -> str:
    difference = settings.storm_difference
    rule = f"Storm totals may differ by at most {difference}." if difference else "All storm totals must be equal."
    mansions, homes = settings.counts
    for kind in KINDS if settings.profile.balance != COMBINED else ():
        wanted, noun = settings.counts[kind], KIND_NAMES[kind]
        if wanted not in (counts[kind] for counts in smaller):
            spaces = settings.board.spaces
            alone = replace(settings, mansions=spaces * (kind == MANSION), mobile_homes=spaces * (kind != MANSION))
            possible = [counts[kind] for counts in DealCount(alone, progress).possible_counts()]
            if wanted > possible[-1]:
                most = f"at most {counted(possible[-1], noun)}" if possible[-1] else f"no {noun}s"
                return f"{_scarcest(settings, (kind,))}, so {most} can be balanced. {rule}"
            place = bisect_left(possible, wanted)
            nearest = f"the nearest numbers that can are {possible[place - 1]} and {possible[place]}"
            return f"{counted(wanted, noun)} cannot be shared evenly enough among the storms; {nearest}. {rule}"
    request = f"{counted(mansions, 'mansion')} and {counted(homes, 'mobile home')}"
    is_near = mansions + homes - max(map(sum, smaller)) <= 2 * len(settings.board.storms)
    if is_near and _has_room_for_more(settings, progress):
        return f"{request} cannot be shared evenly enough among the storms. {rule}"
    most = f"at most {max(map(sum, smaller))} of these {mansions + homes} tokens"
    return f"{_scarcest(settings, KINDS)}, so {most} can be balanced. {rule}"


def _has_room_for_more(settings: TokenSettings, progress: Progress) -> bool:
    """Whether a somewhat larger request works. Then the numbers do not divide, and no storm is too small."""
    spare = len(settings.board.storms)
    larger = replace(settings, mansions=settings.mansions + spare, mobile_homes=settings.mobile_homes + spare)
    possible = DealCount(larger, progress).possible_counts()
    return any(mansions >= settings.mansions and homes >= settings.mobile_homes for mansions, homes in possible)


def _scarcest(settings: TokenSettings, kinds: tuple[int, ...]) -> str:
    board = settings.board
    rooms = {storm: _room(settings, board.regions_of(storm), kinds) for storm in board.storms}
    storm = min(rooms, key=rooms.__getitem__)
    regions, room = board.regions_of(storm), counted(rooms[storm], _noun(kinds))
    if rooms[storm] + settings.storm_difference >= max(rooms.values()):
        return "The storms share too many of their spaces"
    if len(regions) > 1:
        return f"{storm} has room for only {room}{_what_shrinks(settings, regions, kinds)}"
    if not rooms[storm]:
        state = f"where the weight for {_noun(kinds)}s is 0"
    elif rooms[storm] < regions[0].spaces:
        state = f"which is limited to {room}"
    else:
        state = f"which has {counted(regions[0].spaces, 'space')}"
    return f"{storm} exists only in {regions[0].name}, {state}"


def _fewer_tokens(settings: TokenSettings, smaller: list[Counts]) -> Fix:
    def nearness(counts: Counts) -> tuple[int, int]:
        pairs = combinations(zip(counts, settings.counts, strict=True), 2)
        return sum(counts), -sum(abs(one * other_asked - other * asked) for (one, asked), (other, other_asked) in pairs)

    counts = max(smaller, key=nearness)
    return Fix(f"Deal {_request(settings, counts)}", settings.with_counts(counts))


def _request(settings: TokenSettings, counts: Counts) -> str:
    return listed(each.noun.counted(count) for each, count in zip(settings.types, counts, strict=True))


def _lifted_limits(settings: TokenSettings, progress: Progress) -> Iterator[Fix]:
    def works(limits: frozenset[str]) -> bool:
        return DealCount(replace(settings, limits=limits), progress).is_possible()

    if not settings.limits or not works(frozenset()):
        return
    lifts = [[code] for code in sorted(settings.limits) if works(settings.limits - {code})]
    if not lifts:
        staying: frozenset[str] = frozenset()
        for code in sorted(settings.limits):
            staying |= {code} if works(staying | {code}) else set()
        lifts = [sorted(settings.limits - staying)]
    for codes in lifts[:3]:
        yield Fix(f"Lift the limit on {listed(codes)}", replace(settings, limits=settings.limits.difference(codes)))


def _wider(settings: TokenSettings, progress: Progress) -> Iterator[Fix]:
    def works(difference: int) -> bool:
        return DealCount(replace(settings, difference=difference), progress).is_possible()

    differences = range(settings.storm_difference + 1, min(sum(settings.counts), settings.board.spaces) + 1)
    if differences and works(differences[-1]):
        difference = differences[bisect_left(differences, True, key=works)]
        yield Fix(f"Allow a storm difference of {difference}", replace(settings, difference=difference))
