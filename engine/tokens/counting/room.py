"""What can be told about a request by adding up, with no count."""

from collections.abc import Iterable

from engine.tokens.games.game import Region
from engine.tokens.settings import Bounds, DealSettings

TypeIndexes = tuple[int, ...]


def room(settings: DealSettings, regions: Iterable[Region], indexes: TypeIndexes) -> int:
    """The most tokens of these types that the regions can hold."""
    return sum(settings.room(region, indexes) for region in regions)


def need(settings: DealSettings, regions: Iterable[Region], indexes: TypeIndexes) -> int:
    """The fewest tokens of these types that the regions' ranges call for."""
    if not settings.ranges:
        return 0
    is_all = len(indexes) == len(settings.types)
    return sum(
        max(sum(bounds.by_type[index][0] for index in indexes), bounds.in_all[0] if is_all else 0)
        for bounds in (settings.bounds[region.code] for region in regions)
    )


def each_and_all(settings: DealSettings) -> list[TypeIndexes]:
    """Each type alone, and then all of them together."""
    return list(dict.fromkeys([*((index,) for index in settings.type_indexes), settings.type_indexes]))


def asked(settings: DealSettings, indexes: TypeIndexes) -> int:
    return sum(settings.counts[index] for index in indexes)


def can_be_filled(bounds: Bounds) -> bool:
    least, most = map(sum, zip(*bounds.by_type, strict=True))
    in_all = max(least, bounds.in_all[0]), min(most, bounds.in_all[1])
    return all(low <= high for low, high in (*bounds.by_type, in_all))


def adds_up(settings: DealSettings) -> bool:
    """If not, there is no legal deal, however large the request."""
    regions = settings.game.regions
    return all(map(can_be_filled, settings.bounds.values())) and all(
        need(settings, regions, indexes) <= asked(settings, indexes) <= room(settings, regions, indexes)
        for indexes in each_and_all(settings)
    )


def tightened_bounds(settings: DealSettings) -> dict[str, Bounds]:
    """A region cannot have the tokens that the others need. So a type that is pinned everywhere costs nothing."""
    needs = [sum(bounds.by_type[index][0] for bounds in settings.bounds.values()) for index in settings.type_indexes]
    if not any(needs):
        return settings.bounds
    return {
        code: bounds._replace(
            by_type=tuple(
                (least, min(most, least + count - needed) if needed else most)
                for (least, most), count, needed in zip(bounds.by_type, settings.counts, needs, strict=True)
            )
        )
        for code, bounds in settings.bounds.items()
    }


def areas_of(settings: DealSettings) -> dict[tuple[str, ...], list[Region]]:
    """The regions by their groups. They are in the order of the regions, so renaming a group changes no seed's deal."""
    areas: dict[tuple[str, ...], list[Region]] = {}
    for region in settings.game.regions:
        areas.setdefault(region.groups, []).append(region)
    return areas
