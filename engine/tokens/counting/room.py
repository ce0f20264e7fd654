"""What can be told about a request by adding up, with no count."""

from collections.abc import Iterable

from engine.tokens.games.game import Region
from engine.tokens.settings import Bounds, DealSettings

TypeIndexes = tuple[int, ...]


def room(settings: DealSettings, regions: Iterable[Region], indexes: TypeIndexes) -> int:
    """The most tokens of these types that the regions can hold."""
    layers = [layer for layer in _by_layer(settings, indexes) if layer]
    return sum(settings.room(region, layer) for region in regions for layer in layers)


def need(settings: DealSettings, regions: Iterable[Region], indexes: TypeIndexes) -> int:
    """The fewest tokens of these types that the regions' ranges call for."""
    if not settings.ranges:
        return 0
    first, second = _by_layer(settings, indexes)
    is_all = first == settings.layers[0]
    return sum(
        max(sum(bounds.by_type[index][0] for index in first), bounds.in_all[0] if is_all else 0)
        + sum(bounds.by_type[index][0] for index in second)
        for bounds in (settings.bounds[region.code] for region in regions)
    )


def _by_layer(settings: DealSettings, indexes: TypeIndexes) -> tuple[TypeIndexes, TypeIndexes]:
    first = tuple(index for index in indexes if index in settings.layers[0])
    return first, tuple(index for index in indexes if index not in first)


def each_and_all(settings: DealSettings) -> list[TypeIndexes]:
    """Each type alone, and then those of each layer together."""
    return list(dict.fromkeys([*((index,) for index in settings.type_indexes), *settings.layers]))


def asked(settings: DealSettings, indexes: TypeIndexes) -> int:
    """How many tokens of these types are dealt. Where some players get one more, it is the fewest possible."""
    others = len(settings.types) - len(indexes)
    return sum(settings.counts[index] for index in indexes) + max(0, settings.spare_spaces - others)


def most_asked(settings: DealSettings, indexes: TypeIndexes) -> int:
    return sum(settings.counts[index] for index in indexes) + min(settings.spare_spaces, len(indexes))


def can_be_filled(settings: DealSettings, region: Region) -> bool:
    bounds = settings.bounds[region.code]
    spans = [bounds.by_type[index] for index in settings.layers[0]]
    in_all = max(sum(low for low, _ in spans), bounds.in_all[0]), min(sum(high for _, high in spans), bounds.in_all[1])
    return all(low <= high for low, high in (*bounds.by_type, in_all))


def adds_up(settings: DealSettings) -> bool:
    """If not, there is no legal deal, however large the request."""
    regions = settings.game.regions
    return all(can_be_filled(settings, region) for region in regions) and all(
        need(settings, regions, indexes) <= most_asked(settings, indexes)
        and asked(settings, indexes) <= room(settings, regions, indexes)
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
