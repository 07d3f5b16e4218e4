"""Which declared names and shares stand in a document's text. It guides the eye, and proves nothing."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.names import spellings
from kyb.domain.identity.people import name_words
from kyb.domain.run.request import DeclaredParty
from kyb.domain.value import Value

_PER_CENT = r"%|per ?cent|pro[cz]ent|proc\b|pct\b|v\. ?H\.|pour ?cent|por ?ciento"
_SHARE = re.compile(rf"(?<![\d.,])(\d{{1,3}}(?:[.,]\d{{1,6}})?) ?(?:{_PER_CENT})", re.IGNORECASE)
_BARE_FIGURE = re.compile(r"(?<![\w./-])(\d{1,3}(?:[.,]\d{1,2})?)(?![\w/-]|[.,]\d)")
_UNIT = re.compile(_PER_CENT, re.IGNORECASE)
# A table's row, or a paragraph about one holder, may run over this many further lines.
_LINES_BELOW = 4
# A text that repeats one word without end must not hold up the page.
_MAX_OCCURRENCES = 500
_ROUNDING_PCT = Decimal("0.05")


class Mention(Value):
    name: str
    pct: float | None
    """As declared."""
    name_found: bool
    share: Literal["found", "differs", "not_found"] | None
    """None where no share was declared."""
    shares_beside: tuple[float, ...]
    """The percentages that stand beside the name."""

    @property
    def about_name(self) -> str:
        return "In the text" if self.name_found else "Not in the text"

    @property
    def about_share(self) -> str:
        if self.share is None:
            return ""
        if self.share == "differs":
            return f"{self.pct:g}% was declared, but the text has {self.shares_beside[0]:g}%"
        return f"{self.pct:g}% {'is' if self.share == 'found' else 'is not'} shown for the name"


@dataclass(frozen=True, order=True)
class _Mark:
    """A name or a percentage, at a word of a line."""

    line: int
    word: int
    name: str = ""
    pct: Decimal | None = None


def mentions(people: Sequence[DeclaredParty], text: str) -> tuple[Mention, ...]:
    plain = unicodedata.normalize("NFKC", text)
    lines = [" ".join(line.split()) for line in plain.splitlines() if line.strip()]
    names = sorted(set(_names(people, lines)))
    held = {(entry.name, entry.owns.casefold()) for entry in people if entry.owns}
    beside = _shares_by_name(names, list(_shares(lines)), held)
    found = {mark.name for mark in names}
    return tuple(_mention(entry, entry.name in found, beside.get(entry.name, [])) for entry in people)


def _mention(entry: DeclaredParty, is_found: bool, beside: list[Decimal]) -> Mention:
    share: Literal["found", "differs", "not_found"] | None = None
    if entry.pct and any(abs(pct - entry.pct) <= _ROUNDING_PCT for pct in beside):
        share = "found"
    elif entry.pct:
        share = "differs" if beside else "not_found"
    return Mention(
        name=entry.name,
        pct=float(entry.pct) if entry.pct else None,
        name_found=is_found,
        share=share,
        shares_beside=tuple(map(float, dict.fromkeys(beside)))[:5],
    )


def _names(people: Sequence[DeclaredParty], lines: list[str]) -> Iterator[_Mark]:
    """Both sides are read in each spelling, so that Müller is found as Mueller, and the reverse."""
    wanted = {
        (entry.name, entry.kind, _words_of(entry, form)) for entry in people for form in spellings(entry.name)
    }
    for spelt in set(zip(*map(spellings, lines), strict=True)):
        text = _Words(spelt)
        for name, kind, parts in wanted:
            places = [*text.in_order(parts), *(text.together(parts) if kind == "person" else ())]
            yield from (_Mark(row, at, name=name) for row, at in places)


def _words_of(entry: DeclaredParty, spelling: str) -> tuple[str, ...]:
    """A company's legal form may be spelt out, or left out, if more than one word remains."""
    if entry.kind == "person":
        return tuple(name_words(spelling))
    stem = split_legal_form(spelling)[0]
    return stem if len(stem) > 1 else tuple(words(spelling))


class _Words:
    """A text's words. A place is a line, and a word of that line."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = [words(line) for line in lines]
        self._all = tuple(word for line in self._lines for word in line)
        self._places = [(row, at) for row, line in enumerate(self._lines) for at in range(len(line))]
        self._numbers: dict[str, list[int]] = {}
        for number, word in enumerate(self._all):
            self._numbers.setdefault(word, []).append(number)

    def in_order(self, parts: tuple[str, ...]) -> Iterator[tuple[int, int]]:
        """They may run over the end of a line."""
        for number in self._occurrences(parts[:1]):
            if self._all[number : number + len(parts)] == parts:
                yield self._places[number]

    def together(self, parts: tuple[str, ...]) -> Iterator[tuple[int, int]]:
        """On one line, in any order, with room for a middle name or a title."""
        for number in self._occurrences(parts):
            row, at = self._places[number]
            if set(parts) <= set(self._lines[row][at : at + len(parts) + 1]):
                yield row, at

    def _occurrences(self, parts: tuple[str, ...]) -> list[int]:
        found = (number for part in set(parts) for number in self._numbers.get(part, ()))
        return sorted(found)[:_MAX_OCCURRENCES]


def _shares(lines: list[str]) -> Iterator[_Mark]:
    for row, figures in enumerate(_figures(lines)):
        line = lines[row]
        at, read_to = 0, 0
        for figure in figures:
            at, read_to = at + len(words(line[read_to : figure.start()])), figure.start()
            if (pct := Decimal(figure[1].replace(",", "."))) <= 100:
                yield _Mark(row, at, pct=pct)


def _figures(lines: list[str]) -> list[list[re.Match[str]]]:
    """By line. Where the unit stands only in a table's heading, a row's last small figure is its share."""
    with_unit = [list(_SHARE.finditer(line)) for line in lines]
    if any(with_unit) or not any(map(_UNIT.search, lines)):
        return with_unit
    # A figure that starts a line numbers the row.
    return [list(_BARE_FIGURE.finditer(line, 1))[-1:] for line in lines]


def _shares_by_name(
    names: list[_Mark], shares: list[_Mark], held: set[tuple[str, str]]
) -> dict[str, list[Decimal]]:
    """A share belongs to the name before it, unless its line has the figures first, as in `60% Ann Lee`."""
    by_line: dict[int, list[_Mark]] = {}
    for mark in sorted((*names, *shares), key=lambda mark: (mark.line, mark.word)):
        by_line.setdefault(mark.line, []).append(mark)
    beside: dict[str, list[Decimal]] = {}
    holder: _Mark | None = None
    for marks in by_line.values():
        figures_first = marks[0].pct is not None and any(mark.name for mark in marks)
        for mark in reversed(marks) if figures_first else marks:
            if mark.pct is None:
                # In `Ann Lee, owner of Acme Ltd, 70%` the share is Ann's.
                if not (holder and holder.line == mark.line and (holder.name, mark.name.casefold()) in held):
                    holder = mark
            elif holder and mark.line - holder.line <= _LINES_BELOW:
                beside.setdefault(holder.name, []).append(mark.pct)
                # The next figure may be that of someone who was not declared.
                holder = None
    return beside
