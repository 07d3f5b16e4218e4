"""EDGAR's own ways of writing a company's name."""

import re
import tomllib
from functools import cache
from pathlib import Path

# Two letters before the slash keep `A/S` whole.
_TAGS = re.compile(r"(?:(?<=\w\w)|(?<=[.\s]))(?:\s*[/\\]+\s*[A-Z]{2,5})*\s*[/\\]*$", re.IGNORECASE)
_COMMON_WORDS = re.compile(
    r"\b(the|and|inc(orporated)?|corp(oration)?|co(mpany)?|ltd|limited|llc|lp)\b|[/\\].*"
)
_MOST_GIVEN_NAMES = 3


def spelled_out(title: str) -> list[str]:
    """The name without its tags, as in `/DE/` or `/NEW`, and then each other order that it may stand for.

    A founder's surname is often filed first, as in `SCHWAB CHARLES CORP` or `PRICE T ROWE GROUP INC`.
    """
    name = _TAGS.sub("", title.strip()) or title
    surname, *rest = name.split()
    if not rest or _is_given(surname) or not _is_given(rest[0]):
        return [name]
    places = range(1, min(_MOST_GIVEN_NAMES + 1, len(rest)))
    return [name, *(" ".join((*rest[:place], surname, *rest[place:])) for place in places)]


def outline(name: str) -> str:
    """A quick, rough form of a name, by which to find the titles that are worth comparing in full."""
    unpunctuated = re.sub(r"[.'’]", "", name.lower())
    return " ".join(re.findall(r"\w+", _COMMON_WORDS.sub(" ", unpunctuated)))


def _is_given(word: str) -> bool:
    is_initial = re.fullmatch(r"[a-z]\.?|([a-z]\.){2,}", word.lower()) is not None
    return is_initial or word.lower() in _given_names()


@cache
def _given_names() -> frozenset[str]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return frozenset(table["given_names"].split())
