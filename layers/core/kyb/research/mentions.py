"""Finds a name in a sentence, and judges from the words beside it whether it may be a namesake's."""

import re
from typing import Literal, NamedTuple

from kyb.domain.identity.legal_forms import split_legal_form
from kyb.research.places import countries_in, place_pattern
from kyb.research.text import plain
from kyb.research.vocabulary import fillers, table

About = Literal["company", "party", "maybe_namesake", "namesake", "nobody"]

ANY_COMPANY = re.compile(r"\b[A-Z]\w* (?:Ltd|Limited|plc|PLC|Inc|LLC|LLP|GmbH|AG|SA|BV|Corp)\b")
_LEGAL_FORM = re.compile(r"(?: (?:Pty|Pvt|Pte|Private|Co))? (?:[A-Z]\w+|plc|[A-Z] [A-Z])\b")
_TITLES = re.compile(r"(?i)^(?:(?:mr|mrs|ms|miss|dr|sir|dame|prof|professor)\.? )+")
_MORE_CAPITALS = re.compile(r"(?: [A-Z]\w+){2,3}")
_COMPANY_NOUN = r"(?:[a-z]+ ){0,2}(?:company|firm|business|group|[a-z]+(?:er|or))"
_SEATED = "(?:(?:which |that )?(?:is )?(?:based|registered|incorporated|headquartered) in|of)"


class NameSpan(NamedTuple):
    start: int
    end: int
    """Past the legal form, if one follows."""
    is_longer_name: bool
    """`Acme Plumbing Ltd` is not `Acme Ltd`."""
    has_other_form: bool
    seats: set[str]
    """The countries in which the words that follow place it, as in `Acme, a Canadian lender`."""


class NamePattern(NamedTuple):
    pattern: re.Pattern[str]
    forms: frozenset[str] = frozenset()

    def mentions(self, words: str) -> list[NameSpan]:
        """Takes `plain` text. In lower case, a name of one word is just a word."""
        matches = self.pattern.finditer(words)
        return [self._mention(found) for found in matches if " " in found[0] or not found[0].islower()]

    def _mention(self, found: re.Match[str]) -> NameSpan:
        words, end = found.string, found.end()
        forms: frozenset[str] = frozenset()
        if following := _LEGAL_FORM.match(words, end):
            rest, following_forms = split_legal_form(f"x{following[0]}")
            if rest == ("x",):
                forms, end = following_forms - {"co"}, following.end()
        return NameSpan(
            start=found.start(),
            end=end,
            is_longer_name=end == found.end() and _goes_on_as_a_name(words[end:]),
            has_other_form=bool(self.forms and not forms <= self.forms),
            seats=_seats(words[end:]),
        )


def company_name(name: str) -> NamePattern:
    core, forms = split_legal_form(name)
    if core[:1] == ("the",):
        core = core[1:]
    # A name that is only a legal form or a filler is known by its whole.
    letters = "".join(core if set(core) - fillers() else plain(name).split())
    return NamePattern(_whole_words(" ?".join(letters)), forms)


def person_name(name: str) -> NamePattern:
    """By first name and surname, whatever lies between."""
    parts = everyday_name(", ".join(map(plain, name.split(",", 1)))).split()
    return NamePattern(_whole_words(r" (?:\w+ ){0,2}".join(parts)))


def everyday_name(name: str) -> str:
    """First name and surname, as the press would write them. Registers write `SURNAME, Given names`."""
    surname, _, given = name.partition(",")
    parts = _TITLES.sub("", f"{given} {surname}".strip()).split()
    return f"{parts[0]} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def _goes_on_as_a_name(after: str) -> bool:
    capitals = _MORE_CAPITALS.match(after)
    if not capitals or not ANY_COMPANY.search(capitals[0]):
        return False
    # A headline gives every word a capital, as in `Acme Sues Borax Ltd` and `Acme And Borax Ltd Fined`.
    next_word = capitals[0].split()[0].lower()
    return next_word != "and" and not any(it.search(next_word) for it in table("proceedings").values())


def _seats(after: str) -> set[str]:
    place = place_pattern().pattern
    described = rf"(?:is )?an? {place} {_COMPANY_NOUN}\b"
    seated = rf"(?:(?:is )?an? {_COMPANY_NOUN} )?{_SEATED} (?:the )?(?:[A-Z]\w+ ){{0,2}}{place}"
    seat = re.match(r" (?:is|an?|of|which|that|based|registered|incorporated|headquartered) ", after)
    seat = seat and re.match(f" (?:{described}|{seated})", after)
    return countries_in(seat[0]) if seat else set()


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b{pattern}\b" if pattern else "(?!)", re.IGNORECASE)
