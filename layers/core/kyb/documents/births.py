"""Whether a document gives a listed party's year of birth beside the name."""

import re
from collections.abc import Iterator, Sequence

from kyb.documents.layout import Line
from kyb.documents.vocabulary import says
from kyb.domain.customer.reading import Named
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.screening import Hit
from kyb.screening.comparisons import compare_birth_date
from kyb.screening.entry import Entry

_LINES_BELOW = 4
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?[./-]\d\d?[./-](\d\d)\b")


def with_listed_birth_date(hit: Hit, named: Named, lines: Sequence[Line]) -> Hit:
    """Another year changes nothing, since it may be anything's."""
    entry = Entry.model_validate(hit.entry)
    for year in _years_beside(named.name, lines) if entry.birth_dates else ():
        born = compare_birth_date(named.party.model_copy(update={"birth_date": year}), entry)
        if born.verdict == "agrees":
            rows = tuple(born if row.field == born.field else row for row in hit.comparisons)
            return hit.model_copy(update={"comparisons": rows})
    return hit


def _years_beside(name: str, lines: Sequence[Line]) -> Iterator[str]:
    """Wherever the name stands. Below a row that has a year, the next years are other people's."""
    wanted, texts = set(words(name)), [line.text for line in lines]
    by_line = [wanted.intersection(words(text)) for text in texts]
    for at, (own, following) in enumerate(zip(by_line, [*by_line[1:], set()], strict=False)):
        if own and own | following == wanted:
            below = texts[at + 1 : at + 1 + _LINES_BELOW]
            if _YEAR.search(texts[at]):
                below = [text for text in below if says(text, "birth")]
            for found in _YEAR.finditer(" ".join([texts[at], *below])):
                yield f"19{found[1]}" if found[1] else found[0]
