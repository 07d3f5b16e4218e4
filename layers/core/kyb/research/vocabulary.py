"""The checklist's knowledge of language, compiled from the files in `words/`.

A pattern is a regular expression for whole words of lower-case ASCII text with no punctuation.
It may also use

    @        for the company, or one of its people
    ~3       for up to three words of any kind
    <name>   for one of the shorthands in grammar.toml
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from anyascii import anyascii

COMPANY = "@"


@cache
def table(name: str) -> dict[str, re.Pattern[str]]:
    """One pattern for each row of a table, in the English file's order."""
    return {row: _pattern(name, row) for row in _english()[name]}


def phrases(name: str) -> re.Pattern[str]:
    return _pattern("phrases", name)


def cue(name: str) -> re.Pattern[str]:
    return _pattern("cues", name)


@cache
def _pattern(name: str, row: str) -> re.Pattern[str]:
    """It covers every language."""
    languages = (_english(), *_languages().values())
    return _compile([pattern for language in languages for pattern in language.get(name, {}).get(row, ())])


@cache
def fillers() -> frozenset[str]:
    return frozenset(_english()["fillers"].split())


def cue_pairs() -> dict[str, list[str]]:
    return dict(_english()["pairs"])


@cache
def common_surnames() -> frozenset[str]:
    return frozenset(_load("surnames")["common"].split())


def english_search_terms() -> str:
    return str(_english()["search"])


def local_search_terms(country: str) -> str | None:
    """In the country's own language, if that is not English and the checklist knows it."""
    spoken = (language for language in _languages().values() if country in language["countries"])
    return next((language["search"] for language in spoken), None)


def _compile(patterns: list[str]) -> re.Pattern[str]:
    source = anyascii("|".join(patterns))
    for name, shorthand in _english()["shorthands"].items():
        # One that may stand for no words at all brings its own spaces.
        written = f"<{name}> " if shorthand.endswith(("*", "}")) else f"<{name}>"
        source = source.replace(written, f"({shorthand})")
    source = re.sub(r"~(\d+) ", r"(\\S+ ){0,\1}", source)
    # Groups that capture would slow every match down.
    source = re.sub(r"\((?!\?)", "(?:", source)
    return re.compile(rf"(?<!\S)(?:{source})(?!\S)")


@cache
def _english() -> dict[str, Any]:
    return _load("grammar") | _load("terms") | _load("cues") | _load("roles")


@cache
def _languages() -> dict[str, Any]:
    return _load("languages")


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("kyb.research") / "words" / f"{name}.toml").read_text("utf-8"))
