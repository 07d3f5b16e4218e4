"""Checks the lines at which a model points. It can choose among names and figures, but never pair them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from pydantic import BaseModel

from kyb.documents.figures import Figure, figures, is_whole
from kyb.documents.holders import Claim, added_up, is_of_another, tells_of_change
from kyb.documents.layout import Line
from kyb.documents.lists import MARKER
from kyb.documents.names import has_legal_form, is_name, phrases, without_titles
from kyb.documents.shares import Stated
from kyb.documents.tables import tables
from kyb.documents.vocabulary import says
from kyb.domain.customer.reading import Holder
from kyb.domain.identity.legal_forms import words
from kyb.domain.identity.names import compare_company_names

_LINES_TO_A_FIGURE, _MOST_SUMS = 5, 50_000


class Pointer(BaseModel):
    name: str
    line: int
    figures: list[str]


class _Place(NamedTuple):
    line: int
    start: int
    name: str = ""
    figure: Figure | None = None


def checked_holders(pointers: Sequence[Pointer], lines: Sequence[Line], company: str) -> list[Holder]:
    """A name that does not stand at its line is dropped, and then no share is given at all."""
    found = [(pointer, place) for pointer in pointers if (place := _place_of(pointer, lines, company))]
    shares = _shares(found, lines, company) if len(found) == len(pointers) else None
    claims = [
        Claim(place.name, shares[at] if shares else None, lines[place.line].text, lines[place.line].page)
        for at, (_, place) in enumerate(found)
    ]
    return added_up(claims, "model")


def _place_of(pointer: Pointer, lines: Sequence[Line], company: str) -> _Place | None:
    """The whole name as the document has it, which may run on into the next line."""
    at, wanted = pointer.line - 1, words(without_titles(pointer.name))
    if not 0 <= at < len(lines) or compare_company_names(pointer.name, company) != "different":
        return None
    line, offset = lines[at], 0
    for cell in line.cells:
        text = " ".join(cell.text.split())
        below = [each.text for under in lines[at + 1 : at + 2] for each in under.cells if each.overlap(cell)]
        for phrase in (phrase for tail in ("", *below[:1]) for phrase in phrases(f"{text} {tail}")):
            is_that = words(without_titles(phrase.text)) == wanted and is_name(phrase.text)
            if is_that and phrase.start < len(text):
                return _Place(at, offset + phrase.start, phrase.text)
        offset += len(text) + 1
    return None


def _parties(lines: Sequence[Line]) -> Iterator[_Place]:
    """The names that figures can belong to: titled ones, companies, and those that open a row or an item."""
    for at, line in enumerate(lines):
        offset, is_opening = 0, len(line.cells) > 1 or bool(MARKER.match(line.text))
        for cell in line.cells:
            text = " ".join(cell.text.split())
            for phrase in phrases(text):
                if is_name(phrase.text) and (is_opening or phrase.is_titled or has_legal_form(phrase.text)):
                    yield _Place(at, offset + phrase.start, phrase.text)
                is_opening = False
            offset += len(text) + 1


def _shares(found: list[tuple[Pointer, _Place]], lines: Sequence[Line], company: str) -> list[Decimal] | None:
    parties = list(_parties(lines))
    owned = _figures_by_party(parties, lines)
    chosen: list[list[_Place]] = []
    for pointer, place in found:
        own, wanted = owned.get(place[:2], []), Counter(_digits(each) for each in pointer.figures)
        chosen.append([each for each in own if each.figure and _digits(each.figure.written) in wanted])
        if not wanted or len(chosen[-1]) != wanted.total():
            return None
    places = [each for own in chosen for each in own]
    picked = [each.figure for each in places if each.figure]
    if len(set(places)) < len(places) or len({figure.unit for figure in picked}) != 1:
        return None
    span, last = range(min(place.line for _, place in found), max(places).line + 1), max(places)
    is_doubtful = (
        says(" ".join(lines[at].text for at in span), "indirect", "ceased", "not_shares")
        # Code has judged a table already, with its headings.
        or any(place.line in table.span for table in tables(lines) for place in places)
        # With a name after the last figure, each figure could be that of the name which follows it.
        or any(last[:2] < party[:2] and party.line <= last.line + 1 for party in parties)
        or is_of_another(lines, company)
        or tells_of_change(lines[span.start :])
        or says(" ".join(line.text for line in lines[max(0, span.start - 3) : span.stop]), "other_matter")
    )
    total = sum((figure.value for figure in picked), Decimal(0))
    others = [each.figure for own in owned.values() for each in own if each.figure]
    if is_doubtful or not _is_the_whole(picked, total, Stated.by(lines)) or _has_rival(picked, others, total):
        return None
    return [100 * sum(each.figure.value for each in own if each.figure) / total for own in chosen]


def _figures_by_party(parties: list[_Place], lines: Sequence[Line]) -> dict[tuple[int, int], list[_Place]]:
    counted = (
        _Place(at, each.start, figure=each) for at, line in enumerate(lines) for each in figures(line.text)
    )
    owned: dict[tuple[int, int], list[_Place]] = {}
    party = None
    for place in sorted((*parties, *counted), key=lambda place: place[:2]):
        if place.figure is None:
            party = place
        elif party and place.line - party.line <= _LINES_TO_A_FIGURE:
            owned.setdefault(party[:2], []).append(place)
    return owned


def _digits(written: str) -> Decimal | None:
    return next((figure._replace(unit=None).value for figure in figures(re.sub(r"^\D+", "", written))), None)


def _is_the_whole(picked: list[Figure], total: Decimal, stated: Stated) -> bool:
    if picked[0].unit == "percent":
        return is_whole(picked)
    is_issued = any(
        figure.value == total and figure.unit in (None, picked[0].unit) for figure in stated.issued
    )
    # A lone figure that equals the total may be the total itself.
    return (
        is_issued
        and len(picked) > 1
        and all(figure.value for figure in picked)
        and not stated.exceeds([total])
    )


def _has_rival(picked: list[Figure], others: list[Figure], total: Decimal) -> bool:
    """Whether another choice of such figures makes the same total, so that the sum proves nothing."""
    ways = Counter({Decimal(0): 1})
    for figure in others:
        is_total = figure.value == total and figure.unit != "percent"
        if figure.unit == picked[0].unit and figure.value and not is_total:
            ways += Counter(
                {sum_ + figure.value: n for sum_, n in ways.items() if sum_ + figure.value <= total}
            )
        if len(ways) > _MOST_SUMS:
            return True
    return ways[total] > 1
