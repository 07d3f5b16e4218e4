"""The UK Sanctions List, as CSV (many rows to an entry) or XML."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import quote
from xml.etree.ElementTree import Element

from kyb.screening.entry import Edition, Entry, EntryKind
from kyb.screening.numbers import numbers_in
from kyb.screening.readers.markup import (
    edition,
    is_xml,
    moment,
    named,
    surname_first,
    text,
    texts,
    xml_entries,
)
from kyb.screening.readers.table import lines_of, records

_KINDS: dict[str, EntryKind] = {"individual": "person", "ship": "craft"}
_URL = "https://search-uk-sanctions-list.service.gov.uk/designations/{}/{}"
# Each fact's column in the CSV, and its path in the XML.
_FACTS = {
    "type": ("designation type", "IndividualEntityShip"),
    "non_latin": ("name non-latin script", ".//NameNonLatinScript"),
    "regimes": ("regime name", "RegimeName"),
    "sanctions": ("sanctions imposed", "SanctionsImposed"),
    "birth_dates": ("d.o.b", ".//DOB"),
    "nationalities": ("nationality(/ies)", ".//Nationality"),
    "countries": ("address country", ".//AddressCountry"),
    "numbers": ("business registration number (s)", ".//BusinessRegistrationNumber"),
    "remarks": ("other information", "OtherInformation"),
}
_NAME_COLUMNS = tuple(f"name {part}" for part in range(1, 7))


@dataclass
class _Designation:
    """Gathers an entry's facts, each once and in order."""

    facts: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, fact: str, values: Iterable[str]) -> None:
        self.facts[fact].update((value.strip(), None) for value in values if value.strip())

    def add_name(self, parts: list[str], strength: str) -> None:
        is_person = self._kind == "person"
        name = surname_first(parts[5], " ".join(parts[:5])) if is_person else " ".join(parts)
        self.add("weak" if strength.lower().startswith("low") else "names", [name])

    def entry(self, unique_id: str) -> Entry:
        facts = self.facts
        strong = (*facts["names"], *facts["non_latin"])
        sanctions = " ".join(facts["sanctions"]).lower()
        return Entry(
            id=unique_id or "".join(strong[:1]),
            kind=self._kind,
            names=strong or tuple(facts["weak"]),
            weak_aliases=tuple(facts["weak"]),
            programmes=tuple(facts["regimes"]),
            # Where the list does not say, the graver reading is the safe one.
            asset_freeze="asset freeze" in sanctions or not sanctions,
            birth_dates=tuple(facts["birth_dates"]),
            countries=tuple(facts["nationalities" if self._kind == "person" else "countries"]),
            numbers=tuple(number for written in facts["numbers"] for number in numbers_in(written)),
            remarks=" ".join(facts["remarks"]),
            url=_URL.format(quote(unique_id, safe=""), quote(self._type.title(), safe="")),
        )

    @property
    def _type(self) -> str:
        return next(iter(self.facts["type"]), "entity").lower()

    @property
    def _kind(self) -> EntryKind:
        return _KINDS.get(self._type, "company")


def read(content: bytes) -> Edition:
    if not is_xml(content):
        return _read_csv(content)
    entries, root = xml_entries(content, _from_element, "Designations", "Designation")
    return edition(entries, moment(text(root, "DateGenerated"), "%d/%m/%Y"))


def _read_csv(content: bytes) -> Edition:
    lines, published_at = lines_of(content), None
    if lines and (dated := re.match('"?Report Date:([^",]*)', lines[0])):
        published_at, lines = moment(dated[1], "%d-%b-%Y"), lines[1:]
    designations: dict[str, _Designation] = defaultdict(_Designation)
    for row in records(lines, "unique id", "designation type", *_NAME_COLUMNS):
        designation = designations[row["unique id"] or row["name 6"]]
        for fact, (column, _) in _FACTS.items():
            designation.add(fact, [row.get(column, "")])
        designation.add_name([row[column] for column in _NAME_COLUMNS], row.get("alias strength", ""))
    return edition([named(found.entry, unique_id) for unique_id, found in designations.items()], published_at)


def _from_element(element: Element) -> Entry:
    designation = _Designation()
    for fact, (_, path) in _FACTS.items():
        designation.add(fact, texts(element, path))
    for name in element.iterfind("Names/Name"):
        designation.add_name([text(name, f"Name{part}") for part in range(1, 7)], text(name, "AliasStrength"))
    return designation.entry(text(element, "UniqueID"))
