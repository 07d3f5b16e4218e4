"""The countries that a nationality stands for, however a register or a list words it."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

from kyb.domain.identity.country import country_of, parse_jurisdiction
from kyb.domain.identity.legal_forms import words
from kyb.sources.country_names import as_country

_SEPARATOR = re.compile(r"[,;/&+|()-]| (?:and|et|e|i|og|un) ", re.IGNORECASE)
_PADDING = frozenset({"citizen", "citizenship", "national", "nationality", "subject", "dual", "of", "the"})
# The genders of an adjective: canadien and canadienne, russo and russa, ruský and ruské.
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=n)ne|[aeiouy]+)$")


@lru_cache(maxsize=1000)
def countries_in(written: str) -> frozenset[str | None]:
    """Each country's code, and None for a part that is not understood."""
    if codes := _codes(written):
        return frozenset(codes)
    parts = [part for part in _SEPARATOR.split(written) if _key(part)]
    return frozenset(code for part in parts for code in _codes(part) or [as_country(part)])


def _codes(text: str) -> set[str]:
    code = parse_jurisdiction(text)
    return {country_of(code)} if code else _table().get(_key(text), set())


def _key(text: str) -> str:
    return " ".join(_ENDING.sub("", word) for word in words(text) if word not in _PADDING)


@cache
def _table() -> dict[str, set[str]]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    codes = defaultdict(set)
    for code, wordings in table.items():
        for wording in wordings.split(","):
            codes[_key(wording)].add(code)
    return dict(codes)
