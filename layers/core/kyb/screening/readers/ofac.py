"""OFAC's two lists, as XML or as a set of CSV files that join on the entry's number."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from kyb.screening.entry import Edition, Entry, EntryKind
from kyb.screening.numbers import numbers_in
from kyb.screening.readers.markup import elements, is_xml, moment, rows, surname_first, text, texts

_KINDS: dict[str, EntryKind] = {"individual": "person", "vessel": "craft", "aircraft": "craft"}
_URL = "https://sanctionssearch.ofac.treas.gov/Details.aspx?id={}"
_WEAK_ALIAS = re.compile(r"\b[afn]\.k\.a\. '(.+?)'(?=;|\.?$)")
_BIRTH_DATE = re.compile(r"\bDOB ([^;]*[^;.])")
_NATIONALITY = re.compile(r"(?:^|; )(?:alt\. )?(?:nationality|citizen) ([^;]*[^;.])")
_REGISTRATION = re.compile(
    r"(?!Linked To|[afn]\.k\.a|Secondary|Transactions|For more|.*[Pp]hone|.*Fax)"
    r"\D*?(?:Number|No\b|\bID\b|#|Code|License|R\.?F\.?C|FEIN)"
)


def read(main: bytes, aliases: bytes = b"", addresses: bytes = b"", comments: bytes = b"") -> Edition:
    if is_xml(main):
        return _read_xml(main)
    table = _table(main, width=12)
    names, countries = _column(aliases, width=5, at=3), _column(addresses, width=6, at=4)
    overflow = _column(comments, width=2, at=1)
    # Entries come in order, so a file that was cut at the end of a line leaves later aliases with no entry.
    last = max((int(row[0]) for row in table), default=0)
    if not _is_closed(main) and any(int(number) > last for number in names):
        raise ValueError("it is cut short: there are aliases for entries after its last one")
    if _is_closed(main) and aliases and not _is_closed(aliases):
        raise ValueError("its file of aliases is cut short: it lacks OFAC's end-of-file mark")
    return Edition([_from_row(row, names[row[0]], countries[row[0]], overflow[row[0]]) for row in table])


def _is_closed(content: bytes) -> bool:
    return b"\x1a" in content[-64:]


def _table(content: bytes, width: int) -> list[list[str]]:
    table = [["" if cell == "-0-" else cell for cell in row] for row in rows(content)]
    for position, row in enumerate(table, start=1):
        if len(row) != width or not row[0].isdecimal():
            raise ValueError(
                f"it is cut short, or is not OFAC's CSV: row {position} should be a number "
                f"and {width - 1} more columns, separated by commas"
            )
    return table


def _column(content: bytes, width: int, at: int) -> dict[str, list[str]]:
    values = defaultdict(list)
    for row in _table(content, width):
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
        id=row[0],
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


def _read_xml(content: bytes) -> Edition:
    entries, published_at = [], None
    for element in elements(content, "sdnList", "sdnEntry"):
        if element.tag == "sdnEntry":
            entries.append(_from_element(element))
        else:
            published_at = moment(text(element, "publshInformation/Publish_Date"), "%m/%d/%Y")
    return Edition(entries, published_at)


def _from_element(element: Element) -> Entry:
    kind = _KINDS.get(text(element, "sdnType").lower(), "company")
    aliases = element.findall("akaList/aka")
    return Entry(
        id=text(element, "uid"),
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
