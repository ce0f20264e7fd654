"""Names that suit their places, and that are not taken."""

from collections.abc import Iterable, Mapping
from itertools import count

from engine.seeds import Stream
from engine.text.names import name_key
from engine.zones.naming.name_set import NameSet
from engine.zones.naming.set_file import TITLE, ZONE
from engine.zones.naming.sites import BY_SEA, BY_WATER, DISTRICT, Site
from engine.zones.settings import MAX_NAME_LENGTH

# On a map of few zones, so many draws go to finding a name that shares no word with another.
_FEW_ZONES = 100
_CHOOSY_DRAWS = 8
_SMALL_WORDS = {"the", "st", "of", "de", "del", "el", "la", "los", "las", "am", "an", "im", "der", "den"}
# On a map of many zones the short names run out, and only the first draw tries for one.
_MANY_ZONES = 1000
_SHORT_DRAWS = 30
# A user's set may have no name left that suits. Then any will do, with a number.
_MOST_DRAWS = 200


def suggest_names(name_set: NameSet, seed: str, sites: Mapping[int, Site], taken: Iterable[str]) -> dict[int, str]:
    """Each zone has a stream of its own, so one zone's name hardly depends on the others."""
    keys = set(map(name_key, taken))
    words = {word for key in keys for word in key.split()}
    names = {}
    for zone_id, site in sites.items():
        kind = TITLE if site.is_settlement else ZONE + site.look
        names[zone_id] = name = _free_name(name_set, kind, site, Stream(seed, f"name {zone_id}"), keys, words)
        keys.add(name.casefold())
        words.update(name.casefold().split())
    return names


def suggest_title(name_set: NameSet, seed: str, sites: Iterable[Site], other_than: str = "") -> str:
    return _free_name(name_set, TITLE, whole_site(sites), Stream(seed, TITLE), {name_key(other_than)}, set())


def whole_site(sites: Iterable[Site]) -> Site:
    """What the map's title must suit."""
    return Site(TITLE, frozenset({DISTRICT, *(fact for site in sites for fact in site.facts & {BY_SEA, BY_WATER})}))


def lacks_its_water(name_set: NameSet, name: str, site: Site) -> bool:
    return bool(name_set.facts_missing(name, site.facts) & {BY_SEA, BY_WATER})


def _free_name(name_set: NameSet, kind: str, site: Site, stream: Stream, keys: set[str], words: set[str]) -> str:
    choosy_draws = _CHOOSY_DRAWS if len(keys) < _FEW_ZONES else 0
    short_draws = _SHORT_DRAWS if len(keys) < _MANY_ZONES else 1

    def is_free(draw: int, key: str) -> bool:
        return key not in keys and (draw >= choosy_draws or words.intersection(key.split()) <= _SMALL_WORDS)

    for draw in range(_MOST_DRAWS):
        name = name_set.draw(kind, stream) if draw < short_draws else name_set.draw_plentiful(kind, stream)
        if is_free(draw, name.casefold()) and not name_set.facts_missing(name, site.facts):
            return name
    numbered = (f"{name[: MAX_NAME_LENGTH - 6].strip()} {number}" for number in count(2))
    return next(each for each in numbered if each.casefold() not in keys)
