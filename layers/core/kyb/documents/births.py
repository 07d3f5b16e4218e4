"""Whether a document gives a listed party's year of birth for the name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kyb.documents.layout import Line
from kyb.documents.vocabulary import says
from kyb.domain.customer.reading import Named
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.screening import Hit
from kyb.screening.comparisons import compare_birth_date
from kyb.screening.entry import Entry

_LINES_BELOW, _LINES_OF_A_FORM = 4, 20
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?(?:[./-]\d\d?[./-]|[ -][A-Za-z]{3}[ /A-Za-z]{0,6}[ -])(\d\d)\b")
# In an identity paper's machine-readable lines: the date of birth, a check digit, the sex and the expiry.
_MACHINE_READABLE = re.compile(r"(\d\d)[\d<]{4}\d[MFX<]\d{7}")


def with_listed_birth_date(hit: Hit, named: Named, lines: Sequence[Line]) -> Hit:
    """Another year changes nothing, since it may be anything's."""
    entry = Entry.model_validate(hit.entry)
    for year in _years_of(named.name, [line.text for line in lines]) if entry.birth_dates else ():
        born = compare_birth_date(named.party.model_copy(update={"birth_date": year}), entry)
        if born.verdict == "agrees":
            rows = tuple(born if row.field == born.field else row for row in hit.comparisons)
            return hit.model_copy(update={"comparisons": rows})
    return hit


def _years_of(name: str, texts: list[str]) -> Iterator[str]:
    """Wherever the name stands. Below a row that has a year, the next years are other people's."""
    wanted = set(words(name))
    by_line = [wanted.intersection(words(text)) for text in texts]
    for at, own in enumerate(by_line):
        if not own or own.union(*by_line[at : at + _LINES_BELOW + 1]) != wanted:
            continue
        below, is_dated = texts[at + 1 : at + 1 + _LINES_BELOW], _YEAR.search(texts[at])
        yield from _years(texts[at])
        yield from next(filter(None, (_years(it) for it in below if not is_dated or says(it, "birth"))), ())
        # In a form, it is the first date of birth that follows, beside its label or under it.
        form = pairwise([*texts[at : at + _LINES_OF_A_FORM], ""]) if not is_dated else ()
        born = (_years(text) or _years(under) for text, under in form if says(text, "birth"))
        yield from next(filter(None, born), ())
    yield from (f"19{year}" for text in texts if "<" in text for year in _MACHINE_READABLE.findall(text))


def _years(text: str) -> list[str]:
    return [f"19{found[1]}" if found[1] else found[0] for found in _YEAR.finditer(text)]
