"""The EU's consolidated list of financial sanctions, as XML."""

import re
from xml.etree.ElementTree import Element

from kyb.screening.entry import Edition, Entry
from kyb.screening.numbers import numbers_in
from kyb.screening.readers.markup import edition, is_xml, moment, text, texts, xml_entries

_WEAK = re.compile(
    r"\b(?:low(?:er)?|poor)[\s-]*quality|\bquality\W+low\b|\bweak (?:alias|a\.?k\.?a)", re.IGNORECASE
)


def read(content: bytes) -> Edition:
    if not is_xml(content):
        raise ValueError("only the XML edition of this list is read")
    entries, root = xml_entries(content, _entry, "export", "sanctionEntity")
    return edition(entries, moment(root.get("generationDate", "")[:10], "%Y-%m-%d"))


def _entry(element: Element) -> Entry:
    is_person = element.find("subjectType[@code='person']") is not None
    aliases = element.findall("nameAlias")
    strong = [_name(alias) for alias in aliases if not _is_weak(alias)]
    weak = [_name(alias) for alias in aliases if _is_weak(alias)]
    places = element.iterfind("citizenship" if is_person else "address")
    url = text(element, "regulation/publicationUrl")
    return Entry(
        id=element.get("euReferenceNumber") or element.get("logicalId") or "".join((strong or weak)[:1]),
        kind="person" if is_person else "company",
        names=tuple(strong or weak),
        weak_aliases=tuple(weak if strong else ()),
        programmes=tuple(regulation.get("programme", "") for regulation in element.iterfind("regulation")),
        birth_dates=tuple(map(_birth_date, element.iterfind("birthdate"))),
        countries=tuple(code for place in places if (code := place.get("countryIso2Code", "")) != "00"),
        numbers=tuple(
            number
            for item in element.iterfind("identification")
            if not is_person
            for number in numbers_in(item.get("number", ""), item.get("countryIso2Code", ""))
        ),
        remarks=" ".join(texts(element, "remark")),
        url=url if url.startswith(("http://", "https://")) else None,
    )


def _is_weak(alias: Element) -> bool:
    """The EU marks every alias as strong, and gives its quality in a remark."""
    remark = " ".join((alias.get("remark", ""), *texts(alias, "remark")))
    return alias.get("strong") == "false" or (
        bool(_WEAK.search(remark)) and "good quality" not in remark.lower()
    )


def _name(alias: Element) -> str:
    parts = (alias.get(part, "") for part in ("firstName", "middleName", "lastName"))
    return alias.get("wholeName") or " ".join(parts)


def _birth_date(element: Element) -> str:
    years = (element.get(part) for part in ("year", "yearRangeFrom", "yearRangeTo"))
    return element.get("birthdate") or " to ".join(filter(None, years))
