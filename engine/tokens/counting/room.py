"""What can be told about a request by adding up, with no count."""

from collections.abc import Iterable

from engine.tokens.games.game import Region
from engine.tokens.settings import Bounds, TokenSettings

Kinds = tuple[int, ...]


def room(settings: TokenSettings, regions: Iterable[Region], kinds: Kinds) -> int:
    """The most tokens of these kinds that the regions can hold."""
    return sum(settings.room(region, kinds) for region in regions)


def need(settings: TokenSettings, regions: Iterable[Region], kinds: Kinds) -> int:
    """The fewest tokens of these kinds that the regions' ranges call for."""
    if not settings.ranges:
        return 0
    is_all = len(kinds) == len(settings.types)
    return sum(
        max(sum(bounds.by_kind[kind][0] for kind in kinds), bounds.in_all[0] if is_all else 0)
        for bounds in (settings.bounds[region.code] for region in regions)
    )


def each_and_all(settings: TokenSettings) -> list[Kinds]:
    """Each type alone, and then all of them together."""
    return list(dict.fromkeys([*((kind,) for kind in settings.kinds), settings.kinds]))


def asked(settings: TokenSettings, kinds: Kinds) -> int:
    return sum(settings.counts[kind] for kind in kinds)


def can_be_filled(bounds: Bounds) -> bool:
    least, most = map(sum, zip(*bounds.by_kind, strict=True))
    in_all = max(least, bounds.in_all[0]), min(most, bounds.in_all[1])
    return all(low <= high for low, high in (*bounds.by_kind, in_all))


def adds_up(settings: TokenSettings) -> bool:
    """If not, there is no legal deal, however large the request."""
    regions = settings.board.regions
    return all(map(can_be_filled, settings.bounds.values())) and all(
        need(settings, regions, kinds) <= asked(settings, kinds) <= room(settings, regions, kinds)
        for kinds in each_and_all(settings)
    )


def tightened_bounds(settings: TokenSettings) -> dict[str, Bounds]:
    """A region cannot have the tokens that the others need. So a type that is pinned everywhere costs nothing."""
    needs = [sum(bounds.by_kind[kind][0] for bounds in settings.bounds.values()) for kind in settings.kinds]
    if not any(needs):
        return settings.bounds
    return {
        code: bounds._replace(
            by_kind=tuple(
                (least, min(most, least + count - needed) if needed else most)
                for (least, most), count, needed in zip(bounds.by_kind, settings.counts, needs, strict=True)
            )
        )
        for code, bounds in settings.bounds.items()
    }


def areas_of(settings: TokenSettings) -> dict[tuple[str, ...], list[Region]]:
    """The regions by their storms. They are in the order of the regions, so renaming a storm changes no seed's deal."""
    areas: dict[tuple[str, ...], list[Region]] = {}
    for region in settings.board.regions:
        areas.setdefault(region.storms, []).append(region)
    return areas
