"""The fixes of a refusal, as changes to the command's flags."""

import re
import shlex
from argparse import Namespace
from collections.abc import Iterator

from app.cli.token_settings import own_flag
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.games.token_types import USA_TYPES, find_type_index
from engine.tokens.ranges import TokenRange
from engine.tokens.settings import DealSettings


def refusal_with_flags(
    error: ImpossibleRequestError, asked: DealSettings, options: Namespace, profile_flag: str
) -> str:
    fixes = [f"- {fix.label} ({flags_for(fix.settings, asked, options, profile_flag)})" for fix in error.fixes]
    return "\n".join([error.cause, "Any of these works:", *fixes])


def flags_for(fixed: DealSettings, asked: DealSettings, options: Namespace, profile_flag: str) -> str:
    """Such as `leave out --limit CA`, `--mansions 12` or both."""
    dropped = _rule_flags(asked, fixed)
    if fixed.difference is None and asked.difference is not None:
        dropped.append(f"--difference {asked.difference}")
    added = [*_count_flags(fixed, asked, options), *_rule_flags(fixed, asked)]
    if fixed.difference not in (None, asked.difference):
        added.append(f"--difference {fixed.difference}")
    if fixed.profile != asked.profile:
        added.append(f"{profile_flag} {_word(fixed.profile.name)}")
    parts = [f"leave out {' '.join(dropped)}"] if dropped else []
    if added:
        parts.append(f"{'use ' if dropped else ''}{' '.join(added)}")
    return ", and ".join(parts)


def _count_flags(fixed: DealSettings, asked: DealSettings, options: Namespace) -> Iterator[str]:
    by_token_flag = [name for name, _ in options.token or []]
    for each, count, asked_count in zip(fixed.types, fixed.counts, asked.counts, strict=True):
        if count != asked_count:
            # --token overrides --mansions and --mobile-homes.
            if (usual := find_type_index(USA_TYPES, each.name)) is None or any(map(each.noun.matches, by_token_flag)):
                yield f"--token {_word(f'{each.name}={count}')}"
            else:
                yield f"{own_flag(USA_TYPES[usual])} {count}"


def _rule_flags(settings: DealSettings, other: DealSettings) -> list[str]:
    """The limits and ranges that only the first has."""
    limits = [f"--limit {_word(settings.game.called(code))}" for code in sorted(settings.limits - other.limits)]
    return limits + [
        _range_flag(each, settings.game.called(each.region)) for each in settings.ranges if each not in other.ranges
    ]


def _range_flag(given: TokenRange, region: str) -> str:
    place = f"{region}:{given.token}" if given.token else region
    return f"--range {_word(f'{place}={given.least},{given.most}')}"


def _word(text: str) -> str:
    """Double quotes where they do, since every shell knows those."""
    if re.fullmatch(r"[\w.,:=+-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
