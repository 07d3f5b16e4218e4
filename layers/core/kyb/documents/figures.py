"""Numbers as documents write them, and what each one counts."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from kyb.documents.vocabulary import is_word, says

Unit = Literal["percent", "shares", "money"]

_NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*"
# A part of a date, a range, a fraction or a code is no figure.
_FIGURE = re.compile(
    rf"(?<![\d.,/])(?<!\w-)(?:(?<![^\W\d])|(?<=EUR|USD|GBP|CHF))({_NUMBER})(?![.,/-]?\d|[^\W\d]\w{{3}})"
)
_ALONE = re.compile(
    rf"(?P<before>[^\d\s]{{0,4}}) ?(?P<number>{_NUMBER})(?:[.,]-+)? ?(?P<after>[^\d(]*?) ?(?:\(\w\w?\)|\*+)?"
)
_YEAR = re.compile(r"(19|20)\d\d")
_SIGNS = "€£$¥₹₽"
_ROUNDING_PCT = Decimal("0.11")


class Figure(NamedTuple):
    written: str
    unit: Unit | None
    start: int = 0
    end: int = 0

    @property
    def value(self) -> Decimal:
        """Three digits after a lone point or comma are thousands, except in a percentage."""
        *groups, last = re.split("[.,]", re.sub("[ '’]", "", self.written))
        marks = re.findall("[.,]", self.written)
        is_whole = len(last) == 3 and len(set(marks)) == 1 and self.unit != "percent" and groups != ["0"]
        return Decimal("".join(groups) + last if is_whole or not groups else f"{''.join(groups)}.{last}")

    @property
    def rounding(self) -> Decimal:
        """How far a printed percentage may be from the true one."""
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


def figures(text: str) -> Iterator[Figure]:
    for found in _FIGURE.finditer(text):
        before, after = text[max(0, found.start() - 60) : found.start()], text[found.end() : found.end() + 60]
        yield Figure(found[1], _unit(before, after), *found.span())


def lone_figure(cell: str) -> Figure | None:
    """The figure that fills a cell, with at most its unit and the mark of a footnote."""
    found = _ALONE.fullmatch(" ".join(cell.split()))
    if not found or len(found["after"].split()) > 3:
        return None
    if (
        _YEAR.fullmatch(found["number"])
        and says(found["after"], "shares")
        and not says(found["after"], "stock")
    ):
        return None
    unit = _unit(found["before"], found["after"])
    is_bare = not found["before"] and not found["after"]
    return Figure(found["number"], unit) if unit or is_bare else None


def is_whole(percentages: list[Figure]) -> bool:
    """Whether they make 100, but for their rounding."""
    rounding = sum((figure.rounding for figure in percentages), Decimal(0))
    total = sum((figure.value for figure in percentages), Decimal(0))
    return abs(total - 100) <= min(rounding, _ROUNDING_PCT)


def _unit(before: str, after: str) -> Unit | None:
    after = re.sub(r"^(?:[.,]-+|\s*\([^\d()]*\)|\))?\s*", "", after)
    following = re.split(r"[\d,;:\n]|\.\s", after)[0].split()[:3]
    preceding = before.split()[-1:]
    if after.startswith("%") or any(is_word(" ".join(following[:end]), "percent") for end in (1, 2)):
        return "percent"
    if any(word[-1] in _SIGNS or (len(word) > 1 and is_word(word, "currency")) for word in preceding):
        return "money"
    if any(word[0] in _SIGNS or is_word(word, "currency") for word in following[:1]):
        return "money"
    if (
        following
        and says(" ".join(following), "shares")
        and not (len(following[0]) > 1 and is_word(following[0], "function"))
    ):
        return "shares"
    return None
