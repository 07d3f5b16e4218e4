"""OFAC's two lists, as XML or as a set of CSV files that join on the entry's number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from kyb.screening.entry import Edition, Entry, EntryKind
from kyb.screening.numbers import numbers_in
from kyb.screening.readers.markup import (
    edition,
    in_file,
    is_too_many,
    is_xml,
    moment,
    named,
    surname_first,
    text,
    texts,
    xml_entries,
)
from kyb.screening.readers.table import END_MARK, lines_of, rows

_KINDS: dict[str, EntryKind] = {"individual": "person", "vessel": "craft", "aircraft": "craft"}
_URL = "https://sanctionssearch.ofac.treas.gov/Details.aspx?id={}"
_WEAK_ALIAS = re.compile(r"\b[afn]\.k\.a\. '(.+?)'(?=;|\.?$)")
_BIRTH_DATE = re.compile(r"\bDOB ([^;]*[^;.])")
_NATIONALITY = re.compile(r"(?:^|; )(?:alt\. )?(?:nationality|citizen) ([^;]*[^;.])")
_REGISTRATION = re.compile(
    r"(?!Linked To|[afn]\.k\.a|Secondary|Transactions|For more|.*[Pp]hone|.*Fax)"
    r"\D*?(?:Number|No\b|\bID\b|#|Code|License|R\.?F\.?C|FEIN)"
)


def read(
    main: bytes, aliases: bytes = b"", addresses: bytes = b"", comments: bytes = b"", *, files: Sequence[str]
) -> Edition:
    """`files` are the names under which the four are published."""
    if is_xml(main):
        entries, root = xml_entries(main, _from_element, "sdnList", "sdnEntry")
        return edition(entries, moment(text(root, "publshInformation/Publish_Date"), "%m/%d/%Y"))
    table = _table(main, files[0], width=12)
    names = _column(_table(aliases, files[1], width=5), at=3)
    countries = _column(_table(addresses, files[2], width=6), at=4)
    overflow = _column(_table(comments, files[3], width=2), at=1)
    # Entries come in order, so a file that was cut at the end of a line leaves later aliases with no entry.
    if not _is_closed(main) and _highest(names) > _highest(row[0] for row in table):
        raise ValueError(f"{files[0]} is cut short: there are aliases for entries after its last one")
    if _is_closed(main) and aliases and not _is_closed(aliases):
        raise ValueError(f"{files[1]} is cut short: it lacks OFAC's end-of-file mark")

    def entry(row: list[str]) -> Entry:
        return _from_row(row, names[row[0]], countries[row[0]], overflow[row[0]])

    return edition([named(entry, row) for row in table])


def _is_closed(content: bytes) -> bool:
    return END_MARK in content[-64:]


def _highest(numbers: Iterable[str]) -> int:
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def _table(content: bytes, file: str, width: int) -> list[list[str]]:
    with in_file(file):
        table = [["" if cell == "-0-" else cell for cell in row] for row in rows(lines_of(content), width)]
        if is_too_many(sum(not row[0].isdecimal() for row in table), len(table)):
            raise ValueError("it is not OFAC's CSV, whose rows begin with a number")
    return table


def _column(table: list[list[str]], at: int) -> dict[str, list[str]]:
    values = defaultdict(list)
    for row in table:
        values[row[0]].append(row[at])
    return values


def _from_row(row: list[str], aliases: list[str], countries: list[str], overflow: list[str]) -> Entry:
    kind = _KINDS.get(row[2].lower(), "company")
    remarks = "".join([row[11], *overflow])
    registrations = [
        re.split(r" \(([^()]*)\)(?= issued| expires|\.?$)", remark[label.end() :])[:2]
        for remark in remarks.split("; ")
        if kind == "company" and (label := _REGISTRATION.match(remark))
    ]
    return Entry(
        id=row[0] or row[1],
        kind=kind,
        names=(row[1], *aliases),
        weak_aliases=tuple(_WEAK_ALIAS.findall(remarks)),
        programmes=tuple(row[3].split("] [")),
        birth_dates=tuple(_BIRTH_DATE.findall(remarks)),
        countries=tuple(_NATIONALITY.findall(remarks) if kind == "person" else countries),
        numbers=tuple(number for registration in registrations for number in numbers_in(*registration)),
        remarks=remarks,
        url=_URL.format(row[0]),
    )


def _from_element(element: Element) -> Entry:
    kind = _KINDS.get(text(element, "sdnType").lower(), "company")
    aliases = element.findall("akaList/aka")
    return Entry(
        id=text(element, "uid") or _name(element),
        kind=kind,
        names=tuple(_name(named) for named in (element, *aliases) if text(named, "category") != "weak"),
        weak_aliases=tuple(_name(alias) for alias in aliases if text(alias, "category") == "weak"),
        programmes=texts(element, "programList/program"),
        birth_dates=texts(element, "dateOfBirthList/dateOfBirthItem/dateOfBirth"),
        countries=texts(element, "*/nationality/country" if kind == "person" else "*/address/country"),
        numbers=tuple(
            number
            for item in element.iterfind("idList/id")
            if kind == "company" and _REGISTRATION.match(text(item, "idType"))
            for number in numbers_in(text(item, "idNumber"), text(item, "idCountry"))
        ),
        remarks=text(element, "remarks"),
        url=_URL.format(text(element, "uid")),
    )


def _name(element: Element) -> str:
    return surname_first(text(element, "lastName"), text(element, "firstName"))
