"""Names whose parts stand in fields or columns of their own, as in a form or an identity paper."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from kyb.documents.layout import Cell, Line
from kyb.documents.names import phrases
from kyb.documents.vocabulary import says

_LONGEST_PART, _LONGEST_LABEL, _FORM_LINES = 4, 12, 6
# A passport's machine-readable line starts with five characters for its kind and its country.
_MACHINE_READABLE = re.compile(r"\b(P<D<<)?([A-Z]+(?:<[A-Z]+)*)<<([A-Z]+(?:<[A-Z]+)*)")
_QUOTES = re.compile('["“”„«»]')
_JOINED_LABEL = re.compile(r"(?<=[a-z])(?=Name)|(?<=\d\.)(?=\w)")
# A label that has no colon ends where a value in capitals begins, or in Cyrillic at any capital.
_LABEL_END = re.compile(r":|(?<=[a-z)]) (?=[^a-z]{3,}$)|(?<=[а-я]) (?=[А-Я])")


def names_in_fields(lines: Sequence[Line]) -> Iterator[tuple[int, str, bool]]:
    """Each with the position of its line, and whether it is set off as a name."""
    fields = pairwise(_labelled(lines))
    near = ((at, one, other) for (at, one), (later, other) in fields if 0 < later - at <= _FORM_LINES)
    for at, one, other in (*near, *_under_headings(lines)):
        if max(len(one.split()), len(other.split())) < _LONGEST_PART:
            # Either may be the surname, and a common name is near enough only in the listed order.
            yield from ((at, f"{one} {other}", False), (at, f"{other} {one}", False))
    for at, line in enumerate(lines):
        for _, surname, given in _MACHINE_READABLE.findall(line.text) if "<<" in line.text else ():
            # An identity card has nothing before the surname.
            is_passport = surname.startswith(("P<", "V<"))
            for written, is_whole in ((surname[5:], is_passport), (surname, not is_passport)):
                if written:
                    yield at, f"{written}, {given}".replace("<", " "), is_whole


def phrases_of(text: str) -> list[str]:
    return [phrase.text for phrase in phrases(_QUOTES.sub(" ", text))]


def is_label(text: str) -> bool:
    return len(text.split()) <= _LONGEST_LABEL and says(_JOINED_LABEL.sub(" ", text), "name", "name_part")


def _labelled(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """A value follows its label, or stands beside it or under it."""
    for at, line in enumerate(lines):
        for place, cell in enumerate(line.cells):
            label, *value = _LABEL_END.split(cell.text, maxsplit=1)
            if not is_label(label):
                continue
            beside = [it.text for it in line.cells[place + 1 : place + 2]]
            under = [it.text for below in lines[at + 1 : at + 2] for it in below.cells if it.overlap(cell)]
            is_filled = any(map(phrases_of, value)) and not is_label(value[0])
            for text in value if is_filled else [*under[:1], *beside]:
                if not is_label(text) and (own := phrases_of(text)):
                    yield at, own[0]
                    break


def _under_headings(lines: Sequence[Line]) -> Iterator[tuple[int, str, str]]:
    """Other columns may stand between a surname and the given names."""
    headings: list[Cell] = []
    for at, line in enumerate(lines):
        labels = [cell for cell in line.cells if is_label(cell.text)]
        if len(labels) > 1:
            headings = labels
        parts = [cell.text for cell in line.cells if cell not in labels and any(map(cell.overlap, headings))]
        yield from ((at, *pair) for pair in combinations(parts[:_LONGEST_PART], 2))
