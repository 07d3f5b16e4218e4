"""What a document's words mean. The groups are explained in words.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from kyb.domain.identity.legal_forms import words
from kyb.domain.run.kinds import Role

ROLES: tuple[Role, ...] = ("settlor", "trustee", "protector", "beneficiary", "founder", "general_partner")
"""Those that make a beneficial owner without shares. Each is a group."""


@lru_cache(maxsize=20_000)
def says(text: str, *groups: str) -> bool:
    """Whether the text has a word of any of the groups."""
    return any(_pattern(group).search(_folded(text)) for group in groups)


@lru_cache(maxsize=50_000)
def is_word(text: str, *groups: str) -> bool:
    """Whether the whole text is a word of any of the groups."""
    return any(_pattern(group).fullmatch(_folded(text)) for group in groups)


def words_before(text: str, *groups: str) -> list[str]:
    """For each word of the groups that the text has, all that stands before it, in plain words."""
    folded = _folded(text)
    return [folded[: found.start()] for group in groups for found in _pattern(group).finditer(folded)]


@lru_cache(maxsize=20_000)
def _folded(text: str) -> str:
    return " ".join(words(text))


@cache
def _pattern(group: str) -> re.Pattern[str]:
    listed = "|".join(_groups()[group].split()).replace("*", r"\w*").replace("_", " ")
    return re.compile(rf"\b(?:{listed})\b")


@cache
def _groups() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
