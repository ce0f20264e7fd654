"""Names that suit their places, and that are not taken."""

from collections.abc import Iterable, Mapping
from itertools import count

from engine.seeds import Stream
from engine.text.names import name_key
from engine.zones.naming.sites import BY_SEA, BY_WATER, Site
from engine.zones.naming.words import TITLE, draw_name, facts_missing

# On a map of few zones, so many draws go to finding a name that shares no word with another.
_FEW_ZONES = 100
_CHOOSY_DRAWS = 8
_SMALL_WORDS = {"the", "st"}
# On a map of many zones the short names run out, and only the first draw tries for one.
_MANY_ZONES = 1000
_SHORT_DRAWS = 30


def suggest_names(seed: str, sites: Mapping[int, Site], taken: Iterable[str]) -> dict[int, str]:
    """Each zone has a stream of its own, so one zone's name hardly depends on the others."""
    keys = set(map(name_key, taken))
    words = {word for key in keys for word in key.split()}
    names = {}
    for zone_id, site in sites.items():
        names[zone_id] = name = _free_name(site, Stream(seed, f"name {zone_id}"), keys, words)
        keys.add(name.casefold())
        words.update(name.casefold().split())
    return names


def suggest_title(seed: str, sites: Iterable[Site], other_than: str = "") -> str:
    return _free_name(whole_site(sites), Stream(seed, TITLE), {name_key(other_than)}, set())


def whole_site(sites: Iterable[Site]) -> Site:
    return Site(TITLE, frozenset(fact for site in sites for fact in site.facts & {BY_SEA, BY_WATER}))


def lacks_its_water(name: str, site: Site) -> bool:
    return bool(facts_missing(name, site.facts) & {BY_SEA, BY_WATER})


def _free_name(site: Site, stream: Stream, keys: set[str], words: set[str]) -> str:
    choosy_draws = _CHOOSY_DRAWS if len(keys) < _FEW_ZONES else 0
    short_draws = _SHORT_DRAWS if len(keys) < _MANY_ZONES else 1

    def is_free(draw: int, key: str) -> bool:
        return key not in keys and (draw >= choosy_draws or words.intersection(key.split()) <= _SMALL_WORDS)

    drawn = ((draw, draw_name(site.look, stream, is_crowded=draw >= short_draws)) for draw in count())
    return next(name for draw, name in drawn if is_free(draw, name.casefold()) and not facts_missing(name, site.facts))
