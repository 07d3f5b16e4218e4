"""Whether a document gives a listed party's year of birth for the name."""

import re
from collections.abc import Iterator, Sequence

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
        if own and own.union(*by_line[at + 1 : at + 2]) == wanted:
            below = texts[at + 1 : at + 1 + _LINES_BELOW]
            if _YEAR.search(texts[at]):
                below = [text for text in below if says(text, "birth")]
            yield from _years(" ".join([texts[at], *below]))
        if own and own.union(*by_line[at : at + _LINES_OF_A_FORM]) == wanted:
            yield from _in_a_form(texts, at)
    yield from (f"19{year}" for text in texts if "<" in text for year in _MACHINE_READABLE.findall(text))


def _in_a_form(texts: list[str], name_at: int) -> list[str]:
    """Beside or under the first label of a birth that follows the name, or else the last one before it."""
    after = range(name_at, min(len(texts), name_at + _LINES_OF_A_FORM))
    before = range(name_at - 1, max(-1, name_at - _LINES_OF_A_FORM), -1)
    # In a table, the year under the heading is the first row's alone.
    is_dated_row = _YEAR.search(texts[name_at])
    for at in () if is_dated_row else (*after, *before):
        if says(texts[at], "birth") and (years := _years(texts[at]) or _years(" ".join(texts[at : at + 2]))):
            return years
    return []


def _years(text: str) -> list[str]:
    return [f"19{found[1]}" if found[1] else found[0] for found in _YEAR.finditer(text)]
