"""What a document says of a holder besides its share: where it is, its number and its date of birth."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from kyb.documents.figures import figures
from kyb.documents.layout import Line
from kyb.documents.lists import field_of
from kyb.documents.rows import Row
from kyb.documents.tables import Table
from kyb.documents.vocabulary import says
from kyb.domain.customer.reading import DescribedHolder, Holder
from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.country_risk import load_country_lists
from kyb.domain.value import now
from kyb.settings import load_settings
from kyb.sources.addresses import places_of
from kyb.spreadsheet.dates import read_birth_date

Fields = list[tuple[str, str]]
"""Values, each after its label. Running text has no label."""
_RowsByWord = dict[str, list[tuple[Table, Row]]]

_ADULT_AGE = 18
# A quote may be cut short, so a row is known by its first characters.
_ROW_START = 80
_DATE = re.compile(r"\b(?:\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d\d-\d\d|\d\d?\.? [^\W\d]{3,9} \d{4})\b")
_GERMAN_NUMBER = re.compile(r"\bHR[AB] ?\d+")
_NUMBER = re.compile(
    r"\b(?i:(?:company|reg\w*|org\w*|kvk)\W*(?:number|nummer|no|nr)|siren|krs)\W+"
    r"(\d{3} \d{3} \d{3}|[A-Z]{0,3}\d{5,}[A-Z]?)\b"
)
_SMALL_WORD = re.compile(r"\b(?!of\b|and\b)[a-zß-ÿ]\w*")


def described(
    holders: Sequence[Holder], lines: Sequence[Line], tables: Sequence[Table]
) -> list[DescribedHolder]:
    by_word: _RowsByWord = {}
    for table in tables:
        for row in table.rows:
            for word in set(words(row.name)):
                by_word.setdefault(word, []).append((table, row))
    return [_described(holder, lines, by_word) for holder in holders]


def _described(holder: Holder, lines: Sequence[Line], rows: _RowsByWord) -> DescribedHolder:
    """Joint holders share a row, in which a date could be either's."""
    fields = _in_rows(holder, rows) or _in_record(holder, lines) or [("", _after_name(holder))]
    places = list(_places(fields, holder.name))
    number = born = None
    if holder.kind == "company":
        text = "\n".join(f"{label} {value}" for label, value in fields)
        number = number_in(text)
        if _GERMAN_NUMBER.search(text):
            places.insert(0, "DE")
    elif not holder.is_joint:
        born = _birth_date(fields)
    return DescribedHolder(
        **dict(holder), places=tuple(dict.fromkeys(places)), number=number, birth_date=born
    )


def is_risky(place: str) -> bool:
    return load_country_lists(load_settings().country_risk).level(place) in ("elevated", "high")


def number_in(text: str) -> str | None:
    german, labelled = _GERMAN_NUMBER.search(text), _NUMBER.search(text)
    return german[0] if german else labelled[1] if labelled else None


def _in_rows(holder: Holder, rows: _RowsByWord) -> Fields:
    """Only the rows that have the rarest word of its name are searched."""
    likely = min((rows[word] for word in words(holder.name) if word in rows), key=len, default=[])
    return [it for table, row in likely if row.text[:_ROW_START] in holder.quote for it in table.fields(row)]


def _in_record(holder: Holder, lines: Sequence[Line]) -> Fields:
    labelled = (field_of(line) for line in lines if line.page == holder.page and line.text in holder.quote)
    fields = [(label, value) for label, value in labelled if value]
    return fields if len(fields) > 1 else []


def _after_name(holder: Holder) -> str:
    """Up to an agent, or to the holding, after which a sentence speaks of the company that is held."""
    text = holder.quote.partition(holder.name)[2]
    text = text[: next((figure.start for figure in figures(text) if figure.unit), None)]
    return ",".join(takewhile(lambda part: not says(part, "represented_by"), text.split(",")))


def _places(fields: Fields, name: str) -> Iterator[str]:
    """A stated country comes before an address. Neither a birthplace nor a nationality counts.

    Under any other label only a risky country counts, since the word may mean something else there.
    """
    for label, value in sorted(fields, key=lambda field: not says(field[0], "country")):
        is_place = says(label, "country", "address")
        # One column may have both the birth and the address, but a place of birth is no address.
        is_of_person = says(label, "birth", "nationality") and not says(
            label.lower().replace("place", ""), "address"
        )
        if is_of_person or (value in name and not is_place):
            continue
        if says(label, "country") and (country := parse_jurisdiction(value)):
            yield country
            continue
        parts = value.replace(name, "").split(",")
        address = ",".join(part for part in parts if not says(part, "birth", "nationality"))
        places = places_of(address if is_place else _SMALL_WORD.sub(",", address))
        if label and not is_place and name not in value:
            places = list(filter(is_risky, places))
        # An American address does not tell the state of registration, and its Georgia is no country.
        yield from ("US" if place.startswith("US-") else place for place in places if place != "GE")


def _birth_date(fields: Fields) -> str | None:
    """The one date that is said to be of a birth, and could be an adult's."""
    of_birth = (value for label, value in fields if says(f"{label} {value}", "birth"))
    written = _DATE.findall("\n".join(of_birth))
    read = {read_birth_date(text, "dmy" if "." in text else None).iso for text in written}
    possible = [born for born in read if born and now().year - int(born[:4]) >= _ADULT_AGE]
    return possible[0] if len(possible) == 1 else None
